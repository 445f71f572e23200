"""The files that a host joins into one program, in order.

Each function is replayed once for each set of conditions under which it names a kernel's file. A variable
holds a list of pieces: files, and gaps for any other text.

    text << Source_types << generated() << Source_shade;      types.cl, a gap, shade.cl
    if (debug) text << Source_trace;                          then trace.cl, or else a gap

Files that merely stand in one list may as well be built one by one, so they count only if the later need
the earlier. Files with no kernel that a builder puts before a gap are a *preamble*: it goes before each
program that needs a name of it.
"""

import os
import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import filterfalse
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.host.facts import LITERAL, Program, Statement
from cl_lint.host.mentions import SAYS_SOURCE, Mentions
from cl_lint.host.repository import Repository
from cl_lint.source import tokens
from cl_lint.source.file import Source
from cl_lint.source.folder import ENTRY_POINT
from cl_lint.source.outline import Outline
from cl_lint.syntax.skim import skim

_GAP, _COMMA = "", ","  # the pieces that are no file
_OPERATOR = re.compile(r"\+|<<|#\s*include")
_OPENING = re.compile(r"\A\s*(?:\+=|<<)|#\s*include\s*\Z")
_SAYS_NOTHING = re.compile(r"(?:\+|<<)\s*(?:std::)?endl")
_NAME = re.compile(r"(?<![\w.])(?:self\.)?\w+")
_CALL = re.compile(r"\b(\w+)\(")
_OTHER_TEXT = re.compile(rb"""(?:[sS]ource|[sS]rc|_code)\w*\(|\.h\w*["']\s*[],)]""")  # a call, or a header
_EDITED = re.compile(r"[rR]eplace\w*\(\s*(\w+)")
_IN_AN_ELSE = re.compile(r"#\s*el(?:se|if)\b[^#]*\Z")
_SHIMMED = {"get_global_id", "__kernel", "__global"}  # what a preamble for another language defines
_Call = tuple[str, tuple[str, ...]]  # a function, and pieces that it returns
_Values = dict[str, list[str]]  # the pieces of each variable
_MOST_REPLAYS = 16
_MOST_PIECES = 2000


class _Names(NamedTuple):
    """What a file declares at file scope, and with its macros, what it `gives` and what it `lacks`."""

    declared: set[str]
    gives: set[str]
    lacks: set[str]


class Programs:
    """The joins of one repository."""

    def __init__(self, repository: Repository, mentions: Mentions) -> None:
        self._repository = repository
        self._mentions = mentions
        self._source = cache(self._read)
        self._names = cache(self._skimmed)
        self._returns: dict[str, list[tuple[str, ...]]] = {}
        self._joins = cache(self._joins_in)
        self.has_kernel = cache(lambda path: bool(ENTRY_POINT.search(self._source(path).code)))
        self.of = cache(self._holding)

    def _holding(self, path: str) -> list[Program]:
        """The programs that a file is a part of, the longest first."""
        hosts = self._mentions.likely(path)
        if self._is_plainly_alone(path):
            return []
        if self.has_kernel(path) and self._source(path).includes:
            # It brings its own headers, so only a host that names it beside a library is worth lexing.
            hosts = [*filter(self._names_a_library, hosts)]
            if not hosts:
                return []
        joins = [join for host in hosts for join in self._joins_around(host, path) if path in join.files]
        joins = [join for join in joins if join.files[1:] and any(map(self.has_kernel, join.files))]
        if not joins and self.has_kernel(path):
            joins = [Program((path,), (), path, 1)]
        elif not joins and hosts:  # a preamble is joined where it is not named
            joins = [join for root in self._roots for join in self.of(root)]
        found = {program.files: program for program in map(self._with_preamble, reversed(joins))}
        programs = [program for files, program in found.items() if path in files and len(files) > 1]
        return sorted(programs, key=lambda program: (-len(program.files), program.files))

    @cached_property
    def _roots(self) -> list[str]:
        return [*filter(self.has_kernel, filterfalse(self._is_plainly_alone, self._repository.kernels))]

    def _is_plainly_alone(self, path: str) -> bool:
        """Whether it brings its own headers and no host names it. That takes no reading of its code."""
        return not self._mentions.likely(path) and b"\n#include" in self._repository.files.utf8(path)

    def _joins_around(self, host: str, path: str) -> list[Program]:
        """A host file's own, or if one of its functions returns the file, those of the callers."""
        if self._mentions.may_name(host) == {path} and not _OTHER_TEXT.search(self._repository.text(host)):
            return []
        names = filter(SAYS_SOURCE.search, self._repository.lexed(host).functions)
        calls = [(name, text) for name in names for text in self._returned(name) if path in text]
        callers = ((other, call) for call in calls for other in self._repository.spelling(call[0]))
        outer = [join for other, call in callers if other != host for join in self._joins(other, call)]
        return _longest([join for join in outer if path in join.files]) or self._joins(host, None)

    def _names_a_library(self, host: str) -> bool:
        return not all(map(self.has_kernel, self._mentions.may_name(host)))

    @cached_property
    def _preambles(self) -> list[Program]:
        hosts = filter(self._names_a_library, self._repository.builders)
        return [
            join
            for host in hosts
            for join in self._joins(host, None)
            if len(join.files) in join.gaps and not any(map(self.has_kernel, join.files))
            if all(_SHIMMED.isdisjoint(self._names(path).gives) for path in join.files)
        ]

    def _with_preamble(self, program: Program) -> Program:
        for preamble in self._preambles:
            if set(preamble.files).isdisjoint(program.files) and self._needs(program.files, preamble.files):
                gaps = {*preamble.gaps, *(gap + len(preamble.files) for gap in program.gaps)}
                origin = program if len(program.files) > 1 else preamble
                return origin._replace(files=preamble.files + program.files, gaps=tuple(sorted(gaps)))
        return program

    def _needs(self, users: tuple[str, ...], givers: tuple[str, ...]) -> bool:
        """Whether some files lack a name that others have, and do not get it by including them."""
        included = " ".join(each.text for user in users for each in self._source(user).includes)
        if any(os.path.basename(giver) in included for giver in givers):
            return False
        given = set[str]().union(*(self._names(path).gives for path in givers))
        wanted = set[str]().union(*(self._names(path).lacks & given for path in users))
        return bool(wanted.difference(*(self._names(path).gives for path in users)))

    def _joins_in(self, host: str, call: _Call | None) -> list[Program]:
        """`call` settles a function that can return several texts, as a virtual one does."""
        mentions = self._mentions.within(host)
        file = self._repository.lexed(host)
        functions = grouped((each.function, each) for each in file.statements)
        functions.pop(file.functions.get(call[0], -1) if call else -1, None)  # an override is no caller
        found: list[Program] = []
        outside: dict[str, list[str]] = {}
        for function, statements in sorted(functions.items()):
            is_idle = not call and not outside and not any(map(mentions.get, statements))
            for conditions in () if is_idle else self._branches(host, statements):
                values = dict(outside)
                for pieces, line in self._replayed(host, call, statements, conditions, values):
                    if {*pieces} - {_GAP, _COMMA} and (join := self._join(pieces, host, line)):
                        found.append(join)
                if function == 0 and not conditions:
                    outside = {name: pieces for name, pieces in values.items() if any(pieces)}
        return _longest(found)

    def _branches(self, host: str, body: list[Statement]) -> list[frozenset[int]]:
        """No condition, and each set of them under which a kernel's file is named."""
        sets = (each.conditions for each in body if each in self._mentions.within(host))
        return list(dict.fromkeys([frozenset(), *sets]))[:_MOST_REPLAYS]

    def _replayed(
        self, host: str, call: _Call | None, body: list[Statement], taken: frozenset[int], values: _Values
    ) -> Iterator[tuple[list[str], int]]:
        """Each last value of a variable, with the line that first put a file in it."""
        lines: dict[str, int] = {}
        for statement in body:
            target, runs = statement.target, statement.conditions <= taken
            if (edited := _EDITED.search(statement.code)) and len(values.get(edited[1], ())) == 1:
                values[edited[1]] = [_GAP]  # a template, which is no code until it is filled in
            elif runs or statement.appends:
                pieces = self._pieces(host, call, statement, values) if runs else [_GAP]
                if not statement.appends and target in lines:
                    yield values[target], lines.pop(target)
                earlier = values.get(target, []) if statement.appends else []
                values[target] = (earlier + pieces)[:_MOST_PIECES]
                if any(pieces):
                    lines.setdefault(target, statement.line)
        yield from ((values[target], line) for target, line in lines.items())

    def _pieces(self, host: str, call: _Call | None, statement: Statement, values: _Values) -> list[str]:
        strings = self._repository.lexed(host).strings
        code = statement.code
        mentions = self._mentions.within(host).get(statement, [])
        operands = {each.start: (each.end, [each.path]) for each in mentions if each.is_text}
        at = tokens.find_word(code.partition('"')[0], statement.target)
        start = at + len(statement.target) if at >= 0 else 0
        for name in _NAME.finditer(code, start):
            if any(values.get(name[0], ())) and not (statement.appends and name[0] == statement.target):
                operands.setdefault(name.start(), (name.end(), values[name[0]]))
        for name in _CALL.finditer(code, start) if _OPERATOR.search(code) else ():
            texts = self._returned(name[1]) if SAYS_SOURCE.search(name[1]) else []
            if len(texts := [call[1]] if call and call[0] == name[1] else texts) == 1:
                operands.setdefault(name.start(), (name.end(), [*texts[0]]))
        pieces: list[str] = []
        for at, (end, value) in sorted([*operands.items(), (len(code), (0, []))]):
            if value and _IN_AN_ELSE.search("".join(strings[int(it)] for it in LITERAL.findall(code, 0, at))):
                continue  # it is an alternative to what came before, and counts as a gap
            between = LITERAL.sub(lambda it: "x" if strings[int(it[1])].strip() else "endl", code[start:at])
            between = _SAYS_NOTHING.sub("", between)
            operators = len(_OPERATOR.findall(between if pieces else _OPENING.sub("", between)))
            pieces += [_GAP] * (operators > bool(pieces and value))
            is_listed = not operators if pieces else statement.appends and between.startswith((".", "->"))
            pieces += [_COMMA] * bool(value and is_listed) + value
            start = end
        return pieces or [_GAP]

    def _returned(self, function: str) -> list[tuple[str, ...]]:
        """The pieces that the functions of a name can return, where there are files among them."""
        if function not in self._returns:
            self._returns[function], found = [], set()  # it may call itself
            hosts = filter(self._mentions.may_name, self._repository.spelling(function))
            for file in map(self._repository.lexed, hosts):
                body = [each for each in file.statements if each.function == file.functions.get(function)]
                for taken in self._branches(file.path, body):
                    values: _Values = {}
                    list(self._replayed(file.path, None, body, taken, values))
                    returns = (each.target for each in body if each.code.split()[:1] == ["return"])
                    found |= {tuple(values[target]) for target in returns if any(values.get(target, ()))}
            self._returns[function] = sorted(
                it for it in found if not any({*it} < {*other} for other in found)
            )
        return self._returns[function]

    def _join(self, pieces: list[str], host: str, line: int) -> Program | None:
        files: dict[str, None] = {}
        gaps = set()
        for piece in pieces:
            if piece == _GAP:
                gaps.add(len(files))
            elif piece != _COMMA:
                files[piece] = None
        paths = tuple(files)
        is_sure = len(paths) == 1 or (_COMMA not in pieces and not self.has_kernel(paths[0]))
        return Program(paths, tuple(sorted(gaps)), host, line) if is_sure or self._fit(paths) else None

    def _fit(self, paths: tuple[str, ...]) -> bool:
        """Whether the last file needs the others, none needs a later one, and none repeats another."""
        if not self._needs(paths[-1:], paths[:-1]):
            return False
        declared = [name for path in paths for name in self._names(path).declared]
        return len(declared) == len(set(declared)) and not any(
            self._needs(paths[:count], paths[count:]) for count in range(1, len(paths))
        )

    def _read(self, path: str) -> Source:
        """As it is saved, so that an editor's session outlasts an edit."""
        try:
            return Source(path, self._repository.files.utf8(path).decode())
        except ClLintError:  # that is reported when it is checked itself
            return Source(path, "")

    def _skimmed(self, path: str) -> _Names:
        source = self._source(path)
        try:
            facts = skim(Outline(source))
        except (ClLintError, RecursionError):
            return _Names(set(), set(), set())
        declared = {name for name, found in facts.globals.items() if found[0].specifiers is not None}
        defines = (each.text for each in source.directives if each.name == "define")
        gives = declared | {name for text in defines for name in tokens.names(text[:200])[:1]}
        return _Names(declared, gives, set(tokens.IDENTIFIER.findall(source.code)) - gives - {*facts.locals})


def _longest(joins: list[Program]) -> list[Program]:
    """Those that are no mere part of another."""
    found = {frozenset(join.files): join for join in joins}
    return [join for files, join in found.items() if not any(files < other for other in found)]
