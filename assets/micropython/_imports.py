"""What `import` finds: the program's files, and the board's modules. Ours are loaded when they are first asked for."""

import io
import re
import sys

import _flash
import _memory
import _wire
from _overlay import overlay
from _traceback import OUR_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A folder on `sys.path` that is on no disk.
SHELF = "/.board"
SEARCHED = ["", "/lib", SHELF, ".frozen"]
LOADER = b"import _imports\n_imports.load(globals())"
# The board's modules that go by another name among our files.
FILES = {
    "dht": "_drivers",
    "ds18x20": "_drivers",
    "logging": "_logging",
    "lsm6dsox": "_drivers",
    "mip": "_offline",
    "network": "_network",
    "ntptime": "_offline",
    "onewire": "_drivers",
    "requests": "_offline",
    "select": "_select",
    "socket": "_socket",
    "ssl": "_offline",
    "time": "_time",
    "urequests": "_offline",
    "webrepl": "_offline",
}
# For these the interpreter searches no folder: it would take its own.
UNSEARCHED = {
    "_asyncio": "_tasks",
    "_thread": "_second_core",
    "tls": "_offline",
    "ubluetooth": "bluetooth",
    "uctypes": "_addresses",
    "uselect": "_select",
    "usocket": "_socket",
    "utime": "_time",
}
COMPUTERS_OWN = ("btree", "ffi", "js", "jsffi", "termios")
# The board takes a program's file of such a name in place of its own module.
HIDEABLE = ("io", "machine", "os", "platform", "random", "time")

# MicroPython takes any object for a module, or for its name.
_modules: "dict[Any, Any]" = sys.modules


def _file_of(name: str) -> str:
    return f"{OUR_FOLDER}/{FILES.get(name, name)}.py"


def _run_file(names: "dict[str, Any]") -> None:
    path = _file_of(names["__name__"])
    with _flash.disk.open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), names)  # noqa: S102


def _public_names(file: str) -> "list[tuple[str, Any]]":
    module = __import__(file)
    return [(name, getattr(module, name)) for name in dir(module) if name[0] != "_"]


def load(names: "dict[str, Any]") -> None:
    """Fills in a module of the shelf."""
    if names["__name__"] in FILES:
        names.update(_public_names(FILES[names["__name__"]]))
    else:
        _memory.uncharged(_run_file, names)


def built_in(name: str) -> "Any":
    """The interpreter's own module, for which one of ours stands in."""
    ours = _modules.pop(name)
    try:
        return __import__(name)
    except ImportError:
        _wire.hint(
            f"The board has `{name}`, but this computer's MicroPython was built without it, as it always is on Windows and in a web page. "
            "Do without it, or use Crabbot's download for Linux or macOS."
        )
    finally:
        _modules[name] = ours
    raise ImportError(f"{name} cannot be emulated here")


def _load_for_stars(source: bytes) -> None:
    """On Windows, and before MicroPython 1.26, `import *` takes only the names that are already loaded."""
    for name in ["machine", "umachine"] + list(UNSEARCHED):
        star = name + r"\s+import\s*\*"
        if name.encode() in source and re.search(star.encode(), source):
            try:
                _load_mentioned(__import__(name))
            except ImportError:
                # It is for the program's own line to fail.
                pass


def _load_mentioned(module: object) -> None:
    """To load all that `machine` offers would double the time that a run takes to start."""
    offered: list[str] = getattr(module, "__all__", [])
    mentioned: set[str] = set()
    for path, _ in _flash.files_under("."):
        if path.endswith(".py"):
            with _flash.disk.open(path, "rb") as file:
                source = file.read()
            mentioned.update([each for each in offered if each.encode() in source])
    offered[:] = [each for each in offered if each in mentioned]
    for each in offered:
        getattr(module, each)


class FlashAndShelf(_flash.Flash):
    def stat(self, path: str) -> "tuple[int, ...]":
        folder, _, name = _flash.text_of(path).rpartition("/")
        if folder == SHELF and name.endswith(".py") and "\\" not in name:
            _flash.disk.stat(_file_of(name[:-3]))
            return (_flash.FILE,) + (0,) * 9
        return super().stat(path)

    def open(self, path: str, mode: str) -> "Any":
        if path.rpartition("/")[0] == SHELF:
            return io.BytesIO(LOADER)
        file = super().open(path, mode)
        if path.endswith(".py") and mode == "rb":
            _load_for_stars(file.read())
            file.seek(0)
        return file


def _later(file: str) -> "Any":
    """A module that is loaded at its first use."""

    def fetch(wanted: str) -> "Any":
        for name, value in _public_names(file):
            setattr(module, name, value)
        return getattr(__import__(file), wanted)

    module = overlay(None, __getattr__=fetch)
    return module


class Missing(str):
    """A name in `sys.modules` that fails whoever looks it up, which is the one way to hide a built-in module.

    Replacing `__import__` is not: before MicroPython 1.27, that breaks relative imports.
    """

    def __hash__(self) -> int:
        return hash(str(self))

    def __eq__(self, other: object) -> bool:
        if other == str(self):
            raise ImportError(f"no module named '{other}'")
        return False


def install() -> None:
    for name, file in UNSEARCHED.items():
        _modules[name] = _later(file)
    _flash.mount(FlashAndShelf())
    sys.path[:] = [SHELF]
    _modules["umachine"] = __import__("machine")
    sys.path[:] = SEARCHED
    for name in COMPUTERS_OWN:
        _modules[Missing(name)] = None
    for name in HIDEABLE:
        if _flash.kind_of(name + ".py"):
            _wire.hint(
                f"Its file {name}.py hides the board's own `{name}` module. Rename it, or leave it out."
            )
            _modules.pop(name, None)
