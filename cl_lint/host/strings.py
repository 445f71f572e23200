"""The text that a value spells, and the names that a host file can build from parts.

Literals are joined in order, with a mark for each hole between them. Each word of the result is a pattern:

    "-DSRC" + index + "_STRIDE=" + n      SRC, anything, _STRIDE
    format("%s_D%d", tensor, axis)        anything, _D, digits
    define("PAD", 2)                      PAD, digits
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from cl_lint.host.code import Text
from cl_lint.host.facts import SAYS_OPTIONS, Evidence, Form
from cl_lint.host.file import HostFile
from cl_lint.host.library import NUMERIC
from cl_lint.host.values import COMMA, UNSET, Comma, Hole, KeyValue, Piece, TextChoice, Value

# What may fill the place between two strings. Each is written as a control character.
ANYTHING = "\1"
NUMBER = "\2"  # digits and underscores, or nothing
BREAK = "\3"  # between two items or arguments: the same, or the end of the name
UNDECIDED = "\4"  # a choice

_FIELD = re.compile(r"%(?:\(\w+\))?[-+#0-9.]*(?:hh?|ll?|z)?(?:([diu])|[a-z])|\$?\{[^{}\n;]*\}")
_PROSE = re.compile(r"(?<!\S)[a-z]{2,20} [a-z]{2,20} ")  # as in a help text
_OWN_GUARD_OR_KERNEL = re.compile(r"#\s*if|kernel\s+void")
_WORD = re.compile(r"(-D ?)?([\w\1-\3]+)")
_HOLES = re.compile(r"([\1\2])")
_OPEN_END = re.compile(r"^\x02+(?=_)|(?<=_)\x02\Z")

_ARGUMENTS_JOINED = 3
_LENGTH = 200  # of a pattern


def spelled(pieces: Value, whole: bool = False) -> list[str]:
    """The text of each piece. Unless `whole`, a kernel's own text and prose are left out."""
    text_of = _with_holes if whole else _options_in
    return [text_of(piece.text) if isinstance(piece, Text) else _mark(piece) for piece in pieces]


@lru_cache(maxsize=4096)
def _options_in(text: str) -> str:
    is_code = "#define" in text or "typedef" in text
    if _OWN_GUARD_OR_KERNEL.search(text) or (not is_code and "-D" in text and _PROSE.search(text)):
        return BREAK
    return _with_holes(text)


def _with_holes(text: str) -> str:
    return _FIELD.sub(lambda field: NUMBER if field[1] else ANYTHING, text)


def _mark(piece: Piece) -> str:
    if _starts_a_word(piece):
        return BREAK
    if isinstance(piece, TextChoice):
        return UNDECIDED
    return NUMBER if isinstance(piece, Hole) and piece.name == NUMERIC else ANYTHING


def _starts_a_word(piece: Piece) -> bool:
    if isinstance(piece, TextChoice):
        return all(_starts_a_word(arm[0]) for _, arm in piece.arms if arm)
    if isinstance(piece, Text):
        return piece.text[:1].isspace() or piece.text.startswith(("-D", "-cl-", "#", "typedef"))
    if isinstance(piece, Hole):
        return piece == UNSET or bool(SAYS_OPTIONS.search(piece.name.rpartition(".")[2]))
    return isinstance(piece, Comma | KeyValue)


class NamePatterns:
    """The names that a host file can build."""

    def __init__(self, file: HostFile) -> None:
        # By their longest piece, which a name must hold.
        self._by_piece: dict[str, dict[tuple[str, ...], Evidence]] = {}
        self._file = file
        self._seen: set[object] = set()
        for use in file.flow.uses:
            self._add(tuple(piece for value in use.values for piece in (COMMA, *value)))
        for text in file.code.strings:
            if text.start not in self._seen:
                self._add((text,))

    def _add(self, value: Value) -> None:
        value = tuple(COMMA if isinstance(it, Text) and self._file.literal_at(it) else it for it in value)
        for piece in value:
            if isinstance(piece, Text):
                self._seen.add(piece.start)
            elif isinstance(piece, TextChoice | KeyValue) and id(piece) not in self._seen:
                self._seen.add(id(piece))
                for inner in [piece.key] if isinstance(piece, KeyValue) else (arm for _, arm in piece.arms):
                    self._add(inner)
        first = next((piece for piece in value if isinstance(piece, Text)), None)
        text = "".join(spelled(value, whole=True))
        if first is None or text in self._seen:
            return
        self._seen.add(text)
        line = self._file.line_of(first)
        for parts, is_option in _patterns(f"{BREAK}{text}{BREAK}".replace(UNDECIDED, ANYTHING)):
            evidence = Evidence(self._file.path, line, Form.OPTION if is_option else Form.WORD, False)
            self._by_piece.setdefault(max(parts[::2], key=len), {}).setdefault(tuple(parts), evidence)

    def building(self, name: str) -> Iterator[Evidence]:
        for piece, found in self._by_piece.items():
            yield from (found[parts] for parts in found if _matches(parts, name)) if piece in name else ()


def _patterns(text: str) -> Iterator[tuple[list[str], bool]]:
    """The pieces and holes of each name that it can build, and whether that follows a -D."""
    for option, word in _WORD.findall(text):
        arguments = word.split(BREAK)
        for first in range(len(arguments)):
            for last in range(first, min(first + _ARGUMENTS_JOINED, len(arguments))):
                pattern = NUMBER.join(arguments[first : last + 1])
                if last + 1 < len(arguments):
                    pattern += NUMBER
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
