// The pins by their Arduino numbers: what the program puts out on them, and what the robot puts in.

#pragma once

#include <avr_adc.h>
#include <avr_ioport.h>

#include "run.h"
#include "words.h"

enum { MOST_PINS = 70, MOST_LEVEL = 1023 };
enum Usage { AS_OUTPUT, AS_PWM, AS_ANALOG };

// Each pin's port and bit, then the timer and channel of any PWM.
static const char *const UNO_PINS =
    "D0 D1 D2 D3:2B D4 D5:0B D6:0A D7 B0 B1:1A B2:1B B3:2A B4 B5 C0 C1 C2 C3 C4 C5";
static const char *const MEGA_PINS =
    "E0 E1 E4:3B E5:3C G5:0B E3:3A H3:4A H4:4B H5:4C H6:2B B4:2A B5:1A B6:1B B7:0A J1 J0 H1 H0 D3 D2 D1 D0 "
    "A0 A1 A2 A3 A4 A5 A6 A7 C7 C6 C5 C4 C3 C2 C1 C0 D7 G2 G1 G0 L7 L6 L5:5C L4:5B L3:5A L2 L1 L0 B3 B2 B1 B0 "
    "F0 F1 F2 F3 F4 F5 F6 F7 K0 K1 K2 K3 K4 K5 K6 K7";

typedef struct {
  // None for a Nano's A6 and A7.
  avr_ioport_t *port;
  uint8_t bit, usages;
  int timer, channel;
  Wave wave;
  bool is_watched, is_driven, was_polled, is_charged;
  unsigned discharge_us;
} Pin;

static Pin pins[MOST_PINS];
static Pin *port_pins['L' - 'A' + 1][8];
static int first_analog;
static avr_cycle_count_t tick_began;

static bool has_bit(avr_io_addr_t address, const Pin *pin) { return avr->data[address] >> pin->bit & 1; }

static void note_usage(Pin *pin, enum Usage usage) {
  if (!(pin->usages & 1 << usage)) say("u%d,%d", (int)(pin - pins), usage);
  pin->usages |= 1 << usage;
}

static void set_level(Pin *pin, bool is_high) {
  pin->is_driven = true;
  if (!pin->port) return;
  uint8_t mask = 1 << pin->bit;
  pin->port->external.pull_mask |= mask;
  pin->port->external.pull_value = (pin->port->external.pull_value & ~mask) | (is_high ? mask : 0);
  if (!has_bit(pin->port->r_ddr, pin)) avr_raise_irq(pin->port->io.irq + pin->bit, is_high);
}

static void set_voltage(Pin *pin, unsigned level) {
  set_level(pin, level > MOST_LEVEL / 2);
  int channel = pin - pins - first_analog;
  unsigned millivolts = (level * SUPPLY_MILLIVOLTS + MOST_LEVEL - 1) / MOST_LEVEL;
  if (channel >= 0) avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + channel), millivolts);
}

static avr_cycle_count_t on_discharged(avr_t *unused, avr_cycle_count_t when, void *pin) {
  set_level(pin, false);
  return 0;
}

static void follow_capacitor(Pin *pin, bool is_output, bool is_high) {
  if (is_output) {
    avr_cycle_timer_cancel(avr, on_discharged, pin);
    set_level(pin, is_high);
  } else if (pin->is_charged) {
    avr_cycle_timer_register_usec(avr, pin->discharge_us, on_discharged, pin);
  }
  pin->is_charged = is_output && is_high;
}

static void follow_output(Pin *pin) {
  bool is_output = has_bit(pin->port->r_ddr, pin), is_high = has_bit(pin->port->r_port, pin);
  Wave wave = {is_output && is_high ? FULL_DUTY : 0, 0};
  if (is_output) note_usage(pin, AS_OUTPUT);
  if (is_output && pin->timer >= 0 && wave_of(pin->timer, pin->channel, &wave)) note_usage(pin, AS_PWM);
  if (wave.duty == pin->wave.duty && wave.pulse_us == pin->wave.pulse_us) return;
  deeds++;
  pin->wave = wave;
  if (pin->discharge_us) follow_capacitor(pin, is_output, is_high);
  unsigned at_us = (avr->cycle - tick_began) / CYCLES_PER_US;
  if (pin->is_watched) say("o%d,%u,%u,%u", (int)(pin - pins), at_us, wave.duty, wave.pulse_us);
}

static void on_port_write(avr_t *unused, avr_io_addr_t address, uint8_t value, void *param) {
  avr_ioport_t *port = param;
  note_glance();
  // A one written to the input register flips the output.
  uint8_t changed = address == port->r_pin ? value : value ^ avr->data[address];
  if (!changed) return;
  pass_write(address, value);
  for (int bit = 0; bit < 8; bit++) {
    Pin *pin = port_pins[port->name - 'A'][bit];
    if (pin && changed >> bit & 1) follow_output(pin);
  }
}

static void follow_timer(int timer) {
  note_glance();
  for (Pin *pin = pins; pin < pins + first_analog; pin++) {
    if (pin->timer == timer) follow_output(pin);
  }
}

static uint16_t instruction_at(avr_flashaddr_t place) {
  return place < avr->flashend ? avr->flash[place] | avr->flash[place + 1] << 8 : 0;
}

// A port is read whole, so the pin that is meant shows only in the test that follows.
static uint8_t bits_tested(void) {
  uint16_t load = instruction_at(avr->pc);
  if ((load & 0xFD00) == 0x9900) return 1 << (load & 7);  // SBIC, SBIS
  int loaded = load >> 4 & 31;
  for (int ahead = 2; ahead <= 8; ahead += 2) {
    uint16_t next = instruction_at(avr->pc + ahead);
    int first = next >> 4 & 31, second = (next & 15) | (next >> 5 & 16);
    if ((next & 0xFC00) == 0x2000 && first != second && (first == loaded || second == loaded)) {
      return avr->data[first == loaded ? second : first];  // AND
    }
    if ((next & 0xF000) == 0x7000 && (first | 16) == loaded) return (next & 15) | (next >> 4 & 0xF0);  // ANDI
    if ((next & 0xFC08) == 0xFC00 && first == loaded) return 1 << (next & 7);  // SBRC, SBRS
  }
  return 0;
}

static uint8_t on_port_read(avr_t *unused, avr_io_addr_t address, void *param) {
  avr_ioport_t *port = param;
  note_glance();
  uint8_t unwired = ~port->external.pull_mask & ~avr->data[port->r_ddr], tested = unwired ? unwired & bits_tested() : 0;
  Pin *pin = __builtin_popcount(tested) == 1 ? port_pins[port->name - 'A'][__builtin_ctz(tested)] : NULL;
  if (pin && !pin->was_polled) say("r%d", (int)(pin - pins));
  if (pin) pin->was_polled = true;
  return avr->data[address] = (avr->data[port->r_pin] & ~avr->data[port->r_ddr]) | (avr->data[port->r_port] & avr->data[port->r_ddr]);
}

static void on_conversion(avr_irq_t *irq, uint32_t value, void *unused) {
  avr_adc_mux_t mux = {0};
  memcpy(&mux, &value, sizeof value);
  note_glance();
  deeds++;
  is_wait_likely = true;
  avr->run_cycle_count = 1;
  if (mux.kind == ADC_MUX_SINGLE && first_analog + mux.src < MOST_PINS) note_usage(&pins[first_analog + mux.src], AS_ANALOG);
}

static void hook_pins(bool is_mega) {
  first_analog = is_mega ? 54 : 14;
  Pin *pin = pins;
  for (const char *name = is_mega ? MEGA_PINS : UNO_PINS; *name; pin++) {
    bool has_pwm = name[2] == ':';
    *pin = (Pin){part_named("port", name[0]), name[1] - '0', 0, has_pwm ? name[3] - '0' : -1, has_pwm ? name[4] - 'A' : 0};
    port_pins[name[0] - 'A'][pin->bit] = pin;
    name += has_pwm ? 5 : 2;
    name += *name == ' ';
  }
  for (char name = 'A'; name <= 'L'; name++) {
    avr_ioport_t *port = part_named("port", name);
    if (!port) continue;
    hook_write(port->r_port, on_port_write, port);
    hook_write(port->r_ddr, on_port_write, port);
    hook_write(port->r_pin, on_port_write, port);
    hook_read(port->r_pin, on_port_read, port);
  }
  on_pwm_change = follow_timer;
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER), on_conversion, NULL);
}
