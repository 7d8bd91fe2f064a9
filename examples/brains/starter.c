/* A starter brain for the crabbot rules: it explores what is plainly safe, and never dies.
 *
 *     cc -O2 -o starter starter.c
 *     crabbot prove --brain ./starter
 *
 * It never shoots, and ignores the glitter. Teach it those, and watch its share of the gold rise.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 4, BREEZE = 1, STENCH = 2, GLITTER = 4, GOLD = 8 };

static const char WAYS[] = "nesw";
static const int DX[] = {0, 1, 0, -1}, DY[] = {1, 0, -1, 0};

static struct square {
    bool visited, no_pit, no_wumpus;
} board[SIZE][SIZE];

static int sense(void) {
    int percept;
    puts("input:");
    fflush(stdout); /* Without the flush, Crabbot never sees the line. */
    if (scanf("%d", &percept) != 1) exit(0);
    return percept;
}

/* The square one step from (x, y), or NULL if that is off the board. */
static struct square *neighbour(int x, int y, int way) {
    x += DX[way];
    y += DY[way];
    return x >= 0 && y >= 0 && x < SIZE && y < SIZE ? &board[x][y] : NULL;
}

/* Searches on from (x, y) and comes back. True if it has the gold. */
static bool explore(int x, int y) {
    board[x][y].visited = true;
    int percept = sense();
    if (percept & GOLD) return true;
    for (int way = 0; way < 4; way++) {
        struct square *next = neighbour(x, y, way);
        if (next && !(percept & BREEZE)) next->no_pit = true;
        if (next && !(percept & STENCH)) next->no_wumpus = true;
    }
    for (int way = 0; way < 4; way++) {
        struct square *next = neighbour(x, y, way);
        if (!next || next->visited || !next->no_pit || !next->no_wumpus) continue;
        printf("%c\n", WAYS[way]);
        bool found = explore(x + DX[way], y + DY[way]);
        printf("%c\n", WAYS[(way + 2) % 4]);
        if (found) return true;
    }
    return false;
}

int main(void) {
    for (;;) {
        memset(board, 0, sizeof board);
        explore(0, 0);
        puts("again"); /* Ready for the next board, which saves a restart. */
    }
}
