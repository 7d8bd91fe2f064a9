// The chip as master of an I2C bus, by the datasheet's status codes. The devices are at the other end of the protocol.
// It replaces simavr 1.6's, which loses a repeated start and takes no time.

#pragma once

#include <avr_twi.h>

#include "run.h"
#include "words.h"

enum { DONE_BIT = 0x80, ACKNOWLEDGE_BIT = 0x40, START_BIT = 0x20, STOP_BIT = 0x10, ENABLE_BIT = 0x04, NO_STATUS = 0xF8 };

static struct {
  avr_twi_t *model;
  enum { IDLE, ADDRESSING, WRITING, READING } phase;
  bool answers[128];
  uint8_t address, status;
  // When writing, the address and then the bytes. When reading, what the device would give.
  uint8_t bytes[MOST_BYTES_A_WORD];
  size_t count;
} bus;

static void set_bus_status(uint8_t status) {
  avr->data[bus.model->r_twsr] = status | (avr->data[bus.model->r_twsr] & 3);
}

static avr_cycle_count_t on_bus_done(avr_t *unused, avr_cycle_count_t when, void *param) {
  set_bus_status(bus.status);
  avr_raise_interrupt(avr, &bus.model->twi);
  return 0;
}

static void end_transfer(void) {
  if (bus.phase == WRITING) say_bytes('i', bus.bytes, bus.count);
  if (bus.phase == READING) say("k%d,%zu", bus.address, bus.count);
  bus.phase = IDLE;
}

static uint8_t send_address(uint8_t byte) {
  static char *line;
  bus.address = byte >> 1;
  bool reads = byte & 1, answers = bus.answers[bus.address];
  bus.phase = reads && answers ? READING : WRITING;
  bus.count = 0;
  if (bus.phase == READING) {
    say("?%d", bus.address);
    exchange(&line);
    memset(bus.bytes, 0, sizeof bus.bytes);
    read_bytes(line, bus.bytes, sizeof bus.bytes);
  } else {
    bus.bytes[bus.count++] = bus.address;
  }
  return (reads ? 0x40 : 0x18) + (answers ? 0 : 8);
}

static void on_bus_control(avr_t *unused, avr_io_addr_t address, uint8_t control, void *param) {
  uint8_t *data = &avr->data[bus.model->r_twdr];
  avr->data[address] = (control & ~(DONE_BIT | STOP_BIT)) | (control & DONE_BIT ? 0 : avr->data[address] & DONE_BIT);
  if (!(control & ENABLE_BIT) || !(control & DONE_BIT)) return;
  deeds++;
  note_glance();
  avr_clear_interrupt(avr, &bus.model->twi);
  if (control & STOP_BIT) end_transfer();
  int bits = 9;
  if (control & START_BIT) {
    bus.status = bus.phase == IDLE ? 0x08 : 0x10;
    end_transfer();
    bus.phase = ADDRESSING;
    bits = 1;
  } else if (bus.phase == ADDRESSING) {
    bus.status = send_address(*data);
  } else if (bus.phase == WRITING) {
    if (bus.count < sizeof bus.bytes) bus.bytes[bus.count++] = *data;
    bus.status = bus.answers[bus.address] ? 0x28 : 0x30;
  } else if (bus.phase == READING) {
    *data = bus.bytes[bus.count++ % sizeof bus.bytes];
    bus.status = control & ACKNOWLEDGE_BIT ? 0x50 : 0x58;
  } else {
    set_bus_status(NO_STATUS);
    return;
  }
  unsigned cycles_a_bit = 16 + (2 * avr->data[bus.model->r_twbr] << 2 * (avr->data[bus.model->r_twsr] & 3));
  avr_cycle_timer_register(avr, bits * cycles_a_bit, on_bus_done, NULL);
}

static void hook_i2c(void) {
  bus.model = part_named("twi", 0);
  hook_write(bus.model->r_twcr, on_bus_control, NULL);
}
