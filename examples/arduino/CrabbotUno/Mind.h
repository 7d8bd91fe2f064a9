// Deduction: which squares are safe, and where to go or shoot next. It knows nothing of motors.

#pragma once

#include "Board.h"

struct Plan {
  enum Kind : uint8_t { MOVE, SHOOT, STOP } kind;
  Direction way;
};

class Mind {
 public:
  // True on a new square, and after a shot: the stench tells whether it hit.
  bool needsPercept() const { return !(visited_ & here_) || shotAt_; }

  // Refuses a percept that no board could give after the earlier ones.
  bool sense(uint8_t percept);

  // Never enters a square that could kill.
  Plan plan(Direction facing) const;

  void move(Direction way) { here_ = shifted(here_, way); }
  void shoot(Direction way);

  bool hasGold() const { return hasGold_; }

 private:
  void learnFromShot(Squares target, bool hit);
  Squares provenSafe() const;
  Squares bestTargets() const;
  Direction wayTo(Squares goals, Squares through, Direction facing) const;

  Squares here_ = HOME;
  Squares visited_ = 0;
  Squares breezy_ = 0;
  // Where each thing may still be.
  Squares pits_ = EVERYWHERE, wumpus_ = EVERYWHERE, gold_ = EVERYWHERE;
  Squares shotAt_ = 0;
  bool hasArrow_ = true, wumpusAlive_ = true, hasGold_ = false;
};
