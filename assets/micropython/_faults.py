"""What is told when the program goes wrong."""

import _clock
import _console
import _globals
import _memory
import _wire
from _traceback import traceback_of

CRASHED, HALTED, ASLEEP = 0, 1, 2


def end_with(error: BaseException) -> None:
    """Never returns."""
    _memory.unlock_heap()
    _memory.release()
    _memory.draw_on_reserve()
    _clock.is_apart = False
    if isinstance(error, ImportError) and str(error).startswith("no module named"):
        _wire.hint(
            f"There is {error}. If it is a file that you upload to the board, put it beside the program, or in lib/."
        )
    _globals.tell()
    kind = CRASHED
    if isinstance(error, _clock.Halt):
        kind = ASLEEP if error.args[0] is None else HALTED
    _wire.say_bytes("x", kind, traceback_of(error).encode())
    _wire.flush()
    while True:
        _wire.receive()


def report(error: BaseException, who: str) -> None:
    """The board prints it and goes on."""
    if isinstance(error, _clock.Halt):
        end_with(error)
    _console.show(traceback_of(error))
    warn_of(error, who)


def warn_of(error: BaseException, who: str) -> None:
    lines = traceback_of(error).split("\n")
    place = f" ({lines[-2].strip()})" if "File" in "".join(lines[-2:-1]) else ""
    _wire.warn(f"{who} failed with {lines[-1]}{place}.")


def report_handler(error: BaseException, is_hard: bool) -> None:
    if not is_hard or isinstance(error, _clock.Halt):
        report(error, "A callback")
        return
    _console.show("Uncaught exception in IRQ callback handler")
    report(error, "A hard interrupt handler is now disabled, since it")
    if isinstance(error, MemoryError):
        _wire.warn(
            "A hard interrupt handler may not allocate, as making a float, a list or a string does."
        )


def report_lost_callback() -> None:
    _wire.hint(
        f"It lost interrupts, since the chip queues only {_clock.MOST_CALLBACKS} callbacks. "
        "Keep callbacks short, or count edges with hard=True."
    )
