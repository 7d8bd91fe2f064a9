#pragma once
#include "Action.h"
#include "Percept.h"

// A new one is made for each board, and kept for every try at it.
class Agent {
public:
    void Initialize();
    Action Process(Percept &percept);
    void GameOver(int score);
};
