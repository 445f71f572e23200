"""A unified diff of a rewrite, in the file's own bytes so that `git apply` takes it."""

import os
import re
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import groupby

from cl_lint.finding import Rewrite
from cl_lint.report.repository import repository_path
from cl_lint.source.decode import decode

_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')
_ESCAPES = dict(zip(b'\a\b\t\n\v\f\r"\\', b'abtnvfr"\\', strict=True))


class _LineMatcher(SequenceMatcher[bytes]):
    """Pairs lines by number where no fix has added or dropped one, which spares a quadratic search."""

    a: list[bytes]
    b: list[bytes]

    def get_matching_blocks(self) -> list[Match]:
        count = len(self.a)
        if count != len(self.b):
            return super().get_matching_blocks()
        runs = groupby(range(count), key=lambda index: self.a[index] == self.b[index])
        same = [list(indices) for is_same, indices in runs if is_same]
        return [*(Match(run[0], run[0], len(run)) for run in same), Match(count, count, 0)]


def render(rewrite: Rewrite) -> bytes:
    before, after = rewrite.before, rewrite.after
    if before == after:
        return b""
    if not decode(before).encoding.startswith("utf-8"):
        before, after = (decode(data).text.encode() for data in (before, after))  # for reading only
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (before, after))
    name = os.fsencode(
        (repository_path(rewrite.path) if os.path.isabs(rewrite.path) else rewrite.path).lstrip("/")
    )
    lines = [b"--- %s\n" % _label(b"a/" + name), b"+++ %s\n" % _label(b"b/" + name), *_hunks(old, new)]
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )


def _label(name: bytes) -> bytes:
    """A name as git writes it: as a C string if it needs escapes, and ended by a tab if it holds a space."""
    escaped = _NEEDS_ESCAPE.sub(lambda match: _escape(match[0][0]), name)
    return (name if escaped == name else b'"%s"' % escaped) + (b"\t" if b" " in name else b"")


def _escape(byte: int) -> bytes:
    return b"\\%c" % _ESCAPES[byte] if byte in _ESCAPES else b"\\%03o" % byte


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    for steps in _LineMatcher(None, old, new).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = steps[0], steps[-1]
        yield b"@@ -%s +%s @@\n" % (_range(old_start, old_end), _range(new_start, new_end))
        for kind, old_start, old_end, new_start, new_end in steps:
            if kind == "equal":
                yield from (b" " + line for line in old[old_start:old_end])
            else:
                yield from (b"-" + line for line in old[old_start:old_end])
                yield from (b"+" + line for line in new[new_start:new_end])


def _range(start: int, end: int) -> bytes:
    return b"%d" % end if end - start == 1 else b"%d,%d" % (start + 1 if end > start else start, end - start)
