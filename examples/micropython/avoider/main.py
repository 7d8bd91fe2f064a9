"""Our obstacle avoider. It drives until something is in its way, looks round, and takes the clearest way.

crabbot sim --firmware examples/micropython/avoider --robot avoider --floor room
"""

from machine import Pin
from motors import Motors
from sonar import Sonar
from utime import sleep_ms, ticks_diff, ticks_ms

CRUISE = 0.55
TURN = 0.5
NEAR_MM = 230
CLEAR_MM = 350
# The sonar misses a wall that it meets at a slant, so the corners have eyes of their own.
LOOKS_DEG = (75, 35, -35, -75)
LONGEST_TURN_MS = 5000

motors = Motors()
sonar = Sonar(trigger=11, echo=12, servo=9)
left_eye, right_eye = Pin(14, Pin.IN), Pin(15, Pin.IN)
bumpers = [Pin(number, Pin.IN, Pin.PULL_UP) for number in (16, 17)]


def has_bumped() -> bool:
    return any(bumper.value() == 0 for bumper in bumpers)


def is_blocked(within_mm: int) -> bool:
    # An eye's pin is low while it sees something.
    return not (left_eye.value() and right_eye.value()) or sonar.ping() < within_mm


def clearer_side() -> int:
    """1 for the left, and -1 for the right."""
    if left_eye.value() != right_eye.value():
        return 1 if left_eye.value() else -1
    seen = [sonar.look(degrees) for degrees in LOOKS_DEG]
    sonar.look(0)
    print(f"left_mm:{min(seen[:2])} right_mm:{min(seen[2:])}")
    return 1 if min(seen[:2]) > min(seen[2:]) else -1


def turn_until_clear(side: int) -> None:
    """It keeps to one side, or it would dither in a corner for ever."""
    motors.drive(-side * TURN, side * TURN)
    began, clear_looks = ticks_ms(), 0
    while clear_looks < 3 and ticks_diff(ticks_ms(), began) < LONGEST_TURN_MS:
        clear_looks = 0 if is_blocked(CLEAR_MM) else clear_looks + 1
        sleep_ms(20)
    motors.brake()


sonar.look(0)
while True:
    if has_bumped():
        motors.drive(-CRUISE, -CRUISE)
        sleep_ms(400)
    elif not is_blocked(NEAR_MM):
        motors.drive(CRUISE, CRUISE)
        sleep_ms(20)
        continue
    motors.brake()
    turn_until_clear(clearer_side())
