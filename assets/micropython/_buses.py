"""`machine`'s serial ports, I2C and SPI."""

import _board
import _clock
import _wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CAN_READ, CAN_WRITE = 1, 4
POLL_REQUEST = 3
FOR_EVER_MS = 1 << 40
EIO = 5


def as_bytes(data: "Any") -> bytes:
    return data.encode() if isinstance(data, str) else bytes(memoryview(data))


class UART:
    """The operator hears every port, and writes to them all."""

    IRQ_RXIDLE, IRQ_TXIDLE, IRQ_BREAK, IRQ_RX = 64, 32, 512, 16
    INV_TX, INV_RX, CTS, RTS = 1, 2, 1, 2

    def __init__(self, number: int = 0, *settings: "Any", **options: "Any") -> None:
        self._waiting = b""
        self._baudrate, self._timeout_ms = 115_200, 0
        self._handler: Callable[[UART], object] | None = None
        self.init(*settings, **options)
        _board.listeners["s"].append(self._receive)

    def init(
        self, baudrate: int = 0, *frame: object, timeout: int = -1, **unused: object
    ) -> None:
        self._baudrate = baudrate or self._baudrate
        self._timeout_ms = self._timeout_ms if timeout < 0 else timeout

    def _receive(self, data: bytes) -> None:
        self._waiting += data
        if self._handler:
            _clock.interrupt(self._handler, self)

    def _take(self, count: int) -> "bytes | None":
        _clock.glance()
        taken, self._waiting = self._waiting[:count], self._waiting[count:]
        return taken or None

    def irq(
        self,
        handler: "Callable[[UART], object] | None" = None,
        *when: object,
        **how: object,
    ) -> None:
        self._handler = handler

    def any(self) -> int:
        _clock.glance()
        return len(self._waiting)

    def read(self, count: int = -1) -> "bytes | None":
        _clock.wait_for(
            lambda: len(self._waiting) >= max(count, 1), self._timeout_ms * 1000
        )
        return self._take(len(self._waiting) if count < 0 else count)

    def readline(self) -> "bytes | None":
        _clock.wait_for(lambda: b"\n" in self._waiting, self._timeout_ms * 1000)
        return self._take(self._waiting.find(b"\n") + 1 or len(self._waiting))

    def readinto(self, buffer: bytearray, count: int = -1) -> "int | None":
        data = self.read(len(buffer) if count < 0 else count) or b""
        buffer[: len(data)] = data
        return len(data) or None

    def write(self, data: "Any") -> int:
        data = as_bytes(data)
        _wire.say_printed(data)
        _clock.spend(len(data) * 10_000_000 // self._baudrate)
        return len(data)

    def ioctl(self, request: int, wanted: int) -> int:
        ready = CAN_WRITE | (CAN_READ if self._waiting else 0)
        return wanted & ready if request == POLL_REQUEST else 0

    def txdone(self) -> bool:
        return True

    def flush(self) -> None:
        pass

    deinit = close = sendbreak = flush


class Console:
    """`sys.stdin` and `sys.stdout`: the USB port, as text."""

    def __init__(self) -> None:
        self.buffer = UART(0, 2_000_000, timeout=FOR_EVER_MS)
        self.write, self.flush, self.ioctl = (
            self.buffer.write,
            self.buffer.flush,
            self.buffer.ioctl,
        )

    def read(self, count: int = 1) -> str:
        return (self.buffer.read(count) or b"").decode()

    def readline(self) -> str:
        return (self.buffer.readline() or b"").decode()


class I2C:
    def __init__(self, *number: object, freq: int = 400_000, **pins: object) -> None:
        self._byte_us = 9_000_000 // freq

    def init(self, **settings: object) -> None:
        pass

    def scan(self) -> list[int]:
        return sorted(_board.i2c_devices)

    def writeto(self, address: int, data: "Any", stop: bool = True) -> int:
        data = as_bytes(data)
        _wire.say_bytes("i", bytes([address]) + data)
        _clock.spend((1 + len(data)) * self._byte_us)
        if address not in _board.i2c_devices:
            raise OSError(EIO)
        return len(data)

    def writevto(self, address: int, parts: "list[Any]", stop: bool = True) -> int:
        return self.writeto(address, b"".join([as_bytes(part) for part in parts]))

    def readfrom(self, address: int, count: int, stop: bool = True) -> bytes:
        if address not in _board.i2c_devices:
            self.writeto(address, b"")
        _wire.send(f"?{address}")
        data = (_wire.reply() + bytes(count))[:count]
        _wire.say(f"k{address},{count}")
        _clock.glance()
        _clock.spend((1 + count) * self._byte_us)
        return data

    def readfrom_into(self, address: int, buffer: bytearray, stop: bool = True) -> None:
        buffer[:] = self.readfrom(address, len(buffer))

    def writeto_mem(
        self, address: int, register: int, data: "Any", addrsize: int = 8
    ) -> None:
        self.writevto(address, [register.to_bytes(addrsize // 8, "big"), data])

    def readfrom_mem(
        self, address: int, register: int, count: int, addrsize: int = 8
    ) -> bytes:
        self.writeto_mem(address, register, b"", addrsize)
        return self.readfrom(address, count)

    def readfrom_mem_into(
        self, address: int, register: int, buffer: bytearray, addrsize: int = 8
    ) -> None:
        buffer[:] = self.readfrom_mem(address, register, len(buffer), addrsize)


class SPI:
    """Nothing is on it, so a display may be written to, and a sensor reads as zeros."""

    MSB, LSB = 1, 0

    def __init__(self, *number: object, **settings: object) -> None:
        pass

    init = deinit = __init__

    def write(self, data: "Any") -> None:
        _clock.spend(10 + len(data))

    def read(self, count: int, write: int = 0) -> bytes:
        _wire.hint("It reads from SPI, where no device is emulated.")
        _clock.glance()
        return bytes(count)

    def readinto(self, buffer: bytearray, write: int = 0) -> None:
        buffer[:] = self.read(len(buffer))

    def write_readinto(self, data: "Any", buffer: bytearray) -> None:
        self.readinto(buffer)
