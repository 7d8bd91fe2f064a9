// An Arduino's chip on simavr: its image, its clock, and hooks on its registers.

#pragma once

#include <avr_extint.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLOCK_HZ = 16000000, CYCLES_PER_US = 16, CYCLES_PER_MS = 16000, SUPPLY_MILLIVOLTS = 5000 };

static avr_t *avr;

// Goes up whenever the program does something that its memory does not show, such as setting a pin.
static unsigned deeds;

// simavr would otherwise sleep for as long as the chip does.
static void skip_sleep(avr_t *unused, avr_cycle_count_t cycles) {}

static void log_errors(avr_t *unused, int level, const char *format, va_list values) {
  if (level <= LOG_ERROR) vfprintf(stderr, format, values);
}

static avr_irq_t *uart_signal(char uart, int signal) {
  return avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ(uart), signal);
}

// Such as the "port" called 'B'. simavr's ports and timers both keep their name after this header.
static void *part_named(const char *kind, char name) {
  for (avr_io_t *part = avr->io_port; part; part = part->next) {
    if (strcmp(part->kind, kind) == 0 && (!name || *(char *)(part + 1) == name)) return part;
  }
  return NULL;
}

// The image is an .elf file, or the bare bytes of the flash.
static void load_chip(const char *model, const char *image_path) {
  avr_global_logger_set(log_errors);
  avr = avr_make_mcu_by_name(model);
  FILE *file = fopen(image_path, "rb");
  if (!avr || !file) {
    fprintf(stderr, "cannot load %s into an %s\n", image_path, model);
    exit(2);
  }
  avr_init(avr);
  avr->codeend = fread(avr->flash, 1, avr->flashend + 1, file);
  fclose(file);
  if (memcmp(avr->flash, "\177ELF", 4) == 0) {
    static elf_firmware_t image;
    memset(avr->flash, 0xFF, avr->flashend + 1);
    if (elf_read_firmware(image_path, &image) != 0 || image.flashsize == 0) {
      fprintf(stderr, "%s is not an AVR image; give the .elf file of a sketch\n", image_path);
      exit(2);
    }
    avr_load_firmware(avr, &image);
  }
  avr->frequency = CLOCK_HZ;
  avr->vcc = avr->avcc = avr->aref = SUPPLY_MILLIVOLTS;
  avr->sleep = skip_sleep;
  uint32_t no_console_and_no_naps = 0;
  for (char uart = '0'; uart <= '3'; uart++) {
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS(uart), &no_console_and_no_naps);
  }
  // Or simavr looks at each low interrupt pin on every cycle, and runs ten times slower.
  for (int number = 0; number < EXTINT_COUNT; number++) avr_extint_set_strict_lvl_trig(avr, number, 0);
}

// A register's handlers as simavr had them, so that ours can pass the access on.
static struct {
  avr_io_write_t write;
  avr_io_read_t read;
  void *write_param, *read_param;
} originals[MAX_IOs];

static void hook_write(avr_io_addr_t address, avr_io_write_t handler, void *param) {
  int io = AVR_DATA_TO_IO(address);
  originals[io].write = avr->io[io].w.c;
  originals[io].write_param = avr->io[io].w.param;
  avr->io[io].w.c = handler;
  avr->io[io].w.param = param;
}

static void hook_read(avr_io_addr_t address, avr_io_read_t handler, void *param) {
  int io = AVR_DATA_TO_IO(address);
  originals[io].read = avr->io[io].r.c;
  originals[io].read_param = avr->io[io].r.param;
  avr->io[io].r.c = handler;
  avr->io[io].r.param = param;
}

static void pass_write(avr_io_addr_t address, uint8_t value) {
  int io = AVR_DATA_TO_IO(address);
  if (originals[io].write) {
    originals[io].write(avr, address, value, originals[io].write_param);
  } else {
    avr->data[address] = value;
  }
}

static uint8_t pass_read(avr_io_addr_t address) {
  int io = AVR_DATA_TO_IO(address);
  return originals[io].read ? originals[io].read(avr, address, originals[io].read_param) : avr->data[address];
}
