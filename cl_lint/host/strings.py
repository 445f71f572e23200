"""The text that a statement's strings spell, and the names that it can build from parts.

The strings are joined in order, with a hole for each operand or format field between them. Each word of the
result is a pattern:

    "-DSRC" + index + "_STRIDE=" + n      SRC, anything, _STRIDE
    format("%s_D%d", tensor, axis)        anything, _D, digits
    define("PAD", 2)                      PAD, digits
"""

import re
from collections.abc import Iterator

from cl_lint.host.facts import LITERAL, Evidence, Form, Statement
from cl_lint.host.statements import HostFile

# What may fill the place between two strings. Each is written as a control character.
ANYTHING = "\1"
NUMBER = "\2"  # digits and underscores, or nothing
BREAK = "\3"  # at either end, and between two arguments of a call: the same, or the end of the name

_FIELD = re.compile(r"%(?:\(\w+\))?[-+#0-9.]*(?:hh?|ll?|z)?(?:([diu])|[a-z])|\$?\{[^{}\n;]*\}")
_JOINER = r"(?:\+|<<|\)\s*\.append\()"
_WRAPPER = r"(?:[\w:]*[sS]tring\()?(?:f|R)?"
_JOINS_NEXT = re.compile(rf"[s\s)]*?{_JOINER}")
_JOINS_LAST = re.compile(rf"{_JOINER}\s*{_WRAPPER}\Z")
_ONLY_JOINS = re.compile(rf"[\s\\]*(?:[s)]?\s*{_JOINER}\s*)?{_WRAPPER}")
# Where a language has no `;`, a line ends the statement unless an operator or a comma is beside it.
_APART = re.compile(r"[;{}]|[^\s,+<(][ \t]*\n\s*[^\s,+<.)]")
_WORD = re.compile(r"(-D ?)?([\w\1-\3]+)")
_HOLES = re.compile(r"([\1\2])")
_OPEN_END = re.compile(r"^\x02+(?=_)|(?<=_)\x02\Z")

_ARGUMENTS_JOINED = 3
_LENGTH = 200  # of an operand, and of a pattern


def spelled(file: HostFile, statement: Statement) -> str:
    parts = LITERAL.split(statement.code)
    if len(parts) == 1:
        return ""
    text = [ANYTHING if _JOINS_LAST.search(parts[0][-_LENGTH:]) else BREAK]
    for number, after in zip(parts[1::2], parts[2::2], strict=True):
        text += (
            _FIELD.sub(lambda it: NUMBER if it[1] else ANYTHING, file.strings[int(number)]),
            _between(after),
        )
    text[-1] = ANYTHING if _JOINS_NEXT.match(parts[-1][:_LENGTH]) else BREAK
    return "".join(text)


def _between(code: str) -> str:
    """The holes that the code between two strings stands for."""
    code = code if len(code) < _LENGTH else f"{code[:_LENGTH]};{code[-_LENGTH:]}"
    if _ONLY_JOINS.fullmatch(code):
        return ""
    follows, leads = bool(_JOINS_NEXT.match(code)), bool(_JOINS_LAST.search(code))
    middle = f"{BREAK}\n{BREAK}" if _APART.search(code) else "" if follows and leads else BREAK
    return ANYTHING * follows + middle + ANYTHING * (leads and bool(middle))


class Patterns:
    """The names that a host file can build."""

    def __init__(self, file: HostFile) -> None:
        # By their longest piece, which a name must hold.
        self._by_piece: dict[str, dict[tuple[str, ...], Evidence]] = {}
        for each in file.statements:
            for parts, is_option in _patterns(file, each) if '"' in each.code else ():
                evidence = Evidence(
                    file.path, each.line, Form.OPTION if is_option else Form.WORD, False, not each.conditions
                )
                self._by_piece.setdefault(max(parts[::2], key=len), {}).setdefault(tuple(parts), evidence)

    def building(self, name: str) -> Iterator[Evidence]:
        for piece, found in self._by_piece.items():
            yield from (found[parts] for parts in found if _matches(parts, name)) if piece in name else ()


def _patterns(file: HostFile, statement: Statement) -> Iterator[tuple[list[str], bool]]:
    """The pieces and holes of each name that it can build, and whether that follows a -D."""
    text = spelled(file, statement)
    for option, word in _WORD.findall(text.upper() if "upper" in statement.code.lower() else text):
        arguments = word.split(BREAK)
        for first in range(len(arguments)):
            for last in range(first, min(first + _ARGUMENTS_JOINED, len(arguments))):
                pattern = NUMBER.join(arguments[first : last + 1]) + NUMBER * (last + 1 < len(arguments))
                if len(pattern) < _LENGTH and re.search("[A-Za-z]", pattern):
                    is_option = bool(option) and first == 0
                    yield _HOLES.split(_with_likely_holes(pattern, is_option)), is_option


def _with_likely_holes(pattern: str, is_option: bool) -> str:
    """Open an end that is an underscore, as in `prefix = "USE_"`, and narrow what would match any name."""
    pattern = _OPEN_END.sub(ANYTHING, pattern)
    letters = sum(map(str.isalpha, pattern))
    if is_option or letters > 2 or ("_" in pattern and pattern.count(ANYTHING) < 2):
        return pattern
    return pattern.replace(ANYTHING, NUMBER)


def _matches(parts: tuple[str, ...], name: str) -> bool:
    """Whether pieces and holes spell the name. All ways are followed at once, so nothing backtracks."""
    reached = {0}
    for part in parts:
        if not reached:
            return False
        if part == ANYTHING:
            reached = set(range(min(reached), len(name) + 1))
        elif part == NUMBER:
            for index in range(min(reached), len(name)):
                if index in reached and name[index] in "0123456789_":
                    reached.add(index + 1)
        else:
            reached = {start + len(part) for start in reached if name.startswith(part, start)}
    return len(name) in reached
