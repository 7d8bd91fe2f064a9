// Telemetry for the Crabbot twin, and the serial link to the Crabbot simulator.

#pragma once

#include <Arduino.h>

namespace crabbot {

// Prints one line of `name:value` fields, with a checksum. It buffers nothing.
//
//   crabbot::Telemetry(Serial).add("t", millis()).add("batt", 7.4, 2).send();
class Telemetry {
 public:
  explicit Telemetry(Print &out) : line_(out) {}

  // The name may be "text" or F("text"); the value a number, or a letter as in `shoot:n`.
  template <typename Name, typename Value>
  Telemetry &add(Name name, Value value) {
    startField(name).print(value);
    return *this;
  }

  template <typename Name>
  Telemetry &add(Name name, double value, int decimals) {
    startField(name).print(value, decimals);
    return *this;
  }

  // Ends the line.
  void send();

 private:
  struct ChecksummedLine : Print {
    explicit ChecksummedLine(Print &out) : out(out) {}
    size_t write(uint8_t byte) override;

    Print &out;
    uint8_t checksum = 0;
    bool empty = true;
  };

  template <typename Name>
  Print &startField(Name name) {
    if (!line_.empty) line_.print(' ');
    line_.print(name);
    line_.print(':');
    return line_;
  }

  ChecksummedLine line_;
};

const uint8_t TICK_MS = 10;
const int8_t NO_KEY = -1;

// What the robot senses in one tick. Pairs are left, then right.
struct Sensors {
  uint32_t ms = 0;
  int32_t ticks[2] = {0, 0};  // cumulative; they stay 0 on a robot without encoders
  int16_t light[2] = {0, 0};  // 0 dark to 1023 bright
  int8_t key = NO_KEY;        // a percept, on the one tick that it arrives
};

// Paces a sketch: by the board's own clock, or by the simulator's once that has said hello.
class Link {
 public:
  enum Event {
    // 10 ms have passed. `sensors` holds the time, and any key that the twin sent: read your pins.
    REAL_TICK,
    // The simulator is starting a run: stop the motors, and forget the last one.
    GREETED,
    // `sensors` holds the simulator's readings. Answer with one line that has `ml` and `mr`.
    SIMULATED_TICK,
  };

  explicit Link(Stream &serial) : serial_(serial) {}

  Event wait(Sensors &sensors);

 private:
  bool readLine();
  bool parseLine(Sensors &sensors);

  Stream &serial_;
  char line_[80];
  uint8_t length_ = 0;
  bool greeted_ = false;
  uint32_t lastTickMs_ = 0;
};

}  // namespace crabbot
