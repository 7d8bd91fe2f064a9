"""`asyncio` in a page. The loop that its interpreter comes with runs on the browser's timers, so this takes its place.

Events, locks, `gather` and `wait_for` are the interpreter's own. They know this module as `core`, and use the names that it has here.
"""

import sys

import _console
import _select
from _overlay import overlay
from _tasks import Task, TaskQueue
from _time import ticks_add, ticks_diff, ticks_ms
from _traceback import traceback_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator
    from typing import Any

    Waiting = Generator[None, None, Any]

# How often it looks up, when only an interrupt can give it work.
_IDLE_MS = 3


class CancelledError(BaseException):
    pass


class TimeoutError(Exception):
    pass


class _Ports:
    """The tasks that wait for a stream."""

    def __init__(self) -> None:
        self.waiting: list[tuple[Any, int, Any]] = []

    def _join(self, stream: object, event: int) -> None:
        self.waiting.append((stream, event, cur_task))
        cur_task.data = self

    def queue_read(self, stream: object) -> None:
        self._join(stream, _select.POLLIN)

    def queue_write(self, stream: object) -> None:
        self._join(stream, _select.POLLOUT)

    def remove(self, task: Task) -> None:
        self.waiting = [each for each in self.waiting if each[2] is not task]

    def wait(self, most_ms: int) -> None:
        poller = _select.Poller()
        for stream, _, _ in self.waiting:
            wanted = {event for other, event, _ in self.waiting if other is stream}
            poller.register(stream, sum(wanted))
        for ready, events in poller.poll(most_ms):
            for stream, event, task in self.waiting:
                if stream is ready and events & event:
                    self.remove(task)
                    _task_queue.push(task)


cur_task: "Any" = None
_task_queue, _io_queue = TaskQueue(), _Ports()


def current_task() -> "Any":
    if not cur_task:
        raise RuntimeError("no running event loop")
    return cur_task


def create_task(work: object) -> Task:
    if not hasattr(work, "send"):
        raise TypeError("coroutine expected")
    task = Task(work, globals())
    _task_queue.push(task)
    return task


def _promote_to_task(work: object) -> Task:
    return work if isinstance(work, Task) else create_task(work)


def _until(due_ms: int) -> "Iterator[None]":
    _task_queue.push(cur_task, due_ms)
    yield


def sleep_ms(milliseconds: int) -> "Iterator[None]":
    return _until(ticks_add(ticks_ms(), max(milliseconds, 0)))


def sleep(seconds: float) -> "Iterator[None]":
    return sleep_ms(int(seconds * 1000))


def _next_task(may_run_dry: bool) -> "Task | None":
    while True:
        if first := _task_queue.peek():
            wait_ms = max(ticks_diff(first.ph_key, ticks_ms()), 0)
        elif may_run_dry and not _io_queue.waiting:
            return None
        else:
            wait_ms = -1 if _io_queue.waiting else _IDLE_MS
        _io_queue.wait(wait_ms)
        if wait_ms <= 0 and _task_queue.peek():
            return _task_queue.pop()


def _finish(task: Task, ending: BaseException) -> None:
    waiters, task.state, task.data = task.state, False, ending
    if callable(waiters):
        waiters(task, ending)
    elif waiters is not True and waiters.peek():
        while waiters.peek():
            _task_queue.push(waiters.pop())
    elif not isinstance(ending, (StopIteration, CancelledError)):
        # It comes round once more, and is reported unless it has been awaited by then.
        task.state = None
        _task_queue.push(task)
        task.data = ending


def _drive(main: Task) -> "Any":
    global cur_task
    while task := _next_task(main.done()):
        if task.state is None:
            message = "Task exception wasn't retrieved"
            Loop.call_exception_handler(
                {"message": message, "exception": task.data, "future": task}
            )
        if task.done():
            continue
        cur_task, thrown, task.data = task, task.data, None
        try:
            task.coro.throw(thrown) if thrown else task.coro.send(None)
        except (Exception, CancelledError) as ending:
            if task is not main:
                _finish(task, ending)
                continue
            cur_task = None
            if not isinstance(ending, StopIteration):
                task.state = False
                raise
            _finish(task, ending)
            return ending.value


def run(work: object) -> "Any":
    return _drive(create_task(work))


class _Loop:
    def __init__(self) -> None:
        self._handler: Callable[[Any, Any], object] | None = None
        self._last: Task | None = None
        self.create_task = create_task

    def run_until_complete(self, work: object) -> "Any":
        return _drive(_promote_to_task(work))

    def run_forever(self) -> None:
        self._last = Task((each for each in ""), globals())
        _drive(self._last)

    def stop(self) -> None:
        if self._last:
            _task_queue.push(self._last)
        self._last = None

    def close(self) -> None:
        pass

    def set_exception_handler(self, handler: "Any") -> None:
        self._handler = handler

    def get_exception_handler(self) -> "Any":
        return self._handler

    def default_exception_handler(self, *loop_and_context: "Any") -> None:
        context = loop_and_context[-1]
        _console.show(context["message"])
        _console.show(traceback_of(context["exception"]))

    def call_exception_handler(self, context: "dict[str, Any]") -> None:
        (self._handler or self.default_exception_handler)(self, context)


Loop = _Loop()


def get_event_loop(*sizes: int) -> _Loop:
    return Loop


def new_event_loop() -> _Loop:
    global _task_queue, _io_queue
    _task_queue, _io_queue = TaskQueue(), _Ports()
    return Loop


class StreamReader:
    def __init__(self, stream: "Any", extra: "Any" = None) -> None:
        self.s, self._extra, self._unsent = stream, extra or {}, b""

    def get_extra_info(self, name: str) -> "Any":
        return self._extra[name]

    def _when_ready(self, read: "Any", *arguments: object) -> "Waiting":
        while True:
            _io_queue.queue_read(self.s)
            yield
            if (part := read(*arguments)) is not None:
                return part

    def read(self, count: int = -1) -> "Waiting":
        data = part = yield from self._when_ready(self.s.read, count)
        while count < 0 and part:
            part = yield from self._when_ready(self.s.read, count)
            data += part
        return data

    def readinto(self, buffer: object) -> "Waiting":
        return self._when_ready(self.s.readinto, buffer)

    def readexactly(self, count: int) -> "Waiting":
        data = b""
        while len(data) < count:
            if not (part := (yield from self.read(count - len(data)))):
                raise EOFError
            data += part
        return data

    def readline(self) -> "Waiting":
        line = b""
        while not line.endswith(b"\n"):
            if not (part := (yield from self._when_ready(self.s.readline))):
                break
            line += part
        return line

    def write(self, data: "Any") -> None:
        sent = 0 if self._unsent else self.s.write(data) or 0
        self._unsent += data[sent:]

    def drain(self) -> "Waiting":
        if not self._unsent:
            yield from sleep_ms(0)
        while self._unsent:
            _io_queue.queue_write(self.s)
            yield
            self._unsent = self._unsent[self.s.write(self._unsent) or 0 :]

    def close(self) -> None:
        pass

    async def wait_closed(self) -> None:
        self.s.close()


StreamWriter = StreamReader

sys.modules["_stock"] = overlay(
    None, __path__=".frozen/asyncio", core=sys.modules[__name__]
)
for _file, _names in (
    ("event", "Event ThreadSafeFlag"),
    ("funcs", "gather wait_for wait_for_ms"),
    ("lock", "Lock"),
):
    _module = getattr(__import__("_stock." + _file), _file)
    globals().update({name: getattr(_module, name) for name in _names.split()})
