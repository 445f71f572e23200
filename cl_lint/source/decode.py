"""Bytes to text, in a way that can be undone exactly."""

import json
import os
import re
import stat
from contextlib import suppress
from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import ClLintError, UnreadableError, os_reason

# Bytes that are not UTF-8 survive decoding as lone surrogates, and are read as Latin-1.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Decoded(NamedTuple):
    """A file's content as text. `stored` keeps line ends and stray bytes, so it encodes back to `data`."""

    data: bytes
    stored: str
    encoding: str

    @property
    def text(self) -> str:
        return readable(self.stored)

    def encode(self, stored: str) -> bytes:
        """An edited `stored`, as bytes. Raises ClLintError if any other byte would change."""
        with suppress(UnicodeError):
            if self.stored.encode(self.encoding, "surrogateescape") == self.data:
                return stored.encode(self.encoding, "surrogateescape")
        raise ClLintError(f"a fix cannot be written in its encoding, {self.encoding}; save it as UTF-8")


def readable(stored: str) -> str:
    """A text of the same length, with each stray byte as its Latin-1 letter."""
    return stored if stored.isascii() else _STRAY_BYTE.sub(lambda byte: chr(ord(byte[0]) & 0xFF), stored)


def without_mark(text: str) -> str:
    """Text that was decoded elsewhere, without its byte order mark."""
    return text.removeprefix("\ufeff")


def read_bytes(path: str) -> bytes:
    """Read a regular file. Devices and pipes are refused before opening, since they could block."""
    try:
        mode, size = (status := os.stat(path)).st_mode, status.st_size
        if not stat.S_ISREG(mode):
            raise UnreadableError("is a directory" if stat.S_ISDIR(mode) else "is not a regular file")
        check_size(size)
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise UnreadableError(os_reason(error)) from None


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise UnreadableError(f"is larger than the limit of {limits.FILE_BYTES >> 20} MiB")


def decode(data: bytes) -> Decoded:
    encoding = json.detect_encoding(data)  # UTF-8, UTF-16 or UTF-32, with a mark or without
    try:
        # Only UTF-8 can write a stray byte back.
        stored = data.decode(encoding, "surrogateescape" if encoding.startswith("utf-8") else "strict")
    except UnicodeDecodeError as error:
        raise UnreadableError(f"is a binary file, or damaged {encoding.upper()}: {error.reason}") from None
    if stored.rstrip("\0").count("\0") > 1:  # compilers skip a stray NUL
        raise UnreadableError("is a binary file, not a kernel")
    return Decoded(data, stored, encoding)
