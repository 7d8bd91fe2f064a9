#pragma once
#include <cstdio>

enum Orientation { RIGHT, UP, LEFT, DOWN };

inline void PrintOrientation(Orientation way) {
    static const char *const names[] = {"RIGHT", "UP", "LEFT", "DOWN"};
    fputs(unsigned(way) < 4 ? names[way] : "", stdout);
}
