"""The chip's pins and ports, as the robot works them at each tick."""

from binascii import unhexlify

import _clock
import _wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TICK_US = 10_000
PIN_COUNT = 30
FULL_DUTY = 65535
MOST_LEVEL = 1023
FALLING, RISING = 4, 8
AS_OUTPUT, AS_PWM, AS_ANALOG = 0, 1, 2


class Line:
    """One GPIO."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.level = 0
        # What the robot puts on it, if anything: a level, and a voltage of 1023.
        self.outside: int | None = None
        self.voltage = 0
        self.is_output = self.is_pwm = self.is_watched = self.is_pulled_up = False
        self.latch = 0
        self.wave = (0, 0)
        self.discharge_us = self.charges = self.count = self.edges_wanted = 0
        self.polled_in = -1
        self.usages: set[int] = set()
        self.handler: Callable[[Any], object] | None = None
        self.pin: Any = None

    def note(self, usage: int) -> None:
        if usage not in self.usages and self.number < PIN_COUNT:
            self.usages.add(usage)
            _wire.say(f"u{self.number},{usage}")

    def note_poll(self) -> None:
        if self.polled_in != tick_began and self.number < PIN_COUNT:
            self.polled_in = tick_began
            _wire.say(f"r{self.number}")

    def drive(self, level: int) -> None:
        self.outside = level
        if level != self.level and not self.is_output:
            self.level = level
            if self.edges_wanted & (RISING if level else FALLING) and self.handler:
                _clock.interrupt(self.handler, self.pin)

    def settle(self) -> None:
        """Follows a change of mode, pull or latch."""
        before = self.level
        if self.is_output:
            self.note(AS_OUTPUT)
            self.level = self.latch
        else:
            self.level = (
                int(self.is_pulled_up) if self.outside is None else self.outside
            )
        if self.discharge_us:
            self.charges += 1
            self.outside = self.level = self.latch if self.is_output else before
            if self.level and not self.is_output:
                _clock.at(_clock.now + self.discharge_us, self.discharge, self.charges)
        if self.level != before:
            _clock.quiet_since = _clock.now
        if not self.is_pwm:
            self.put_out(FULL_DUTY if self.is_output and self.latch else 0, 0)

    def discharge(self, charge: int) -> None:
        if charge == self.charges:
            self.drive(0)

    def put_out(self, duty: int, pulse_us: int) -> None:
        if self.is_watched and self.wave != (duty, pulse_us):
            self.wave = (duty, pulse_us)
            at_us = max(_clock.now - tick_began, 0)
            _wire.say(f"o{self.number},{at_us},{duty},{pulse_us}")


# One more for an LED that is on no GPIO.
lines = [Line(number) for number in range(PIN_COUNT + 1)]
i2c_devices: list[int] = []
# Who takes what the operator sends, by the letter of its word.
listeners: "dict[str, list[Callable[[bytes], None]]]" = {"s": [], "b": []}
tick_began = 0


def _turn_encoder(a: Line, b: "Line | None", goal: int) -> None:
    """Spreads the edges over the tick, as a wheel would."""
    count, a.count = a.count, goal
    step = 1 if goal > count else -1
    gap = TICK_US // abs(goal - count)
    when = tick_began + gap // 2
    for reached in range(count + step, goal + step, step):
        if not b:
            _clock.at(when, a.drive, reached & 1)
        elif (reached + (step < 0)) & 1:
            _clock.at(when, a.drive, (reached + 1) >> 1 & 1)
        else:
            _clock.at(when, b.drive, reached >> 1 & 1)
        when += gap


def _obey(word: str) -> None:
    letter = word[0]
    if letter in listeners:
        for listener in listeners[letter]:
            listener(unhexlify(word[1:]))
        return
    numbers = word[1:].split(",")
    if letter == "i":
        i2c_devices.append(int(numbers[0]))
        return
    line, value = lines[int(numbers[0])], int(numbers[-1])
    if letter == "a":
        line.voltage = value
        line.drive(value >> 9)
    elif letter == "q":
        _turn_encoder(
            line, None if numbers[1] == "-1" else lines[int(numbers[1])], value
        )
    elif letter == "d":
        line.voltage = value * MOST_LEVEL
        line.drive(value)
    elif letter == "c":
        line.discharge_us = value
        line.outside = line.outside or 0
    elif letter == "e":
        _clock.at(tick_began + value, line.drive, int(numbers[1]))
    elif letter == "w":
        line.is_watched = True


def begin_tick(when: int) -> None:
    global tick_began
    if when:
        _wire.send(".")
    tick_began = when
    _clock.at(when + TICK_US, begin_tick, when + TICK_US)
    for word in _wire.next_tick():
        _obey(word)
