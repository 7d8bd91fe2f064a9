"""Bench manoeuvres for `crabbot sim --driver`. They use no floor lines.

tour                              fixed commands: straights, an arc and a spin
ramp                              each motor slowly up to full and back, both ways
cw|ccw DIAMETER RATIO TRACK       a 700 mm square by 1,440-tick encoders and these figures
"""

import math
import sys
from collections.abc import Iterable

SIDE_MM = 700
TICKS_PER_REV = 1440


class Robot:
    def __init__(self) -> None:
        self.ticks = (0.0, 0.0)
        self.sense()

    def sense(self) -> None:
        fields = dict(pair.split(":") for pair in input().split())
        self.ticks = (float(fields.get("l", 0)), float(fields.get("r", 0)))

    def drive(self, left: float, right: float) -> None:
        print(f"ml:{round(left)} mr:{round(right)}", flush=True)
        self.sense()


def glide(robot: Robot, stages: Iterable[tuple[float, float, int]]) -> None:
    """Goes evenly to each pair of commands in turn, over so many ticks."""
    left, right = 0.0, 0.0
    for to_left, to_right, ticks in stages:
        step = ((to_left - left) / ticks, (to_right - right) / ticks)
        for _ in range(ticks):
            left, right = left + step[0], right + step[1]
            robot.drive(left, right)


def square(
    robot: Robot, turn: int, diameter: float, ratio: float, track: float
) -> None:
    wheels = (2 * diameter * ratio / (1 + ratio), 2 * diameter / (1 + ratio))
    per_mm = [TICKS_PER_REV / (math.pi * wheel) for wheel in wheels]
    corner = turn * math.pi * track / 4
    start = [0.0, 0.0]
    for move, ticks in [((SIDE_MM, SIDE_MM), 400), ((-corner, corner), 120)] * 4:
        for tick in range(ticks + 30):
            done = (1 - math.cos(math.pi * min(tick / ticks, 1))) / 2
            goal = [(start[s] + move[s] * done) * per_mm[s] for s in (0, 1)]
            left, right = (
                max(-255, min(255, 4 * (goal[s] - robot.ticks[s]))) for s in (0, 1)
            )
            robot.drive(left, right)
        start = [start[s] + move[s] for s in (0, 1)]


def main() -> None:
    robot, manoeuvre = Robot(), sys.argv[1]
    if manoeuvre == "tour":
        legs = [
            (150, 150, 100),
            (90, 170, 80),
            (110, -110, 50),
            (200, 200, 50),
            (0, 0, 20),
        ]
        glide(robot, [(a, b, n) for a, b, ticks in legs for n in (20, ticks)])
    elif manoeuvre == "ramp":
        glide(robot, [(255, 255, 150), (-255, -255, 300), (0, 0, 150)])
    else:
        square(robot, 1 if manoeuvre == "ccw" else -1, *map(float, sys.argv[2:]))
    print("ml:0 mr:0 done:1", flush=True)


main()
