#include "Mind.h"

enum Cue : uint8_t { BREEZE = 1, STENCH = 2, GLITTER = 4, GOLD = 8 };

bool Mind::sense(uint8_t percept) {
  // With the gold in hand only the way home matters, so key 8 serves whatever else is sensed.
  if (percept & GOLD) {
    if (!(gold_ & here_) || here_ == HOME) return false;
    visited_ |= here_;
    hasGold_ = true;
    return true;
  }

  Mind next = *this;
  const Squares beside = around(here_);
  next.visited_ |= here_;
  next.pits_ &= ~here_;
  if (percept & BREEZE) {
    next.breezy_ |= here_;
  } else {
    next.pits_ &= ~beside;
  }
  next.gold_ &= percept & GLITTER ? beside : ~(beside | here_);
  if (shotAt_) next.learnFromShot(shotAt_, !(percept & STENCH));
  if (next.wumpusAlive_) next.wumpus_ &= percept & STENCH ? beside : ~(beside | here_);

  const bool lostGold = percept & GLITTER && !next.gold_;
  const bool lostWumpus = percept & STENCH && !(next.wumpusAlive_ && next.wumpus_);
  if (lostGold || lostWumpus || !next.provenSafe()) return false;
  *this = next;
  return true;
}

void Mind::shoot(Direction way) {
  hasArrow_ = false;
  shotAt_ = shifted(here_, way);
}

void Mind::learnFromShot(Squares target, bool hit) {
  shotAt_ = 0;
  wumpusAlive_ = !hit;
  wumpus_ &= hit ? target : ~target;
}

// Tries each place for the wumpus with each for the gold, and fills every other doubtful square
// with a pit. A square is safe if it is harmless on all such boards that explain the breezes.
// Gives no squares if there is no such board.
Squares Mind::provenSafe() const {
  // Until it is sensed, a thing lies beyond these squares and tells nothing about them.
  const Squares inReach = visited_ | around(visited_);
  Squares deadly = 0;
  bool anyFits = false;
  Squares wumpusPlaces = wumpus_ & inReach;
  do {
    const Squares wumpus = takeOne(wumpusPlaces);
    Squares goldPlaces = gold_ & inReach;
    do {
      const Squares gold = takeOne(goldPlaces);
      const Squares pits = pits_ & ~wumpus & ~gold;
      if (wumpus & gold || breezy_ & ~around(pits)) continue;
      anyFits = true;
      deadly |= pits | (wumpusAlive_ ? wumpus : 0);
    } while (goldPlaces);
  } while (wumpusPlaces);
  return anyFits ? inReach & ~deadly : 0;
}

// Imagines each shot against each place that the wumpus may be, and counts the places for the
// gold that it would open up. Gives no squares if no shot helps.
Squares Mind::bestTargets() const {
  const Squares suspects = wumpus_ & around(visited_);
  Squares best = 0;
  uint8_t bestWorth = 0;
  for (Squares targets = suspects; targets;) {
    const Squares target = takeOne(targets);
    uint8_t worth = 0;
    for (Squares places = suspects; places;) {
      Mind after = *this;
      after.learnFromShot(target, takeOne(places) == target);
      const Squares opened = after.provenSafe() & ~visited_;
      if (opened) worth += 1 + 2 * count(opened & gold_) + count(around(opened) & gold_);
    }
    if (worth > bestWorth) best = 0;
    if (worth >= bestWorth && worth > 0) {
      best |= target;
      bestWorth = worth;
    }
  }
  return best;
}

// The first step of a shortest route to any of the goals, turning as little as it can.
Direction Mind::wayTo(Squares goals, Squares through, Direction facing) const {
  while (!(goals & around(here_))) goals |= around(goals) & through;
  const uint8_t AHEAD_RIGHT_LEFT[] = {0, 1, 3};
  for (const uint8_t quarters : AHEAD_RIGHT_LEFT) {
    const Direction way = turnedRight(facing, quarters);
    if (shifted(here_, way) & goals) return way;
  }
  return turnedRight(facing, 2);
}

Plan Mind::plan(Direction facing) const {
  if (!hasGold_) {
    const Squares unexplored = provenSafe() & ~visited_;
    const Squares goals = unexplored & gold_ ? unexplored & gold_ : unexplored;
    if (goals) return {Plan::MOVE, wayTo(goals, visited_, facing)};

    if (const Squares targets = hasArrow_ ? bestTargets() : 0) {
      const Direction way = wayTo(targets, visited_, facing);
      return {shifted(here_, way) & targets ? Plan::SHOOT : Plan::MOVE, way};
    }
  }
  if (here_ == HOME) return {Plan::STOP, facing};
  return {Plan::MOVE, wayTo(HOME, visited_, facing)};
}
