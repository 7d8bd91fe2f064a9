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
# By the way that a wheel turns and the count that it reaches, of 4: whether it is B that changes,
# how it does, and the level of the other.
QUADRATURE = {
    1: ((1, FALLING, 0), (0, RISING, 0), (1, RISING, 1), (0, FALLING, 1)),
    -1: ((0, FALLING, 0), (1, FALLING, 1), (0, RISING, 1), (1, RISING, 0)),
}
ONE_CHANNEL = {way: ((0, FALLING, 0), (0, RISING, 0)) * 2 for way in (1, -1)}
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
        self.discharge_us = self.charges = self.edges_wanted = 0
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


class Encoder:
    def __init__(self, a: Line, b: "Line | None") -> None:
        self.a, self.b = a, b
        self.count = 0

    def turn_to(self, goal: int) -> None:
        """Spreads the edges over the tick, as a wheel would."""
        a, b, count = self.a, self.b, self.count
        self.count = goal
        step = 1 if goal > count else -1
        gap = TICK_US // (step * (goal - count))
        when = tick_began + gap // 2
        # A program with interrupts needs only the edges that it asked for. One that polls needs all.
        is_polled = a.pin and not (a.handler or b and b.handler)
        wanted = (a.edges_wanted, b.edges_wanted if b else 0)
        edges = (QUADRATURE if b else ONE_CHANNEL)[step]
        for reached in range(count + step, goal + step, step):
            edge = edges[reached & 3]
            if is_polled or reached == goal or wanted[edge[0]] & edge[1]:
                _clock.at(when, self.cross, edge)
            when += gap

    def cross(self, edge: "tuple[int, int, int]") -> None:
        is_b, direction, other_level = edge
        line, other = (self.b, self.a) if is_b else (self.a, self.b)
        if other:
            other.level = other.outside = other_level
        if line:
            line.level = line.outside = direction >> 3
            if line.edges_wanted & direction and line.handler:
                _clock.interrupt(line.handler, line.pin)


_encoders: dict[bytes, Encoder] = {}


def _obey(word: bytes) -> None:
    letter, numbers = word[:1], word[1:].split(b",")
    if letter == b"a":
        line = lines[int(numbers[0])]
        line.voltage = int(numbers[1])
        line.drive(line.voltage >> 9)
    elif letter == b"q":
        a, b, count = numbers
        if a not in _encoders:
            _encoders[a] = Encoder(lines[int(a)], None if b == b"-1" else lines[int(b)])
        _encoders[a].turn_to(int(count))
    elif letter == b"i":
        i2c_devices.append(int(numbers[0]))
    elif letter in b"sb":
        for listener in listeners[letter.decode()]:
            listener(unhexlify(word[1:]))
    else:
        _work_pin(letter, lines[int(numbers[0])], [int(number) for number in numbers])


def _work_pin(letter: bytes, line: Line, numbers: list[int]) -> None:
    if letter == b"d":
        line.voltage = numbers[1] * MOST_LEVEL
        line.drive(numbers[1])
    elif letter == b"c":
        line.discharge_us = numbers[1]
        line.outside = line.outside or 0
    elif letter == b"e":
        _clock.at(tick_began + numbers[2], line.drive, numbers[1])
    elif letter == b"w":
        line.is_watched = True


def begin_tick(when: int) -> None:
    global tick_began
    if when:
        _wire.send(".")
    tick_began = when
    _clock.at(when + TICK_US, begin_tick, when + TICK_US)
    for word in _wire.next_tick():
        _obey(word)
