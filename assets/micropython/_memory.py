"""The board's heap and stack, in an interpreter that has more of both."""

import gc
import sys
from array import array

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

HEAP_BYTES = 200 << 10
# How many Python calls fit in the first core's 8 kB, by an estimate of 160 bytes each.
STACK_CALLS = 50
# Objects are twice as large where a word has 64 bits.
SCALE = 2 if sys.maxsize >> 32 else 1
LEAST_BALLAST_BYTES = 2048
RESERVE_COUNT, RESERVE_BYTES = 2, 12 << 10
LEAST_WEIGHED = 256

# MicroPython's own parts of `gc` are unknown to CPython's type stubs.
_gc: "Any" = gc
# Fills what the board would not have.
_ballast: list[bytearray] = []
_reserves: list[bytearray] = []
locks = 0

# Holes left by loading our modules would count as free, yet hold no large buffer.
# Collecting as they load packs them. A page's interpreter, of 32 bits, cannot collect then.
if SCALE > 1:
    _gc.threshold(64 << 10)


def _free() -> int:
    gc.collect()
    return int(_gc.mem_free())


def _leave_free(room: int) -> None:
    """In as few pieces as will fit, since each is slow to find."""
    excess = size = _free() - room
    while size >= LEAST_BALLAST_BYTES:
        try:
            _ballast.append(bytearray(size))
            excess -= size
        except MemoryError:
            size //= 2
        size = min(size, excess)


def shrink_heap() -> None:
    if SCALE > 1:
        _gc.threshold(-1)
    _reserves.extend([bytearray(RESERVE_BYTES) for _ in range(RESERVE_COUNT)])
    _leave_free(HEAP_BYTES * SCALE)


def uncharged(load: "Callable[..., Any]", *arguments: object) -> "Any":
    """For loading what the board has in its flash."""
    if not _ballast:
        return load(*arguments)
    room = _free()
    release()
    try:
        return load(*arguments)
    finally:
        _leave_free(room)


def with_spare_room(work: "Callable[[], Any]") -> "Any":
    """For work that takes more room here than on the board, but leaves no more."""
    try:
        return work()
    except MemoryError:
        held = sum([len(piece) for piece in _ballast])
        release()
        result = work()
        _leave_free(_free() - held)
        return result


def release() -> None:
    """The next collection frees it."""
    while _ballast:
        _ballast.pop()


def draw_on_reserve() -> None:
    """Makes room for our own work, when the program has left none."""
    if _reserves:
        _reserves.pop()


def weigh(buffer: "Any") -> "Any":
    """A buffer is no larger here than on the board, so it is given spare room until it is to scale."""
    if SCALE > 1 and type(buffer) in (bytearray, array):
        count = len(buffer)
        if count >= LEAST_WEIGHED:
            buffer.extend(buffer)
            buffer[count:] = buffer[:0]
    return buffer


def mem_free() -> int:
    return int(_gc.mem_free()) // SCALE


def mem_alloc() -> int:
    return max(HEAP_BYTES - mem_free(), 0)


def heap_lock() -> None:
    global locks
    locks += 1
    micropython.heap_lock()


def heap_unlock() -> int:
    global locks
    if locks:
        locks -= 1
        micropython.heap_unlock()
    return locks


def unlock_heap() -> int:
    """For what the board does in C with no allocation. The answer is for `relock_heap`."""
    held = locks
    while locks:
        heap_unlock()
    return held


def relock_heap(held: int) -> None:
    while locks < held:
        heap_lock()


def _stack_after(calls: int) -> int:
    return _stack_after(calls - 1) if calls else int(micropython.stack_use())


CALL_BYTES = _stack_after(1) - _stack_after(0)


def stack_limit(calls: int = STACK_CALLS) -> int:
    """For a program that starts here."""
    return _stack_after(2) + calls * CALL_BYTES
