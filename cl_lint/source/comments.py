"""Blank out what a compiler does not read, keeping every offset."""

import re
from typing import NamedTuple

from cl_lint.source.tokens import CHARACTER, STRING, is_closed_quote

# A lone quote hides a `/*` on its line, though not a comment that ends there.
_HIDING = re.compile(
    rf"""//[^\n]*|/\*|{STRING}|{CHARACTER}|"[^\n]*|'[^\n]*""",
)
_TRAILING = re.compile(r"\s(?://|/\*)")
_IN_HEADER_NAME = re.compile(r"\s*#\s*include\s*<[^>]*")
_RAW_OPENER = re.compile(r'R"([^\s()\\"]{0,16})\(')


class Cleaned(NamedTuple):
    text: str
    comments: list[tuple[int, int]]
    unclosed_comment: int | None
    wrapped: bool


def clean(text: str) -> Cleaned:
    """Replace comments, and the C++ around a kernel in a raw string, with spaces."""
    plain = _blank_comments(text)
    if 'R"' not in text:
        return plain
    kernel = _unwrap(text, plain)
    return plain if kernel is None else _blank_comments(kernel)._replace(wrapped=True)


def _blank_comments(text: str) -> Cleaned:
    pieces: list[str] = []
    comments = []
    unclosed = None
    copied = position = 0
    while match := _HIDING.search(text, position):
        start, position = match.span()
        if text[start] != "/":
            if not is_closed_quote(match[0]):
                position = _end_of_lone_quote(text, start, position)
            continue
        if not text[start - 1 : start].isspace() and _in_header_name(text, start):
            position = start + 2
            continue
        if text[start + 1] == "*":
            position = text.find("*/", position) + 2
            if position == 1:
                unclosed, position = start, len(text)
        comments.append((start, position))
        pieces += text[copied:start], " " * (position - start)
        copied = position
    pieces.append(text[copied:])
    return Cleaned("".join(pieces), comments, unclosed, False)


def _end_of_lone_quote(text: str, start: int, line_end: int) -> int:
    comment = _TRAILING.search(text, start, line_end)
    if comment and (comment[0].endswith("/") or text.find("*/", comment.end(), line_end) >= 0):
        return comment.start()
    return line_end


def _in_header_name(text: str, offset: int) -> bool:
    line = text[max(0, offset - 300) : offset].rpartition("\n")[2]
    return _IN_HEADER_NAME.fullmatch(line) is not None


def _unwrap(text: str, plain: Cleaned) -> str | None:
    """The text with all but its raw strings' contents blanked, if the file is such a wrapper."""
    opener = _RAW_OPENER.search(plain.text)
    if opener is None:
        return None
    before = re.sub(r"(?m)^[ \t]*#.*", "", plain.text[: opener.start()])
    # After a function or inside a string, it is a literal in a kernel and no wrapper.
    if ")" in before or '"' in before:
        return None
    # The comments above the wrapper stay, for the suppressions in them.
    head = re.sub(r"[^\n]", " ", text[: opener.end()])
    copied = 0
    pieces: list[str] = []
    for start, end in plain.comments:
        if end <= opener.start():
            pieces += head[copied:start], text[start:end]
            copied = end
    pieces.append(head[copied:])
    while opener:
        end = text.find(f'){opener[1]}"', opener.end())
        end = len(text) if end < 0 else end
        pieces.append(text[opener.end() : end])
        opener = _RAW_OPENER.search(text, end)
        pieces.append(re.sub(r"[^\n]", " ", text[end : opener.end() if opener else None]))
    return "".join(pieces)
