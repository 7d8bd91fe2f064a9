"""Follows a black line: a Pico, an L298N and three line sensors."""

from machine import ADC, PWM, Pin
from utime import sleep_ms, ticks_diff, ticks_ms

CRUISE = 45  # % of full power
STEERING = 20  # with the line under an outer sensor
SWING = 43  # while it calibrates

sensors = [ADC(26), ADC(27), ADC(28)]  # from the left
white = [65535, 65535, 65535]
black = 0
offset = 0.0  # from -1, on the left, to 1


class Motor:
    def __init__(self, enable: int, ahead: int, back: int) -> None:
        self.enable = PWM(Pin(enable), freq=1000, duty_u16=0)
        self.ahead = Pin(ahead, Pin.OUT)
        self.back = Pin(back, Pin.OUT)
        self.power = 0

    def drive(self, power: int) -> None:
        self.power = max(-100, min(power, 100))
        self.ahead.value(power > 0)
        self.back.value(power < 0)
        self.enable.duty_u16(abs(self.power) * 655)


left = Motor(2, 3, 4)
right = Motor(6, 7, 8)


def find_line() -> float:
    darkness = moment = 0
    for index in range(3):
        grey = (2 * white[index] + black) // 3
        dark = max(sensors[index].read_u16() - grey, 0)
        darkness += dark
        moment += (index - 1) * dark
    if darkness > 6400:
        return moment / darkness
    # It is out of sight, where we last saw it.
    return -2.0 if offset < 0 else 2.0


def swing(power: int, ms: int) -> None:
    """Shows each sensor the floor and the line."""
    global black, offset
    left.drive(power)
    right.drive(-power)
    began = ticks_ms()
    while ticks_diff(ticks_ms(), began) < ms:
        for index in range(3):
            level = sensors[index].read_u16()
            white[index] = min(white[index], level)
            black = max(black, level)
        offset = find_line()
        sleep_ms(10)


sleep_ms(500)  # time to take your hand away
swing(-SWING, 250)
swing(SWING, 500)
swing(-SWING, 250)

while True:
    for _ in range(10):
        offset = find_line()
        turn = round(offset * STEERING)
        left.drive(CRUISE + turn)
        right.drive(CRUISE - turn)
        sleep_ms(10)
    print(f"offset:{offset:.2f}")
