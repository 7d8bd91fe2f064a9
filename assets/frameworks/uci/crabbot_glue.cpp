// Joins a CS 171 agent to crabbot_runner.cpp.
#define main students_main
#include "MyAI.cpp"

static MyAI *crabbot_agent;

void crabbot_begin() { crabbot_agent = new MyAI(); }

const char *crabbot_choose(bool stench, bool breeze, bool glitter, bool bump, bool scream) {
    static const char *const commands[] = {"left", "right", "forward", "shoot", "grab", "climb"};
    unsigned action = static_cast<Agent *>(crabbot_agent)->getAction(stench, breeze, glitter, bump, scream);
    return action < 6 ? commands[action] : 0;
}

// The course frees an agent without running its destructor, so a fault in one must not show here.
void crabbot_end(int, bool) { ::operator delete(crabbot_agent); }
