"""The lines of files, before and after a change. Comments and spacing do not count."""

from bisect import bisect_right
from functools import cache

from cl_lint.changes.revision import Change
from cl_lint.program.hunks import hunks
from cl_lint.proofs.engine import Engine
from cl_lint.source.file import Source, Span


class ChangedLines:
    """The `LineMap` of each file that has changed."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._of = cache(self._compared)

    def _compared(self, path: str) -> tuple[str | None, "LineMap"]:
        earlier = self._change.earlier(path)
        texts = [self._change.before.utf8(earlier) if earlier else b"", self._change.after.utf8(path)]
        return earlier, LineMap(*(Source(path, text.decode()) for text in texts))

    def in_program(self, file: Engine) -> list["LineMap"]:
        paths = (outline.source.path for outline in (file.outline, *file.unit.headers))
        return [self._of(path)[1] for path in paths if self._change.has(path)]

    def numbers(self, path: str) -> list[int]:
        """The lines of code that the change adds to a file, or edits in it."""
        return [span.line for span in self._of(path)[1].changed] if self._change.has(path) else []

    def comes_from(self, span: Span, old: Span) -> bool:
        return self.was_at(span.source.path, span.line, old.source.path, old.line)

    def was_at(self, path: str, line: int, old_path: str, old_line: int) -> bool:
        """Whether a line comes from another, as it is or edited. The paths are absolute."""
        if not self._change.has(path):
            return (path, line) == (old_path, old_line)
        earlier, lines = self._of(path)
        return earlier == old_path and old_line in lines.earlier(line)


class LineMap:
    """`changed` are the lines of code that are new or edited, and `deletions` those that follow a cut."""

    def __init__(self, before: Source, after: Source) -> None:
        (old, old_code), (new, new_code) = _lines(before), _lines(after)
        self.changed: list[Span] = []
        self.deletions: list[Span] = []
        self.earlier = cache(self._earlier)
        self._old, self._new = old, new
        self._hunks = list(hunks(old_code, new_code))
        for kind, old_start, old_end, start, end in self._hunks:
            if "".join(old_code[old_start:old_end]) != "".join(new_code[start:end]):
                self.changed += new[start:end]
            if kind == "delete":
                self.deletions += new[start : start + 1] or new[-1:]

    def _earlier(self, line: int) -> range:
        """The line that it was, or if it was edited, those that its hunk replaces."""
        index = bisect_right(self._new, line, key=lambda span: span.line) - 1
        if index >= 0 and line in _numbers(self._new[index], self._new[index]):
            for kind, old_start, old_end, start, end in self._hunks:
                if start <= index < end and old_start < old_end:
                    if kind == "equal":
                        old_start += index - start
                        old_end = old_start + 1
                    return _numbers(self._old[old_start], self._old[old_end - 1])
        return range(0)


def _lines(source: Source) -> tuple[list[Span], list[str]]:
    spans, start = [], 0
    for line in source.code.split("\n"):
        spans += (
            [Span(source, start + len(line) - len(line.lstrip()), start + len(line))] if line.strip() else []
        )
        start += len(line) + 1
    return spans, ["".join(span.text.split()) for span in spans]


def _numbers(first: Span, last: Span) -> range:
    return range(first.line, last.source.position(last.end)[0] + 1)
