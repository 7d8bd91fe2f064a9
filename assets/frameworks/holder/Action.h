#pragma once
#include <cstdio>
#include <vector>
using namespace std;

enum Action { GOFORWARD, TURNLEFT, TURNRIGHT, GRAB, SHOOT, CLIMB };
typedef vector<Action> ActionList;

inline void PrintAction(Action action) {
    static const char *const names[] = {"GOFORWARD", "TURNLEFT", "TURNRIGHT", "GRAB", "SHOOT", "CLIMB"};
    fputs(unsigned(action) < 6 ? names[action] : "", stdout);
}
