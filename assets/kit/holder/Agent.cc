#include "Agent.h"

// A try begins.
void Agent::Initialize() {}

// Returns GOFORWARD, TURNLEFT, TURNRIGHT, GRAB, SHOOT or CLIMB.
// The percept has Stench, Breeze, Glitter, Bump and Scream.
Action Agent::Process(Percept &percept) { return CLIMB; }

// A try has ended.
void Agent::GameOver(int score) {}
