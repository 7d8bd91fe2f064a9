"""An HC-SR04 on an SG90."""

from machine import PWM, Pin, time_pulse_us
from utime import sleep_ms, sleep_us

FAR_MM = 4000
MM_A_US = 0.343 / 2
MS_A_DEGREE = 2.5


class Sonar:
    def __init__(self, trigger: int, echo: int, servo: int) -> None:
        self.trigger = Pin(trigger, Pin.OUT, value=0)
        self.echo = Pin(echo, Pin.IN)
        self.servo = PWM(Pin(servo), freq=50)
        self.degrees = 0

    def ping(self) -> int:
        """Millimetres to the nearest thing."""
        self.trigger.on()
        sleep_us(10)
        self.trigger.off()
        # With no echo the pulse lasts 38 ms, and a trigger in that time would be lost.
        microseconds: int = time_pulse_us(self.echo, 1, 40_000)
        return min(int(microseconds * MM_A_US), FAR_MM) if microseconds > 0 else FAR_MM

    def look(self, degrees: int) -> int:
        """Turns to the left of ahead, waits to get there, and pings."""
        self.servo.duty_ns(1_500_000 + degrees * 1_000_000 // 90)
        sleep_ms(30 + int(abs(degrees - self.degrees) * MS_A_DEGREE))
        self.degrees = degrees
        return self.ping()
