import utime
from machine import ADC, PWM, Pin

LINE_MS = 20
# Use your own program's: it changes the motors' curve.
PWM_HZ = 1000
LONGEST_DISCHARGE_US = 5000
NONE = -1


def pulses(pin: int, hz: int) -> PWM:
    output = PWM(Pin(pin))
    output.freq(hz)
    output.duty_u16(0)
    return output


class Motor:
    """With no forward pin, backward is the driver's direction pin."""

    def __init__(
        self,
        reverse: bool,
        pwm: int = NONE,
        forward: int = NONE,
        backward: int = NONE,
        servo: int = NONE,
        standby: int = NONE,
    ) -> None:
        self.sign = -1 if reverse else 1
        self.servo = None if servo == NONE else pulses(servo, 50)
        self.pwm = None if pwm == NONE else pulses(pwm, PWM_HZ)
        ways = [(w, pin) for w, pin in ((1, forward), (-1, backward)) if pin != NONE]
        self.switched = [(w, Pin(pin, Pin.OUT)) for w, pin in ways if self.pwm]
        self.pulsed = [(w, pulses(pin, PWM_HZ)) for w, pin in ways if not self.pwm]
        if standby != NONE:
            Pin(standby, Pin.OUT).value(1)

    def drive(self, command: int) -> None:
        command *= self.sign
        for way, pin in self.switched:
            pin.value(way * command > 0)
        for way, output in self.pulsed:
            output.duty_u16(max(way * command, 0) * 257)
        if self.pwm:
            self.pwm.duty_u16(abs(command) * 257)
        if self.servo:
            self.servo.duty_ns(1_500_000 + command * 500_000 // 255)


class Encoder:
    """A slotted disc has no b, so it counts the way that its motor was last driven."""

    def __init__(self, a: int, b: int = NONE) -> None:
        self.count, self.way = 0, 1
        self.b = None if b == NONE else Pin(b, Pin.IN, Pin.PULL_UP)
        self.a = Pin(a, Pin.IN, Pin.PULL_UP)
        self.a.irq(self.on_edge, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)

    def on_edge(self, _: Pin) -> None:
        if self.b is None:
            self.count += self.way
        else:
            # ticks_per_rev counts the edges of both outputs, so one of A is worth two.
            self.count += 2 if self.a.value() != self.b.value() else -2


class Eye:
    def __init__(self, name: str, pin: int, signal: str) -> None:
        self.name, self.is_timed = name, signal == "rc"
        self.pin = Pin(pin, Pin.IN)
        self.adc = ADC(self.pin) if signal == "analog" else None

    def read(self) -> int:
        if self.adc:
            return self.adc.read_u16() >> 6
        if not self.is_timed:
            return int(self.pin.value())
        self.pin.init(Pin.OUT, value=1)
        utime.sleep_us(10)
        start, us = utime.ticks_us(), 0
        self.pin.init(Pin.IN)
        while self.pin.value() and us < LONGEST_DISCHARGE_US:
            us = utime.ticks_diff(utime.ticks_us(), start)
        return us


class Robot:
    def __init__(
        self, motors: list[Motor], encoders: list[Encoder], eyes: list[Eye]
    ) -> None:
        self.motors, self.encoders, self.eyes = motors, encoders, eyes

    def step(self, ml: int, mr: int) -> None:
        now = utime.ticks_ms()
        counts = [encoder.count for encoder in self.encoders]
        self.motors[0].drive(ml)
        self.motors[1].drive(mr)
        line = f"t:{now} ml:{ml} mr:{mr}"
        if len(counts) == 2:
            line += f" l:{counts[0]} r:{counts[1]}"
            for side, command in enumerate((ml, mr)):
                if command:
                    self.encoders[side].way = 1 if command > 0 else -1
        for eye in self.eyes:
            line += f" {eye.name}:{eye.read()}"
        print(line)
        utime.sleep_ms(max(0, LINE_MS - utime.ticks_diff(utime.ticks_ms(), now)))

    def run(self, stages: list[tuple[int, int, int, bool]]) -> None:
        """Each stage has the commands at its end, its ms, and whether it ramps."""
        utime.sleep(3)  # to take your hand away
        try:
            last_ml = last_mr = 0
            for ml, mr, length_ms, ramps in stages:
                start, ms = utime.ticks_ms(), 0
                while ms < length_ms:
                    to_go = 1 - ms / length_ms if ramps else 0
                    self.step(
                        round(ml + (last_ml - ml) * to_go),
                        round(mr + (last_mr - mr) * to_go),
                    )
                    ms = utime.ticks_diff(utime.ticks_ms(), start)
                last_ml, last_mr = ml, mr
        finally:
            for motor in self.motors:
                motor.drive(0)
        print("done:1")
