// Runs an image on an emulated Uno whose serial port is a new pseudo-terminal, and prints its path.
//
// As a real Uno does, it boots whenever the port is opened. It keeps to real time, but runs flat
// out while it answers a line, so that a simulator in lockstep waits no longer than it must.
// It ends when its standard input closes, and so never outlives whatever started it.

#define _GNU_SOURCE

#include "run.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

// A sketch that has not answered by then is not waited for at full speed.
enum { ANSWER_WITHIN_MS = 100 };

static int port;

static struct {
  uint8_t bytes[4096];
  size_t length, taken;
} incoming, outgoing;

static bool receiver_is_full, ended_a_line;

static int64_t wall_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}

// What nobody reads is lost, as on a real line.
static void flush_outgoing(void) {
  bool failed = outgoing.length > 0 && write(port, outgoing.bytes, outgoing.length) < 0;
  if (failed && errno != EAGAIN && errno != EIO) perror("cannot write to the pseudo-terminal");
  outgoing.length = 0;
}

static void on_byte_sent(avr_irq_t *irq, uint32_t byte, void *unused) {
  deeds++;
  outgoing.bytes[outgoing.length++] = byte;
  if (byte == '\n') ended_a_line = true;
  if (outgoing.length == sizeof outgoing.bytes) flush_outgoing();
}

static void on_flow_control(avr_irq_t *irq, uint32_t raised, void *unused) {
  if (raised) receiver_is_full = irq->irq == UART_IRQ_OUT_XOFF;
}

static void run_a_millisecond(void) {
  while (incoming.taken < incoming.length && !receiver_is_full) {
    avr_raise_irq(uart_signal('0', UART_IRQ_INPUT), incoming.bytes[incoming.taken++]);
  }
  if (!run_until(avr->cycle + CYCLES_PER_MS)) {
    fprintf(stderr, "the sketch %s at address 0x%x\n", avr->state == cpu_Done ? "halted for good" : "crashed", (unsigned)avr->pc);
    exit(1);
  }
}

// Waits for news of the port, and returns poll's events for it.
static short watch_port(int timeout_ms) {
  struct pollfd watched[] = {{port, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
  poll(watched, 2, timeout_ms);
  char ignored[64];
  if (watched[1].revents && read(STDIN_FILENO, ignored, sizeof ignored) <= 0) exit(0);
  return watched[0].revents;
}

// Runs until the line just received has had its answer, and the chip has fallen quiet.
static void hurry_to_answer(void) {
  ended_a_line = false;
  for (int ms = 0; ms < ANSWER_WITHIN_MS; ms++) {
    size_t sent_before = outgoing.length;
    run_a_millisecond();
    if (ended_a_line && outgoing.length == sent_before) return;
  }
}

static void serve_until_closed(void) {
  // Most sketches are listening by then, and so catch the first greeting.
  run_a_millisecond();
  for (int64_t due_ms = wall_ms();;) {
    int64_t early_ms = due_ms - wall_ms();
    short events = watch_port(early_ms > 0 ? early_ms : 0);
    if (events & POLLHUP) return;
    if (events & POLLIN && incoming.taken == incoming.length) {
      ssize_t length = read(port, incoming.bytes, sizeof incoming.bytes);
      incoming.length = length > 0 ? length : 0;
      incoming.taken = 0;
      hurry_to_answer();
      due_ms = wall_ms() + 1;
    } else {
      run_a_millisecond();
      due_ms++;
    }
    flush_outgoing();
  }
}

static const char *open_port(void) {
  port = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  const char *path = port >= 0 && !grantpt(port) && !unlockpt(port) ? ptsname(port) : NULL;
  // Once the far end has been opened and closed, poll says "hung up" until it is opened again.
  int far_end = path ? open(path, O_RDWR | O_NOCTTY) : -1;
  struct termios settings;
  if (far_end < 0 || tcgetattr(far_end, &settings) != 0) {
    perror("cannot make a pseudo-terminal");
    exit(1);
  }
  cfmakeraw(&settings);
  tcsetattr(far_end, TCSANOW, &settings);
  close(far_end);
  return path;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s IMAGE.elf\n", argv[0]);
    return 2;
  }
  load_chip("atmega328p", argv[1]);
  hook_clocks();
  avr_irq_register_notify(uart_signal('0', UART_IRQ_OUTPUT), on_byte_sent, NULL);
  avr_irq_register_notify(uart_signal('0', UART_IRQ_OUT_XON), on_flow_control, NULL);
  avr_irq_register_notify(uart_signal('0', UART_IRQ_OUT_XOFF), on_flow_control, NULL);
  puts(open_port());
  fflush(stdout);

  for (;;) {
    while (watch_port(0) & POLLHUP) usleep(10000);
    serve_until_closed();
    avr_reset(avr);
    incoming.length = incoming.taken = outgoing.length = 0;
    receiver_is_full = false;
  }
}
