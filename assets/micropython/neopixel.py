"""MicroPython's `neopixel`. The colours are kept, and light nothing."""

import _clock


class NeoPixel:
    def __init__(self, pin: object, n: int, bpp: int = 3, timing: int = 1) -> None:
        self.n, self.bpp = n, bpp
        self.fill((0,) * bpp)

    def __len__(self) -> int:
        return self.n

    def __getitem__(self, index: int) -> "tuple[int, ...]":
        return self._colours[index]

    def __setitem__(self, index: int, colour: "tuple[int, ...]") -> None:
        self._colours[index] = colour

    def fill(self, colour: "tuple[int, ...]") -> None:
        self._colours = [colour] * self.n

    def write(self) -> None:
        _clock.spend(10 * self.n * self.bpp)
