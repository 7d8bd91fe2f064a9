"""The peripheral half of `aioble`, which Bluetooth boards have built in. A program's own copy comes first."""

import asyncio

import bluetooth
from bluetooth import CONNECTED, CONNECTION, DISCONNECTED, WRITTEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

LOOK_EVERY_SECONDS = 0.01
FLAGS = {
    "read": bluetooth.FLAG_READ,
    "write": bluetooth.FLAG_WRITE,
    "write_no_response": bluetooth.FLAG_WRITE_NO_RESPONSE,
    "notify": bluetooth.FLAG_NOTIFY,
    "indicate": bluetooth.FLAG_INDICATE,
}

_radio = bluetooth.BLE()
_by_handle: "dict[int, Characteristic]" = {}
config = _radio.config


class DeviceDisconnectedError(Exception):
    pass


async def _until(is_ready: "Callable[[], object]", timeout_ms: "int | None") -> None:
    waited = 0.0
    while not is_ready():
        if timeout_ms and waited * 1000 >= timeout_ms:
            raise asyncio.TimeoutError  # noqa: UP041
        await asyncio.sleep(LOOK_EVERY_SECONDS)
        waited += LOOK_EVERY_SECONDS


class Connection:
    device = "the phone"
    is_up = False

    def is_connected(self) -> bool:
        return self.is_up

    async def disconnected(self, timeout_ms: "int | None" = None) -> None:
        await _until(lambda: not self.is_up, timeout_ms)

    async def disconnect(self, *unused: object) -> None:
        _radio.gap_disconnect(CONNECTION)
        await self.disconnected()

    async def __aenter__(self) -> "Any":
        return self

    __aexit__ = disconnect


_phone = Connection()


class Service:
    def __init__(self, uuid: bluetooth.UUID) -> None:
        self.uuid = uuid
        self.characteristics: list[Characteristic] = []


class Characteristic:
    def __init__(
        self,
        service: Service,
        uuid: bluetooth.UUID,
        initial: bytes = b"",
        capture: bool = False,
        **abilities: object,
    ) -> None:
        service.characteristics.append(self)
        self.uuid, self.value, self.captures = uuid, initial, capture
        self.flags = sum([flag for name, flag in FLAGS.items() if abilities.get(name)])
        self.handle = 0
        self.unread: list[bytes] = []

    def read(self) -> bytes:
        return self.value

    def write(self, data: bytes, send_update: bool = False) -> None:
        self.value = data
        if self.handle:
            _radio.gatts_write(self.handle, data)

    def notify(self, connection: Connection, data: "bytes | None" = None) -> None:
        _radio.gatts_notify(CONNECTION, self.handle, data)

    async def indicate(
        self, connection: Connection, data: "bytes | None" = None
    ) -> None:
        self.notify(connection, data)

    async def written(self, timeout_ms: "int | None" = None) -> "Any":
        await _until(lambda: self.unread, timeout_ms)
        data = self.unread.pop(0)
        return (_phone, data) if self.captures else _phone


BufferedCharacteristic = Characteristic


def _on_event(event: int, data: "Any") -> None:
    if event in (CONNECTED, DISCONNECTED):
        _phone.is_up = event == CONNECTED
    elif event == WRITTEN:
        characteristic = _by_handle[data[1]]
        characteristic.value = _radio.gatts_read(data[1])
        characteristic.unread.append(characteristic.value)


def register_services(*services: Service) -> None:
    everything = [part for service in services for part in service.characteristics]
    listed = [(None, [(part.uuid, part.flags) for part in everything])]
    for handle, part in zip(_radio.gatts_register_services(listed)[0], everything):
        part.handle, _by_handle[handle] = handle, part


async def advertise(
    interval_us: int, *data: object, timeout_ms: "int | None" = None, **payload: object
) -> Connection:
    _radio.irq(_on_event)
    _radio.gap_advertise(interval_us)
    await _phone.disconnected(timeout_ms)
    await _until(_phone.is_connected, timeout_ms)
    return _phone
