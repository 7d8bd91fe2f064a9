#pragma once
#include <vector>

#include "Location.h"
#include "Orientation.h"

struct WorldState {
    int worldSize;
    Location agentLocation;
    Orientation agentOrientation;
    Location wumpusLocation, goldLocation;
    std::vector<Location> pitLocations;
    bool agentAlive, agentHasArrow, agentHasGold, agentInCave, wumpusAlive;
};
