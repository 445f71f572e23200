"""The sieve for large programs: it finds the code in which builds cannot differ, by set operations alone.

Somebody compiles the code that every build has. So an unguarded block with no directive inside is passed
over, unless its macros bring a name in some builds that it has no word for, keep an argument in some
builds only, or it has a name that this file declares for some builds only. Of a header, only what it
declares is read: its functions are checked when it is checked itself.
"""

import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple

from cl_lint.analysis.names import stream
from cl_lint.analysis.names.builtins import is_builtin
from cl_lint.analysis.names.cursor import Cursor
from cl_lint.analysis.names.facts import Facts
from cl_lint.source.definition import Definition
from cl_lint.source.directives import INCLUDES
from cl_lint.source.file import Source, Span
from cl_lint.source.tokens import NAME, QUOTE, words_in
from cl_lint.symbolic.macro_table import REMOVED, Choice, State, Table, cases

_BRACE = re.compile(rf"[{{}}]|{QUOTE}")
_UNSCOPED = re.compile(rf"(?:\.|->|::|\#\#)\s*{NAME}|{NAME}\s*(?:::|\#\#)|{QUOTE}")
_DECLARED = re.compile(rf"(?<=[\w*&])\s*\b({NAME})\s*(?=[,;=\[]|$)")
_LOOK_BACK = 200  # characters, for what a brace follows


class MacroWords(NamedTuple):
    """The names in `all` of a macro's definitions, in `some`, and those that one seems to declare.

    It is `uneven` if its definitions differ in their parameters, or in which ones they use.
    """

    all: frozenset[str]
    some: frozenset[str]
    declared: frozenset[str]
    uneven: bool


@dataclass
class Skimmer:
    """The reader of a header's code outside its functions. It follows their braces across directives."""

    depth: int = 0
    in_function: bool = False

    def pieces(self, code: Span) -> Iterator[Span]:
        source, start = code.source, code.start
        for brace in _BRACE.finditer(source.code, code.start, code.end):
            self.depth += (brace[0] == "{") - (brace[0] == "}")
            if brace[0] == "{" and self.depth == 1 and _holds_code(source, brace.start()):
                yield Span(source, start, brace.end())
                self.in_function = True
            elif brace[0] == "}" and self.depth == 0 and self.in_function:
                start, self.in_function = brace.start(), False
        if not self.in_function:
            yield Span(source, start, code.end)


class Sieve:
    """The sieve of one root file, whose `facts` and macro `table` change as it is scanned."""

    def __init__(self, source: Source, table: Table, facts: Facts, known: dict[State, MacroWords]) -> None:
        self._source = source
        self._table = table
        self._facts = facts
        self._known = known

    def pieces(self, code: Span, cursor: Cursor) -> Iterator[Span]:
        """Unguarded code without its steady blocks' insides. Each piece is read before the next is cut."""
        source, start = code.source, code.start
        for opening, closing in _outermost_blocks(code):
            if _holds_code(source, opening) and self._is_steady(Span(source, start, closing), cursor):
                yield Span(source, start, opening + 1)
            else:
                yield Span(source, start, closing)
            start = closing
        yield Span(source, start, code.end)

    def _is_steady(self, code: Span, cursor: Cursor) -> bool:
        words = _names(code.text)
        always, _ = self._closure(words, lambda macro: macro.all)
        sometimes, macros = self._closure(always, lambda macro: macro.some)
        if any(macro.uneven for macro in macros) or self._any_conditional(sometimes, cursor):
            return False
        brought = (sometimes - always).difference(*(macro.declared for macro in macros), *cursor.scopes)
        return all(name.isupper() or self._is_known(name) for name in brought)

    def _closure(
        self, words: Set[str], inside: Callable[[MacroWords], frozenset[str]]
    ) -> tuple[set[str], list[MacroWords]]:
        found, macros = set(words), []
        while words:
            fresh = [self._words_of(state) for state in map(self._table.get, words) if state is not None]
            macros += fresh
            words = set().union(*map(inside, fresh)) - found
            found |= words
        return found, macros

    def _words_of(self, state: State) -> MacroWords:
        if state not in self._known:
            self._known[state] = _macro_words(
                [leaf for _, leaf in cases(state) if isinstance(leaf, Definition)]
            )
        return self._known[state]

    def _any_conditional(self, names: set[str], cursor: Cursor) -> bool:
        facts, implied = self._facts, cursor.implied
        return (
            any(scope[name] not in implied for scope in cursor.scopes for name in names & scope.keys())
            or any(facts.globals[name][-1].when not in implied for name in names & facts.globals.keys())
            or any(facts.signatures[name][-1].parameters.varying for name in names & facts.signatures.keys())
            or any(self._is_own_choice(state) for state in map(self._table.get, names) if state is not None)
        )

    def _is_own_choice(self, state: State) -> bool:
        """Whether this file, or the settings, leave the macro undefined in some builds."""
        if not isinstance(state, Choice):
            return state is REMOVED
        group = state.directive
        return group is None or (group.source is self._source and group.name not in INCLUDES)

    def _is_known(self, name: str) -> bool:
        return self._table.get(name) is not None or is_builtin(name) or self._facts.declares(name)


def _names(text: str) -> set[str]:
    return set(b" ".join(words_in(text.encode("utf-8", "replace"))).decode().split())


def _macro_words(definitions: list[Definition]) -> MacroWords:
    bodies, shapes = [], set()
    for macro in definitions:
        names = set(filter(stream.is_name, _names(_UNSCOPED.sub(" ", macro.body))))
        bodies.append(frozenset(names.difference(macro.parameters or ())))
        if macro.parameters is not None:
            shapes.add(tuple(name in macro.tokens for name in macro.parameters))
    declared = frozenset(name for macro in definitions for name in _DECLARED.findall(macro.body))
    some = frozenset().union(*bodies)
    return MacroWords(some.intersection(*bodies), some, declared, len(shapes) > 1)


def _holds_code(source: Source, brace: int) -> bool:
    """Whether a `{` opens statements or an initializer, and not a type."""
    before = source.code[max(0, brace - _LOOK_BACK) : brace]
    head = re.split(r"[;{}]", before)[-1].rstrip()
    return head.endswith((")", "=")) and "enum" not in head


def _outermost_blocks(code: Span) -> list[tuple[int, int]]:
    """The offsets of the pairs of braces that lie in no other pair."""
    opened: list[int] = []
    blocks: list[tuple[int, int]] = []
    for brace in _BRACE.finditer(code.source.code, code.start, code.end):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            start = opened.pop()
            while blocks and blocks[-1][0] > start:
                blocks.pop()
            blocks.append((start, brace.start()))
    return blocks
