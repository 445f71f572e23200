"""Walk a unit in source order, expanding and parsing its code under the macros of each place.

A header that is included between declarations is scanned on its own. Its facts are remembered with the
macros that it read, and reused wherever those are the same.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import compress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cl_lint.errors import LimitError
from cl_lint.limits import Budget
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.file import Span
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.macro_table import Choice, State, Table, same_value
from cl_lint.symbolic.scopes import Scopes
from cl_lint.symbolic.unit import Group, Inclusion, MacroChange, Step, Unit
from cl_lint.syntax import limits, stream
from cl_lint.syntax.expansion import ExpansionMemory, ForkingExpander, unchanged
from cl_lint.syntax.facts import Facts, Site
from cl_lint.syntax.parser.cursor import FILE, Cursor, first_cursor
from cl_lint.syntax.parser.subparsers import Subparsers, token_budget
from cl_lint.syntax.parser.symbols import Symbols
from cl_lint.syntax.sieve import MacroWords, RootSieve, Sieve
from cl_lint.syntax.stream import END, UNFOLLOWED, Item

_SCANS_KEPT = 4


class _HeaderScan(NamedTuple):
    """A header's facts, the macros that they depend on, and the work that they took."""

    facts: Facts
    reads: Table
    work: int
    sieved: bool


class ScanMemory:
    """What the scans of one session share."""

    def __init__(self) -> None:
        self.expansions = ExpansionMemory()
        self.headers: WeakKeyDictionary[Unit, list[_HeaderScan]] = WeakKeyDictionary()
        self.words: dict[State, MacroWords] = {}
        self.first_table = cache(_first_table)


def _first_table(declared: Declared) -> Table:
    """The macros that settings give. Declared numbers become definitions too, since they may be pasted."""
    table: Table = {name: declared.table[name] for name in (*declared.pins, *declared.domains)}
    for name, domain in declared.domains.items():
        if len(domain[: limits.PASTED_VALUES + 1]) <= limits.PASTED_VALUES:
            arms = [declared.arm(name, value) for value in domain if value is not None]
            table[name] = Choice(arms, None, None)
    return table


def scan(unit: Unit, declared: Declared, memory: ScanMemory, sieved: bool) -> Facts:
    """Raises LimitError."""
    table = dict(memory.first_table(declared))
    scanner = Scanner(unit, table, memory)
    if sieved:
        scanner.sieve = RootSieve(unit, table, scanner.facts, memory.words)
    return scanner.file(unit.items)


class Scanner:
    """The scanner of one file, from the macros in `table`. In a large program, it has a `sieve`."""

    def __init__(self, unit: Unit, table: Table, memory: ScanMemory) -> None:
        self._top = Site(Span(unit.source, 0, 0), 0)
        self._macros = Scopes(table)
        self._memory = memory
        self.sieve: Sieve | None = None
        self._budget = token_budget()
        self._header_work = Budget(limits.HEADER_TOKENS, "its headers expand past the limit of {} tokens")
        self._expander = ForkingExpander(table, memory.expansions)
        self._symbols = Symbols(table, self._top.code)
        self._parsers = Subparsers(self._symbols, self._budget)
        self.facts = self._symbols.facts

    def file(self, steps: Iterable[Step]) -> Facts:
        for cursor in self._steps([first_cursor(self._top)], steps):
            if cursor.frame.kind is not FILE:
                self.facts.unread.setdefault(cursor.when, cursor.start)
        return self.facts

    def _steps(self, cursors: list[Cursor], steps: Iterable[Step]) -> list[Cursor]:
        when, implied = cursors[0].when, cursors[0].implied
        for step in steps:
            if isinstance(step, MacroChange):
                self._macros.set(step.name, step.state)
                continue
            if isinstance(step, Span):
                for piece in self._pieces(step):
                    cursors = self._code(cursors, piece, when)
            else:
                ends = [end for cursor in cursors for end in self._choice(cursor, step)]
                cursors = self._parsers.join(ends)
                self._macros.update(step.changes)
            if len(cursors) == 1:
                cursors[0].when, cursors[0].implied = when, implied
        return cursors

    def _pieces(self, code: Span) -> Iterable[Span]:
        """The parts of the code that are read."""
        return self.sieve.pieces(code) if self.sieve and code.source is self.sieve.source else (code,)

    def _is_passed_over(self, step: Group | Inclusion) -> bool:
        end = step.directive.end if isinstance(step, Inclusion) else step.branches[-1].arm.end
        return (
            self.sieve is not None and step.directive.source is self.sieve.source and end < self.sieve.resume
        )

    def _choice(self, cursor: Cursor, step: Group | Inclusion) -> list[Cursor]:
        cursor.at = 0
        if self._is_passed_over(step):
            return [cursor]
        if isinstance(step, Group):
            arms = [(branch.taken, branch.items) for branch in step.branches if branch.entered]
            otherwise = step.otherwise
        elif not step.files and step.directive.text.startswith("<"):
            self.facts.exempt.append(cursor.when)
            return [cursor]
        elif cursor.between_declarations:
            for cond, unit in step.files:
                facts = self._header(unit).facts
                self.facts.headers.append((logic.both(cursor.when, cond), facts))
                if not step.directive.end:  # a prelude's `#include` is not written
                    self.facts.preludes.append(facts)
            return [cursor]
        else:
            arms = [(cond, unit.items) for cond, unit in step.files]
            otherwise = logic.negate(logic.any_of(cond for cond, _ in arms))
        if all(isinstance(inner, MacroChange) for _, items in arms for inner in items):
            return [cursor]
        return self._parsers.split(cursor, [*arms, (otherwise, [])], self._branch)

    def _branch(self, cursor: Cursor, steps: list[Step]) -> list[Cursor]:
        self._budget.spend(len(steps))
        self._macros.open()
        cursors = self._steps([cursor], steps)
        self._macros.close()
        return cursors

    def _header(self, unit: Unit) -> _HeaderScan:
        table = self._macros.table
        scans = self._memory.headers.setdefault(unit, [])
        sieved = self.sieve is not None
        found = next((old for old in scans if old.sieved == sieved and _serves(old.reads, table)), None)
        if found is None:
            scanner = _HeaderScanner(unit, dict(table), self._memory)
            scanner.sieve = Sieve(unit.source) if sieved else None
            found = scanner.run(unit, table)
            scans[:] = [found, *scans[: _SCANS_KEPT - 1]]
        self._header_work.spend(found.work + 1)
        return found

    def _code(self, cursors: list[Cursor], code: Span, place: Cond) -> list[Cursor]:
        self._symbols.code, self._symbols.place = code, place
        for cursor in cursors:
            if cursor.between_declarations:
                cursor.start = Site(code, 0)
        return self._parsers.read(cursors, *self._expanded(code))

    def _tokens(self, code: Span) -> list[str]:
        return stream.TOKEN.findall(code.source.code, code.start, code.end)

    def _expanded(self, code: Span) -> tuple[list[Item], list[int]]:
        """The code's stream, and for each item the number of the token that it comes from."""
        tokens = self._tokens(code)
        items: list[Item] = []
        origins: list[int] = []
        done = 0
        for at in compress(range(len(tokens)), map(self._macros.table.get, tokens)):
            if at >= done:
                items += tokens[done:at]
                origins += range(done, at)
                expansion, done = self._use(tokens, code, at)
                items += expansion
                origins += [at] * len(expansion)
        return [*items, *tokens[done:], END], [*origins, *range(done, len(tokens) + 1)]

    def _use(self, tokens: list[str], code: Span, at: int) -> tuple[list[Item], int]:
        if self.sieve and self._symbols.place is TRUE and (end := self.sieve.passes_over_call(tokens, at)):
            return ["0"], end
        try:
            found = self._expander.use(tokens, at)
        except LimitError as error:
            self.facts.skipped.setdefault(str(error), Site(code, at))
            found = [UNFOLLOWED], at + 1
        self._budget.spend(self._expander.work)
        return found


class _HeaderScanner(Scanner):
    """The scanner of a header, which also notes each name whose meaning as a macro matters."""

    def run(self, unit: Unit, table: Table) -> _HeaderScan:
        """`table` has the macros at the `#include`."""
        facts = self.file(unit.items)
        names = [name for name in self._expander.reads if isinstance(name, str) and stream.is_name(name)]
        work = self._budget.used + self._header_work.used
        return _HeaderScan(facts, {name: table.get(name) for name in names}, work, self.sieve is not None)

    def _header(self, unit: Unit) -> _HeaderScan:
        found = super()._header(unit)
        self._expander.reads.update(found.reads)
        return found

    def _tokens(self, code: Span) -> list[str]:
        tokens = super()._tokens(code)
        self._expander.reads.update(dict.fromkeys(tokens))
        return tokens


def _serves(reads: Table, table: Table) -> bool:
    return unchanged(reads, table) or all(same_value(table.get(name), state) for name, state in reads.items())
