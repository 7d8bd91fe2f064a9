"""Simulated time, in microseconds. It passes only when the program spends it."""

from heapq import heappop, heappush

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# About what these take on an RP2040.
LOOP_US = 50
GLANCE_US = 5
MOST_SKIP_US = 1000
# As deep as the real scheduler's queue.
MOST_CALLBACKS = 8

now = 0
# When the next event is due.
horizon = 0
# When the program last slept or set a pin, and whether it has looked at anything in this turn of a loop.
quiet_since = 0
has_glanced = False
holds_callbacks = False

_agenda: "list[tuple[int, int, Callable[[Any], None], Any]]" = []
_serial = 0
_callbacks: "list[tuple[Callable[[Any], object], Any]]" = []
on_callback_error: "Callable[[Exception], None]" = print


def at(when: int, action: "Callable[[Any], None]", argument: "Any" = None) -> None:
    """Has the hardware do something later."""
    global horizon, _serial
    _serial += 1
    heappush(_agenda, (when, _serial, action, argument))
    if when < horizon:  # noqa: PLR1730
        horizon = when


def interrupt(callback: "Callable[[Any], object]", argument: "Any") -> bool:
    """Queues a callback of the program's. False if there is no room."""
    if len(_callbacks) == MOST_CALLBACKS:
        return False
    _callbacks.append((callback, argument))
    return True


def run_callbacks() -> None:
    global holds_callbacks, has_glanced
    holds_callbacks, had_glanced = True, has_glanced
    while _callbacks:
        callback, argument = _callbacks.pop(0)
        try:
            callback(argument)
        except Exception as error:  # noqa: BLE001
            on_callback_error(error)
    holds_callbacks, has_glanced = False, had_glanced


def run_events_until(target: int) -> None:
    global now, horizon
    while horizon <= target:
        when, _, action, argument = heappop(_agenda)
        if when > now:  # noqa: PLR1730
            now = when
        # There is always the end of a tick to come, except while that is being dealt with.
        horizon = _agenda[0][0] if _agenda else 1 << 60
        action(argument)
        if _callbacks and not holds_callbacks:
            run_callbacks()
    if target > now:  # noqa: PLR1730
        now = target


def next_event() -> int:
    return _agenda[0][0]


# The second core puts its own here while it runs.
advance_to = run_events_until


def spend(microseconds: int) -> None:
    global now
    if now + microseconds < horizon:
        now += microseconds
    else:
        advance_to(now + microseconds)


def glance() -> None:
    """The program looks at a pin, the time or the like."""
    global now, has_glanced
    has_glanced = True
    if now + GLANCE_US < horizon:
        now += GLANCE_US
    else:
        advance_to(now + GLANCE_US)


def sleep(microseconds: int) -> None:
    global quiet_since
    advance_to(now + max(microseconds, GLANCE_US))
    quiet_since = now


def wait_for(is_ready: "Callable[[], object]", most_us: int = 1 << 59) -> bool:
    deadline = now + most_us
    while not is_ready():
        if now >= deadline:
            return False
        advance_to(min(horizon, deadline))
    return True


def loop() -> bool:
    """Called at each turn of each `while`. A loop that polls is slowed as it goes on, up to the next event."""
    global has_glanced
    if has_glanced:
        has_glanced = False
        skip = min((now - quiet_since) >> 4, MOST_SKIP_US, horizon - now)
        spend(max(skip, GLANCE_US * 2))
    else:
        spend(LOOP_US)
    return True


def idle() -> bool:
    """The same for a `while` with an empty body, which can only be waiting."""
    global has_glanced
    has_glanced = True
    return loop()
