"""The options in a host file's strings, and which of them go together.

Those that one function adds to one variable are replayed once for each set of conditions among them. So a
group holds what one block adds, and what the blocks around it add in any case.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.host.facts import Form, OptionGroup, Statement
from cl_lint.host.statements import HostFile
from cl_lint.host.strings import spelled
from cl_lint.settings.model import parse_define
from cl_lint.source.definition import Definition

_HEAD = r"(?P<name>[A-Za-z_]\w*)(?P<parameters>\([\w, .]*\))?"
_OPTION = re.compile(rf'(?<![\w-])-D[ \3]*{_HEAD}(?:=(?P<body>(?:"[^"\3]*"|[^\s\3])*)|(?![^\s\3]))')
_DEFINE = re.compile(rf"#[ \t]*define[ \t]+{_HEAD}(?:[ \t]+|(?![^\n\3]))(?P<body>[^\n\3]*)")
_TYPEDEF = re.compile(r"\btypedef (?P<body>[\w \1]{1,40}) (?P<name>[A-Za-z_]\w*)(?P<parameters>);")
_TEXTS = _DEFINE, _TYPEDEF
_KEY = re.compile(r'"(\d+)"\s*(?:\]\s*=|[,:])\s*(?:(?:"(\d+)"|(\d+))\s*(?=[,)}]|\Z))?')
_TAKES_KEYS = re.compile(r"(?i)defin|macro|(?:build|compil)\w*(?:opt|param)")
_PROSE = re.compile(r"(?<![^\s\3])[a-z]{2,20} [a-z]{2,20} ")  # as in a help text
_OWN_GUARD_OR_KERNEL = re.compile(r"#\s*if|kernel\s+void")
# No other flag reaches the compiler, so a host's string cannot make it load or write a file.
_FLAG = re.compile(
    r"(?<![\w-])-cl-(?:std=(?:CL[123]\.[012]|CLC\+\+(?:1\.0|2021)?)|fast-relaxed-math|finite-math-only"
    r"|single-precision-constant|mad-enable|no-signed-zeros|unsafe-math-optimizations)(?![^\s\3])"
)
_NO_PLAIN_VALUE = re.compile(r"[\0-\x08\n-\x1f\\]|_Pragma|/[*/]")
_MOST_GROUPS = 512  # of one variable


class Passed(NamedTuple):
    """A macro that a statement passes. Its `definition` is None if the value is not written out."""

    name: str
    definition: Definition | None
    form: Form
    statement: Statement


class Options:
    """The macros that a host file passes, and its `groups`, each with the last statement that adds to it."""

    def __init__(self, file: HostFile) -> None:
        self._file = file
        self.passed: dict[str, list[Passed]] = {}
        self._flags: dict[Statement, list[str]] = {}
        self._macros: dict[Statement, list[Passed]] = {}
        variables: dict[tuple[int, str], list[Statement]] = {}
        for statement in file.statements:
            if '"' in statement.code and self._read(statement):
                variables.setdefault((statement.function, statement.target), []).append(statement)
            elif not statement.appends and (earlier := variables.get((statement.function, statement.target))):
                earlier.append(statement)
        self.groups = [group for statements in variables.values() for group in self._replayed(statements)]

    def _read(self, statement: Statement) -> bool:
        """Whether it has any options."""
        strings = self._file.strings
        text = spelled(self._file, statement)
        if "#define" not in text and "typedef" not in text and _PROSE.search(text):
            return False
        found = [(it, it["body"], Form.OPTION) for it in _OPTION.finditer(text)] if "-D" in text else []
        if "def" in text and not _OWN_GUARD_OR_KERNEL.search(text):
            found += [(it, it["body"], Form.TEXT) for kind in _TEXTS for it in kind.finditer(text)]
        if _TAKES_KEYS.search(statement.target + statement.code.partition('"')[0]):
            for key, string, number in _KEY.findall(statement.code):
                if head := re.fullmatch(_HEAD, strings[int(key)]):
                    found.append((head, strings[int(string)] if string else number or "\1", Form.KEY))
        macros = [Passed(it["name"], _definition(it, body), form, statement) for it, body, form in found]
        for each in macros:
            self.passed.setdefault(each.name, []).append(each)
        if (flags := _FLAG.findall(text) if "-cl-" in text else []) or macros:
            self._macros[statement], self._flags[statement] = macros, flags
        return bool(macros or flags)

    def _replayed(self, statements: list[Statement]) -> Iterator[tuple[OptionGroup, Statement]]:
        for conditions in list(dict.fromkeys(each.conditions for each in statements))[:_MOST_GROUPS]:
            runs: list[list[Statement]] = [[]]
            for statement in statements:
                if statement.conditions <= conditions:
                    runs += [] if statement.appends else [[]]
                    runs[-1] += [statement] if statement in self._macros else []
            for run in runs:
                if own := [statement for statement in run if statement.conditions == conditions]:
                    yield self._group(run, own[0]), own[-1]

    def _group(self, run: list[Statement], first: Statement) -> OptionGroup:
        macros: dict[str, Definition | None] = {}
        givers: dict[str, Statement] = {}
        for name, definition, _, statement in (each for part in run for each in self._macros[part]):
            # Two values under the same conditions are a choice that was not understood.
            is_rival = name in givers and givers[name].conditions == statement.conditions
            if is_rival and definition and (not macros[name] or definition.clashes_with(macros[name])):
                definition = None
            macros[name], givers[name] = definition, statement
        flags = {flag.partition("=")[0]: flag for statement in run for flag in self._flags[statement]}
        word = next((each.name for each in self._macros[first]), "-cl-")
        line = self._file.line_of(first, word)
        return OptionGroup(macros, tuple(flags.values()), self._file.path, line, False, not first.conditions)


def _definition(head: re.Match[str], body: str | None) -> Definition | None:
    if (body and _NO_PLAIN_VALUE.search(body)) or (
        body == "" and head.string.startswith("=\3", head.end() - 1)
    ):
        return None
    try:
        return parse_define(head["name"] + (head["parameters"] or "") + ("" if body is None else f"={body}"))
    except ClLintError:
        return None
