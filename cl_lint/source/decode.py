"""Bytes to text, in a way that can be undone exactly."""

import codecs
import json
import os
import re
import stat
from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import UnreadableError, os_reason

# Bytes that are not UTF-8 survive decoding as lone surrogates, and are read as Latin-1.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Decoded(NamedTuple):
    """A file's content as text. `stored` keeps line ends and stray bytes, so it encodes back exactly."""

    stored: str
    encoding: str
    big_endian: bool

    @property
    def text(self) -> str:
        return readable(self.stored)

    def encode(self, stored: str) -> bytes:
        if self.encoding in ("utf-16", "utf-32"):  # these codecs would write the machine's byte order
            return f"\ufeff{stored}".encode(self.encoding + ("-be" if self.big_endian else "-le"))
        return stored.encode(self.encoding, "surrogateescape")


def readable(stored: str) -> str:
    """The same number of characters, with each stray byte as its Latin-1 letter."""
    return stored if stored.isascii() else _STRAY_BYTE.sub(lambda byte: chr(ord(byte[0]) & 0xFF), stored)


def without_mark(text: str) -> str:
    """Text that was decoded elsewhere, without its byte order mark."""
    return text.removeprefix("\ufeff")


def read_bytes(path: str) -> bytes:
    """Read a regular file. Devices and pipes are refused before opening, since they could block."""
    try:
        mode = os.stat(path).st_mode
        if not stat.S_ISREG(mode):
            raise UnreadableError("is a directory" if stat.S_ISDIR(mode) else "is not a regular file")
        with open(path, "rb") as file:
            check_size(os.fstat(file.fileno()).st_size)
            return file.read()
    except OSError as error:
        raise UnreadableError(os_reason(error)) from None


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise UnreadableError(f"is larger than the limit of {limits.FILE_BYTES >> 20} MiB")


def decode(data: bytes) -> Decoded:
    # It knows UTF-8, UTF-16 and UTF-32, with a mark or without, in any text that starts with ASCII.
    encoding = json.detect_encoding(data)
    try:
        # Only UTF-8 can write a stray byte back.
        stored = data.decode(encoding, "surrogateescape" if encoding.startswith("utf-8") else "strict")
    except UnicodeDecodeError as error:
        raise UnreadableError(f"is a binary file, or damaged {encoding.upper()}: {error.reason}") from None
    if b"\0" in data and _is_binary(stored[:8192]):
        raise UnreadableError("is a binary file, not a kernel")
    return Decoded(stored, encoding, data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)))


def _is_binary(head: str) -> bool:
    """Compilers skip a stray NUL, so one alone does not make a file binary."""
    controls = sum(char < " " and char not in "\t\n\v\f\r" for char in head)
    return (controls > 1 and controls * 50 > len(head)) or sum(map(str.isascii, head)) * 20 < len(head)
