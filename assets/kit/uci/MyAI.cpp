#include "Agent.hpp"

// A new one is made for each game.
class MyAI : public Agent {
public:
    // Returns TURN_LEFT, TURN_RIGHT, FORWARD, SHOOT, GRAB or CLIMB.
    Action getAction(bool stench, bool breeze, bool glitter, bool bump, bool scream) {
        return CLIMB;
    }
};
