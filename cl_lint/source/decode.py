"""Bytes to text, in a way that can be undone exactly."""

import codecs
import os
import stat
from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import UnreadableError, os_reason

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Decoded(NamedTuple):
    """Text with its own line ends, and how it was stored."""

    text: str
    encoding: str
    mark: bytes

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding)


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
    mark, encoding = _wide_encoding(data)
    if encoding:
        try:
            text = data[len(mark) :].decode(encoding)
        except UnicodeDecodeError as error:
            raise UnreadableError(f"looks like {encoding.upper()} but is not: {error.reason}") from None
    else:
        mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        try:
            text, encoding = data[len(mark) :].decode("utf-8"), "utf-8"
        except UnicodeDecodeError:
            text, encoding = data[len(mark) :].decode("latin-1"), "latin-1"
    if "\0" in text and _is_binary(text):
        raise UnreadableError("is a binary file, not a kernel")
    return Decoded(text, encoding, mark)


def _wide_encoding(data: bytes) -> tuple[bytes, str | None]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return mark, encoding
    # With no mark, mostly-ASCII UTF-16 shows as a zero in every other byte.
    even, odd = data[0:400:2], data[1:400:2]
    for zeros, others, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) * 2 > len(zeros) and others.count(0) * 10 < len(others):
            return b"", encoding
    return b"", None


def _is_binary(text: str) -> bool:
    """Compilers skip a stray NUL, so one alone does not make a file binary."""
    head = text[:8192]
    controls = sum(char < " " and char not in "\t\n\v\f\r" for char in head)
    return controls > 1 and controls * 50 > len(head)
