"""MicroPython's `select`, over simulated ports."""

import _clock
from _buses import CAN_READ, CAN_WRITE, FOR_EVER_MS, POLL_REQUEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

POLLIN, POLLOUT, POLLERR, POLLHUP = CAN_READ, CAN_WRITE, 8, 16


class Poller:
    def __init__(self) -> None:
        self._watched: list[tuple[Any, int]] = []

    def register(self, stream: "Any", events: int = POLLIN | POLLOUT) -> None:
        self.unregister(stream)
        self._watched.append((stream, events))

    modify = register

    def unregister(self, stream: "Any") -> None:
        self._watched = [entry for entry in self._watched if entry[0] is not stream]

    def _ready(self) -> "list[tuple[Any, int]]":
        states = [
            (stream, stream.ioctl(POLL_REQUEST, events))
            for stream, events in self._watched
        ]
        return [state for state in states if state[1]]

    def poll(
        self, timeout_ms: "int | None" = -1, flags: int = 0
    ) -> "list[tuple[Any, int]]":
        _clock.glance()
        _clock.spend(_clock.LOOP_US)
        if timeout_ms is None or timeout_ms < 0:
            timeout_ms = FOR_EVER_MS
        _clock.wait_for(self._ready, timeout_ms * 1000)
        if timeout_ms:
            _clock.quiet_since = _clock.now
        return self._ready()

    ipoll = poll


poll = Poller


def select(
    readers: "list[Any]",
    writers: "list[Any]",
    others: "list[Any]",
    seconds: "float | None" = None,
) -> "tuple[list[Any], ...]":
    poller = Poller()
    for stream in readers:
        poller.register(stream, POLLIN)
    ready = poller.poll(
        0 if writers else None if seconds is None else int(seconds * 1000)
    )
    return [stream for stream, _ in ready], list(writers), []
