"""From the bytes of a command or a watched file to text that may be stored."""

from __future__ import annotations

from typing import NamedTuple

from collab.host.credentials import without_password


def decode(data: bytes | bytearray, encoding: str) -> str:
    return data.decode(encoding, "backslashreplace")


class Decoder(NamedTuple):
    home: str
    encoding: str

    def text(self, data: bytes | bytearray) -> str:
        return without_password(self.home, decode(data, self.encoding))
