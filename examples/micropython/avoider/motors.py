"""Both motors, on an L298N."""

from machine import PWM, Pin
from utime import sleep_ms


class Motor:
    def __init__(self, enable: int, forward: int, backward: int) -> None:
        self.enable = PWM(Pin(enable), freq=1000, duty_u16=0)
        self.forward = Pin(forward, Pin.OUT)
        self.backward = Pin(backward, Pin.OUT)

    def run(self, power: float) -> None:
        self.forward.value(power > 0)
        self.backward.value(power < 0)
        self.enable.duty_u16(int(abs(power) * 65535))

    def brake(self) -> None:
        """With its enable low, the driver would let the wheel coast."""
        self.run(0)
        self.enable.duty_u16(65535)


class Motors:
    def __init__(self) -> None:
        self.left, self.right = Motor(5, 2, 4), Motor(6, 7, 8)

    def drive(self, left: float, right: float) -> None:
        self.left.run(left)
        self.right.run(right)

    def brake(self) -> None:
        self.left.brake()
        self.right.brake()
        sleep_ms(120)
