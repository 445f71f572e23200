"""Macro expansion over the conditional macro table, with hoisting as in SuperC.

A macro with several definitions expands to a `Fork`, which passes through other macros like a token.
Only where its inside matters is it hoisted: the call around it is expanded once for each arm. If T is
`half` or `float`, then `MAX(T, 4)` holds one fork, while `PASTE(T, 4)` forks into `half4` and `float4`.

`preprocess/` expands one build exactly. This expands all of them, and keeps only what names need:
a quoted argument becomes an empty string, and a paste is not checked.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cl_lint.errors import LimitError
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.symbolic.macro_table import Choice, State, Table, cases
from cl_lint.syntax import limits, stream
from cl_lint.syntax.stream import UNFOLLOWED, Fork, Guessed, Item, Miscall, Numbered, Painted

_Active = frozenset[str]
_Group = tuple[Item, ...]  # a `(` up to its `)`, or nothing
_Key = tuple[str, _Group]  # a macro and its arguments, or "" and one argument
_SHARED_LENGTH = 12  # a longer expansion is wrapped, so that it is parsed once
_PUNCTUATION = frozenset("()[]{},;+-*/%<>=!&|^~?:.0")
_CONSTANT = Guessed("0x")  # stands for each long one, so that all of a table's calls are one expansion
_SHORT_NUMBER = 6  # characters of one that may be pasted into a name
_KEPT = 50_000
_TOKENS_A_MACRO = 4  # what each macro of a condition costs the solver


class _Body(NamedTuple):
    """A definition's tokens, the place of each parameter, and the places of those that are pasted."""

    tokens: list[str]
    places: dict[str, int]
    pasted: list[int]


class _Result(NamedTuple):
    """An expansion, the macros that it depends on, and what it cost."""

    items: list[Item]
    reads: Table
    work: int
    depth: int


class ExpansionMemory:
    """The expansions that a session's files share. Each serves where the macros that it read are alike."""

    def __init__(self) -> None:
        self.bodies: WeakKeyDictionary[Definition, _Body] = WeakKeyDictionary()
        self.results: dict[_Key, _Result] = {}


class ForkingExpander:
    """The expander of one file. `table` changes as the file is walked, and `reads` gathers each lookup.

    A remembered expansion is charged like a fresh one, so that no result depends on other files.
    """

    def __init__(self, table: Table, memory: ExpansionMemory) -> None:
        self._table = table
        self._memory = memory
        self._solver: Solver | None = None
        self._depth = self._deepest = 0
        self._charged: set[_Key] = set()  # in the innermost expansion, which pays for each part once
        self.reads: Table = {}
        self.work = 0  # of the latest use

    def use(self, tokens: Sequence[Item], at: int) -> tuple[list[Item], int]:
        """The expansion of the macro at an index, and the index after its arguments. Raises LimitError."""
        self.work = self._depth = self._deepest = 0
        self._solver, self._charged = None, set()
        return self._use(tokens, at, frozenset())

    def _spend(self, tokens: int, depth: int = 0) -> None:
        self.work += tokens
        if self._depth + depth > self._deepest:
            self._deepest = self._depth + depth
        if self.work > limits.USE_TOKENS or self._deepest > limits.USE_DEPTH:
            raise LimitError(
                f"a macro expands past the limit of {limits.USE_TOKENS:,} tokens or {limits.USE_DEPTH} levels"
            )

    def _expand(self, items: Sequence[Item], active: _Active) -> list[Item]:
        self._spend(len(items))
        done: list[Item] = []
        copied = 0
        for at, item in enumerate(items):
            if at < copied or item in _PUNCTUATION:
                continue
            if isinstance(item, Fork) or (isinstance(item, str) and self._state(item) is not None):
                done += items[copied:at]
                expanded, copied = self._use(items, at, active)
                done += expanded
        done += items[copied:]
        return done

    def _state(self, token: str) -> State:
        if isinstance(token, Painted):
            return None
        state = self.reads[token] = self._table.get(token)
        return state

    def _takes_arguments(self, item: Item) -> bool:
        state = self._state(item) if isinstance(item, str) else None
        if not isinstance(state, Choice):
            return isinstance(state, Definition) and state.parameters is not None
        return any(isinstance(leaf, Definition) and leaf.parameters is not None for _, leaf in cases(state))

    def _use(self, items: Sequence[Item], at: int, active: _Active) -> tuple[list[Item], int]:
        first, at = items[at], at + 1
        done = [first]
        if isinstance(first, str):
            if first in active:
                return [Painted(first)], at
            if not (at < len(items) and items[at] == "(" and self._takes_arguments(first)):
                done = self._macro(first, (), active)
        # What an expansion ends in is called by the parentheses that follow it.
        while done and at < len(items) and items[at] == "(":
            last = done[-1]
            if not (last.ends_in_name if isinstance(last, Fork) else self._takes_arguments(last)):
                break
            end = stream.group_end(items, at)
            self._spend((end or len(items)) - at)
            if end is None:
                return (done if isinstance(last, Fork) else [*done[:-1], UNFOLLOWED]), at
            group = tuple(items[at:end] if active else map(_without_constant, items[at:end]))
            done, at = self._call(done, group, active), end
        return done, at

    def _call(self, items: list[Item], group: _Group, active: _Active) -> list[Item]:
        """A stream that is expanded, followed by parentheses that are not."""
        last = items[-1] if items else ""
        if isinstance(last, Fork):
            return items[:-1] + stream.fork((cond, self._call(arm, group, active)) for cond, arm in last.arms)
        if isinstance(last, str) and last not in active and self._takes_arguments(last):
            return items[:-1] + self._macro(last, group, active)
        return [*items, "(", *self._argument(group[1:-1], active), ")"]

    def _argument(self, items: Sequence[Item], active: _Active) -> list[Item]:
        if len(items) == 1 and isinstance(items[0], str) and self._state(items[0]) is None:
            return list(items)
        return self._remembered(("", tuple(items)), active, lambda: self._expand(items, active))

    def _macro(self, name: str, group: _Group, active: _Active) -> list[Item]:
        def expand() -> list[Item]:
            found = cases(self._state(name))
            items = stream.fork((cond, self._case(name, leaf, group, active)) for cond, leaf in found)
            return [Fork([(TRUE, items)])] if len(items) > _SHARED_LENGTH else items

        return self._remembered((name, group), active, expand)

    def _remembered(self, key: _Key, active: _Active, expand: Callable[[], list[Item]]) -> list[Item]:
        results, charged = self._memory.results, self._charged
        known = results.get(key)
        is_paid = key in charged
        charged.add(key)
        if known and active.isdisjoint(known.reads) and unchanged(known.reads, self._table):
            self._spend(len(known.items) if is_paid else known.work, known.depth)
            self.reads.update(known.reads)
            return known.items
        outer, work, deepest = self.reads, self.work, self._deepest
        self.reads, self._deepest, self._charged = {}, self._depth, set()
        self._depth += 1
        try:
            self._spend(1)
            items = expand()
            if active.isdisjoint(self.reads):
                if len(results) == _KEPT:
                    results.clear()
                results[key] = _Result(items, self.reads, self.work - work, self._deepest - self._depth + 1)
        finally:
            outer.update(self.reads)
            self.reads, self._deepest, self._charged = outer, max(deepest, self._deepest), charged
            self._depth -= 1
        return items

    def _case(self, name: str, leaf: State, group: _Group, active: _Active) -> list[Item]:
        if not isinstance(leaf, Definition):
            items: list[Item] = [Painted(name)]
        elif leaf.parameters is None:
            items = self._replace(leaf, [], active)
        else:
            return self._invoke(leaf, list(group[1:-1]), TRUE, active) if group else [name]
        return self._call(items, group, active | {name} if items == [name] else active) if group else items

    def _invoke(self, macro: Definition, inside: list[Item], when: Cond, active: _Active) -> list[Item]:
        """A call of one definition, with the forks hoisted that decide its arguments or are pasted."""
        self._spend(len(inside))
        arguments = stream.split_at_commas(inside)
        wanted = len(macro.parameters or ())
        hoisted = next(filter(stream.has_comma, inside), None) or self._pasted_fork(macro, arguments)
        if isinstance(hoisted, Fork):
            at = inside.index(hoisted)
            return stream.fork(
                (cond, self._invoke(macro, [*inside[:at], *arm, *inside[at + 1 :]], here, active))
                for cond, arm in hoisted.arms
                if not self._refuted(here := logic.both(when, cond))
            )
        if macro.variadic and len(arguments) >= wanted - 1:
            rest: list[Item] = [item for argument in arguments[wanted - 1 :] for item in (",", *argument)]
            arguments[wanted - 1 :] = [rest[1:]]
        if len(arguments) == wanted or (wanted == 0 and not inside):
            return self._replace(macro, arguments, active)
        given = len(arguments) if inside else 0
        # Once an outer macro has expanded them, the host's macros may have brought commas.
        doubtful = active and given < wanted and any(stream.looks_like_macro(stream.head(x)) for x in inside)
        return [UNFOLLOWED] if doubtful else [Miscall(macro, given), UNFOLLOWED]

    def _refuted(self, cond: Cond) -> bool:
        if cond.mask:
            return False
        self._spend(_TOKENS_A_MACRO * cond.vars.bit_count())
        self._solver = self._solver or Solver()
        return self._solver.refuted(cond)

    def _pasted_fork(self, macro: Definition, arguments: list[list[Item]]) -> Fork | None:
        pasted = (arguments[place] for place in self._body(macro).pasted if place < len(arguments))
        return next((x for items in pasted for x in items[:1] + items[-1:] if isinstance(x, Fork)), None)

    def _body(self, macro: Definition) -> _Body:
        body = self._memory.bodies.get(macro)
        if body is None:
            body = self._memory.bodies[macro] = _compile(macro)
        return body

    def _replace(self, macro: Definition, arguments: list[list[Item]], active: _Active) -> list[Item]:
        """Substitution, `#` and `##`, and the rescan."""
        tokens, places, _ = self._body(macro)
        done: list[Item] = []
        piece: list[Item] = []  # the last operand
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
            if token == "##" or (token == "#" and after in places):
                continue
            left = piece
            if token not in places:
                piece = [token]
            elif before == "#":
                piece = ['""']
            elif "##" in (before, after):
                piece = [_as_operand(item) for item in arguments[places[token]]]
            else:
                piece = self._argument(arguments[places[token]], active)
            if before == "##" and left:
                del done[-len(left) :]
                piece = _paste(left, piece, macro.variadic)
            if len(piece) > _SHARED_LENGTH:
                self._spend(len(piece))
            done += piece
        return self._expand(done, active | {macro.name})


def unchanged(reads: Table, table: Table) -> bool:
    return list(map(table.get, reads)) == list(reads.values())


def _compile(macro: Definition) -> _Body:
    tokens = stream.TOKEN.findall(macro.body)
    names = [name.removesuffix("...") or "__VA_ARGS__" for name in macro.parameters or ()]
    places = {name: place for place, name in enumerate(names)}
    beside = [word for pair in pairwise(tokens) if "##" in pair for word in pair]
    return _Body(tokens, places, sorted({places[word] for word in beside if word in places}))


def _without_constant(item: Item) -> Item:
    return _CONSTANT if isinstance(item, str) and len(item) > _SHORT_NUMBER and item[0].isdigit() else item


def _as_operand(item: Item) -> Item:
    """An argument of `##` that the host may have defined before it got here is a guess."""
    return Guessed(item) if isinstance(item, str) and stream.looks_like_macro(item) else item


def _paste(left: list[Item], right: list[Item], variadic: bool) -> list[Item]:
    if variadic and left == [","]:  # GNU's `, ## __VA_ARGS__`
        return left + right if right else []
    if not right:
        return left
    first, second = stream.head(left[-1]), stream.head(right[0])
    if not (first + second).replace("_", "a").isalnum():
        return left + right
    return [*left[:-1], _joined(first, second), *right[1:]]


def _joined(first: str, second: str) -> str:
    word = (first + second)[: limits.NAME_LENGTH]
    if _CONSTANT in (first, second):
        return Guessed(word)
    # A stem in capitals with a number after it is how families of macros are named.
    is_stem = first.isupper() or not isinstance(first, Guessed)
    if is_stem and isinstance(second, Guessed) and word == first + second:
        return Numbered.of(first, second)
    is_certain = (is_stem and second.isdigit()) or not (
        isinstance(first, Guessed) or isinstance(second, Guessed)
    )
    return word if is_certain else Guessed(word)
