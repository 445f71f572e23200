"""The options in the texts that leave a host file's functions. Each variant of such a text is a group."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.host.code import Text
from cl_lint.host.conditions import When
from cl_lint.host.facts import Form, OptionGroup
from cl_lint.host.file import HostFile
from cl_lint.host.flow import TextUse
from cl_lint.host.strings import BREAK, UNDECIDED, spelled
from cl_lint.host.values import Hole, KeyValue, Piece, TextChoice, Value, choice_of, decided, leaves, variants
from cl_lint.settings.model import parse_define
from cl_lint.source.definition import Definition

_HEAD = r"(?P<name>[A-Za-z_]\w*)(?P<parameters>\([\w, .]*\))?"
_OPTION = re.compile(rf'(?<![\w-])-D[ \3]*{_HEAD}(?:=(?P<body>(?:"[^"\3]*"|[^\s\3])*)|(?![^\s\3]))')
_DEFINE = re.compile(rf"#[ \t]*define[ \t]+{_HEAD}(?:[ \t]+|(?![^\n\3]))(?P<body>[^\n\3]*)")
_TYPEDEF = re.compile(r"\btypedef (?P<body>[\w \1\4]{1,40}) (?P<name>[A-Za-z_]\w*)(?P<parameters>);")
_FORMS = (_OPTION, Form.OPTION), (_DEFINE, Form.TEXT), (_TYPEDEF, Form.TEXT)
_MAY_PASS = re.compile(r"-D|-cl-|define|typedef")
_TAKES_ANY_NAME = re.compile(rb"""(?:-D ?|#define )(?:["'] *[+<,)]|%s|\{)""")
# No other flag reaches the compiler, so a host's string cannot make it load or write a file.
_FLAG = re.compile(
    r"(?<![\w-])-cl-(?:std=(?:CL[123]\.[012]|CLC\+\+(?:1\.0|2021)?)|fast-relaxed-math|finite-math-only"
    r"|single-precision-constant|mad-enable|no-signed-zeros|unsafe-math-optimizations)(?![^\s\3])"
)
# Drivers differ on the quotes around a value, but a header's name needs them.
_NO_PLAIN_VALUE = re.compile(r'[\0-\x08\n-\x1f\\]|_Pragma|/[*/]|^"(?![\w./-]+\.[a-z]+"$)')


class Passed(NamedTuple):
    """A macro that the host passes. Its `definition` is None if the value is not written out."""

    name: str
    definition: Definition | None
    form: Form
    line: int
    is_sure: bool = True
    is_decided: bool = True  # whether no open choice is part of its value


class Found(NamedTuple):
    """A group, the use that passes it, and the branches that give it. It is `tied` if a run passes it."""

    group: OptionGroup
    use: TextUse
    when: When


class FileOptions:
    """The macros that a host file has `passed`, and its `groups`.

    `returned` gives what the functions of a name in other files can return, and `calls` has its answers.
    """

    def __init__(self, file: HostFile, returned: Callable[[str], list[Value]]) -> None:
        self._file = file
        self._returned = returned
        self._takes_any_name = bool(_TAKES_ANY_NAME.search(file.data))
        self._macros: dict[tuple[str, int], Passed] = {}
        self._choices: dict[int, TextChoice] = {}  # each as it is linked, by its id
        self.calls: dict[str, list[Value]] = {}
        self.passed: dict[str, list[Passed]] = {}
        self.groups: list[Found] = []
        seen = set()
        for use in file.flow.uses:
            beside = frozenset(map(id, use.values[:-1]))  # unlike a tuple, it is hashed only once
            for value in use.values:
                key = tuple(map(id, value)), use.when, use.builds, beside
                if key not in seen:
                    seen.add(key)
                    self.groups += self._groups(value, use, use.when)

    def _groups(self, value: Value, use: TextUse, when: When) -> Iterator[Found]:
        entries = [piece for piece in leaves(value) if isinstance(piece, KeyValue)]
        for entry in entries:  # a keyword argument, or a row of a table
            if not entry.is_macro:
                yield from self._groups(entry.value, use, when | _conditions_of(entry, value))
        texts = (piece.text for piece in leaves(value) if isinstance(piece, Text))
        has_keys = any(self._is_keyed(entry) for entry in entries)
        if not has_keys and not any(map(_MAY_PASS.search, texts)):
            return
        readings = [
            (variant, *self._read(variant.pieces, variant.when))
            for variant in variants(self._linked(value), when)
        ]
        ours = (each for variant, macros, _ in readings if not variant.is_doubtful for each in macros)
        settled = {each.name for each in ours if each.is_decided}
        common = set(readings[0][1]) if readings else set()
        seen = set()
        for variant, macros, flags in readings:
            macros = [each for each in macros if each.is_decided or each.name not in settled]
            if (macros or flags) and (key := (*macros, *flags, variant.is_doubtful)) not in seen:
                seen.add(key)
                for each in macros:
                    self.passed.setdefault(each.name, []).append(each._replace(is_sure=use.is_parsed))
                lines = [each.line for each in macros if each not in common] or [it.line for it in macros]
                is_sure = use.is_sure and not variant.is_doubtful and all(each.is_sure for each in macros)
                group = OptionGroup(
                    macros={each.name: each.definition for each in macros},
                    flags=tuple({flag.partition("=")[0]: flag for flag, _ in flags}.values()),
                    path=self._file.path,
                    line=lines[0] if lines else flags[0][1],
                    tied=is_sure,
                    always=variant.when == use.when,
                )
                yield Found(group, use, variant.when)

    def _is_keyed(self, entry: KeyValue) -> bool:
        """Whether an entry may be a macro. Any may, in a file that makes macros out of names."""
        is_named = any(isinstance(piece, Text) for piece in entry.key)
        return is_named and (entry.is_macro or self._takes_any_name)

    def _linked(self, value: Value) -> Value:
        """A value in which a call that gives an option's name or value is a choice of what it returns."""
        found: list[Piece] = []
        for piece in value:
            if isinstance(piece, TextChoice):
                if id(piece) not in self._choices:
                    arms = tuple((when, self._linked(arm)) for when, arm in piece.arms)
                    self._choices[id(piece)] = piece._replace(arms=arms)
                piece = self._choices[id(piece)]
            elif isinstance(piece, Hole) and piece.name.endswith("()") and found:
                is_part = isinstance(found[-1], Text) and found[-1].text.rstrip().endswith(("=", "-D"))
                name = piece.name[:-2]
                if is_part and (results := self.calls.setdefault(name, self._returned(name))):
                    piece = choice_of([*results, (piece,)], piece.serial, is_shared=True)
            found.append(piece)
        return tuple(found)

    def _read(self, pieces: Value, when: When) -> tuple[list[Passed], list[tuple[str, int]]]:
        """The macros in a text, and its flags with their lines."""
        parts = [
            BREAK if isinstance(piece, Text) and self._file.literal_at(piece) else part
            for piece, part in zip(pieces, spelled(pieces), strict=True)
        ]
        text, ends = "".join(parts) + BREAK, list(accumulate(map(len, parts)))
        macros = []
        for pattern, form in _FORMS:
            for match in pattern.finditer(text):
                is_open = match["body"] == "" and text.startswith("=\3", match.end() - 1)
                piece = pieces[bisect_right(ends, match.start())]
                macros.append(self._macro(match, "\1" if is_open else match["body"], form, piece))
        for entry in pieces:
            if isinstance(entry, KeyValue) and self._is_keyed(entry):
                body = "".join(spelled(decided(entry.value, when) or (), whole=True))
                if (head := re.fullmatch(_HEAD, "".join(spelled(entry.key)))) and not _MAY_PASS.match(
                    body.strip()
                ):
                    macro = self._macro(head, body, Form.KEY, entry.key[0])
                    macros.append(macro._replace(is_sure=entry.is_macro))
        flags = [
            (it[0], self._line(pieces[bisect_right(ends, it.start())], it[0])) for it in _FLAG.finditer(text)
        ]
        return macros, flags

    def _line(self, piece: Piece, word: str) -> int:
        return self._file.line_of(piece, word) if isinstance(piece, Text) else 1

    def _macro(self, head: re.Match[str], body: str | None, form: Form, piece: Piece) -> Passed:
        option = head["name"] + (head["parameters"] or "") + ("" if body is None else f"={body}")
        key = option, piece.start if isinstance(piece, Text) else 0
        if key not in self._macros:
            try:
                definition = None if body and _NO_PLAIN_VALUE.search(body) else parse_define(option)
            except ClLintError:
                definition = None
            line = self._line(piece, head["name"])
            self._macros[key] = Passed(head["name"], definition, form, line, True, UNDECIDED not in option)
        return self._macros[key]


def _conditions_of(entry: KeyValue, value: Value) -> When:
    """What must hold for a value to have an entry."""
    for piece in value:
        for when, arm in piece.arms if isinstance(piece, TextChoice) else ():
            if any(leaf is entry for leaf in leaves(arm)):
                return when | _conditions_of(entry, arm)
    return frozenset()
