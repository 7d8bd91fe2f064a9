// The timers. Their PWM is worked out from the registers, by the datasheet's tables.

#pragma once

#include <avr_timer.h>

#include "chip.h"

enum { FULL_DUTY = 65535, TIMER_COUNT = 6, INTERRUPT_MASKS = 0x6E };
enum { TOP_IN_COMPARE_A = 1, TOP_IN_CAPTURE = 2 };

typedef struct {
  // A number, or the register that holds it. Zero for a mode that makes no PWM.
  uint16_t top;
  bool counts_down_again;
} Mode;

static const Mode NARROW_MODES[8] = {
    [1] = {0xFF, true}, [3] = {0xFF}, [5] = {TOP_IN_COMPARE_A, true}, [7] = {TOP_IN_COMPARE_A}};
static const Mode WIDE_MODES[16] = {
    [1] = {0xFF, true},            [2] = {0x1FF, true},
    [3] = {0x3FF, true},           [5] = {0xFF},
    [6] = {0x1FF},                 [7] = {0x3FF},
    [8] = {TOP_IN_CAPTURE, true},  [9] = {TOP_IN_COMPARE_A, true},
    [10] = {TOP_IN_CAPTURE, true}, [11] = {TOP_IN_COMPARE_A, true},
    [14] = {TOP_IN_CAPTURE},       [15] = {TOP_IN_COMPARE_A}};

typedef struct {
  // Control register A. The others follow it.
  avr_io_addr_t base;
  bool is_wide, is_parked;
  avr_timer_t *model;
  uint8_t dividers[16];
} Timer;

static Timer timers[TIMER_COUNT] = {{0x44}, {0x80, true}, {0xB0}, {0x90, true}, {0xA0, true}, {0x120, true}};
static void (*on_pwm_change)(int timer_number);

typedef struct {
  unsigned duty, pulse_us;
} Wave;

static Mode mode_of(const Timer *timer) {
  int number = (avr->data[timer->base] & 3) | (avr->data[timer->base + 1] >> 1 & 12);
  return timer->is_wide ? WIDE_MODES[number] : NARROW_MODES[number & 7];
}

static avr_io_addr_t compare_address(const Timer *timer, int channel) {
  return timer->is_wide ? timer->base + 8 + 2 * channel : timer->base + 3 + channel;
}

static unsigned value_at(const Timer *timer, avr_io_addr_t address) {
  return avr->data[address] | (timer->is_wide ? avr->data[address + 1] << 8 : 0);
}

// False if this channel leaves its pin to the port.
static bool wave_of(int number, int channel, Wave *wave) {
  static const unsigned DIVISORS[2][8] = {{0, 1, 8, 64, 256, 1024}, {0, 1, 8, 32, 64, 128, 256, 1024}};
  const Timer *timer = &timers[number];
  Mode mode = mode_of(timer);
  int connection = avr->data[timer->base] >> (6 - 2 * channel) & 3;
  if (!mode.top || connection < 2) return false;
  unsigned top = mode.top == TOP_IN_COMPARE_A ? value_at(timer, compare_address(timer, 0))
                 : mode.top == TOP_IN_CAPTURE ? value_at(timer, timer->base + 6)
                                              : mode.top;
  unsigned compare = value_at(timer, compare_address(timer, channel));
  uint64_t counts = mode.counts_down_again ? 2 * top : top + 1;
  // At zero, fast PWM leaves a spike too short for a motor.
  uint64_t high = compare >= top ? counts : mode.counts_down_again ? 2 * compare : compare + (compare > 0);
  if (connection == 3) high = counts - high;
  wave->duty = counts ? high * FULL_DUTY / counts : 0;
  wave->pulse_us = high * DIVISORS[number == 2][avr->data[timer->base + 1] & 7] / CYCLES_PER_US;
  return true;
}

// A timer that only makes PWM need not be stepped, which at 20 kHz would take most of the time.
// Timer 0 is Arduino's clock, and always runs.
static void park_if_unheard(Timer *timer) {
  int number = timer - timers;
  bool is_unheard = number != 0 && mode_of(timer).top && !avr->data[INTERRUPT_MASKS + number];
  if (is_unheard) {
    for (avr_cycle_timer_slot_p slot = avr->cycle_timers.timer, next; slot; slot = next) {
      next = slot->next;
      if (slot->param == timer->model) avr_cycle_timer_cancel(avr, slot->timer, slot->param);
    }
  } else if (timer->is_parked) {
    uint8_t control = avr->data[timer->base + 1];
    pass_write(timer->base + 1, control & ~7);
    pass_write(timer->base + 1, control);
  }
  timer->is_parked = is_unheard;
}

static void on_timer_write(avr_t *unused, avr_io_addr_t address, uint8_t value, void *param) {
  Timer *timer = param;
  uint8_t before = avr->data[address];
  // The high byte of a wide register has been stored already, and may be all that differs.
  bool has_high_byte = timer->is_wide && address >= timer->base + 6;
  if (value == before && !has_high_byte) return;

  // simavr only counts up, so a mode that also counts down gets a clock of half the speed.
  avr->data[address] = value;
  for (int clock = 1; clock < 8; clock++) {
    uint8_t divider = timer->dividers[clock];
    timer->model->cs_div[clock] = divider + (divider != AVR_TIMER_EXTCLK_CHOOSE && mode_of(timer).counts_down_again);
  }
  if (!timer->is_parked || address <= timer->base + 1) {
    avr->data[address] = before;
    pass_write(address, value);
  }
  park_if_unheard(timer);
  if (on_pwm_change) on_pwm_change(timer - timers);
}

static void hook_timers(void) {
  for (int number = 0; number < TIMER_COUNT; number++) {
    Timer *timer = &timers[number];
    if (!(timer->model = part_named("timer", '0' + number))) continue;
    memcpy(timer->dividers, timer->model->cs_div, sizeof timer->dividers);
    // simavr 1.6 lacks many of the modes.
    for (int index = 0; index < (timer->is_wide ? 16 : 8); index++) {
      uint16_t top = (timer->is_wide ? WIDE_MODES : NARROW_MODES)[index].top;
      avr_timer_wgm_t *mode = &timer->model->wgm_op[index];
      if (top == TOP_IN_COMPARE_A) *mode = (avr_timer_wgm_t)AVR_TIMER_WGM_OCPWM();
      if (top == TOP_IN_CAPTURE) *mode = (avr_timer_wgm_t)AVR_TIMER_WGM_ICPWM();
      if (top >= 0xFF) *mode = (avr_timer_wgm_t){.kind = avr_timer_wgm_fast_pwm, .size = __builtin_popcount(top)};
    }
    hook_write(timer->base, on_timer_write, timer);
    hook_write(timer->base + 1, on_timer_write, timer);
    hook_write(INTERRUPT_MASKS + number, on_timer_write, timer);
    if (timer->is_wide) hook_write(timer->base + 6, on_timer_write, timer);
    for (int channel = 0; channel < (timer->is_wide ? 3 : 2); channel++) {
      hook_write(compare_address(timer, channel), on_timer_write, timer);
    }
  }
}
