"""Runs a student's Python, game after game: crabbot_runner.py uci|holder|script FILE.

src/protocol/brain/dialect.rs describes what it says. The student's prints pass straight through.
"""

from __future__ import annotations

import io
import linecache
import os
import random
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import FrameType, ModuleType

HOME = os.getcwd() + os.sep
PERCEPTS, COMMANDS = sys.stdin.buffer, sys.stdout
STENCH, BREEZE, GLITTER, BUMP, SCREAM = 2, 1, 8, 16, 32
UCI = {"TURN_LEFT": "left", "TURN_RIGHT": "right"}
HOLDER = ["forward", "left", "right", "grab", "shoot", "climb"]


class GameOver(BaseException):
    """Unwinds the student's code when the game ends under it."""


class Referee:
    """The other end of the pipes."""

    def __init__(self) -> None:
        self.score: int | None = None
        self.ticks_since_heard = 0
        self.last_place = ""

    def say(self, *lines: str) -> None:
        COMMANDS.write("".join(f"\n@crabbot {line}" for line in lines) + "\n")

    def listen(self) -> bytes:
        COMMANDS.flush()
        # A second question after the end means that a bare `except` has swallowed the first.
        line = PERCEPTS.readline() if self.score is None else b""
        if not line:
            os._exit(0)
        self.ticks_since_heard, self.last_place = 0, ""
        if line.startswith(b"over"):
            self.score = int(line[4:])
            raise GameOver
        return line

    def play(self, choose: Callable[[list[bool]], str | None]) -> None:
        self.say("input:")
        while True:
            percept = int(self.listen())
            cues = [
                percept & cue != 0 for cue in (STENCH, BREEZE, GLITTER, BUMP, SCREAM)
            ]
            # Both courses charge a point for what is no action. These two do just that.
            self.say(
                choose(cues) or ("climb" if percept & GLITTER else "grab"), "input:"
            )

    def wait_for_the_score(self) -> None:
        try:
            while self.score is None:
                self.listen()
        except GameOver:
            pass

    def tick(self, _signal: int, frame: FrameType | None) -> None:
        """Says where slow code is, in case it never comes back."""
        self.ticks_since_heard += 1
        if (
            frame is None
            or frame.f_code.co_name == "listen"
            or self.ticks_since_heard < 2
        ):
            return
        while frame and not frame.f_code.co_filename.startswith(HOME):
            frame = frame.f_back
        if frame and not self.last_place:
            self.last_place = place(frame.f_code.co_filename, frame.f_lineno)
            os.write(1, f"\n@crabbot busy {self.last_place}\n".encode())
        if self.ticks_since_heard % 10 == 0:
            self.last_place = ""


class Answers(io.RawIOBase):
    """Standard input, for a script that speaks the brain protocol itself."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        line = REFEREE.listen()
        buffer[: len(line)] = line
        return len(line)


def play_uci(_file: str) -> None:
    actions = import_module("Agent").Agent.Action
    agent = import_module("MyAI").MyAI()

    def choose(cues: list[bool]) -> str | None:
        action = agent.getAction(*cues)
        if isinstance(action, actions):
            return UCI.get(action.name) or str(action.name).lower()
        print(f"getAction returned {action!r}, which wastes the move.")
        return None

    REFEREE.play(choose)


def play_holder(_file: str) -> None:
    module = import_module("PyAgent")
    module.PyAgent_Constructor()
    module.PyAgent_Initialize()

    def choose(cues: list[bool]) -> str | None:
        action = module.PyAgent_Process(*map(int, cues))
        if not isinstance(action, int):
            raise TypeError(
                f"Process returned {action!r}, which is not one of Action's"
            )
        return HOLDER[action] if 0 <= action < len(HOLDER) else None

    try:
        REFEREE.play(choose)
    except GameOver:
        module.PyAgent_GameOver(REFEREE.score)
        module.PyAgent_Destructor()


def play_script(file: str) -> None:
    for name, module in list(sys.modules.items()):
        if (getattr(module, "__file__", None) or "").startswith(HOME):
            del sys.modules[name]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__, sys.argv = HOME + file, [file]
    sys.stdin = io.TextIOWrapper(io.BufferedReader(Answers()))
    try:
        exec(  # noqa: S102
            SourceFileLoader("__main__", HOME + file).get_code("__main__") or "",
            vars(main),
        )
    except SystemExit as ending:
        if ending.code:
            raise
    REFEREE.say("done")


def place(file: str, line: int | None) -> str:
    return f"{file[len(HOME) :]}, line {line}"


def explain(error: BaseException) -> list[str]:
    """What was raised, and the student's own lines that led there, innermost first."""
    calls, trace = [], error.__traceback__
    while trace:
        calls.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    detail = str(error)
    if isinstance(error, SyntaxError):
        calls.append((error.filename or "", error.lineno or 0))
        detail = error.msg
    elif isinstance(error, MemoryError):
        detail = "it went over the memory cap"
    own = [call for call in reversed(calls) if call[0].startswith(HOME)]
    own = list(dict.fromkeys(own))[:4]
    where = f" in {place(*own[0])}" if own else ""
    lines = [
        f"the program raised {type(error).__name__}{where}: {detail[:300]}".rstrip(": ")
    ]
    lines += [f"    {linecache.getline(*call).strip()[:200]}" for call in own[:1]]
    return lines + [f"  called from {place(*call)}" for call in own[1:]]


def main(framework: str, file: str) -> None:
    play = {"uci": play_uci, "holder": play_holder, "script": play_script}[framework]
    sys.path.insert(0, HOME[:-1])
    sys.stdin = io.StringIO()
    random.seed(int(os.environ["CRABBOT_SEED"]))
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, REFEREE.tick)
        signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    while True:
        try:
            play(file)
        except GameOver:
            pass
        except BaseException as error:  # noqa: BLE001
            lines = (
                " ".join(line.expandtabs().splitlines()) for line in explain(error)
            )
            REFEREE.say("fault " + "\t".join(lines))
        REFEREE.wait_for_the_score()
        REFEREE.score = None
        REFEREE.say("ready")
        COMMANDS.flush()


REFEREE = Referee()

if __name__ == "__main__":
    THIS_MODULE = sys.modules[
        __name__
    ]  # A script takes its name, which must not free it.
    main(*sys.argv[1:])
