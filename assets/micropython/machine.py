"""MicroPython's `machine`, for an RP2040 in simulated time."""

import _clock
import _wire
from _buses import I2C, SPI, UART
from _pins import ADC, PWM, Pin, Signal, time_pulse_us

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = [
    "ADC",
    "I2C",
    "PWM",
    "RTC",
    "SPI",
    "UART",
    "WDT",
    "Pin",
    "Signal",
    "SoftI2C",
    "SoftSPI",
    "Timer",
    "disable_irq",
    "enable_irq",
    "freq",
    "idle",
    "lightsleep",
    "mem32",
    "reset",
    "time_pulse_us",
    "unique_id",
]

SoftI2C, SoftSPI = I2C, SPI
PWRON_RESET, WDT_RESET = 1, 3
_hertz = 125_000_000


class Timer:
    ONE_SHOT, PERIODIC = 0, 1
    repeating: "set[Timer]" = set()  # noqa: RUF012

    def __init__(
        self, number: int = -1, **settings: "int | Callable[[Timer], object] | None"
    ) -> None:
        self._turn = 0
        if settings:
            self.init(**settings)  # type: ignore[arg-type]

    def init(
        self,
        *,
        mode: int = PERIODIC,
        period: int = 1000,
        freq: "float | None" = None,
        tick_hz: int = 1000,
        callback: "Callable[[Timer], object] | None" = None,
        hard: bool = False,
    ) -> None:
        self.deinit()
        microseconds = max(
            int(1_000_000 / freq if freq else period * 1_000_000 / tick_hz), 20
        )
        turn = self._turn
        if callback and mode == Timer.PERIODIC:
            Timer.repeating.add(self)

        def expire(when: int) -> None:
            if turn == self._turn and callback:
                _clock.interrupt(callback, self)
                if mode == Timer.PERIODIC:
                    _clock.at(when + microseconds, expire, when + microseconds)

        _clock.at(_clock.now + microseconds, expire, _clock.now + microseconds)

    def deinit(self) -> None:
        self._turn += 1
        Timer.repeating.discard(self)


class WDT:
    def __init__(self, number: int = 0, timeout: int = 5000) -> None:
        self._timeout_ms, self._timer = timeout, Timer()
        self.feed()

    def feed(self) -> None:
        self._timer.init(
            period=self._timeout_ms,
            callback=lambda _: _stop("Its watchdog was not fed, and reset the chip."),
        )


class RTC:
    def datetime(self, setting: object = None) -> "tuple[int, ...]":
        seconds = _clock.now // 1_000_000
        return (2021, 1, 1, 4, seconds // 3600, seconds // 60 % 60, seconds % 60, 0)


class Registers:
    def __getitem__(self, address: int) -> int:
        _wire.hint(
            "It uses the chip's registers through machine.mem32, which is not emulated."
        )
        return 0

    def __setitem__(self, address: int, value: int) -> None:
        self[address]


mem8 = mem16 = mem32 = Registers()


def _stop(why: str) -> None:
    _wire.say_bytes("!", why.encode())
    _wire.next_tick()


def reset() -> None:
    _stop("It reset the chip.")


soft_reset = bootloader = reset


def reset_cause() -> int:
    return PWRON_RESET


def freq(hertz: int = 0, peripherals: int = 0) -> int:
    global _hertz
    _hertz = hertz or _hertz
    return _hertz


def unique_id() -> bytes:
    return bytes(range(8))


def idle() -> None:
    _clock.sleep(min(_clock.horizon - _clock.now, 1000))


def lightsleep(milliseconds: int = 1) -> None:
    _clock.sleep(milliseconds * 1000)


def deepsleep(milliseconds: int = 0) -> None:
    raise SystemExit


def disable_irq() -> bool:
    held, _clock.holds_callbacks = _clock.holds_callbacks, True
    return held


def enable_irq(held: bool = False) -> None:
    if not held:
        _clock.run_callbacks()
