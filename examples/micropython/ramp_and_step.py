"""Makes a log for `crabbot calibrate`, in 27 seconds. Clear 1.5 m of floor ahead.

The pins are the NanoNav kit's: set them to yours.

    mpremote run ramp_and_step.py > ramp.txt
    crabbot calibrate ramp.txt --robot nanonav --out fitted.toml --report fit.html
"""

import utime
from machine import PWM, Pin

# Each has the commands at its end, its milliseconds, and whether it ramps.
STAGES = [
    (0, 0, 1000, False),
    # Slow ramps, out and back, show the dead band and the stiction.
    (130, 130, 3000, True),
    (0, 0, 2000, True),
    (0, 0, 400, False),
    (-130, -130, 3000, True),
    (0, 0, 2000, True),
    (0, 0, 400, False),
    # Quick ones show the rest of the curve.
    (255, 255, 1500, True),
    (255, 255, 500, False),
    (0, 0, 800, False),
    (-255, -255, 1500, True),
    (-255, -255, 500, False),
    (0, 0, 800, False),
    # Steps show the lag and the friction.
    (170, 170, 800, False),
    (0, 0, 700, False),
    (-170, -170, 800, False),
    (0, 0, 700, False),
    # One motor alone shows how the battery sags.
    (200, 0, 1000, False),
    (0, 0, 700, False),
    (0, 200, 1000, False),
    (0, 0, 700, False),
]
LINE_MS = 20
# Use your own program's: it changes the motors' curve.
PWM_HZ = 1000


class Wheel:
    def __init__(self, forward: int, backward: int, a: int, b: int) -> None:
        self.forward, self.backward = PWM(Pin(forward)), PWM(Pin(backward))
        self.forward.freq(PWM_HZ)
        self.backward.freq(PWM_HZ)
        self.count = 0
        self.b = Pin(b, Pin.IN, Pin.PULL_UP)
        self.a = Pin(a, Pin.IN, Pin.PULL_UP)
        self.a.irq(self.on_edge, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)

    def on_edge(self, _: Pin) -> None:
        # ticks_per_rev counts the edges of both outputs, so each edge of A is worth two.
        self.count += 2 if self.a.value() != self.b.value() else -2

    def drive(self, command: int) -> None:
        self.forward.duty_u16(max(command, 0) * 257)
        self.backward.duty_u16(max(-command, 0) * 257)


def step(ml: int, mr: int) -> None:
    now, counts = utime.ticks_ms(), (left.count, right.count)
    left.drive(ml)
    right.drive(mr)
    print(f"t:{now} ml:{ml} mr:{mr} l:{counts[0]} r:{counts[1]}")
    utime.sleep_ms(max(0, LINE_MS - utime.ticks_diff(utime.ticks_ms(), now)))


left, right = Wheel(18, 17, a=27, b=7), Wheel(4, 5, a=15, b=25)
utime.sleep(3)  # to take your hand away
try:
    last_ml = last_mr = 0
    for ml, mr, length_ms, ramps in STAGES:
        for ms in range(0, length_ms, LINE_MS):
            to_go = 1 - ms / length_ms if ramps else 0
            step(round(ml + (last_ml - ml) * to_go), round(mr + (last_mr - mr) * to_go))
        last_ml, last_mr = ml, mr
finally:
    left.drive(0)
    right.drive(0)
print("done:1")
