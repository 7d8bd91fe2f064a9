"""MicroPython's `_thread`. The two cores take turns, so that a run always goes the same way."""

import _thread as real_thread

import _clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TURN_US = 500

_is_in_use = False
_turns = [real_thread.allocate_lock(), real_thread.allocate_lock()]
for _turn in _turns:
    _turn.acquire()


def _give_turn(unused: None) -> None:
    """An event on the first core. The second runs beside it, so none of the first's time is spent."""
    state = _clock.now, _clock.quiet_since, _clock.has_glanced
    _clock.advance_to = _end_turn
    _clock.horizon = _clock.now + TURN_US
    _turns[1].release()
    _turns[0].acquire()
    _clock.advance_to = _clock.run_events_until
    _clock.now, _clock.quiet_since, _clock.has_glanced = state
    _clock.horizon = _clock.next_event()


def _end_turn(target: int) -> None:
    _clock.at(target, _give_turn)
    _turns[0].release()
    _turns[1].acquire()


def start_new_thread(
    work: "Callable[..., object]", arguments: "Any", options: "Any" = None
) -> int:
    global _is_in_use
    if _is_in_use:
        raise OSError("core1 in use")

    def run() -> None:
        global _is_in_use
        _turns[1].acquire()
        try:
            work(*arguments, **(options or {}))
        except Exception as error:  # noqa: BLE001
            _clock.on_callback_error(error)
        finally:
            _is_in_use = False
            _turns[0].release()

    _is_in_use = True
    real_thread.start_new_thread(run, ())
    _clock.at(_clock.now, _give_turn)
    return 2


class LockType:
    def __init__(self) -> None:
        self._is_held = False

    def acquire(self, waits: object = True, timeout: float = -1) -> bool:
        _clock.glance()
        if not _clock.wait_for(lambda: not self._is_held, 1 << 59 if waits else 0):
            return False
        self._is_held = True
        return True

    def release(self, *unused: object) -> None:
        self._is_held = False

    def locked(self) -> bool:
        return self._is_held

    __enter__, __exit__ = acquire, release


allocate_lock = LockType


def get_ident() -> int:
    return 2 if _clock.advance_to is _end_turn else 1


def exit() -> None:
    raise SystemExit


def stack_size(size: int = 0) -> int:
    return 0
