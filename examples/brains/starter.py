#!/usr/bin/env python3
"""A starter brain for the crabbot rules. It goes only where it has proved it safe, and never dies.

    crabbot prove --brain 'python3 starter.py'
    crabbot sim   --brain 'python3 starter.py'

It shoots only a wumpus that it has pinned down, and never asks which square a breeze comes from.
Teach it more, and watch its share of the gold rise.
"""

from __future__ import annotations

import os
from functools import cache

Square = tuple[int, int]

SIZE = 4
HOME = (0, 0)
BREEZE, STENCH, GLITTER, GOLD = 1, 2, 4, 8
STEPS = {"n": (0, 1), "e": (1, 0), "s": (0, -1), "w": (-1, 0)}
SQUARES = {(x, y) for x in range(SIZE) for y in range(SIZE)}

# The course's tester plays one game, promises a calm start, and forbids asking at home.
UNDER_CRABBOT = "CRABBOT_RULES" in os.environ


def say(line: str) -> None:
    print(line, flush=True)  # Without the flush, the referee never sees the line.


def sense() -> int:
    say("input:")
    return int(input())


@cache
def neighbours(square: Square) -> dict[str, Square]:
    around = {way: (square[0] + dx, square[1] + dy) for way, (dx, dy) in STEPS.items()}
    return {way: to for way, to in around.items() if to in SQUARES}


def route(
    start: Square, goals: set[Square], visited: set[Square]
) -> list[tuple[str, Square]]:
    """The fewest steps over visited squares to one of the goals. Empty if there is no way."""
    routes: dict[Square, list[tuple[str, Square]]] = {start: []}
    queue = [start]
    for square in queue:
        for way, to in neighbours(square).items():
            if to in goals:
                return [*routes[square], (way, to)]
            if to in visited and to not in routes:
                routes[to] = [*routes[square], (way, to)]
                queue.append(to)
    return []


def play() -> None:
    here, visited, no_pit = HOME, {HOME}, {HOME}
    lairs, hoards = (
        SQUARES - {HOME},
        SQUARES - {HOME},
    )  # Where the wumpus and the gold may be.
    smelled = False
    percept = sense() if UNDER_CRABBOT else 0
    while not percept & GOLD:
        around = set(neighbours(here).values())
        if not percept & BREEZE:
            no_pit |= around
        smelled |= bool(percept & STENCH)
        lairs = lairs & around if percept & STENCH else lairs - around
        if UNDER_CRABBOT or here != HOME:
            hoards = hoards & around if percept & GLITTER else hoards - around

        # The gold and the wumpus each have a square to themselves.
        steps = route(here, hoards, visited) if len(hoards) == 1 else []
        steps = steps or route(here, no_pit - lairs - visited, visited)
        must_shoot = not steps and smelled and len(lairs) == 1
        if must_shoot:
            steps, lairs = route(here, lairs, visited), set()
        if not steps:
            break
        for way, here in steps:
            if must_shoot and here not in visited:
                say(f"kill {way}")
            say(way)
        visited.add(here)
        hoards.discard(here)
        percept = sense()

    if here != HOME:
        for way, _ in route(here, {HOME}, visited):
            say(way)


if __name__ == "__main__":
    try:
        play()
        while UNDER_CRABBOT:
            say("again")  # Ready for the next board, which saves a restart.
            play()
    except EOFError:
        pass
