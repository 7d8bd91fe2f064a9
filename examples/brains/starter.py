"""A starter brain for the crabbot rules: it explores what is plainly safe, and never dies.

    crabbot prove --brain 'python3 starter.py'
    crabbot sim   --brain 'python3 starter.py'

It never shoots, and ignores the glitter. Teach it those, and watch its share of the gold rise.
"""

Square = tuple[int, int]

SIZE = 4
BREEZE, STENCH, GLITTER, GOLD = 1, 2, 4, 8
STEPS = {"n": (0, 1), "e": (1, 0), "s": (0, -1), "w": (-1, 0)}
BACK = {"n": "s", "e": "w", "s": "n", "w": "e"}


def say(line: str) -> None:
    print(line, flush=True)  # Without the flush, Crabbot never sees the line.


def neighbours(square: Square) -> dict[str, Square]:
    around = {way: (square[0] + dx, square[1] + dy) for way, (dx, dy) in STEPS.items()}
    return {way: to for way, to in around.items() if min(to) >= 0 and max(to) < SIZE}


def play() -> None:
    visited: set[Square] = set()
    no_pit: set[Square] = set()
    no_wumpus: set[Square] = set()

    def explore(here: Square) -> bool:
        """Searches on from here and comes back. True if it has the gold."""
        visited.add(here)
        say("input:")
        percept = int(input())
        if percept & GOLD:
            say(f"# Found the gold at {here}.")
            return True
        around = neighbours(here)
        if not percept & BREEZE:
            no_pit.update(around.values())
        if not percept & STENCH:
            no_wumpus.update(around.values())
        for way, square in around.items():
            if square in no_pit and square in no_wumpus and square not in visited:
                say(way)
                found = explore(square)
                say(BACK[way])
                if found:
                    return True
        return False

    explore((0, 0))


if __name__ == "__main__":
    try:
        while True:
            play()
            say("again")  # Ready for the next board, which saves a restart.
    except EOFError:
        pass
