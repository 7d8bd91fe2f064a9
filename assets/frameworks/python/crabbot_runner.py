"""Runs a student's Python, game after game: crabbot_runner.py uci|holder|script FILE.

src/protocol/brain/dialect.rs describes what it says. The student's prints pass straight through.
"""

from __future__ import annotations

import io
import linecache
import os
import signal
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType, ModuleType

HOME = os.getcwd() + os.sep
STENCH, BREEZE, GLITTER, BUMP, SCREAM = 2, 1, 8, 16, 32
UCI = {"TURN_LEFT": "left", "TURN_RIGHT": "right"}
HOLDER = ["forward", "left", "right", "grab", "shoot", "climb"]


class GameOver(BaseException):
    """Unwinds the student's code when the game ends under it."""


class Output(io.TextIOWrapper):
    """Standard output, sent when an answer is needed. A flush for each line would double the time."""

    def flush(self) -> None:
        pass

    def send(self) -> None:
        super().flush()


class Referee:
    """The other end of the pipes."""

    def __init__(self) -> None:
        self.score: int | None = None
        self.is_retry = False
        self.output = Output(io.BufferedWriter(io.FileIO(1, "w")), "utf-8", "replace")
        # Where the answers are known, they all come at once.
        self.unheard: deque[bytes] = deque()
        self.ticks_since_heard = 0
        self.last_place = ""

    def say(self, *lines: str) -> None:
        self.output.write("".join(f"\n@crabbot {line}" for line in lines) + "\n")

    def listen(self) -> bytes:
        # A second question after the end means that a bare `except` has swallowed the first.
        if self.score is not None:
            self.exit(0)
        if not self.unheard:
            self.output.send()
            self.unheard.extend(os.read(0, 1 << 16).splitlines(keepends=True))
        if not self.unheard:
            self.exit(0)
        line = self.unheard.popleft()
        self.ticks_since_heard, self.last_place = 0, ""
        if line.startswith(b"over"):
            self.score, self.is_retry = int(line.split()[1]), b"retry" in line
            raise GameOver
        return line

    def exit(self, status: int, at_once: Callable[[int], object] = os._exit) -> None:
        self.output.send()
        at_once(status)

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
        with suppress(GameOver):
            while self.score is None:
                self.listen()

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
        with suppress(RuntimeError):  # It may have been sending already.
            self.output.send()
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
        REFEREE.output.write("\n")  # A prompt has no newline of its own.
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
    if not (KEPT and KEPT.pop()):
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
        if REFEREE.is_retry:
            KEPT.append(module)
        else:
            module.PyAgent_Destructor()


@lru_cache
def compiled(file: str) -> CodeType | None:
    return SourceFileLoader("__main__", HOME + file).get_code("__main__")


def play_script(file: str) -> None:
    for name in sys.modules.keys() - LIBRARIES:
        if (getattr(sys.modules[name], "__file__", None) or "").startswith(HOME):
            del sys.modules[name]
        else:
            LIBRARIES.add(name)
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__, sys.argv = HOME + file, [file]
    sys.stdin = io.TextIOWrapper(io.BufferedReader(Answers()))
    try:
        exec(compiled(file) or "", vars(main))  # noqa: S102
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
    sys.stdin, sys.stdout = io.StringIO(), REFEREE.output
    vars(os)["_exit"] = REFEREE.exit
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, REFEREE.tick)
        # A new process waits for Crabbot's leave, and must not fail at a tick.
        signal.siginterrupt(signal.SIGALRM, False)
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


REFEREE = Referee()
KEPT: list[ModuleType] = []  # Holder's agent, between its tries at one board.
LIBRARIES = {"__main__"}  # The modules that outlast a game.

if __name__ == "__main__":
    # A script takes the name of this module, which must not free it.
    THIS_MODULE = sys.modules[__name__]
    main(*sys.argv[1:])
