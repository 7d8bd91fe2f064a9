// The mission, one tick at a time. It sees only its sensors, so it cannot tell pins from simulator.

#pragma once

#include <Crabbot.h>

#include "Mind.h"
#include "Motion.h"

struct Commands {
  int16_t motors[2] = {0, 0};        // left and right, -255 to 255
  bool waitsForKey = false;          // all the while
  bool ask = false;                  // twice a second while it waits, since key presses get lost
  int8_t percept = crabbot::NO_KEY;  // the key that it has just taken
  char shoot = 0;                    // n, e, s or w
  bool done = false;
  const __FlashStringHelper *note = nullptr;
};

class Mission {
 public:
  Commands step(const crabbot::Sensors &sensors);

  const Motion &motion() const { return motion_; }

 private:
  void listen(const crabbot::Sensors &sensors, Commands &commands);
  void act(Commands &commands);

  Mind mind_;
  Motion motion_;
  uint32_t nextAskMs_ = 0;
  bool done_ = false;
};
