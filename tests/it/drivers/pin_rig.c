// Wires an emulated Uno's pins, as docs/firmware.md lists them, to a simple model of a robot.
// Nothing is sent to its serial port. What it prints goes to standard output; where the robot
// really went and shot goes to standard error.
//
//   pin_rig IMAGE.elf ...PWGP.......P.      (the board's rows, top first)

#include <avr_adc.h>
#include <avr_ioport.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "uno.h"

enum { STEP_MICROS = 200, GIVE_UP_MICROS = 120000000, PRESS_AFTER_MICROS = 300000 };
enum { DDRB = 0x24, DDRD = 0x2A, TCCR1A = 0x80, OCR1A = 0x88, OCR1B = 0x8A };

static avr_t *avr;
static char *board;

// Set down askew, with a weak left motor: it strays unless it heeds its encoders and the lines.
static double x = 15, y = -15, heading = 100 * M_PI / 180;
static const double TOP_SPEED[2] = {330, 380};
static double speed[2], rolled[2];

static char thing_at(int column, int row) {
  return column < 0 || column > 3 || row < 0 || row > 3 ? '#' : board[(3 - row) * 4 + column];
}

static int percept_at(int column, int row) {
  const char beside[] = {thing_at(column + 1, row), thing_at(column - 1, row),
                         thing_at(column, row + 1), thing_at(column, row - 1), 0};
  if (thing_at(column, row) == 'G') return 8;
  return !!strchr(beside, 'P') + 2 * !!strchr(beside, 'W') + 4 * !!strchr(beside, 'G');
}

static void set_pin(int pin, bool level) {
  // Unless told that an input is driven, simavr lets its pull-up win at each write to the port.
  static avr_ioport_external_t ports[] = {{.name = 'D'}, {.name = 'B'}};
  avr_ioport_external_t *port = &ports[pin / 8];
  const int mask = 1 << pin % 8;
  if (port->mask & mask && !!(port->value & mask) == level) return;
  port->mask |= mask;
  port->value = level ? port->value | mask : port->value & ~mask;
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(port->name), port);
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(port->name), pin % 8), level);
}

// A port's output register follows its direction register.
static bool is_driven_high(int pin) {
  const uint8_t *port = &avr->data[pin < 8 ? DDRD : DDRB];
  return (port[0] & port[1]) >> pin % 8 & 1;
}

static double motor_duty(int side) {
  bool is_pwm = avr->data[TCCR1A] & 0x80 >> 2 * side && avr->data[DDRB] & 2 << side;
  double duty = is_pwm ? avr->data[side ? OCR1B : OCR1A] / 255.0 : is_driven_high(9 + side);
  return is_driven_high(7 + side) ? -duty : duty;
}

static void roll_wheels(void) {
  const double seconds = STEP_MICROS / 1e6, lag_seconds = 0.025, mm_per_tick = M_PI * 66 / 360;
  for (int side = 0; side < 2; side++) {
    speed[side] += (motor_duty(side) * TOP_SPEED[side] - speed[side]) * seconds / lag_seconds;
    rolled[side] += speed[side] * seconds;
    // Going forward, A and B read 11, 01, 00, 10; there is an edge of A at every other step.
    int phase = (int)floor(2 * rolled[side] / mm_per_tick) & 3;
    set_pin(4 + side, phase < 2);
    set_pin(2 + side, phase == 0 || phase == 3);
  }
  heading += (speed[1] - speed[0]) * seconds / 120;
  x += (speed[0] + speed[1]) / 2 * seconds * cos(heading);
  y += (speed[0] + speed[1]) / 2 * seconds * sin(heading);
}

static bool is_on_line(double mm) {
  return fabs(remainder(mm - 150, 300)) < 9.5;
}

static void on_light_reading(avr_irq_t *irq, uint32_t channel, void *unused) {
  for (int side = 0; side < 2; side++) {
    double left = side ? -45 : 45;
    bool is_white = is_on_line(x + 60 * cos(heading) - left * sin(heading)) ||
                    is_on_line(y + 60 * sin(heading) + left * cos(heading));
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, side), is_white ? 4700 : 300);
  }
}

// Whether a Sony remote is sending a burst, this long after a digit was pressed for three frames.
static bool is_bursting(int digit, int micros) {
  const int frame_micros = 45000, television = 1, code = (digit + 9) % 10 | television << 7;
  if (micros < 0 || micros >= 3 * frame_micros) return false;
  micros %= frame_micros;
  for (int bit = -1; bit < 12 && micros >= 0; bit++) {
    int burst = bit < 0 ? 2400 : code >> bit & 1 ? 1200 : 600;
    if (micros < burst) return true;
    micros -= burst + 600;
  }
  return false;
}

static void on_byte_sent(avr_irq_t *irq, uint32_t byte, void *unused) {
  static char line[256];
  static size_t length;
  putchar(byte);
  if (length < sizeof line - 1) line[length++] = byte;
  if (byte != '\n') return;
  line[length] = '\0';
  length = 0;
  if (strstr(line, "done:1")) exit(0);
}

int main(int argc, char **argv) {
  avr = uno_load(argv[1]);
  board = argv[2];
  avr_irq_register_notify(uno_serial(avr, UART_IRQ_OUTPUT), on_byte_sent, NULL);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER),
                          on_light_reading, NULL);

  int column = -1, row = -1, digit = 0, pressed_at = -GIVE_UP_MICROS;
  bool was_shooting = false;
  for (int now = 0; now < GIVE_UP_MICROS; now += STEP_MICROS) {
    uno_run_until(avr, (avr_cycle_count_t)now * (CLOCK_HZ / 1000000));
    roll_wheels();
    if (column != lround(x / 300) || row != lround(y / 300)) {
      column = lround(x / 300);
      row = lround(y / 300);
      fprintf(stderr, "entered [%d, %d]\n", column, row);
    }
    if (is_driven_high(12) && !was_shooting) {
      int at_column = column + lround(cos(heading)), at_row = row + lround(sin(heading));
      fprintf(stderr, "shot [%d, %d]\n", at_column, at_row);
      if (thing_at(at_column, at_row) == 'W') *strchr(board, 'W') = '.';
    }
    was_shooting = is_driven_high(12);
    if (is_driven_high(13) && now > pressed_at + PRESS_AFTER_MICROS) {
      digit = percept_at(column, row);
      pressed_at = now + PRESS_AFTER_MICROS;
    }
    set_pin(11, !is_bursting(digit, now - pressed_at));
  }
  return 1;
}
