// Runs the chip, and skips the time that its program spends waiting.

#pragma once

#include "timers.h"

enum { MOST_MEMORY = 0x2200, SHORT_LOOP_STEPS = 16, LONGEST_LOOP_STEPS = 1024, CYCLES_AT_A_STRETCH = 400 };
// `delay()` reads the clock every 60 cycles or so.
enum { CLOCK_WATCHER_GAP = 160, LEAST_WATCH_CYCLES = 100 * CYCLES_PER_US, MOST_SKIP_CYCLES = 250 * CYCLES_PER_US };

// Goes up when the program looks at a pin or the like, outside an interrupt.
static unsigned glances;
static unsigned clock_reads;
// The program has just begun something that it will most likely wait for.
static bool is_wait_likely;

static avr_cycle_count_t cycles_to_next_event(void) {
  avr_cycle_timer_slot_p next = avr->cycle_timers.timer;
  return next && next->when > avr->cycle ? next->when - avr->cycle : 0;
}

static void note_glance(void) { glances += avr->interrupts.running_ptr == 0; }

// A program that does nothing but read the clock is in `delay()`, or the like. Time jumps ahead by a
// 32nd of the wait so far, so it wakes at most that much late, and never more than a quarter of a millisecond.
static uint8_t on_clock_read(avr_t *unused, avr_io_addr_t address, void *param) {
  static avr_cycle_count_t since, last;
  static unsigned long_gaps, glances_then;
  clock_reads++;
  if (avr->interrupts.running_ptr > 0) return pass_read(address);
  // One long gap is an interrupt.
  long_gaps = avr->cycle - last > CLOCK_WATCHER_GAP ? long_gaps + 1 : 0;
  if (long_gaps > 2 || glances != glances_then) since = avr->cycle;
  avr_cycle_count_t room = cycles_to_next_event(), skip = (avr->cycle - since) / 32;
  if (!long_gaps && avr->cycle - since > LEAST_WATCH_CYCLES && room > 1) {
    if (skip > MOST_SKIP_CYCLES) skip = MOST_SKIP_CYCLES;
    avr->cycle += skip < room ? skip : room - 1;
    avr->run_cycle_count = 1;
  }
  last = avr->cycle;
  glances_then = glances;
  return pass_read(address);
}

static uint8_t on_counter_read(avr_t *unused, avr_io_addr_t address, void *param) {
  clock_reads++;
  return pass_read(address);
}

static void hook_clocks(void) {
  hook_timers();
  for (int number = 0; number < TIMER_COUNT; number++) {
    if (timers[number].model) hook_read(timers[number].model->r_tcnt, number ? on_counter_read : on_clock_read, NULL);
  }
}

static bool is_alive(void) { return avr->state == cpu_Running || avr->state == cpu_Sleeping; }

// A program that comes back to the same place with the same memory will go round until the next event,
// so whole turns can be skipped with no effect. This steps until it finds such a loop, or gives up.
static bool skip_idle_loop(avr_cycle_count_t deadline, int most_steps) {
  static uint8_t memory[MOST_MEMORY], flags[8];
  avr->run_cycle_limit = avr->run_cycle_count = 1;
  for (int steps = 4; steps <= most_steps; steps *= 4) {
    avr_flashaddr_t place = avr->pc;
    avr_cycle_count_t began = avr->cycle, event = began + cycles_to_next_event();
    unsigned activity = deeds + clock_reads;
    memcpy(memory, avr->data, avr->ramend + 1);
    memcpy(flags, avr->sreg, sizeof flags);
    for (int step = 0; step < steps && avr->cycle < event; step++) {
      avr_run(avr);
      if (avr->state != cpu_Running || avr->cycle >= deadline || activity != deeds + clock_reads) return false;
      if (avr->pc == place && avr->cycle < event && !avr->interrupt_state && !memcmp(flags, avr->sreg, sizeof flags) &&
          !memcmp(memory, avr->data, avr->ramend + 1)) {
        avr_cycle_count_t turn = avr->cycle - began, room = cycles_to_next_event();
        avr->cycle += room ? (room - 1) / turn * turn : 0;
        return room > 2 * turn;
      }
    }
  }
  return false;
}

// A sleeping chip skips to its next event, so this one keeps it from oversleeping.
static avr_cycle_count_t on_deadline(avr_t *unused, avr_cycle_count_t when, void *param) { return 0; }

// False if the chip has crashed, or halted for good.
static bool run_until(avr_cycle_count_t deadline) {
  static avr_cycle_count_t look_at, patience;
  if (deadline > avr->cycle) avr_cycle_timer_register(avr, deadline - avr->cycle, on_deadline, NULL);
  while (avr->cycle < deadline && is_alive()) {
    if (is_wait_likely) {
      is_wait_likely = false;
      skip_idle_loop(deadline, SHORT_LOOP_STEPS);
    } else if (avr->cycle >= look_at && avr->state == cpu_Running) {
      // Looking is slower than running, so a busy program is looked at less and less often.
      bool was_idle = skip_idle_loop(deadline, LONGEST_LOOP_STEPS);
      patience = was_idle ? 1 : patience < 4 * CYCLES_PER_MS ? 4 * patience + 100 : patience;
      look_at = avr->cycle + patience;
    } else {
      avr->run_cycle_limit = patience < CYCLES_AT_A_STRETCH ? 100 : CYCLES_AT_A_STRETCH;
      avr_run(avr);
    }
  }
  return is_alive();
}
