"""The names of Python 2, as they behaved there. Each translated file imports them all."""

from __future__ import annotations

import builtins
import functools
import io
import itertools
import pickle
import queue
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any


class Whole(int):
    """A divisor that leaves no fraction of a whole number."""

    def __rtruediv__(self, other: Any) -> Any:
        return other // int(self) if isinstance(other, int) else other / int(self)


def listing(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: list(function(*arguments))


def compare(one: Any, other: Any) -> int:
    return int(one > other) - int(one < other)


def order(cmp: Any = None, key: Any = None, reverse: bool = False) -> dict[str, Any]:
    """The options of a sort, as Python 3 takes them."""
    if cmp is None:
        return {"key": key, "reverse": reverse}
    by = functools.cmp_to_key(cmp)
    return {"key": lambda item: by(key(item) if key else item), "reverse": reverse}


def round_away(number: float, places: int = 0) -> float:
    """Halves go away from zero."""
    scaled = number * 10**places
    is_a_half = abs(scaled) % 1 == 0.5
    return float(round(number * (1 + 1e-15) if is_a_half else number, places))


def method(owner: Any, name: str) -> Any:
    if name == "sort" and isinstance(owner, list):
        return lambda *given, **named: owner.sort(**order(*given, **named))
    if isinstance(owner, dict) and name in {"keys", "values", "items"}:
        return listing(getattr(owner, name))
    if hasattr(owner, name):
        return getattr(owner, name)
    if name.startswith("iter"):
        return lambda: iter(getattr(owner, name[4:])())
    return getattr(
        owner, {"has_key": "__contains__", "next": "__next__"}.get(name, name)
    )


def classic(kind: Any) -> Any:
    """Any two objects could be put in order, by `__cmp__` or else by their addresses."""
    own = vars(kind)
    if "__cmp__" in own:
        for name in {"__lt__", "__le__", "__eq__", "__ge__", "__gt__"} - set(own):
            setattr(kind, name, ordering(name))
    elif kind.__lt__ is kind.__mro__[-1].__lt__ and "__gt__" not in own:
        kind.__lt__ = lambda one, other: id(one) < id(other)
    for old, new in ("__nonzero__", "__bool__"), ("next", "__next__"):
        if old in own:
            setattr(kind, new, own[old])
    if own.get("__hash__", True) is None:
        kind.__hash__ = object.__hash__
    return kind


def ordering(name: str) -> Callable[..., Any]:
    return lambda one, other: getattr(int, name)(int(one.__cmp__(other)), 0)


NAMES = {
    "_divisor": lambda value: Whole(value) if isinstance(value, int) else value,
    "_method": method,
    "_classic": classic,
    "xrange": range,
    "range": listing(range),
    "map": listing(map),
    "filter": listing(filter),
    "zip": listing(zip),
    "sorted": lambda items, *given, **named: sorted(items, **order(*given, **named)),
    "reduce": functools.reduce,
    "cmp": compare,
    "round": round_away,
    "long": int,
    "unicode": str,
    "basestring": str,
    "unichr": chr,
    "raw_input": builtins.input,
    "input": lambda prompt="": eval(builtins.input(prompt)),
}
__all__ = [*NAMES]  # noqa: PLE0604


def __getattr__(name: str) -> Any:
    if name not in NAMES:
        raise AttributeError(name)
    return NAMES[name]


vars(sys)["maxint"] = sys.maxsize
vars(itertools).update(izip=zip, imap=map, ifilter=filter)
MODULES: dict[str, Any] = {
    "Queue": queue,
    "cPickle": pickle,
    "StringIO": io,
    "sets": SimpleNamespace(Set=set, ImmutableSet=frozenset),
}
sys.modules.update(MODULES)
