/* A starter brain for the crabbot rules. It goes only where it has proved it safe, and never dies.
 *
 *     cc -O2 -o starter starter.c
 *     crabbot prove --brain ./starter
 *
 * It shoots only a wumpus that it has pinned down, and never asks which square a breeze comes from.
 * Teach it more, and watch its share of the gold rise.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 4, SQUARES = SIZE * SIZE, HOME = 0, BREEZE = 1, STENCH = 2, GLITTER = 4, GOLD = 8 };

/* A square is the number y * SIZE + x, and a set of squares has one bit for each. */
typedef unsigned Set;

static const char WAYS[] = "nesw";
static const int DX[] = {0, 1, 0, -1}, DY[] = {1, 0, -1, 0};

static Set just(int square) { return square < 0 ? 0 : 1u << square; }

static bool is_single(Set set) { return set && !(set & (set - 1)); }

/* The square one step away, or -1 if that is off the board. */
static int neighbour(int square, int way) {
    int x = square % SIZE + DX[way], y = square / SIZE + DY[way];
    return x >= 0 && y >= 0 && x < SIZE && y < SIZE ? y * SIZE + x : -1;
}

static int sense(void) {
    int percept;
    puts("input:");
    fflush(stdout); /* Without the flush, the referee never sees the line. */
    if (scanf("%d", &percept) != 1) exit(0);
    return percept;
}

/* Takes the fewest steps over visited squares to one of the goals. False if there is no way. */
static bool go(int *here, Set goals, Set visited, bool shoots) {
    struct route { int end, length; char ways[SQUARES]; } routes[SQUARES] = {{*here, 0, ""}};
    Set reached = just(*here);
    for (int next = 0, count = 1; next < count; next++) {
        for (int way = 0; way < 4; way++) {
            struct route route = routes[next];
            route.end = neighbour(route.end, way);
            route.ways[route.length++] = WAYS[way];
            if (just(route.end) & goals) {
                for (int step = 0; step < route.length; step++) {
                    if (shoots && step == route.length - 1) printf("kill %c\n", WAYS[way]);
                    printf("%c\n", route.ways[step]);
                }
                *here = route.end;
                return true;
            }
            if (just(route.end) & visited & ~reached) routes[count++] = route;
            reached |= just(route.end);
        }
    }
    return false;
}

static void play(bool asks_at_home) {
    int here = HOME, percept = asks_at_home ? sense() : 0;
    Set visited = just(HOME), no_pit = visited;
    Set lairs = (just(SQUARES) - 1) & ~visited, hoards = lairs; /* Where the wumpus and the gold may be. */
    bool smelled = false;
    while (!(percept & GOLD)) {
        Set around = 0;
        for (int way = 0; way < 4; way++) around |= just(neighbour(here, way));
        if (!(percept & BREEZE)) no_pit |= around;
        if (percept & STENCH) smelled = true;
        lairs &= percept & STENCH ? around : ~around;
        if (asks_at_home || here != HOME) hoards &= percept & GLITTER ? around : ~around;

        /* The gold and the wumpus each have a square to themselves. */
        bool moved = (is_single(hoards) && go(&here, hoards, visited, false)) ||
                     go(&here, no_pit & ~lairs & ~visited, visited, false);
        if (!moved) {
            if (!smelled || !is_single(lairs) || !go(&here, lairs, visited, true)) break;
            lairs = 0;
        }
        visited |= just(here);
        hoards &= ~visited;
        percept = sense();
    }
    if (here != HOME) go(&here, just(HOME), visited, false);
}

int main(void) {
    /* The course's tester plays one game, promises a calm start, and forbids asking at home. */
    bool under_crabbot = getenv("CRABBOT_RULES") != NULL;
    play(under_crabbot);
    while (under_crabbot) {
        puts("again"); /* Ready for the next board, which saves a restart. */
        play(true);
    }
}
