"""MicroPython's `time`, simulated."""

import time as real_time

import _clock
from _pins import whole

TICKS_PERIOD = 1 << 30
# An RP2040's clock starts at the beginning of 2021.
EPOCH_SECONDS = 1_609_459_200

mktime = real_time.mktime


def sleep(seconds: float) -> None:
    _clock.sleep(int(seconds * 1000) * 1000)


def sleep_ms(milliseconds: int) -> None:
    _clock.sleep(whole(milliseconds) * 1000)


def sleep_us(microseconds: int) -> None:
    _clock.sleep(whole(microseconds))


def ticks_us() -> int:
    _clock.glance()
    return _clock.now % TICKS_PERIOD


def ticks_ms() -> int:
    _clock.glance()
    return _clock.now // 1000 % TICKS_PERIOD


ticks_cpu = ticks_us


def ticks_add(ticks: int, delta: int) -> int:
    return (ticks + delta) % TICKS_PERIOD


def ticks_diff(later: int, earlier: int) -> int:
    return (later - earlier + TICKS_PERIOD // 2) % TICKS_PERIOD - TICKS_PERIOD // 2


def time_ns() -> int:
    _clock.glance()
    return EPOCH_SECONDS * 10**9 + _clock.now * 1000


def time() -> int:
    _clock.glance()
    return EPOCH_SECONDS + _clock.now // 1_000_000


def gmtime(seconds: "int | None" = None) -> "tuple[int, ...]":
    return tuple(real_time.gmtime(time() if seconds is None else seconds))[:8]


localtime = gmtime
