"""Starts a robot's program as its board would: it is imported with MAIN and SEED as arguments, in the program's folder."""

import builtins
import gc
import sys

import _board
import _clock
import _faults
import _flash
import _globals
import _memory
import _pins
import _pwm
import _system
import _time
import _wire
import machine
import micropython
from _overlay import overlay, provide

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _schedule(callback: "Callable[[Any], object]", argument: object) -> None:
    if not _clock.schedule(callback, argument):
        raise RuntimeError("schedule queue full")


def _set_interrupt_character(character: int) -> None:
    _clock.interrupt_character = character


def _collect() -> None:
    """The board takes a few milliseconds over it."""
    gc.collect()
    _clock.block(1000 + _memory.mem_alloc() // 20)


def _install(seed: int) -> None:
    provide("machine", machine)
    provide("time", _time)
    provide(
        "micropython",
        overlay(
            micropython,
            alloc_emergency_exception_buf=lambda size: None,
            heap_lock=_memory.heap_lock,
            heap_unlock=_memory.heap_unlock,
            kbd_intr=_set_interrupt_character,
            mem_info=lambda verbose=False: None,
            qstr_info=lambda verbose=False: None,
            schedule=_schedule,
        ),
    )
    provide(
        "gc",
        overlay(
            gc, collect=_collect, mem_alloc=_memory.mem_alloc, mem_free=_memory.mem_free
        ),
    )
    hooks = {
        "_run_": _clock.compute,
        "_idle_": _clock.idle,
        "_weigh_": _memory.weigh,
        "_maker_": _pins.maker_of,
    }
    for name, function in hooks.items():
        setattr(builtins, name, function)
    _clock.attend = _board.attend
    _clock.on_handler_error = _faults.report_handler
    _clock.on_lost_callback = _faults.report_lost_callback
    _system.install(seed)


def _source_of(name: str) -> bytes:
    with _flash.open_file("/" + name, "rb") as file:
        source: bytes = file.read()
    return source


def _compiled(name: str) -> "Any":
    return _memory.with_spare_room(lambda: compile(_source_of(name), name, "exec"))


def _namespace(scripts: list[str]) -> "dict[str, Any]":
    """The board's own start-up leaves two modules imported."""
    namespace = {"__name__": "__main__", "machine": __import__("umachine")}
    if any(b"rp2" in _source_of(name) for name in scripts):
        namespace["rp2"] = __import__("rp2")
    return namespace


def _restart() -> None:
    """What `sys.exit` leaves, up to the moment when the board would run the program again."""
    _wire.warn(
        "It calls sys.exit, after which the board restarts and runs main.py again. Let it return instead."
    )
    for each in _pwm.slices:
        each.stop()
    _clock.halt(_clock.Halt(None))


def run(main: str, seed: int) -> None:
    _install(seed)
    has_boot = main != "boot.py" and _flash.kind_of("/boot.py") == _flash.FILE
    scripts = ["boot.py"] * has_boot + [main]
    namespace = _globals.namespace = _namespace(scripts)
    _memory.shrink_heap()
    _clock.stack_limit = _memory.stack_limit()
    try:
        _clock.advance_to(0)
        try:
            for name in scripts:
                exec(_compiled(name), namespace)  # noqa: S102
        except SystemExit:
            _restart()
        # Its timers, handlers and second core go on.
        _board.has_returned = True
        while True:
            try:
                _clock.sleep(_clock.FOR_EVER)
            except KeyboardInterrupt:
                pass
    except BaseException as error:  # noqa: BLE001
        _faults.end_with(error)


run(sys.argv[1], int(sys.argv[2]))
