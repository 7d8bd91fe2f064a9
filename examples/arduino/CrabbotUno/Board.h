// The 4x4 board: directions, squares, and sets of squares as one bit each.

#pragma once

#include <stdint.h>

// Clockwise, so that adding one is a right turn.
enum Direction : uint8_t { NORTH, EAST, SOUTH, WEST };

inline Direction turnedRight(Direction from, uint8_t quarters) {
  return Direction((from + quarters) % 4);
}

// Counted from home, at the bottom left.
struct Place {
  int8_t x, y;
};

inline Place neighbour(Place from, Direction way) {
  return {int8_t(from.x + (way == EAST) - (way == WEST)),
          int8_t(from.y + (way == NORTH) - (way == SOUTH))};
}

// Bit 4y + x stands for square (x, y).
typedef uint16_t Squares;

const Squares HOME = 1;
const Squares EVERYWHERE = 0xFFFF;

// The squares one step from these. Steps off the board are dropped.
inline Squares shifted(Squares from, Direction way) {
  const Squares WEST_EDGE = 0x1111, EAST_EDGE = 0x8888;
  switch (way) {
    case NORTH: return from << 4;
    case EAST: return (from & ~EAST_EDGE) << 1;
    case SOUTH: return from >> 4;
    default: return (from & ~WEST_EDGE) >> 1;
  }
}

inline Squares around(Squares these) {
  return shifted(these, NORTH) | shifted(these, EAST) | shifted(these, SOUTH) | shifted(these, WEST);
}

// Removes one square from a set, and returns it. An empty set gives none.
inline Squares takeOne(Squares &from) {
  const Squares lowest = from & -from;
  from ^= lowest;
  return lowest;
}

inline uint8_t count(Squares these) {
  return __builtin_popcount(these);
}
