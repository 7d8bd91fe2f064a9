"""The starter's mission by counting time alone: fine when clean, lost on demo day.

crabbot trials --driver "python3 examples/drivers/timed.py" --conditions demo-day --runs 100
"""

import cmath
import math

from starter_driver import SQUARE_MM, TICK_SECONDS, TOP_SPEED, TRACK_MM, Robot, mission


class TimedRobot(Robot):
    def tick(self, forward: float = 0, leftward: float = 0, extra: str = "") -> None:
        power = 255 / TOP_SPEED
        self.exchange(power * (forward - leftward), power * (forward + leftward), extra)

    def roll(self, forward_mm: float, leftward_mm: float) -> None:
        """Speeds up and slows down along half a sine wave, trusting the motors."""
        ticks = round(30 + abs(forward_mm + leftward_mm) / 2)
        wave = [math.sin(math.pi * (tick + 0.5) / ticks) for tick in range(ticks)]
        for height in wave:
            share_per_second = height / sum(wave) / TICK_SECONDS
            self.tick(forward_mm * share_per_second, leftward_mm * share_per_second)

    def turn(self, way: complex) -> None:
        if way != self.facing:
            self.roll(0, cmath.phase(way / self.facing) * TRACK_MM / 2)
        self.facing = way

    def advance(self) -> None:
        self.roll(SQUARE_MM, 0)
        self.square += self.facing


if __name__ == "__main__":
    mission(TimedRobot())
