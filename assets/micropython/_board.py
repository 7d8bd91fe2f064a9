"""The chip's pins, and what the robot does to them. That is foretold a turn at a time."""

from array import array

import _clock
import _globals
import _memory
import _wire
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

PIN_COUNT = 30
FIRST_ANALOG = 26
FALLING, RISING = 4, 8
OPEN, PULL_UP, PULL_DOWN, LOW, HIGH, WAVE = 0, 1, 2, 3, 4, 5
# Where a turn has each of its parts.
_START_MS = const(0)
_START = const(1)
_ANSWERING = const(2)
_LEVELS = const(3)
_VOLTAGES = const(4)
_FIRST_CHANGE = const(8)
_FIRST_EDGE = const(9)
TURN, BYTES = b"tb"


class Line:
    """One GPIO."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.bit = 1 << number if number < PIN_COUNT else 0
        self.pin: Any = None
        # None while a peripheral has it.
        self.mode: int | None = None
        self.is_pwm = self.is_analog = False
        self.latch = 0
        self.pull = PULL_DOWN
        self.drive = OPEN
        # What it reads, unless that is up to the robot.
        self.level: int | None = None if self.bit else 0
        self.handler: Callable[[Any], object] | None = None
        self.is_hard = False
        self.trigger = self.flags = 0

    def put(self, drive: int) -> None:
        is_output = drive >= LOW
        if self.is_analog:
            self.level = 0
        elif self.bit:
            self.level = drive - LOW if is_output else None
        else:
            self.level = int(drive == HIGH)
        if drive != self.drive and self.bit:
            self.drive = drive
            _wire.say("d", self.number, drive)
            if not is_output or self.bit & (answering | armed):
                _doubt_turn()

    def put_wave(self, duty: int, period_ns: int) -> None:
        self.drive, self.level = WAVE, None
        _wire.say("w", self.number, duty, period_ns)
        if self.bit & answering:
            _doubt_turn()

    def arm(self, trigger: int) -> None:
        global armed
        self.trigger, self.flags = trigger, 0
        edges = trigger & (FALLING | RISING) if self.handler else 0
        armed = armed | self.bit if edges else armed & ~self.bit
        _wire.say("i", self.number, edges)
        renew_turn()

    def disarm(self) -> None:
        self.handler = None
        self.arm(0)


# One more for a pin that is on no GPIO, such as an LED on the radio's chip.
lines = [Line(number) for number in range(PIN_COUNT + 1)]
# Sets of pins, a bit for each. `read` and `measured` are since the last turn.
levels = answering = armed = read = measured = 0
# Until then `levels` holds.
change_at = 0
has_returned = False

_turn: "Sequence[int]" = ()
_base = _change = 0
_edge = _FIRST_EDGE
_is_in_doubt = False
_mail: list[bytes] = []


def _words(data: bytes) -> "Sequence[int]":
    return array("i", data)


def _take_turn(wake: int) -> None:
    """Tells what the program has done, and waits to hear what comes next."""
    global _turn, _base, _change, _edge, _is_in_doubt
    global levels, answering, read, measured, change_at
    has_ended = has_returned and len(_clock.agenda) == 1
    listens = _wire.has_listened or (
        has_returned and any(waits() for waits in _clock.keeps_alive)
    )
    edges_taken = (_edge - _FIRST_EDGE) >> 1
    state = edges_taken << 2 | has_ended << 1 | listens
    _wire.say(".", wake, read, measured, state)
    _wire.flush()
    read, measured, _wire.has_listened, _is_in_doubt = 0, 0, False, False
    while (letter := _wire.receive()) == BYTES:
        _mail.append(_wire.received())
    if letter != TURN:
        _stop_to_tell_place()
        return
    _turn = turn = _wire.received(_words)
    _base = turn[_START_MS] * 1000
    if _base + turn[_START] > _clock.now:  # noqa: PLR1730
        _clock.now = _base + turn[_START]
    levels, answering = turn[_LEVELS], turn[_ANSWERING]
    _change, _edge = turn[_FIRST_CHANGE], _FIRST_EDGE
    change_at = _base + turn[_change]
    _clock.outside_at = _base + turn[_edge]
    while _mail:
        data = _mail.pop(0)
        if data[0] in _wire.listeners:
            _wire.listeners[data[0]](data[1:])


def _stop_to_tell_place() -> None:
    global change_at
    _clock.outside_at = change_at = _clock.FOR_EVER
    # Before any `finally` of the program's has changed them.
    _globals.tell()
    _clock.at(_clock.now + _clock.HANDLER_GRACE_US + 1, lambda _: None)
    _clock.throw(_clock.Halt(""))


def attend(wake: int) -> None:
    """The next edge has come on an armed pin, or else the turn is over."""
    global _edge
    cause = _turn[_edge + 1] if _turn else 0
    if not cause:
        _take_turn(wake)
        return
    _edge += 2
    _clock.outside_at = _base + _turn[_edge]
    line = lines[cause >> 4]
    if line.handler and cause & line.trigger:
        line.flags = cause & 15
        if line.is_hard:
            _clock.hard_interrupt(line.handler, line.pin, line.disarm)
        else:
            _clock.interrupt(line.handler, line.pin)


def renew_turn() -> None:
    if _clock.outside_at != _clock.FOR_EVER:
        locks = _memory.unlock_heap()
        _take_turn(_clock.now)
        _memory.relock_heap(locks)
        _clock.horizon = min(_clock.horizon, _clock.outside_at)


def _doubt_turn() -> None:
    """The robot may answer what the chip has just done. With no handler to call, that can wait until a pin is read."""
    global _is_in_doubt, change_at
    if armed:
        renew_turn()
    else:
        _is_in_doubt, change_at = True, 0


def catch_up() -> None:
    """Brings `levels` up to now."""
    global levels, change_at, _change
    if _is_in_doubt:
        renew_turn()
    turn, index, elapsed = _turn, _change, _clock.now - _base
    while turn[index] <= elapsed and turn[index + 1] >= 0:
        levels = turn[index + 1]
        index += 2
    _change, change_at = index, _base + turn[index]


def rewind() -> None:
    """The second core has looked ahead."""
    global levels, change_at, _change
    levels, _change, change_at = _turn[_LEVELS], _turn[_FIRST_CHANGE], 0


def voltage(line: Line) -> int:
    """Of 65,535."""
    global measured
    if _is_in_doubt:
        renew_turn()
    measured |= line.bit
    return _turn[_VOLTAGES + line.number - FIRST_ANALOG] if line.bit else 0
