// Runs a student's C++, game after game. src/protocol/brain/dialect.rs describes what it says.
// It is compiled apart from the student's code, whose names could clash with the system's.
#include <execinfo.h>
#include <signal.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>

void crabbot_begin();
const char *crabbot_choose(bool stench, bool breeze, bool glitter, bool bump, bool scream);
void crabbot_end(int score, bool is_retry);

enum { BREEZE = 1, STENCH = 2, GLITTER = 8, BUMP = 16, SCREAM = 32, MOST_CALLS = 32 };

static void say(const char *line) { printf("\n@crabbot %s\n", line); }

// Crabbot turns the addresses into the student's lines.
static void crash(const char *what, const char *detail) {
    void *calls[MOST_CALLS];
    int count = backtrace(calls, MOST_CALLS);
    fputs("\n@crabbot crash", stdout);
    for (int call = 0; call < count; call++) printf(" %p", static_cast<char *>(calls[call]) - 1);
    printf("\t%s%.300s\n", what, detail);
    fflush(stdout);
    _exit(1);
}

static void on_signal(int number) { crash("", strsignal(number)); }

static void on_terminate() {
    try {
        if (std::current_exception()) throw;
    } catch (const std::exception &error) {
        crash("an exception that nothing caught: ", error.what());
    } catch (...) {
    }
    crash("an exception that nothing caught", "");
}

static void watch_for_crashes() {
    static char spare_stack[1 << 17];
    stack_t stack = {};
    stack.ss_sp = spare_stack;
    stack.ss_size = sizeof spare_stack;
    sigaltstack(&stack, 0);
    struct sigaction action = {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (int number : fatal) sigaction(number, &action, 0);
    std::set_terminate(on_terminate);
    // Its first use allocates, which a damaged heap would not survive.
    void *first;
    backtrace(&first, 1);
}

int main() {
    FILE *percepts = fdopen(dup(0), "r");
    if (!percepts || !freopen("/dev/null", "r", stdin)) return 1;
    watch_for_crashes();
    for (;;) {
        crabbot_begin();
        char line[32];
        int score;
        for (;;) {
            say("input:");
            fflush(stdout);
            if (!fgets(line, sizeof line, percepts)) _exit(0);
            if (sscanf(line, "over %d", &score) == 1) break;
            int cues = atoi(line);
            const char *command = crabbot_choose(cues & STENCH, cues & BREEZE, cues & GLITTER, cues & BUMP, cues & SCREAM);
            // Both courses charge a point for what is no action. These two do just that.
            say(command ? command : cues & GLITTER ? "climb" : "grab");
        }
        crabbot_end(score, strstr(line, "retry"));
        say("ready");
    }
}
