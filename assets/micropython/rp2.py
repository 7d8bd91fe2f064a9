"""MicroPython's `rp2`. A PIO program is taken, but not run."""

import _clock
import _wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class PIO:
    IN_LOW, IN_HIGH, OUT_LOW, OUT_HIGH = 0, 1, 2, 3
    SHIFT_LEFT, SHIFT_RIGHT = 0, 1
    JOIN_NONE, JOIN_TX, JOIN_RX = 0, 1, 2

    def __init__(self, number: int) -> None:
        pass

    def remove_program(self, program: object = None) -> None:
        pass


class StateMachine:
    def __init__(self, *program: object, **settings: object) -> None:
        _wire.hint(
            "It uses a PIO state machine, which is not emulated: it reads as zero, and sets no pin."
        )

    def get(self, *arguments: object, **options: object) -> int:
        _clock.glance()
        return 0

    init = active = restart = exec = put = irq = rx_fifo = tx_fifo = get


def asm_pio(**settings: object) -> "Callable[[object], object]":
    return lambda program: program


def asm_pio_encode(
    instruction: str, sideset_count: int, sideset_opt: bool = False
) -> int:
    return 0


def country(code: str = "") -> str:
    return "XX"


def bootsel_button() -> int:
    _clock.glance()
    return 0
