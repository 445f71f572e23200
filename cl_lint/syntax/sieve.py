"""The sieve for large programs: it finds the code in which builds cannot differ, by set operations alone.

Somebody compiles the code that every build has. So a block with no guarded code inside is passed over,
unless it has a name that this file declares or defines under a guard, or its macros keep an argument, or
bring in a name that its function has no word for, in some builds only. Of a header, only what it declares
is read: its functions are checked when it is checked itself.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple

from cl_lint.devices.builtins import is_builtin
from cl_lint.solve.terms import TRUE
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Source, Span
from cl_lint.source.tokens import NAME, QUOTE
from cl_lint.symbolic.macro_table import REMOVED, State, Table, cases
from cl_lint.symbolic.unit import Group, MacroChange, Unit
from cl_lint.syntax import stream
from cl_lint.syntax.facts import Facts
from cl_lint.syntax.stream import looks_like_macro

_BRACE = re.compile(rf"\{{|\}}|{tokens.STRING}|{tokens.CHARACTER}")  # literals first, for speed
_UNSCOPED = re.compile(rf"(?:\.|->|::|\#\#)\s*{NAME}|\b{NAME}\s*(?:::|\#\#)|{QUOTE}")
_DECLARED = re.compile(rf"[\w*&]\s*\b({NAME})\s*(?=[,;=\[]|\Z)")
# Several lines in a row that each hold an assignment or a call.
_STATEMENTS = re.compile(
    r"(?<=[;{}])(?:\s{1,400}(?!(?:for|if|while|switch)\b)\w+[ ]*(?:\((?!\*)|[\[=^+|.-])[^;{}\n]*;){2,}"
)
_INNERMOST = re.compile(r"\([^(){}]*\)|\{[^(){}]*\}")
_NESTING = 8  # levels of brackets that are struck out
_LOOK_BACK = 200  # characters, for what a brace follows


class Block(NamedTuple):
    """The offsets of a pair of braces, and of the end of the last declaration at file scope before it."""

    opening: int
    closing: int
    function: int
    is_outermost: bool


class MacroWords(NamedTuple):
    """The names in `all` of a macro's definitions, in `some`, and those that one seems to declare.

    It is `uneven` if its definitions differ in their parameters, or in which ones they use, or if an
    `#undef` has removed it.
    """

    all: frozenset[str]
    some: frozenset[str]
    declared: frozenset[str]
    uneven: bool
    declares_for_later: bool
    is_closed: bool  # in brackets, so that it is one operand or one statement


class Sieve:
    """A header's sieve, which passes over every block. `resume` is where the latest gap ends."""

    def __init__(self, source: Source, kept: Sequence[int] = ()) -> None:
        self.source = source
        self.resume = 0
        self._blocks = _largest_blocks(source, kept)[::-1]

    def pieces(self, code: Span) -> Iterator[Span]:
        """The parts of the code to read. Each must be read before the next is asked for."""
        start = max(code.start, self.resume)
        while self._blocks and self._blocks[-1].opening < code.end:
            block = self._blocks.pop()
            if block.opening >= start and (gap := self._gap(block, start)):
                if gap[0] > start:
                    yield Span(self.source, start, gap[0])
                start = self.resume = gap[1]
        if start < code.end:
            yield Span(self.source, start, code.end)

    def passes_over_call(self, tokens: list[str], at: int) -> int | None:
        """The index after a macro's call in unguarded code, if it can count as a plain operand."""
        return None

    def _gap(self, block: Block, start: int) -> tuple[int, int] | None:
        return block.opening + 1, block.closing


class RootSieve(Sieve):
    """The sieve of the file that is being checked, whose `facts` and macro `table` change as it is read."""

    def __init__(self, unit: Unit, table: Table, facts: Facts, known: dict[State, MacroWords]) -> None:
        steps = [step for branch in unit.branches if branch.when is not TRUE for step in branch.items]
        guarded = [step for step in steps if isinstance(step, Span)]
        changes = [directive.span for directive in unit.directives if directive.name in ("define", "undef")]
        super().__init__(unit.source, sorted(place.start for place in guarded + changes))
        self._guarded = set(guarded)
        self._steady: dict[State, bool] = {}
        self._table = table
        self._facts = facts
        self._known = known
        groups = {branch.group for branch in unit.branches}
        self._conditional = {name for group in groups for name in _uneven_names(group)}

    def pieces(self, code: Span) -> Iterator[Span]:
        if code in self._guarded:
            yield code
            return
        for piece in super().pieces(code):
            start = piece.start
            for run in _STATEMENTS.finditer(self.source.code, *piece[1:]):
                words = _names(run[0])
                macros = self._closure(words, lambda macro: macro.some)[1]
                if not any(macro.declares_for_later for macro in macros) and self._is_steady(words, None):
                    yield Span(self.source, start, run.start())
                    start = run.end()
            yield Span(self.source, start, piece.end)

    def passes_over_call(self, tokens: list[str], at: int) -> int | None:
        state = self._table[tokens[at]]
        end = stream.group_end(tokens, at + 1)
        if end is None or not (self._words_of(state).is_closed or tokens[at - 1] == "="):
            return None
        if state not in self._steady:
            self._steady[state] = self._is_steady({tokens[at]}, None)
        return end if self._steady[state] and self._conditional.isdisjoint(tokens[at:end]) else None

    def _gap(self, block: Block, start: int) -> tuple[int, int] | None:
        code = self.source.code
        head = code[block.function : block.opening]
        if not self._is_steady(_names(code[block.opening : block.closing]), head):
            return None
        # Nothing in the file needs the head of a function that it does not name again, such as a kernel.
        name = "".join(head.partition("(")[0].split()[-1:])
        is_whole = block.is_outermost and block.function >= start and "=" not in head
        if is_whole and head.count(name) == code.count(name):
            return block.function, block.closing + 1
        return super()._gap(block, start)

    def _is_steady(self, words: set[str], before: str | None) -> bool:
        """`before` is the function up to here, or None to let any function of the file count."""
        always, _ = self._closure(words, lambda macro: macro.all)
        sometimes, macros = self._closure(always, lambda macro: macro.some)
        if any(macro.uneven for macro in macros) or not sometimes.isdisjoint(self._conditional):
            return False
        brought = (sometimes - always).difference(*(macro.declared for macro in macros))
        lacking = {name for name in brought if self._may_be_stray(name)}
        if not lacking or before is None:
            return all(name.encode() in self.source.words for name in lacking)
        return lacking <= self._closure(_names(before), lambda macro: macro.some)[0]

    def _closure(
        self, words: Set[str], inside: Callable[[MacroWords], frozenset[str]]
    ) -> tuple[set[str], list[MacroWords]]:
        """The words with all that their macros bring in, and those macros."""
        found, macros = set(words), []
        while words:
            fresh = list(map(self._words_of, filter(None, map(self._table.get, words))))
            macros += fresh
            words = set().union(*map(inside, fresh)) - found
            found |= words
        return found, macros

    def _words_of(self, state: State) -> MacroWords:
        if state not in self._known:
            self._known[state] = _macro_words(state)
        return self._known[state]

    def _may_be_stray(self, name: str) -> bool:
        """Whether a name is a variable of some function, or a member, and no macro or global."""
        if looks_like_macro(name) or self._table.get(name) is not None or is_builtin(name):
            return False
        facts = list(self._facts.with_headers())
        is_ours = name.encode() in self.source.words or any(name in found.members for found in facts)
        return is_ours and not any(name in found.globals for found in facts)


def _uneven_names(group: Group) -> set[object]:
    """The names that some of a group's branches seem to declare or define for later code, and not all."""
    found: list[set[object]] = []
    for branch in group.branches:
        if branch.entered and len(group.branches) > 1:
            code = " ".join(step.text for step in branch.items if isinstance(step, Span))
            changed = (step.name for step in branch.items if isinstance(step, MacroChange))
            found.append({*_seemingly_declared(code), *changed})
    some = set().union(*found)
    return some - some.intersection(*found) if len(found) > 1 else set()


def _seemingly_declared(code: str) -> list[str]:
    """The names that the code seems to declare outside its brackets."""
    for _ in range(_NESTING):
        code = _INNERMOST.sub(";", code)
    return _DECLARED.findall(code)


def _names(text: str) -> set[str]:
    return set(b" ".join(tokens.words_in(text.encode("utf-8", "replace"))).decode().split())


def _macro_words(state: State) -> MacroWords:
    definitions = [leaf for _, leaf in cases(state) if isinstance(leaf, Definition)]
    bodies, shapes = [], set()
    for macro in definitions:
        names = frozenset(filter(stream.is_name, _names(_UNSCOPED.sub(" ", macro.body))))
        bodies.append(names.difference(macro.parameters or ()))
        if macro.parameters is not None:
            shapes.add(tuple(name in macro.tokens for name in macro.parameters))
    declared = frozenset(name for macro in definitions for name in _DECLARED.findall(macro.body))
    some = frozenset().union(*bodies)
    for_later = any(_seemingly_declared(macro.body) for macro in definitions if ";" in macro.body)
    is_closed = not for_later and all(macro.tokens[:1] in (["("], ["{"], ["do"]) for macro in definitions)
    return MacroWords(
        some.intersection(*bodies), some, declared, len(shapes) > 1 or state is REMOVED, for_later, is_closed
    )


def _largest_blocks(source: Source, kept: Sequence[int]) -> list[Block]:
    """The largest blocks of statements or initializers that hold none of the `kept` offsets."""
    code, directives = source.code, source.directives
    starts = [directive.start for directive in directives]
    opened: list[int] = []
    blocks: list[Block] = []
    function = 0
    for brace in _BRACE.finditer(code):
        at = brace.start()
        line = bisect_left(starts, at)
        if line and at < directives[line - 1].end:
            continue
        if brace[0] == "{":
            if not opened:
                function = max(function, code.rfind(";", function, at) + 1, line and directives[line - 1].end)
            opened.append(at)
        elif brace[0] == "}" and opened:
            start = opened.pop()
            if bisect_left(kept, start) == bisect_left(kept, at) and _holds_code(code, start):
                while blocks and blocks[-1].opening > start:
                    blocks.pop()
                blocks.append(Block(start, at, function, not opened))
            function = function if opened else at + 1
    return blocks


def _holds_code(code: str, brace: int) -> bool:
    """Whether a `{` opens statements or an initializer, and not a type."""
    before = code[max(0, brace - _LOOK_BACK) : brace].rstrip()
    return before.endswith((")", "=")) and "enum" not in before[before.rfind(";") + 1 :]
