"""Fork-merge parsing, as in SuperC: a subparser forks where builds differ, and the forks merge again.

In `#if A` / `for (...) {` / `#endif`, one subparser ends a block deeper than the other. Both read on,
the one that is behind first, until a later group closes the brace and they are alike once more.

Most forks come from macros, and all their arms leave the parser in the same state. What such a fork
does is worked out once, as an `_Effect`, and replayed at each use.
"""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar, cast

from cl_lint.devices.builtins import is_builtin
from cl_lint.groups import grouped
from cl_lint.limits import Budget
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.syntax import limits
from cl_lint.syntax.facts import Call, Facts, Use
from cl_lint.syntax.parser import grammar
from cl_lint.syntax.parser.cursor import (
    BLOCK,
    IN_EXPRESSION,
    START,
    TYPED,
    Cursor,
    Frame,
    Mode,
    Scope,
    Tally,
    merged,
)
from cl_lint.syntax.parser.lookahead import past_qualifiers
from cl_lint.syntax.parser.symbols import Symbols
from cl_lint.syntax.stream import Fork, Item, head

_Arm = TypeVar("_Arm")
_PAUSES = (";", ",", "{", ")")
_AT = attrgetter("at")


class _Effect(NamedTuple):
    """What reading a fork does, with conditions relative to its place. An operand does nothing but use."""

    mode: Mode
    uses: list[Use]
    declared: Scope
    calls: list[Call]
    commas: list[Cond]
    is_operand: bool
    specifiers: tuple[str, ...]  # they start with "" if they add to those before the fork
    facts: Facts | None  # if it has more to say than the above


def token_budget() -> Budget:
    """The tokens that one file may expand and parse."""
    return Budget(limits.FILE_TOKENS, "its code expands past the limit of {} tokens")


class Subparsers:
    """The driver of the cursors over one file's streams."""

    def __init__(self, symbols: Symbols, budget: Budget) -> None:
        self._symbols = symbols
        self._budget = budget
        self._solver = Solver()

    def read(self, cursors: list[Cursor], items: list[Item], origins: Sequence[int]) -> list[Cursor]:
        """The cursors after a stream, whose last item is only looked ahead at."""
        end = len(items) - 1
        self._budget.spend(end * len(cursors))
        whole = (cursors[0].when, cursors[0].implied) if len(cursors) == 1 else None
        for cursor in cursors:
            cursor.at = 0
        while (cursor := min(cursors, key=_AT)).at < end:
            self._symbols.origins = origins
            if len(cursors) == 1:
                cursors = self._advance(cursor, items, end)
            else:
                others = [other for other in cursors if other is not cursor]
                cursors = others + self._advance(cursor, items, _next_pause(items, cursor.at))
            if len(cursors) > 1:
                cursors = self.join(cursors)
                if whole and len(cursors) == 1:
                    cursors[0].when, cursors[0].implied = whole
        return cursors

    def split(
        self,
        cursor: Cursor,
        arms: Iterable[tuple[Cond, _Arm]],
        read: Callable[[Cursor, _Arm], list[Cursor]],
    ) -> list[Cursor]:
        """The cursors after a choice of arms that covers every build."""
        ends = []
        for cond, arm in arms:
            when = logic.both(cursor.when, cond)
            self._budget.spend(1)
            if when.mask or not (when is FALSE or self._solver.refuted(when)):
                for end in read(cursor.narrowed(when), arm):
                    end.at = cursor.at
                    ends.append(end)
        return self._rejoin(cursor, ends)

    def _rejoin(self, cursor: Cursor, ends: list[Cursor]) -> list[Cursor]:
        """Merge what a cursor has forked into. If one is left, it has all that cursor's builds again."""
        ends = self.join(ends) or [cursor]
        if len(ends) == 1:
            ends[0].when, ends[0].implied = cursor.when, cursor.implied
        return ends

    def join(self, cursors: list[Cursor]) -> list[Cursor]:
        cursors = merged(cursors) if len(cursors) > 1 else cursors
        for dropped in cursors[limits.SUBPARSERS :]:
            self._symbols.facts.unread.setdefault(dropped.when, dropped.start)
        return cursors[: limits.SUBPARSERS]

    def _advance(self, cursor: Cursor, items: list[Item], stop: int) -> list[Cursor]:
        """Read up to `stop`, or until the cursor forks for good."""
        symbols = self._symbols
        symbols.settled.clear()
        while True:
            grammar.read(symbols, cursor, items, stop)
            at = cursor.at
            if at >= stop:
                return [cursor]
            following = past_qualifiers(items, at + 1) if cursor.mode is START else at + 1
            fork, after = cast(Fork, items[at]), grammar.like(head(items[following]))
            cursor.at += 1
            if effect := self._effect(cursor, fork, after):
                if effect.is_operand and cursor.mode in IN_EXPRESSION and cursor.mode is effect.mode:
                    symbols.settled.add(fork)
                self._replay(cursor, effect, at)
            else:
                return self._fork(cursor, fork, after, symbols.origins[at])

    def _fork(self, cursor: Cursor, fork: Fork, after: str, origin: int) -> list[Cursor]:
        def read(inner: Cursor, arm: list[Item]) -> list[Cursor]:
            ends = self.read([inner], [*arm, after], [origin] * (len(arm) + 1))
            for end in ends:
                if after == ";" and end.frame.kind is BLOCK:
                    end.mode = START  # they would merge one token later anyway
            return ends

        ends = self.split(cursor, fork.arms, read)
        if after in ("name", "NAME", "int") and {end.mode for end in ends} == {START, TYPED}:
            # What is a qualifier in some builds is no type in the others, where it is an unknown word.
            for end in ends:
                end.mode = START
            return self._rejoin(cursor, ends)
        return ends

    def _effect(self, cursor: Cursor, fork: Fork, after: str) -> _Effect | None:
        key = (cursor.mode, cursor.frame.kind, bool(cursor.scopes), after)
        if key not in fork.effects:
            fork.effects[key] = self._probe(cursor, fork, after)
        return cast("_Effect | None", fork.effects[key])

    def _probe(self, cursor: Cursor, fork: Fork, after: str) -> _Effect | None:
        """Read a fork on its own, inside a bracket that it must not leave."""
        symbols = Symbols({}, self._symbols.code._replace(start=0, end=0))
        declared: Scope = {}
        scopes = (declared,) if cursor.scopes else ()
        tally = Tally("", TRUE, cursor.start)
        frame = Frame(cursor.frame.kind, START, scopes, tally, None)
        start = Cursor(TRUE, cursor.mode, frame, scopes, cursor.start, specifiers=("",))
        first, *others = Subparsers(symbols, token_budget())._fork(start, fork, after, 0)
        facts = symbols.facts
        if others or first.frame is not frame or first.scopes is not scopes or facts.globals or facts.unread:
            return None
        commas = [TRUE] * tally.fixed + tally.varying
        calls = _pooled_calls(facts)
        more = facts if facts.locals or facts.members or facts.hints or facts.labels or facts.inner else None
        is_operand = not (declared or calls or commas)
        return _Effect(
            first.mode, _pooled_uses(facts), declared, calls, commas, is_operand, first.specifiers, more
        )

    def _replay(self, cursor: Cursor, effect: _Effect, at: int) -> None:
        symbols, when = self._symbols, cursor.when
        self._budget.spend(len(effect.uses) + len(effect.calls) + len(effect.declared) + len(effect.commas))
        cursor.mode = effect.mode
        for use in effect.uses:
            if not symbols.is_resolved(cursor, use.name):
                symbols.use(cursor, use.name, use.role, at, use)
        for name, cond in effect.declared.items():
            symbols.declare(cursor, name, logic.both(when, cond), at)
        if effect.specifiers != ("",):
            before = cursor.specifiers if "" in effect.specifiers else ()
            cursor.specifiers = (*before, *filter(None, effect.specifiers))
        if effect.facts and effect.facts not in symbols.facts.inner:
            symbols.facts.inner[effect.facts] = when, symbols.site(at)
        for call in effect.calls:
            here = logic.both(when, call.when)
            symbols.call(cursor, call.name, call.arguments, here, symbols.site(at), call.macro)
        if cursor.frame.tally:
            for cond in effect.commas:
                cursor.frame.tally.add(logic.both(when, cond))


def _pooled_uses(facts: Facts) -> list[Use]:
    """One use a name, for all the arms that have it."""
    alike = grouped(((use.name, use.role, use.unknown, use.doubted), use) for use in facts.uses.values())
    return [
        uses[0]._replace(
            when=logic.any_of(use.when for use in uses), missing=logic.any_of(use.missing for use in uses)
        )
        for uses in alike.values()
    ]


def _pooled_calls(facts: Facts) -> list[Call]:
    alike = grouped(((call.name, call.arguments, call.macro), call) for call in facts.calls.values())
    return [
        calls[0]._replace(when=logic.any_of(call.when for call in calls))
        for calls in alike.values()
        if calls[0].macro or not is_builtin(calls[0].name)
    ]


def _next_pause(items: list[Item], at: int) -> int:
    """The next point at which cursors are likely to be alike."""
    end = len(items) - 1
    return next(
        (index for index in range(at + 1, end) if items[index] in _PAUSES or items[index - 1] in _PAUSES), end
    )
