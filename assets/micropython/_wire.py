"""Our half of the pin protocol, which src/protocol/pins/words.rs describes."""

from binascii import hexlify, unhexlify

LENGTH_FIELD = 5
# The other end takes lines of up to 4096 bytes.
BYTES_A_LINE = 1000
WORDS_A_LINE = 100

_input = open(0, "rb")  # noqa: SIM115
_output = open(1, "w")  # noqa: SIM115
_words: list[str] = []
_hinted: set[str] = set()


def say(word: str) -> None:
    _words.append(word)
    if len(_words) > WORDS_A_LINE:
        send("")


def say_bytes(letter: str, data: bytes) -> None:
    send(letter + hexlify(data[:BYTES_A_LINE]).decode())


def say_printed(data: bytes) -> None:
    for start in range(0, len(data), BYTES_A_LINE):
        say_bytes("t", data[start : start + BYTES_A_LINE])


def hint(text: str) -> None:
    """Tells the user, once, of something that may explain a failure."""
    if text not in _hinted:
        _hinted.add(text)
        say_bytes("h", text.encode())


def send(last_word: str) -> None:
    if _words:
        _output.write(" ".join(_words) + "\n" + last_word + "\n")
        _words.clear()
    else:
        _output.write(last_word + "\n")


def next_tick() -> list[bytes]:
    """As bytes, since MicroPython is slow to make a string."""
    length = _input.read(LENGTH_FIELD)
    if not length:
        raise SystemExit
    return _input.read(int(length)).split()


def reply() -> bytes:
    return unhexlify(_input.readline().decode().strip())
