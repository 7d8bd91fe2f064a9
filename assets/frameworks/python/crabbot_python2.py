"""Decides whether the agent in this folder is Python 2: crabbot_python2.py uci|holder|script FILE.

If it is, all of its files are compiled so that Python 3 imports them, and it prints their names.
The sources stay as they are, for tracebacks to quote.
"""

from __future__ import annotations

import ast
import os
import re
import sys
import warnings
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from types import CodeType

sys.path.insert(0, os.path.dirname(__file__))
from crabbot_python2_syntax import PACKED, respell

# Python 3 parses these, and then fails on them.
OLD_NAMES = {"xrange", "raw_input", "basestring", "unichr"}
OLD_MEMBERS = {"has_key", "iteritems", "iterkeys", "itervalues", "maxint"}
OLD_MODULES = {"Queue", "sets", "cPickle"}
CHANGED_METHODS = {"keys", "values", "items", "sort", "next"} | OLD_MEMBERS
WRITTEN_FOR_BOTH = re.compile(r"NameError|ImportError|version_info|\bsix\b")
NEW_SYNTAX = (ast.JoinedStr, ast.AnnAssign, ast.Nonlocal, ast.YieldFrom, ast.NamedExpr)


def call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def unpackings(parameters: ast.arguments) -> list[tuple[str, str]]:
    """Each parameter that was a tuple, as it was written and as it is named now."""
    names = [one.arg for one in parameters.args if one.arg.startswith(PACKED)]
    return [(bytes.fromhex(name[len(PACKED) :]).decode(), name) for name in names]


def written_at(node: ast.AST, code: str) -> ast.stmt:
    statement = ast.parse(code).body[0]
    for part in ast.walk(statement):
        ast.copy_location(part, node)
    return statement


class OldMeanings(ast.NodeTransformer):
    """Calls on crabbot_python2_names.py wherever the two Pythons differ."""

    def __init__(self, divides_wholly: bool) -> None:
        self.divides_wholly = divides_wholly

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        divides = self.divides_wholly and isinstance(getattr(node, "op", None), ast.Div)
        if isinstance(node, ast.BinOp) and divides:
            node.right = call("_divisor", node.right)
        elif isinstance(node, ast.AugAssign) and divides:
            node.value = call("_divisor", node.value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            owner, name = node.func.value, node.func.attr
            if name in CHANGED_METHODS:
                node.func = call("_method", owner, ast.Constant(name))
        elif isinstance(node, ast.ClassDef):
            node.decorator_list.append(ast.Name("_classic", ast.Load()))
        elif isinstance(node, ast.FunctionDef):
            for target, name in unpackings(node.args):
                node.body.insert(0, written_at(node, f"{target} = {name}"))
        elif isinstance(node, ast.Lambda):
            for target, name in unpackings(node.args):
                loop = written_at(node, f"[0 for {target} in [{name}]][0]")
                vars(loop)["value"].value.elt = node.body
                node.body = vars(loop)["value"]
        return node


def parsed(source: str) -> ast.Module | None:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        return None


def untabbed(source: str) -> str:
    return re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(8), source)


def as_python_2(source: str) -> ast.Module | None:
    return parsed(respell(untabbed(source)))


def needs_python_2(source: str) -> bool:
    """Tabs mixed with spaces are no sign, since that is as likely a slip in Python 3."""
    tree = parsed(untabbed(source))
    if tree is None:
        return as_python_2(source) is not None
    used: set[str] = set()
    defined: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in OLD_NAMES:
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.id)
        elif isinstance(node, ast.Attribute) and node.attr in OLD_MEMBERS:
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.attr)
        elif isinstance(node, ast.FunctionDef):
            defined.add(node.name)
        elif isinstance(node, ast.Import):
            used |= OLD_MODULES & {one.name for one in node.names}
        elif isinstance(node, ast.ImportFrom):
            used |= OLD_MODULES & {node.module or ""}
    defined |= {name for name in used if os.path.exists(name + ".py")}
    return bool(used - defined) and not WRITTEN_FOR_BOTH.search(source)


def needs_python_3(source: str) -> bool:
    tree = as_python_2(source)
    if tree is None:
        return parsed(source) is not None
    return "super()" in source or any(
        isinstance(node, NEW_SYNTAX)
        or getattr(node, "annotation", None)
        or getattr(node, "returns", None)
        for node in ast.walk(tree)
    )


def imported_from(roots: list[str]) -> dict[str, str]:
    """These files and those that they may import, with their text. Any other has no say."""
    everything = [
        os.path.relpath(os.path.join(folder, name))
        for folder, _, names in os.walk(".")
        for name in names
        if name.endswith(".py")
    ]
    sources, waiting = {}, [file for file in roots if file in everything]
    while waiting:
        file = waiting.pop()
        with open(file, "rb") as saved:
            sources[file] = decode_source(saved.read())
        lines = re.findall(r"(?m)^[^#\n]*\bimport\b.*", sources[file])
        words = {"__init__", *re.findall(r"\w+", " ".join(lines))}
        for other in set(everything) - {*sources, *waiting, "__init__.py"}:
            if words.issuperset(other[:-3].split(os.sep)):
                waiting.append(other)
    return sources


def translate(_loader: object, data: bytes, path: str, **_options: object) -> CodeType:
    source = decode_source(data)
    tree = ast.parse(respell(untabbed(source)))
    OldMeanings(not re.search(r"from\s+__future__.*division", source)).visit(tree)
    futures = [
        place
        for place, line in enumerate(tree.body, 1)
        if isinstance(line, ast.ImportFrom) and line.module == "__future__"
    ]
    names = ast.parse("from crabbot_python2_names import *").body[0]
    tree.body.insert(max(futures, default=0), names)
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def main(framework: str, file: str) -> None:
    warnings.simplefilter("ignore")
    glue = ["PyAgent.py", "Percept.py"] if framework == "holder" else []
    sources = imported_from([file, *glue])
    if framework == "uci":
        sources.pop("Agent.py", None)  # It is ours.
    texts = sources.values()
    if any(map(needs_python_2, texts)) and not any(map(needs_python_3, texts)):
        import py_compile  # It is slow to import, and seldom needed.

        setattr(SourceFileLoader, "source_to_code", translate)  # noqa: B010
        for name in sorted(sources):
            # One that cannot be translated is left for Python 3 to report.
            if py_compile.compile(os.path.abspath(name), quiet=2):
                print(name)


if __name__ == "__main__":
    main(*sys.argv[1:])
