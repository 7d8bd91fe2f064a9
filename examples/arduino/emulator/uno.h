// An Arduino Uno on simavr: the chip, its clock and its image.

#pragma once

#include <avr_timer.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLOCK_HZ = 16000000, CYCLES_PER_MS = CLOCK_HZ / 1000, SUPPLY_MILLIVOLTS = 5000 };

// simavr would otherwise sleep for as long as the chip does.
static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) {}

static void log_errors(avr_t *avr, int level, const char *format, va_list values) {
  if (level <= LOG_ERROR) vfprintf(stderr, format, values);
}

static avr_irq_t *uno_serial(avr_t *avr, int signal) {
  return avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), signal);
}

// The Arduino core puts timers 1 and 2 in phase-correct PWM. simavr 1.6 lacks that mode, and wastes
// a third of its time overflowing them at every count. Fast PWM gives the same duty.
static void add_phase_correct_pwm(avr_t *avr) {
  for (avr_io_t *part = avr->io_port; part; part = part->next) {
    if (strcmp(part->kind, "timer") != 0) continue;
    avr_timer_wgm_t *mode = &((avr_timer_t *)part)->wgm_op[1];
    if (mode->kind == avr_timer_wgm_none) *mode = (avr_timer_wgm_t)AVR_TIMER_WGM_FASTPWM8();
  }
}

static avr_t *uno_load(const char *image_path) {
  static elf_firmware_t image;
  avr_global_logger_set(log_errors);
  if (elf_read_firmware(image_path, &image) != 0 || image.flashsize == 0) {
    fprintf(stderr, "%s is not an AVR image; give the .elf file of a sketch\n", image_path);
    exit(2);
  }
  avr_t *avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  add_phase_correct_pwm(avr);
  image.frequency = CLOCK_HZ;
  image.vcc = image.avcc = image.aref = SUPPLY_MILLIVOLTS;
  avr_load_firmware(avr, &image);
  avr->sleep = skip_sleep;
  uint32_t no_console_and_no_naps = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_console_and_no_naps);
  return avr;
}

// A sleeping chip skips to its next timer, so this one keeps it from oversleeping.
static avr_cycle_count_t on_deadline(avr_t *avr, avr_cycle_count_t when, void *unused) {
  return 0;
}

static void uno_run_until(avr_t *avr, avr_cycle_count_t cycle) {
  // Lets simavr run on to its next timer, and not look at them all after each instruction.
  avr->run_cycle_limit = 1000;
  if (cycle > avr->cycle) avr_cycle_timer_register(avr, cycle - avr->cycle, on_deadline, NULL);
  while (avr->cycle < cycle) {
    int state = avr_run(avr);
    if (state == cpu_Done || state == cpu_Crashed) {
      fprintf(stderr, "the sketch %s at address 0x%x\n",
              state == cpu_Done ? "halted for good" : "crashed", (unsigned)avr->pc);
      exit(1);
    }
  }
}
