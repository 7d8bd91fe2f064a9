"""Fits the WebAssembly interpreter to our modules. web/interpreter.js imports this, and then asks for `running`.

That interpreter would grow its heap for ever, since it cannot collect garbage in the middle of a program.
So we pause it for that, and hold the program to the board's heap ourselves.
"""

import gc
import sys
from array import array

from _overlay import overlay

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEAP_BYTES = 1 << 20
TURNS_A_CHECK = 16
LARGE_BUFFER = 4096

# MicroPython's own parts of these are unknown to CPython's type stubs.
_gc: "Any" = gc
# A read from it pauses the interpreter for a collection, and gives all that its stack points to.
_collector: "Any" = open(3, "rb")  # noqa: SIM115
_roots = bytearray(16 << 10)
_turns = 0


def _collect() -> None:
    gc.collect()
    _collector.readinto(_roots)


def _room() -> int:
    """Below zero, if the board's heap would be full."""
    if _gc.mem_alloc() > HEAP_BYTES:
        _collect()
    return HEAP_BYTES - int(_gc.mem_alloc())


sys.modules["gc"] = overlay(gc, collect=_collect, mem_free=lambda: max(_room(), 0))

import _board
import _clock
import _imports
import _memory
from _arguments import NOT_GIVEN
from _pwm import PWM
from _streams import open_heap
from _traceback import OUR_FOLDER

_attend, _draw_on_reserve = _board.attend, _memory.draw_on_reserve


def _full() -> MemoryError:
    return MemoryError("memory allocation failed")


def _check_and_attend(wake: int) -> None:
    global _turns
    _turns = (_turns + 1) % TURNS_A_CHECK
    if not _turns and _room() < 0:
        _clock.throw(_full())
    else:
        _attend(wake)


def _weigh(buffer: "Any") -> "Any":
    is_large = type(buffer) in (bytearray, array) and len(buffer) >= LARGE_BUFFER
    if is_large and _room() < 0:
        raise _full()
    return buffer


def _make_room() -> None:
    _draw_on_reserve()
    _collect()


def _with_open_heap(method: "Any") -> "Any":
    """Its sums pass 31 bits, which here takes the heap, as a hard handler may not."""

    def call(self: object, value: object = NOT_GIVEN) -> "Any":
        with open_heap:
            return method(self) if value is NOT_GIVEN else method(self, value)

    return call


def __getattr__(name: str) -> None:
    if name != "running":
        raise AttributeError(name)
    _board.attend, _memory.weigh = _check_and_attend, _weigh
    _memory.draw_on_reserve = _make_room
    for method in ("deinit", "duty_ns", "duty_u16", "freq"):
        setattr(PWM, method, _with_open_heap(getattr(PWM, method)))
    _imports.FILES.update(asyncio="_event_loop", uasyncio="_event_loop")
    # What is frozen into this interpreter is for web pages.
    _imports.SEARCHED.remove(".frozen")
    with open(f"{OUR_FOLDER}/arguments") as arguments:
        sys.argv[:] = arguments.read().split("\0")
    __import__("_launch")
