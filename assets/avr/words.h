// Our half of the pin protocol, which src/protocol/pins/words.rs describes.

#pragma once

#include <stdarg.h>

#include "chip.h"

// The other end takes lines of up to 4096 bytes.
enum { LONGEST_LINE = 2000, MOST_BYTES_A_WORD = 512 };

static int line_length;

static void say(const char *format, ...) {
  va_list values;
  va_start(values, format);
  line_length += vprintf(format, values) + 1;
  va_end(values);
  putchar(line_length > LONGEST_LINE ? '\n' : ' ');
  if (line_length > LONGEST_LINE) line_length = 0;
}

static void say_bytes(char letter, const void *bytes, size_t count) {
  char digits[2 * MOST_BYTES_A_WORD + 1] = "";
  for (size_t at = 0; at < count && at < MOST_BYTES_A_WORD; at++) sprintf(digits + 2 * at, "%02x", ((uint8_t *)bytes)[at]);
  say("%c%s", letter, digits);
}

static size_t read_bytes(const char *digits, uint8_t *bytes, size_t room) {
  size_t count = 0;
  while (count < room && sscanf(digits + 2 * count, "%2hhx", &bytes[count]) == 1) count++;
  return count;
}

// Sends what has been said, and waits for the next line. The process ends when there is none.
static void exchange(char **line) {
  size_t room = 0;
  free(*line);
  *line = NULL;
  putchar('\n');
  line_length = 0;
  if (fflush(stdout) != 0 || getline(line, &room, stdin) < 0) exit(0);
}
