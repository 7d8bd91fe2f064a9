"""MicroPython's `_thread`. The two cores take turns, so that a run always goes the same way."""

import _board
import _clock
import _faults
import _imports
import _memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_TURN_US = 500
_LEAST_STACK_BYTES, _FIRST_CORE_STACK_BYTES = 2048, 8192

_is_in_use = False
_stack_bytes = 0
_stack_limit = 0
_turns: "list[Any]" = []


def _give_turn(unused: None) -> None:
    """An event on the first core. The second runs beside it, so none of the first's time is spent."""
    state = _clock.now, _clock.stack_limit
    _clock.advance_to, _clock.is_apart, _clock.calm_until = _end_turn, True, 0
    _clock.horizon = min(_clock.now + _TURN_US, _clock.outside_at)
    _clock.stack_limit = _stack_limit
    _turns[1].release()
    _turns[0].acquire()
    _clock.advance_to, _clock.is_apart = _clock.run_events_until, False
    _clock.now, _clock.stack_limit = state
    _board.rewind()


def _end_turn(target: int) -> None:
    _clock.at(target, _give_turn)
    _turns[0].release()
    _turns[1].acquire()


def start_new_thread(
    work: "Callable[..., object]", arguments: "Any", options: "Any" = None
) -> int:
    global _is_in_use
    if not isinstance(arguments, (tuple, list)):
        raise TypeError("give the arguments as a tuple, such as ()")
    if _is_in_use:
        raise OSError("core1 in use")
    # Not before, so that a program which only takes locks runs on an interpreter with no threads.
    real = _imports.built_in("_thread")
    while len(_turns) < 2:
        _turns.append(real.allocate_lock())
        _turns[-1].acquire()
    stack_bytes = max(_stack_bytes or 4096, _LEAST_STACK_BYTES)
    calls = _memory.STACK_CALLS * stack_bytes // _FIRST_CORE_STACK_BYTES

    def run() -> None:
        global _is_in_use, _stack_limit
        _turns[1].acquire()
        _clock.stack_limit = _stack_limit = _memory.stack_limit(calls)
        try:
            work(*arguments, **(options or {}))
        except SystemExit:
            pass
        except BaseException as error:  # noqa: BLE001
            _faults.report(error, "The second core")
        _is_in_use = False
        _turns[0].release()

    _is_in_use = True
    real.start_new_thread(run, ())
    _clock.at(_clock.now, _give_turn)
    return 2


class LockType:
    def __init__(self) -> None:
        self._is_held = False

    def acquire(self, waits: object = True, timeout: float = -1) -> bool:
        _clock.glance()
        if not _clock.wait_for(
            lambda: not self._is_held, _clock.FOR_EVER if waits else 0
        ):
            return False
        self._is_held = True
        return True

    def release(self, *unused: object) -> None:
        if not self._is_held:
            raise RuntimeError
        self._is_held = False

    def locked(self) -> bool:
        return self._is_held

    __enter__, __exit__ = acquire, release


allocate_lock = LockType


def get_ident() -> int:
    return 2 if _clock.is_apart else 1


def exit() -> None:
    raise SystemExit


def stack_size(size: int = 0) -> int:
    global _stack_bytes
    before, _stack_bytes = _stack_bytes, size
    return before
