"""The program's global variables, told once as it stops. None of its own code is run to show them."""

from array import array

import _memory
import _wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_ROWS, MOST_ITEMS, MOST_LETTERS, MOST_DEPTH = 200, 16, 60, 2
BRACKETS: "dict[Any, str]" = {
    list: "[]",
    tuple: "()",
    set: "{}",
    dict: "{}",
    array: "[]",
    bytearray: "[]",
}
SMALL = 1 << 128

namespace: "dict[str, Any]" = {}
# Modules whose objects are not looked into, besides those whose names start with an underscore.
BOARDS_OWN = ("machine", "bluetooth", "aioble", "neopixel", "rp2", "asyncio")
_rows_left = MOST_ROWS


def _shown(value: "Any", depth: int) -> "str | None":
    kind = type(value)
    if value is None or kind in (bool, float):
        return repr(value)
    if kind is int:
        return repr(value) if -SMALL < value < SMALL else "…"
    if kind in (str, bytes):
        return repr(value[:MOST_LETTERS]) + "…" * (len(value) > MOST_LETTERS)
    if kind not in BRACKETS:
        return None
    parts: list[str] = []
    for item in value:
        if depth > MOST_DEPTH or len(parts) == MOST_ITEMS >> depth:
            parts.append(f"… {len(value)} in all")
            break
        parts.append(_shown_or_named(item, depth + 1))
        if kind is dict:
            parts[-1] += ": " + _shown_or_named(value[item], depth + 1)
    return BRACKETS[kind][0] + ", ".join(parts) + BRACKETS[kind][1]


def _shown_or_named(value: object, depth: int) -> str:
    return _shown(value, depth) or type(value).__name__


def _members(value: object) -> "dict[str, Any]":
    """Of an object whose class is the user's own."""
    home = getattr(type(value), "__module__", "_")
    is_own = home == "__main__" or not (
        home.startswith("_") or home.split(".")[0] in BOARDS_OWN
    )
    return value.__dict__ if is_own else {}


def _tell(prefix: str, names: "dict[str, Any]", depth: int) -> None:
    global _rows_left
    # Constants are in the source, so they come last.
    for name in sorted(names, key=lambda name: (name.isupper(), name)):
        if name.startswith("__") or _rows_left <= 0:
            continue
        shown = _shown(names[name], 0)
        if shown:
            _rows_left -= 1
            _wire.say_bytes("g", 0, f"{prefix}{name}={shown}".encode())
        elif depth < MOST_DEPTH:
            _tell(f"{prefix}{name}.", _members(names[name]), depth + 1)


def tell() -> None:
    global _rows_left
    locks = _memory.unlock_heap()
    _memory.release()
    try:
        _tell("", namespace, 0)
    except Exception:  # noqa: BLE001, S110
        # With the memory or the stack full, it is more important to say where it stopped.
        pass
    _rows_left = 0
    _memory.relock_heap(locks)
