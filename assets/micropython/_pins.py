"""`machine`'s pins, as an RP2040 has them."""

import _board
import _clock
import _wire
from _board import FULL_DUTY, PIN_COUNT, Line
from _clock import glance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The names printed on an Arduino Nano RP2040 Connect, from D2 and from A0.
NANO_DIGITAL = (25, 15, 16, 17, 18, 19, 20, 21, 5, 7, 4, 6)
FIRST_ANALOG = 26
SLICE_COUNT = 8
# 125 MHz over 65,536 counts.
DEFAULT_HZ = 1907
ROOM_TEMPERATURE_LEVEL = 14191


def whole(number: "Any") -> int:
    """The chip takes no float where it wants an integer, and so neither do we."""
    if not isinstance(number, (int, bool)):
        raise TypeError(f"can't convert {type(number).__name__} to int")
    return int(number)


def line_of(pin: "Any") -> Line:
    if isinstance(pin, Pin):
        return pin._line
    number = pin
    if isinstance(pin, str):
        prefix = pin.rstrip("0123456789")
        index = int(pin[len(prefix) :] or 0)
        if prefix in ("LED", "WL_GPIO", "LEDR", "LEDG", "LEDB"):
            return _board.lines[PIN_COUNT]
        if prefix in ("GP", "GPIO"):
            number = index
        elif prefix == "D" and 2 <= index < 2 + len(NANO_DIGITAL):
            number = NANO_DIGITAL[index - 2]
        elif prefix == "A":
            number = FIRST_ANALOG + index
    if not isinstance(number, int) or not 0 <= number < PIN_COUNT:
        _wire.hint(f"It uses pin {pin}, which an RP2040 lacks.")
        raise ValueError("invalid pin")
    return _board.lines[number]


class Interrupt:
    def __init__(self, line: Line) -> None:
        self._line = line

    def flags(self) -> int:
        return _board.RISING if self._line.level else _board.FALLING

    def trigger(self) -> int:
        return self._line.edges_wanted


class Pin:
    IN, OUT, OPEN_DRAIN, ALT = 0, 1, 2, 3
    PULL_UP, PULL_DOWN = 1, 2
    IRQ_FALLING, IRQ_RISING = _board.FALLING, _board.RISING

    def __new__(cls, *arguments: "Any", **options: "Any") -> "Any":
        # There is one object for each pin, so that a handler can tell which it was given.
        known = line_of(arguments[0]).pin if cls is Pin else None
        return known or object.__new__(cls)

    def __init__(self, name: "Any", *settings: "Any", **options: "Any") -> None:
        self._line: Line = line_of(name)
        self._line.pin = self._line.pin or self
        if settings or options:
            self.init(*settings, **options)

    def init(
        self,
        mode: "int | None" = None,
        pull: "int | None" = None,
        *,
        value: object = None,
        **unused: object,
    ) -> None:
        line = self._line
        if value is not None:
            line.latch = 1 if value else 0
        if mode is not None:
            line.is_output, line.is_pwm = mode in (Pin.OUT, Pin.OPEN_DRAIN), False
        line.is_pulled_up = pull == Pin.PULL_UP
        line.settle()
        glance()

    def value(self, level: object = None) -> "Any":
        glance()
        line = self._line
        if level is None:
            if line.outside is None and not line.is_output:
                line.note_poll()
            return line.level
        if line.latch != bool(level):
            line.latch ^= 1
            line.settle()
        return None

    __call__ = value

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)

    high, low = on, off

    def toggle(self) -> None:
        self.value(not self._line.latch)

    def irq(self, *settings: "Any", **options: "Any") -> Interrupt:
        """With no arguments, it changes nothing."""
        if settings or options:
            options.update(zip(("handler", "trigger"), settings))
            self._line.handler = options.get("handler")
            self._line.edges_wanted = options.get(
                "trigger", Pin.IRQ_FALLING | Pin.IRQ_RISING
            )
        return Interrupt(self._line)

    def __repr__(self) -> str:
        mode = "OUT" if self._line.is_output else "IN"
        return f"Pin(GPIO{self._line.number}, mode={mode})"


class Signal:
    def __init__(self, pin: "Any", *mode: "Any", invert: bool = False) -> None:
        self._pin, self._invert = Pin(pin, *mode), int(invert)

    def value(self, level: object = None) -> "Any":
        if level is None:
            return self._pin.value() ^ self._invert
        return self._pin.value(bool(level) ^ self._invert)

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)


class Channel:
    """Pins 16 apart share one, and so share their duty. Each pair of channels shares a frequency."""

    def __init__(self) -> None:
        self.hertz, self.duty = DEFAULT_HZ, 0
        self.pulse_ns: int | None = None
        self.is_inverted = False
        self.lines: list[Line] = []

    def apply(self) -> None:
        if self.pulse_ns is not None:
            self.duty = min(self.pulse_ns * self.hertz * FULL_DUTY // 10**9, FULL_DUTY)
        duty = FULL_DUTY - self.duty if self.is_inverted else self.duty
        for line in self.lines:
            if line.is_pwm:
                line.put_out(duty, duty * 1_000_000 // (FULL_DUTY * self.hertz))


_channels = [Channel() for _ in range(2 * SLICE_COUNT)]


class PWM:
    def __init__(self, pin: "Any", *hertz: int, **settings: "Any") -> None:
        self._line = line = line_of(pin)
        self._channel = _channels[line.number % len(_channels)]
        if line not in self._channel.lines:
            self._channel.lines.append(line)
        sharing = [
            other.number
            for other in self._channel.lines
            if other.is_pwm or other is line
        ]
        if len(sharing) == 2:
            _wire.hint(
                f"Pins {sharing[0]} and {sharing[1]} share a PWM channel, so they always have the same duty."
            )
        self.init(*hertz, **settings)

    def init(
        self,
        freq: "int | None" = None,
        *,
        duty_u16: "int | None" = None,
        duty_ns: "int | None" = None,
        invert: bool = False,
    ) -> None:
        self._line.is_pwm, self._channel.is_inverted = True, invert
        self._line.note(_board.AS_OUTPUT)
        self._line.note(_board.AS_PWM)
        self.freq(freq)
        self.duty_u16(duty_u16)
        self.duty_ns(duty_ns)
        self._channel.apply()

    def deinit(self) -> None:
        self._line.put_out(0, 0)

    def freq(self, hertz: "int | None" = None) -> int:
        if hertz is not None:
            if whole(hertz) < 8:
                raise ValueError("freq too small")
            first = self._line.number % len(_channels) & ~1
            for channel in _channels[first : first + 2]:
                channel.hertz = hertz
                channel.apply()
        return self._channel.hertz

    def duty_u16(self, duty: "int | None" = None) -> int:
        glance()
        channel = self._channel
        if duty is not None and (duty is not channel.duty or channel.pulse_ns):
            if whole(duty) < 0:
                _wire.hint(
                    f"It sets a negative duty on pin {self._line.number}, which counts as 0 here. A real chip may run that motor flat out."
                )
            channel.duty, channel.pulse_ns = min(max(duty, 0), FULL_DUTY), None
            channel.apply()
        return channel.duty

    def duty_ns(self, nanoseconds: "int | None" = None) -> int:
        channel = self._channel
        if nanoseconds is not None:
            channel.pulse_ns = max(whole(nanoseconds), 0)
            channel.apply()
        return channel.duty * 10**9 // (FULL_DUTY * channel.hertz)


class ADC:
    CORE_TEMP = 4

    def __init__(self, source: "Any") -> None:
        self._line: Line | None = None
        if source == ADC.CORE_TEMP:
            return
        is_channel = isinstance(source, int) and source < ADC.CORE_TEMP
        self._line = line = line_of(FIRST_ANALOG + source if is_channel else source)
        if not FIRST_ANALOG <= line.number < PIN_COUNT:
            raise ValueError("Pin doesn't have ADC capabilities")
        line.is_output = line.is_pwm = False
        line.settle()
        line.note(_board.AS_ANALOG)

    def read_u16(self) -> int:
        glance()
        if not self._line:
            return ROOM_TEMPERATURE_LEVEL
        return self._line.voltage * FULL_DUTY // _board.MOST_LEVEL


def time_pulse_us(pin: Pin, level: int, timeout_us: int = 1_000_000) -> int:
    if not _clock.wait_for(lambda: pin.value() == level, timeout_us):
        return -2
    began = _clock.now
    if not _clock.wait_for(lambda: pin._line.level != level, timeout_us):
        return -1
    return _clock.now - began
