"""Blank out what a compiler does not read, keeping every offset."""

import re
from typing import NamedTuple

from cl_lint.source.raw_strings import RawString, is_wrapper, raw_string_at
from cl_lint.source.tokens import CHARACTER, STRING, is_closed_quote

# A lone quote hides a `/*` on its line, though not a comment that ends there.
_HIDING = re.compile(
    rf"""//[^\n]*|/\*|{STRING}|{CHARACTER}|"[^\n]*|'[^\n]*""",
)
_TRAILING = re.compile(r"\s(?://|/\*)")
_IN_HEADER_NAME = re.compile(r"\s*#\s*include\s*<[^>]*")
_SEPARATED_NUMBER = re.compile(r"(?<![\w.'])\d[\w.]*(?:'[0-9a-fA-F][\w.]*)+")
_NUMBER_LENGTH = 80


class Cleaned(NamedTuple):
    """A text as a compiler reads it. `wrapped` tells that it was taken out of C++ raw strings."""

    text: str
    comments: list[tuple[int, int]]
    unclosed_comment: int | None
    wrapped: bool


def clean(text: str) -> Cleaned:
    """Replace comments, and the C++ around a kernel in raw strings, with spaces."""
    plain, literals = _scan(text)
    kernel = _unwrap(text, plain, literals)
    return plain if kernel is None else _scan(kernel)[0]._replace(wrapped=True)


def unwrapped(text: str) -> str:
    """The text with only the C++ around a kernel in raw strings replaced with spaces."""
    return (_unwrap(text, *_scan(text)) if 'R"' in text else None) or text


def early_ends(text: str) -> list[RawString]:
    """The raw strings that a `)"` ends before their author meant. They are read as they were meant."""
    return [literal for literal in _scan(text)[1] if literal.early_end is not None] if 'R"' in text else []


def _scan(text: str) -> tuple[Cleaned, list[RawString]]:
    """Blank the comments, and respell the literals of C++ that C would misread."""
    edits: list[tuple[int, str]] = []
    comments = []
    literals = []
    unclosed = None
    position = 0
    while match := _HIDING.search(text, position):
        start, position = match.span()
        if text[start] == "/":
            if not text[start - 1 : start].isspace() and _in_header_name(text, start):
                position = start + 2
                continue
            if text[start + 1] == "*":
                position = text.find("*/", position) + 2
                if position == 1:
                    unclosed, position = start, len(text)
            comments.append((start, position))
            edits.append((start, " " * (position - start)))
        elif literal := raw_string_at(text, start):
            literals.append(literal)
            position = literal.after
            edits.append((start, _as_plain_string(text[start:position])))
        elif number := _separated_number(text, start):
            position = number.end()
            edits.append((start, text[start:position].replace("'", "").ljust(position - start)))
        elif not is_closed_quote(match[0]):
            position = _end_of_lone_quote(text, start, position)
    return Cleaned(_overwritten(text, edits), comments, unclosed, False), literals


def _overwritten(text: str, edits: list[tuple[int, str]]) -> str:
    """The text with each edit, in order, written over as many characters at its offset."""
    pieces: list[str] = []
    copied = 0
    for start, new in edits:
        pieces += text[copied:start], new
        copied = start + len(new)
    return "".join([*pieces, text[copied:]])


def _as_plain_string(literal: str) -> str:
    """A raw string, from its quote on, as one string of C: without line ends, quotes or escapes inside."""
    return '"' + re.sub(r'["\\\n]', " ", literal[1:-1]) + '"'


def _separated_number(text: str, quote: int) -> re.Match[str] | None:
    """The number, such as `1'000`, of which this quote is the first digit separator."""
    if text[quote] != "'" or not text[quote - 1 : quote].isalnum():
        return None
    numbers = _SEPARATED_NUMBER.finditer(text, max(0, quote - _NUMBER_LENGTH), quote + _NUMBER_LENGTH)
    return next((number for number in numbers if number.start() < quote < number.end()), None)


def _end_of_lone_quote(text: str, start: int, line_end: int) -> int:
    comment = _TRAILING.search(text, start, line_end)
    if comment and (comment[0].endswith("/") or text.find("*/", comment.end(), line_end) >= 0):
        return comment.start()
    return line_end


def _in_header_name(text: str, offset: int) -> bool:
    line = text[max(0, offset - 300) : offset].rpartition("\n")[2]
    return _IN_HEADER_NAME.fullmatch(line) is not None


def _unwrap(text: str, plain: Cleaned, literals: list[RawString]) -> str | None:
    """The text with all but its raw strings' contents blanked, if the file is such a wrapper."""
    if not literals or not is_wrapper(text, plain.text, literals):
        return None
    # The comments above the wrapper stay, for the suppressions in them.
    kept = [(start, end) for start, end in plain.comments if end <= literals[0].quote]
    kept += [(literal.start, literal.end) for literal in literals]
    return _overwritten(re.sub(r"[^\n]", " ", text), [(start, text[start:end]) for start, end in kept])
