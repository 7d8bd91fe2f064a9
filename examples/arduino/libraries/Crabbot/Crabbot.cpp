#include "Crabbot.h"

#ifdef __AVR__
#include <avr/sleep.h>
#endif

namespace crabbot {

size_t Telemetry::ChecksummedLine::write(uint8_t byte) {
  checksum ^= byte;
  empty = false;
  return out.write(byte);
}

void Telemetry::send() {
  line_.out.print(line_.checksum < 0x10 ? F("*0") : F("*"));
  line_.out.println(line_.checksum, HEX);
  line_.checksum = 0;
  line_.empty = true;
}

// Rests until the next byte or millisecond. That spares the battery, and an emulator's time.
static void idle() {
#ifdef __AVR__
  set_sleep_mode(SLEEP_MODE_IDLE);
  sleep_mode();
#else
  yield();
#endif
}

Link::Event Link::wait(Sensors &sensors) {
  sensors.key = NO_KEY;
  for (;; idle()) {
    while (readLine()) {
      // The bootloader may have left half a greeting in front of a whole one.
      if (strstr(line_, "hello:1")) {
        greeted_ = true;
        sensors = Sensors();
        serial_.println(F("hello:1"));
        return GREETED;
      }
      if (parseLine(sensors) && greeted_) return SIMULATED_TICK;
    }
    if (!greeted_ && millis() - lastTickMs_ >= TICK_MS) {
      sensors.ms = millis();
      lastTickMs_ = sensors.ms - sensors.ms % TICK_MS;
      return REAL_TICK;
    }
  }
}

// Takes what has arrived, and says whether `line_` now holds a whole line. Long lines are cut.
bool Link::readLine() {
  for (int byte; (byte = serial_.read()) >= 0;) {
    if (byte == '\n' || byte == '\r') {
      line_[length_] = '\0';
      length_ = 0;
      return true;
    }
    if (byte != '\0' && length_ < sizeof line_ - 1) line_[length_++] = byte;
  }
  return false;
}

// Copies the line's fields, and says whether it was a tick: whether it told the time.
bool Link::parseLine(Sensors &sensors) {
  bool isTick = false;
  char *name = line_;
  while (char *colon = strchr(name, ':')) {
    *colon = '\0';
    const int32_t value = atol(colon + 1);
    if (!strcmp(name, "t")) {
      sensors.ms = value;
      isTick = true;
    } else if (!strcmp(name, "l")) {
      sensors.ticks[0] = value;
    } else if (!strcmp(name, "r")) {
      sensors.ticks[1] = value;
    } else if (!strcmp(name, "ll")) {
      sensors.light[0] = value;
    } else if (!strcmp(name, "lr")) {
      sensors.light[1] = value;
    } else if (!strcmp(name, "ir")) {
      sensors.key = value;
    }
    char *space = strchr(colon + 1, ' ');
    if (!space) break;
    name = space + 1;
  }
  return isTick;
}

}  // namespace crabbot
