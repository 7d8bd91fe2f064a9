// The base class that a CS 171 agent extends.
#pragma once

struct Agent {
    enum Action { TURN_LEFT, TURN_RIGHT, FORWARD, SHOOT, GRAB, CLIMB };
    virtual Action getAction(bool stench, bool breeze, bool glitter, bool bump, bool scream) = 0;
};
