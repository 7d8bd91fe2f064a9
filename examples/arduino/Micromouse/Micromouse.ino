// Finds the centre of a 16 by 16 maze by flood fill: a Nano, a TB6612, two motors with encoders, and four Sharp rangers.
//
// On its way into each cell it notes the walls, counts the moves from every cell to the centre as if
// all that it has not seen were open, and takes the way that counts least. It stops only to turn.

#include "Maze.h"
#include "Rangers.h"
#include "Wheels.h"

const int CRUISE = 450;        // mm/s
const int BRAKING = 1400;      // mm/s each second
const float SPIN = 7;          // radians a second
const float TURN_GAIN = 8;     // radians a second, for each that is left of a turn
const float STEERING = 12;     // radians a second, for each that it is off course
const int AIM_MM = 120;        // it steers for the middle, this far ahead
const int MEMORY_MM = 70;      // more trusts the wheels, and less the walls
const int LOOK_MM = 65;        // it reads a cell's walls this far before the middle
const float CELL_MM = 180;
const float WALL_MM = 84;      // from the middle of a cell

Maze maze;
byte cell = 0;
byte heading = NORTH;

// Where it is in its cell, by its heading.
float along = 0;   // mm past the middle
float offset = 0;  // mm to the left
float askew = 0;   // radians to the left

float curl = 0;     // radians for each mm, as no two tyres are alike
float blindMm = 0;  // since it last saw a wall beside it

void setup() {
  Serial.begin(115200);
  setUpWheels();
  delay(500);  // time to take your hand away
  takeBearings();
}

void loop() {
  if (maze.isGoal(cell)) {
    Serial.println("Reached the centre.");
    stopAtMiddle();
    while (true) move(0, 0);
  }
  noteWalls();
  byte way = maze.bestWay(cell, heading);
  if (way != heading) {
    stopAtMiddle();
    turnTo(way);
  }
  while (along < CELL_MM - LOOK_MM) driveOn(CRUISE);
  cell = Maze::beside(cell, heading);
  along -= CELL_MM;
}

void noteWalls() {
  float ahead = max(rangeMm(FRONT_LEFT), rangeMm(FRONT_RIGHT)) + along;
  maze.setWall(cell, heading, ahead < WALL_MM + CELL_MM / 3);
  maze.setWall(cell, (heading + 1) % 4, rangeMm(RIGHT_SIDE) - offset < WALL_MM + 50);
  maze.setWall(cell, (heading + 3) % 4, rangeMm(LEFT_SIDE) + offset < WALL_MM + 50);
  Serial.print("column:");
  Serial.print(cell % SIZE);
  Serial.print(" row:");
  Serial.println(cell / SIZE);
}

void driveOn(float speed) {
  float course = constrain(-offset / AIM_MM, -0.3, 0.3);
  float mm = move(speed, STEERING * (course - askew));
  followSideWalls(mm);
}

void stopAtMiddle() {
  while (along < -2) {
    driveOn(min(CRUISE, sqrt(-2 * BRAKING * along)));
    float ahead = (rangeMm(FRONT_LEFT) + rangeMm(FRONT_RIGHT)) / 2 - speedNow() * RANGER_LAG;
    float error = WALL_MM - ahead - along;
    if (maze.hasWall(cell, heading) && fabs(error) < 60) along += 0.2 * error;
  }
  while (speedNow() > 1) move(0, 0);
}

void turnTo(byte way) {
  for (; heading != way; heading = (heading + 1) % 4) {
    float wasAlong = along;
    along = -offset;
    offset = wasAlong;
    askew += HALF_PI;
  }
  if (askew > 4) askew -= TWO_PI;  // one left is quicker than three rights
  while (fabs(askew) > 0.03) move(0, constrain(-TURN_GAIN * askew, -SPIN, SPIN));
  takeBearings();
}

// How far left of the middle the walls beside it say that it is, if there are any.
bool seeOffset(float within, float &seen) {
  float byLeft = WALL_MM - rangeMm(LEFT_SIDE), byRight = rangeMm(RIGHT_SIDE) - WALL_MM;
  float swing = SIDE_RANGERS_AHEAD_MM * askew;
  bool hasLeft = fabs(byLeft - swing - offset) < within;
  bool hasRight = fabs(byRight - swing - offset) < within;
  seen = (hasLeft && hasRight ? (byLeft + byRight) / 2 : hasLeft ? byLeft : byRight) - swing;
  return hasLeft || hasRight;
}

void takeBearings() {
  float seen;
  if (seeOffset(45, seen)) offset = seen;
  blindMm = 0;
}

// The longer since it saw a wall, the more it believes one. So posts alone will do.
void followSideWalls(float mm) {
  float seen;
  blindMm += fabs(mm);
  if (blindMm < 2 || !seeOffset(20 + blindMm / 20, seen)) return;
  float error = seen - offset, trust = blindMm / (blindMm + MEMORY_MM);
  offset += trust * (2 - trust) * error;
  askew += trust * trust * error / blindMm;
  curl = constrain(curl + trust * trust * error / blindMm / 1000, -0.0005, 0.0005);
  blindMm = 0;
}

// For one beat, in mm and radians a second. Returns the mm that it went.
float move(float speed, float turning) {
  Motion motion = runWheels(speed, turning);
  askew += motion.radians + curl * motion.mm;
  along += motion.mm * cos(askew);
  offset += motion.mm * sin(askew);
  return motion.mm;
}
