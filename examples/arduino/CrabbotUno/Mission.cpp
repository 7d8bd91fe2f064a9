#include "Mission.h"

const uint16_t ASK_EVERY_MS = 500;

Commands Mission::step(const crabbot::Sensors &sensors) {
  Commands commands;
  motion_.sense(sensors);
  if (!done_ && motion_.isStuck()) {
    commands.note = F("A wheel or an encoder is stuck, so I have stopped");
    done_ = true;
  }
  if (!done_ && motion_.isIdle()) {
    if (mind_.needsPercept()) {
      listen(sensors, commands);
    } else {
      act(commands);
    }
  }
  if (!done_) motion_.drive(commands.motors);
  commands.done = done_;
  return commands;
}

void Mission::listen(const crabbot::Sensors &sensors, Commands &commands) {
  if (sensors.key != crabbot::NO_KEY) {
    if (mind_.sense(sensors.key)) {
      commands.percept = sensors.key;
      nextAskMs_ = sensors.ms;
      return;
    }
    commands.note = F("That key does not fit the earlier ones; press another");
  }
  commands.waitsForKey = true;
  if (sensors.ms >= nextAskMs_) {
    commands.ask = true;
    nextAskMs_ = sensors.ms + ASK_EVERY_MS;
  }
}

void Mission::act(Commands &commands) {
  const Plan plan = mind_.plan(motion_.facing());
  if (plan.kind == Plan::STOP) {
    commands.note = mind_.hasGold() ? F("Home with the gold") : F("No safe way to the gold");
    done_ = true;
  } else if (plan.way != motion_.facing()) {
    motion_.turnTo(plan.way);
  } else if (plan.kind == Plan::SHOOT) {
    commands.shoot = "nesw"[plan.way];
    mind_.shoot(plan.way);
  } else {
    motion_.advance();
    mind_.move(plan.way);
  }
}
