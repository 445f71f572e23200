"""Bytes that are read must be written back exactly, or `--fix` would damage the file."""

import sys

import pytest

from cl_lint.errors import ClLintError
from cl_lint.source.decode import decode

TEXT = "#error no\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_in_utf8_is_kept(encoding):
    data = TEXT.encode(encoding) + b"\xf0"
    decoded = decode(data)
    assert decoded.text == TEXT + "\xf0"
    assert decoded.encode(decoded.stored) == data


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_a_damaged_wide_file_is_refused(encoding):
    with pytest.raises(ClLintError, match="damaged UTF-"):
        decode(TEXT.encode(encoding) + b"\xf0")


def test_nor_is_one_whose_byte_order_would_change():
    other = "utf-16-be" if sys.byteorder == "little" else "utf-16-le"
    decoded = decode(f"\ufeff{TEXT}".encode(other))
    assert decoded.text == TEXT
    with pytest.raises(ClLintError, match="save it as UTF-8"):
        decoded.encode(TEXT)
