// Runs an image on an emulated Arduino, one tick for each line of the pin protocol.

#define _GNU_SOURCE

#include "i2c.h"
#include "pins.h"

enum { TICK_CYCLES = 10 * CYCLES_PER_MS, MOST_EDGES = 256, UART_COUNT = 4 };

typedef struct {
  Pin *a, *b;
  long count, goal;
  avr_cycle_count_t gap;
} Encoder;

// The operator hears every serial port, and writes to them all.
typedef struct {
  char name;
  bool is_full;
  uint8_t sent[MOST_BYTES_A_WORD], waiting[4096];
  size_t sent_count, waiting_count;
} Uart;

static Encoder encoders[MOST_PINS];
static Uart uarts[UART_COUNT];

static struct {
  struct {
    Pin *pin;
    bool is_high;
    avr_cycle_count_t when;
  } list[MOST_EDGES];
  int count, done;
} edges;

static avr_cycle_count_t on_encoder_edge(avr_t *unused, avr_cycle_count_t when, void *param) {
  Encoder *encoder = param;
  encoder->count += encoder->goal > encoder->count ? 1 : -1;
  set_level(encoder->a, encoder->b ? (encoder->count + 1) & 2 : encoder->count & 1);
  if (encoder->b) set_level(encoder->b, encoder->count & 2);
  return encoder->count == encoder->goal ? 0 : when + encoder->gap;
}

// The edges are spread over the tick, as they would be by a wheel.
static void turn_encoder(Pin *a, Pin *b, long goal) {
  Encoder *encoder = &encoders[a - pins];
  if (goal == encoder->count) return;
  *encoder = (Encoder){a, b, encoder->count, goal, TICK_CYCLES / labs(goal - encoder->count) + 1};
  avr_cycle_timer_register(avr, encoder->gap / 2 + 1, on_encoder_edge, encoder);
}

static avr_cycle_count_t on_edge(avr_t *unused, avr_cycle_count_t when, void *param) {
  for (; edges.done < edges.count && edges.list[edges.done].when <= avr->cycle; edges.done++) {
    set_level(edges.list[edges.done].pin, edges.list[edges.done].is_high);
  }
  return edges.done < edges.count ? edges.list[edges.done].when : 0;
}

static void add_edge(Pin *pin, bool is_high, long at_us) {
  if (edges.done == edges.count) edges.done = edges.count = 0;
  if (edges.count == MOST_EDGES) return;
  edges.list[edges.count].pin = pin;
  edges.list[edges.count].is_high = is_high;
  edges.list[edges.count++].when = tick_began + at_us * CYCLES_PER_US;
  avr_cycle_timer_register(avr, 1, on_edge, NULL);
}

static void flush_uart(Uart *uart) {
  if (uart->sent_count) say_bytes('t', uart->sent, uart->sent_count);
  uart->sent_count = 0;
}

static void on_byte_sent(avr_irq_t *irq, uint32_t byte, void *param) {
  Uart *uart = param;
  deeds++;
  uart->sent[uart->sent_count++] = byte;
  if (uart->sent_count == sizeof uart->sent) flush_uart(uart);
}

static void on_flow_control(avr_irq_t *irq, uint32_t raised, void *uart) {
  if (raised) ((Uart *)uart)->is_full = irq->irq == UART_IRQ_OUT_XOFF;
}

static void feed_uart(Uart *uart) {
  size_t taken = 0;
  while (taken < uart->waiting_count && !uart->is_full) {
    avr_raise_irq(uart_signal(uart->name, UART_IRQ_INPUT), uart->waiting[taken++]);
  }
  memmove(uart->waiting, uart->waiting + taken, uart->waiting_count -= taken);
}

static void hook_uarts(void) {
  for (Uart *uart = uarts; uart < uarts + UART_COUNT && uart_signal('0' + (uart - uarts), UART_IRQ_OUTPUT); uart++) {
    uart->name = '0' + (uart - uarts);
    avr_irq_register_notify(uart_signal(uart->name, UART_IRQ_OUTPUT), on_byte_sent, uart);
    avr_irq_register_notify(uart_signal(uart->name, UART_IRQ_OUT_XON), on_flow_control, uart);
    avr_irq_register_notify(uart_signal(uart->name, UART_IRQ_OUT_XOFF), on_flow_control, uart);
  }
}

static void obey(char *word) {
  if (*word == 's') {
    for (Uart *uart = uarts; uart < uarts + UART_COUNT && uart->name; uart++) {
      uart->waiting_count += read_bytes(word + 1, uart->waiting + uart->waiting_count, sizeof uart->waiting - uart->waiting_count);
    }
    return;
  }
  long numbers[3] = {0};
  char *rest = word;
  for (int index = 0; index < 3 && *rest; index++) numbers[index] = strtol(rest + 1, &rest, 10);
  Pin *pin = &pins[numbers[0] % MOST_PINS];
  switch (*word) {
    case 'w': pin->is_watched = true; break;
    case 'i': bus.answers[numbers[0] & 127] = true; break;
    case 'd': set_voltage(pin, numbers[1] ? MOST_LEVEL : 0); break;
    case 'a': set_voltage(pin, numbers[1]); break;
    case 'e': add_edge(pin, numbers[1], numbers[2]); break;
    case 'q': turn_encoder(pin, numbers[1] < 0 ? NULL : &pins[numbers[1]], numbers[2]); break;
    case 'c':
      if (!pin->is_driven) set_level(pin, false);
      pin->discharge_us = numbers[1];
      break;
  }
}

static void end_tick(void) {
  for (Uart *uart = uarts; uart < uarts + UART_COUNT; uart++) flush_uart(uart);
  for (Pin *pin = pins; pin < pins + MOST_PINS; pin++) pin->was_polled = false;
  if (avr->state == cpu_Crashed) {
    char message[200];
    say_bytes('!', message, sprintf(message, "The chip crashed at address 0x%x. Look for an index past the end of an "
                                             "array, or a stack that has outgrown the RAM.", (unsigned)avr->pc));
  }
  say(avr->state == cpu_Done ? "x" : ".");
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s CHIP IMAGE\n", argv[0]);
    return 2;
  }
  load_chip(argv[1], argv[2]);
  hook_clocks();
  hook_pins(strcmp(argv[1], "atmega2560") == 0);
  hook_i2c();
  hook_uarts();
  for (char *line = NULL;; tick_began += TICK_CYCLES) {
    exchange(&line);
    // The line starts with its length, which we have no need of.
    for (char *word = strtok(line + strspn(line, "0123456789"), " \n"); word; word = strtok(NULL, " \n")) obey(word);
    for (Uart *uart = uarts; uart < uarts + UART_COUNT; uart++) feed_uart(uart);
    run_until(tick_began + TICK_CYCLES);
    end_tick();
  }
}
