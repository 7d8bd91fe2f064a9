"""Respells Python 2 so that Python 3 can parse it. Each line keeps its number."""

from __future__ import annotations

import re
from collections.abc import Iterator

QUOTED = "|".join(
    rf"{quote * 3}(?:\\.|[^\\])*?{quote * 3}|{quote}(?:\\.|[^\\\n{quote}])*{quote}"
    for quote in "\"'"
)
NUMBER = r"(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?"
TOKEN = re.compile(
    rf"[A-Za-z]{{0,2}}(?:{QUOTED})|#[^\n]*|{NUMBER}|\w+|\\\n|<>|>>|.", re.DOTALL
)
HEADS = {"if", "elif", "else", "for", "while", "try", "except", "finally", "with"}
HEADS |= {"def", "class"}
# A parameter that is a tuple is given this name, followed by its text in hexadecimal.
PACKED = "_packed_"


def respell(source: str) -> str:
    tokens = list(modern_tokens(source))
    prints = not re.search(r"from\s+__future__.*print_function", source)
    return "".join(mend(statement, prints) for statement in statements(tokens))


def modern_tokens(source: str) -> Iterator[str]:
    is_in_backquotes = False
    for token in TOKEN.findall(source):
        if token == "`":
            is_in_backquotes = not is_in_backquotes
            yield from ["repr", "("] if is_in_backquotes else [")"]
        elif token[0].isdigit():
            yield re.sub(r"^0(?=[0-7]+$)", "0o", token.rstrip("lL"))
        elif not token.startswith("#"):
            yield "!=" if token == "<>" else re.sub(r"^[uU](?=[rR]['\"])", "", token)


def depths(tokens: list[str]) -> Iterator[int]:
    """How many brackets each lies within."""
    depth = 0
    for token in tokens:
        depth -= token in {")", "]", "}"}
        yield depth
        depth += token in {"(", "[", "{"}


def statements(tokens: list[str]) -> Iterator[list[str]]:
    """Each statement, or heading of a block, and apart from them each token between."""
    statement: list[str] = []
    for token, depth in zip([*tokens, "\n"], depths([*tokens, "\n"])):
        ends_a_heading = token == ":" and statement and statement[0] in HEADS
        if depth <= 0 and (token in {"\n", ";"} or ends_a_heading):
            yield from filter(None, [statement, [token]])
            statement = []
        elif statement or not token.isspace():
            statement.append(token)
        else:
            yield [token]
    if statement:  # A bracket was never closed.
        yield statement


def split(tokens: list[str]) -> list[str]:
    """At its own commas."""
    parts = [""]
    for token, depth in zip(tokens, depths(tokens)):
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def mend(statement: list[str], prints: bool) -> str:
    word, *rest = pack_parameters(statement)
    parts = split(rest)
    if word == "print" and prints:
        ending = ["end=' '"] if len(parts) > 1 and not parts[-1].strip() else []
        parts = [part for part in parts if part.strip()]
        if parts and parts[0].lstrip().startswith(">>"):
            parts = [*parts[1:], "file=" + parts[0].replace(">>", "", 1)]
        return f"print({','.join(parts + ending)})"
    if word == "except" and len(parts) == 2:
        return f"except {parts[0]} as {parts[1]}"
    if word == "raise" and len(parts) > 1:
        return f"raise {parts[0]}({parts[1]})"
    if word == "exec":
        return f"exec({''.join(',' if token == 'in' else token for token in rest)})"
    return word + "".join(rest)


def pack_parameters(tokens: list[str]) -> list[str]:
    """Gives a name to each parameter that is a tuple, as in `lambda (x, y): x`."""
    packed: list[str] = []
    # The depth of the parameters being read, and where among `packed` a tuple of them began.
    level, start, last = None, None, ""
    for token, depth in zip(tokens, depths(tokens)):
        if start is not None:
            if depth == level:
                text = "".join([*packed[start:], token])
                packed[start:] = [" " + PACKED + text.encode().hex()]
                start, last = None, token
                continue
        elif token in {"lambda", "def"}:
            level = depth + (token == "def")
        elif token == ":" and depth == level:
            level = None
        elif token == "(" and depth == level and last in {"lambda", "(", ","}:
            start = len(packed)
        packed.append(token)
        last = last if token.isspace() else token
    return packed
