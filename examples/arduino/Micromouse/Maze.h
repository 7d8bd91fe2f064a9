// The walls that the mouse has seen, and the flood fill.
#pragma once

const int SIZE = 16;
enum { NORTH, EAST, SOUTH, WEST };

// Cells count east from the south-west corner, and then row by row.
class Maze {
public:
  static byte beside(byte cell, byte way) {
    const int STEPS[] = {SIZE, 1, -SIZE, -1};
    return cell + STEPS[way];
  }

  bool isGoal(byte cell) {
    return isMiddle(cell % SIZE) && isMiddle(cell / SIZE);
  }

  bool hasWall(byte cell, byte way) {
    return isRim(cell, way) || bitRead(walls[cell], way);
  }

  void setWall(byte cell, byte way, bool isThere) {
    if (isRim(cell, way)) return;
    bitWrite(walls[cell], way, isThere);
    bitWrite(walls[beside(cell, way)], (way + 2) % 4, isThere);
  }

  // Of ways that are as good, it keeps straight on.
  byte bestWay(byte cell, byte heading) {
    if (!floodTo(cell)) {
      forgetAllBut(cell);  // it must have misread a wall
      floodTo(cell);
    }
    const byte TURNS[] = {0, 1, 3};
    for (byte turn : TURNS) {
      byte way = (heading + turn) % 4;
      if (!hasWall(cell, way) && moves[beside(cell, way)] < moves[cell]) return way;
    }
    return (heading + 2) % 4;
  }

private:
  static const byte UNREACHED = 255;
  byte walls[SIZE * SIZE];  // a bit for each way
  byte moves[SIZE * SIZE];  // to the centre

  static bool isMiddle(int index) {
    return index == (SIZE - 1) / 2 || index == SIZE / 2;
  }

  static bool isRim(byte cell, byte way) {
    byte index = way == NORTH || way == SOUTH ? cell / SIZE : cell % SIZE;
    return index == (way == NORTH || way == EAST ? SIZE - 1 : 0);
  }

  // Outwards from the centre, until it gets to the mouse.
  bool floodTo(byte mouse) {
    byte queue[SIZE * SIZE];
    int count = 0;
    for (int cell = 0; cell < SIZE * SIZE; cell++) {
      moves[cell] = isGoal(cell) ? 0 : UNREACHED;
      if (isGoal(cell)) queue[count++] = cell;
    }
    for (int next = 0; next < count; next++) {
      byte cell = queue[next];
      if (cell == mouse) return true;
      for (byte way = 0; way < 4; way++) {
        if (!hasWall(cell, way) && moves[beside(cell, way)] == UNREACHED) {
          moves[beside(cell, way)] = moves[cell] + 1;
          queue[count++] = beside(cell, way);
        }
      }
    }
    return false;
  }

  void forgetAllBut(byte cell) {
    byte here = walls[cell];
    memset(walls, 0, sizeof walls);
    for (byte way = 0; way < 4; way++) setWall(cell, way, bitRead(here, way));
  }
};
