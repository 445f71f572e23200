"""The macro names that host sources can pass with -D, whole or built from parts.

The string literals of one expression are joined in order, with a hole for each operand or format
field between them. Each word of the result is a pattern:

    "-DSRC" + index + "_STRIDE=" + n      SRC, anything, _STRIDE
    format("%s_D%d", tensor, axis)        anything, _D, digits
    define("PAD", 2)                      PAD, digits

Any host language is read this way, with no parser.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum

from cl_lint.source.files import Files
from cl_lint.source.tokens import CHARACTER, STRING, words_in


class _Hole(str, Enum):
    """What may fill the place between two pieces of a name. Each is written as a control character."""

    ANYTHING = "\1"
    NUMBER = "\2"  # digits and underscores, or nothing
    ARGUMENT = "\3"  # between two arguments of a call: the same, or the end of the name


_LITERAL = re.compile(f"{STRING}|{CHARACTER}")
_C_COMMENT = re.compile(rf"({_LITERAL.pattern})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_SCRIPT_COMMENT = re.compile(f"({_LITERAL.pattern})|#.*")
_SCRIPT_SUFFIXES = (".py", ".sh", ".cmake", ".txt", ".jl", ".rb")
_ESCAPE = re.compile(rf"\\.|[{''.join(_Hole)}]")
_FIELD = re.compile(r"%[-+#0-9.]*(?:hh?|ll?|z)?(?:([diu])|[a-z])|\$?\{[^{}]*\}")
_JOINER = r"(?:\+|<<|\)\s*\.append\()"
_JOINS_NEXT = re.compile(rf"[s\s)]*?{_JOINER}")
_JOINS_LAST = re.compile(rf"{_JOINER}\s*(?:[\w:]*string\()?f?\Z")
_ONLY_JOINS = re.compile(rf"\s*(?:{_JOINER}\s*)?f?")
# A statement ends at `;` or a brace, or at a line end with no operator or comma beside it.
_STATEMENT_END = re.compile(r"[;{}]|[^\s,+<(][ \t\r]*\n\s*[^\s,+<.)]")
_WORD = re.compile(rf"(-D ?)?([\w{''.join(_Hole)}]+)")
_HOLES = re.compile(f"([{''.join(_Hole)}])")
_OPEN_END = re.compile(rf"^{_Hole.NUMBER.value}+(?=_)|(?<=_){_Hole.NUMBER.value}\Z")

_ARGUMENTS_JOINED = 3
_OPERAND_LENGTH = 200
_PATTERN_LENGTH = 200


class HostNames:
    """The words of the host's sources, and the patterns of the names that it builds."""

    def __init__(self, paths: Iterable[str], files: Files) -> None:
        self._words: set[bytes] = set()
        patterns: set[str] = set()
        for path in paths:
            data = files.utf8(path)
            self._words |= words_in(data.replace(b"-D", b" "))
            for expression in _expressions(_without_comments(path, data.decode("utf-8", "replace"))):
                patterns.update(_patterns(expression))
        # By their longest piece, which a name must hold.
        self._patterns: dict[str, list[list[str]]] = {}
        for parts in map(_HOLES.split, patterns):
            self._patterns.setdefault(max(parts[::2], key=len), []).append(parts)

    def writes(self, name: str) -> bool:
        """Whether the name stands whole in a host source."""
        return name.encode("utf-8", "replace") in self._words

    def may_supply(self, name: str) -> bool:
        """Whether the name stands whole in a host source, or one expression there could build it."""
        return self.writes(name) or any(
            _matches(parts, name)
            for piece, patterns in self._patterns.items()
            if piece in name
            for parts in patterns
        )


def _without_comments(path: str, text: str) -> str:
    comment = _SCRIPT_COMMENT if path.endswith(_SCRIPT_SUFFIXES) else _C_COMMENT
    return comment.sub(lambda match: match[1] or " ", text)


def _expressions(text: str) -> Iterator[str]:
    """The literals of each expression, joined, with holes."""
    literals = list(_LITERAL.finditer(text))
    starts = [*(literal.start() for literal in literals[1:]), len(text)]
    before = text[: literals[0].start()] if literals else ""
    joined = ""
    upper = False
    for literal, next_start in zip(literals, starts, strict=False):
        after = text[literal.end() : next_start]
        if not joined:
            lead = before[-_OPERAND_LENGTH:].rpartition(";")[2]
            joined = _Hole.ANYTHING.value if _JOINS_LAST.search(lead) else _Hole.NUMBER.value
            upper = "upper" in lead.rpartition("\n")[2].lower()
        joined += _FIELD.sub(_field_hole, _ESCAPE.sub(" ", literal[0][1:-1]))
        upper |= "upper" in after.partition("\n")[0].partition(";")[0].lower()
        if literal is literals[-1] or len(after) > _OPERAND_LENGTH or _STATEMENT_END.search(after):
            joined += _Hole.ANYTHING if _JOINS_NEXT.match(after) else _Hole.NUMBER
            yield joined.upper() if upper else joined
            joined = ""
        else:
            joined += _between(after)
        before = after


def _field_hole(field: re.Match[str]) -> str:
    return _Hole.NUMBER if field[1] else _Hole.ANYTHING


def _between(code: str) -> str:
    """The holes that the code between two literals of an expression stands for."""
    if _ONLY_JOINS.fullmatch(code):
        return ""
    follows, leads = _JOINS_NEXT.match(code), _JOINS_LAST.search(code)
    if follows and leads:
        return _Hole.ANYTHING
    return _Hole.ANYTHING * bool(follows) + _Hole.ARGUMENT + _Hole.ANYTHING * bool(leads)


def _patterns(expression: str) -> Iterator[str]:
    for option, word in _WORD.findall(expression):
        arguments = word.split(_Hole.ARGUMENT)
        for first in range(len(arguments)):
            for last in range(first, min(first + _ARGUMENTS_JOINED, len(arguments))):
                pattern = _Hole.NUMBER.join(arguments[first : last + 1])
                pattern += _Hole.NUMBER * (last + 1 < len(arguments))
                if len(pattern) < _PATTERN_LENGTH and re.search("[A-Za-z]", pattern):
                    yield _with_likely_holes(pattern, is_option=bool(option) and first == 0)


def _with_likely_holes(pattern: str, is_option: bool) -> str:
    """Open an end that is an underscore, as in `prefix = "USE_"`, and narrow what would match any name."""
    pattern = _OPEN_END.sub(_Hole.ANYTHING.value, pattern)
    letters = sum(map(str.isalpha, pattern))
    if is_option or letters > 2 or ("_" in pattern and pattern.count(_Hole.ANYTHING) < 2):
        return pattern
    return pattern.replace(_Hole.ANYTHING, _Hole.NUMBER)


def _matches(parts: list[str], name: str) -> bool:
    """Whether pieces and holes spell the name. All ways are followed at once, so nothing backtracks."""
    reached = {0}
    for part in parts:
        if not reached:
            return False
        if part == _Hole.ANYTHING:
            reached = set(range(min(reached), len(name) + 1))
        elif part == _Hole.NUMBER:
            for index in range(min(reached), len(name)):
                if index in reached and name[index] in "0123456789_":
                    reached.add(index + 1)
        else:
            reached = {start + len(part) for start in reached if name.startswith(part, start)}
    return len(name) in reached
