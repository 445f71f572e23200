"""`#line` directives for preprocessed text, so that a compiler's messages name the lines as written.

Each line break of the source is followed by a mark: a line that holds a NUL, which no `Source` has, and the
place. Once empty lines are gone, a mark becomes a directive only where counting would go wrong.
"""

import json
from collections.abc import Iterable, Iterator

from cl_lint.preprocess.lexer import SPACE, Token
from cl_lint.source.file import Span
from cl_lint.source.paths import display


def mark(span: Span) -> str:
    return f"\n\0{span.line} {json.dumps(display(span.source.path), ensure_ascii=False)}\n"


def marked(written: list[Token], expanded: list[Token]) -> Iterator[Token]:
    """The expansion of a stretch of code, with marks."""
    if written and (source := written[0].source):
        yield Token(SPACE, mark(Span(source, written[0].lineno, 0)))
        yield Token(SPACE, "\n")
    for token in expanded:
        if token.type == SPACE and token.source and (start := token.value.rfind("\n") + 1):
            yield Token(SPACE, mark(Span(token.source, token.lineno + len(token.value), 0)))
            yield Token(SPACE, token.value[start - 1 :])
        else:
            yield token


def resolved(lines: Iterable[str]) -> Iterator[str]:
    place, counted = None, None
    for line in lines:
        if line[0] == "\0":
            number, file = line[1:].split(" ", 1)
            place = int(number), file
            continue
        if place and place != counted:
            yield "#line {} {}".format(*place)
        counted = place and (place[0] + 1, place[1])
        yield line
