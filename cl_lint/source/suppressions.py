"""`cl-lint: ignore[...]` comments."""

import re
from collections.abc import Iterator

from cl_lint.source.file import Source, Span

_COMMENT = re.compile(
    r"(?:/[/*]|(?<=\n))[ \t*/!]*cl-lint:\s*(ignore(?:-file)?)(?![\w-])\s*(?:\[([^\]\n]*)\])?"
)


class Suppression:
    """`lines` are those that it covers, or None for the whole file."""

    def __init__(self, span: Span, rules: list[str], lines: range | None) -> None:
        self.span = span
        self.rules = rules
        self.lines = lines

    def covers(self, rule: str, line: int) -> bool:
        return rule in self.rules and (self.lines is None or line in self.lines)


def suppressions(source: Source) -> list[Suppression]:
    if "cl-lint:" not in source.spliced:
        return []
    found = list(_comments(source))
    alone = {span.line for span, _ in found if not source.logical_line(span.start).text.strip()}
    return [
        Suppression(
            span,
            [name.strip() for name in (match[2] or "").split(",") if name.strip()],
            None if match[1] == "ignore-file" else _lines(span, alone),
        )
        for span, match in found
    ]


def _comments(source: Source) -> Iterator[tuple[Span, re.Match[str]]]:
    for start, end in source.comments:
        # Also after other words, as in `// old driver // cl-lint: ignore[...]`.
        if match := _COMMENT.search(source.spliced, start, end):
            yield Span(source, match.start(), match.end()), match


def _lines(comment: Span, alone: set[int]) -> range:
    """The lines that a comment covers: its own, and if it stands alone, the next one with code."""
    source = comment.source
    line = source.logical_line(comment.start)
    stands_alone = not line.text.strip()
    while stands_alone and line.end < len(source.code):
        line = source.logical_line(line.end + 1)
        stands_alone = line.line in alone and not line.text.strip()
    return range(source.logical_line(comment.start).line, source.position(line.end)[0] + 1)
