"""MicroPython's `bluetooth`, as a peripheral. The operator's phone connects as soon as it advertises."""

from binascii import unhexlify

import _board
import _clock
import _wire
from _buses import as_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

FLAG_READ, FLAG_WRITE_NO_RESPONSE, FLAG_WRITE, FLAG_NOTIFY, FLAG_INDICATE = (
    2,
    4,
    8,
    16,
    32,
)
CONNECTED, DISCONNECTED, WRITTEN, INDICATED = 1, 2, 3, 20
CONNECTION = 64
PHONE = (CONNECTION, 1, memoryview(b"\x02\x00\x00\x00\x00\x01"))
CONNECTING_US = 100_000
ENOTCONN = 107


class UUID:
    def __init__(self, value: "Any") -> None:
        if isinstance(value, int):
            self._bytes = value.to_bytes(2, "little")
        elif isinstance(value, str):
            self._bytes = bytes(reversed(unhexlify(value.replace("-", ""))))
        else:
            self._bytes = bytes(value)

    def __iter__(self) -> "Iterator[int]":
        return iter(self._bytes)

    def __len__(self) -> int:
        return len(self._bytes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UUID) and other._bytes == self._bytes

    def __hash__(self) -> int:
        return hash(self._bytes)


class Radio:
    def __init__(self) -> None:
        self._is_active = self._is_advertising = self._is_connected = False
        self._handler: Callable[[int, Any], object] | None = None
        self._settings: dict[str, Any] = {
            "mac": (0, bytes(range(6))),
            "gap_name": b"MPY BTSTACK",
            "mtu": 23,
        }
        self._values: dict[int, bytes] = {}
        self._appending: set[int] = set()
        # The phone writes to the first.
        self._writable: list[int] = []
        self._just_shown: tuple[int, bytes] | None = None
        _board.listeners["b"].append(self._receive)

    def active(self, is_active: "bool | None" = None) -> bool:
        self._is_active = self._is_active if is_active is None else bool(is_active)
        return self._is_active

    def config(self, name: str = "", **settings: "Any") -> "Any":
        self._settings.update(settings)
        return self._settings.get(name)

    def irq(self, handler: "Callable[[int, Any], object] | None") -> None:
        self._handler = handler

    def _tell(self, event: int, data: "Any") -> None:
        _clock.interrupt(lambda _: self._handler and self._handler(event, data), None)

    def gap_advertise(
        self,
        interval_us: "int | None",
        *data: object,
        connectable: bool = True,
        **more: object,
    ) -> None:
        self._is_advertising = interval_us is not None and connectable
        _clock.at(_clock.now + CONNECTING_US, self._connect)

    def _connect(self, unused: None) -> None:
        if self._is_advertising and not self._is_connected:
            self._is_advertising, self._is_connected = False, True
            self._tell(CONNECTED, PHONE)

    def gap_disconnect(self, connection: int) -> bool:
        was_connected, self._is_connected = self._is_connected, False
        if was_connected:
            self._tell(DISCONNECTED, PHONE)
        return was_connected

    def gap_scan(self, *timing: object) -> None:
        _wire.hint(
            "It scans for Bluetooth devices, but there is only the phone, which waits for it to advertise."
        )

    def gatts_register_services(self, services: "Any") -> "tuple[tuple[int, ...], ...]":
        self._values, self._writable = {}, []
        return tuple(
            [self._register(characteristics) for _, characteristics in services]
        )

    def _register(self, characteristics: "Any") -> "tuple[int, ...]":
        handles = []
        for characteristic in characteristics:
            descriptors = characteristic[2] if len(characteristic) > 2 else ()
            for attribute in (characteristic,) + tuple(descriptors):
                handles.append(len(self._values) + 1)
                self._values[handles[-1]] = b""
                if attribute is characteristic and attribute[1] & (
                    FLAG_WRITE | FLAG_WRITE_NO_RESPONSE
                ):
                    self._writable.append(handles[-1])
        return tuple(handles)

    def gatts_set_buffer(self, handle: int, length: int, append: bool = False) -> None:
        if append:
            self._appending.add(handle)

    def gatts_read(self, handle: int) -> bytes:
        _clock.glance()
        value = self._values[handle]
        if handle in self._appending:
            self._values[handle] = b""
        return value

    def gatts_write(self, handle: int, data: "Any", send_update: bool = False) -> None:
        self._values[handle] = value = as_bytes(data)
        # An answer goes where the question was put.
        self._writable.sort(key=lambda other: (other != handle, other))
        self._just_shown = (handle, value)
        _wire.say_bytes("b", value)
        _clock.spend(100)

    def gatts_notify(self, connection: int, handle: int, data: "Any" = None) -> None:
        if not self._is_connected:
            raise OSError(ENOTCONN)
        value = self._values[handle] if data is None else as_bytes(data)
        if self._just_shown != (handle, value):
            _wire.say_bytes("b", value)
        self._just_shown = None
        _clock.spend(1000)

    def gatts_indicate(self, connection: int, handle: int, data: "Any" = None) -> None:
        self.gatts_notify(connection, handle, data)
        self._tell(INDICATED, (CONNECTION, handle, 0))

    def _receive(self, value: bytes) -> None:
        if not self._writable:
            _wire.hint(
                "The operator writes over Bluetooth, but it has no characteristic with FLAG_WRITE."
            )
        elif not self._is_connected:
            _clock.at(_clock.now + CONNECTING_US, self._receive, value)
        else:
            handle = self._writable[0]
            self._values[handle] = (
                self._values[handle] if handle in self._appending else b""
            ) + value
            self._tell(WRITTEN, (CONNECTION, handle))


_radio = Radio()


def BLE() -> Radio:
    return _radio
