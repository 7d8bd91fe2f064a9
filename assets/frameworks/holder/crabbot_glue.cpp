// Joins an agent for Holder's simulator to crabbot_runner.cpp.
#define main students_main
#include "Agent.cc"

static Agent *crabbot_agent;

void crabbot_begin() {
    if (!crabbot_agent) crabbot_agent = new Agent();
    crabbot_agent->Initialize();
}

const char *crabbot_choose(bool stench, bool breeze, bool glitter, bool bump, bool scream) {
    static const char *const commands[] = {"forward", "left", "right", "grab", "shoot", "climb"};
    Percept crabbot_percept(stench, breeze, glitter, bump, scream);
    unsigned crabbot_action = crabbot_agent->Process(crabbot_percept);
    return crabbot_action < 6 ? commands[crabbot_action] : 0;
}

void crabbot_end(int score, bool crabbot_is_retry) {
    crabbot_agent->GameOver(score);
    if (crabbot_is_retry) return;
    delete crabbot_agent;
    crabbot_agent = 0;
}
