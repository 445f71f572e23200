"""Formulas over macros, and the table that owns them.

Formulas are hash-consed: within one `Formulas` table, equal formulas are the same object, so `is`
compares them and they serve as keys. Each node knows its table, so combining formulas needs no other
argument. Formulas of different tables must not be mixed; TRUE and FALSE belong to all.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple
from zlib import crc32

from cl_lint.expr.arithmetic import OPERATORS, WIDTHS, bounds, wrap
from cl_lint.solve import samples
from cl_lint.solve.values import UNDEFINED, Values, contains, describe


@dataclass(eq=False, slots=True)
class Num:
    """An integer term.

    `op` is const, var, pick (args[0] if `test` else args[1]), diff (an exact difference, for
    comparing) or a C operator. `vars` has one bit a variable. `rank` is a hash of the structure,
    which orders operands the same way in every process.
    """

    formulas: Formulas
    op: str
    args: tuple[Num, ...] = ()
    value: int = 0
    unsigned: bool = False
    test: Cond = field(default_factory=lambda: TRUE)
    vars: int = 0
    picks: bool = False
    rank: int = 0
    column: list[int] | None = None
    exact: int = samples.EVERY  # the samples in which nothing overflows

    def __post_init__(self) -> None:
        self.vars, self.picks = self.test.vars, self.op == "pick"
        for arg in self.args:
            self.vars |= arg.vars
            self.picks |= arg.picks
        ranks = [self.test.rank, *(arg.rank for arg in self.args)]
        self.rank = hash((crc32(self.op.encode()), self.value, self.unsigned, *ranks))

    def __repr__(self) -> str:
        if self.op == "pick":
            return f"({self.test} ? {self.args[0]} : {self.args[1]})"
        return f"({self.args[0]} {self.op} {self.args[1]})" if self.args else str(self.value)


class VarKind(Enum):
    """What a variable stands for. Options can set only the first two."""

    MACRO = "macro"  # a free macro
    CALL = "call"  # a call of a function-like macro that the host defines
    UNKNOWN = "unknown"  # something that cannot be evaluated
    KNOB = "knob"  # a macro that the source sets, read as if it were free


class Var(Num):
    """A variable: undefined, or any integer. `draws` holds its value in each sample."""

    __slots__ = ("draws", "kind", "name")

    def __init__(self, formulas: Formulas, name: str, kind: VarKind, index: int) -> None:
        super().__init__(formulas, "var", value=crc32(f"{kind.value} {name}".encode("utf-8", "replace")))
        self.name = name
        self.kind = kind
        self.vars = 1 << index
        self.draws = samples.draw(name)

    def __repr__(self) -> str:
        return self.name


@dataclass(eq=False, slots=True)
class Cond:
    """A condition in negation normal form: true, false, and, or, or the atom `subject` in `values`.

    `mask` has a bit for each sample that satisfies it.
    """

    formulas: Formulas
    op: str
    args: tuple[Cond, ...]
    vars: int
    mask: int
    rank: int
    negation: Cond | None = None
    subject: Num = field(init=False)
    values: Values = field(init=False)

    def __repr__(self) -> str:
        if self.op == "in":
            return f"{self.subject} in {describe(self.values)}"
        return f"({f' {self.op} '.join(map(repr, self.args))})" if self.args else self.op

    def variables(self) -> list[Var]:
        return self.formulas.variables(self.vars)


class Formulas:
    """The unique table of one session: its variables, its formulas and the solver's answers on them."""

    def __init__(self) -> None:
        self.nums: dict[object, Num] = {}
        self.conds: dict[object, Cond] = {}
        self.answers: dict[tuple[Cond, int], tuple[Answer, int]] = {}
        self.partitions: dict[Cond, list[Cond]] = {}
        self._by_name: dict[tuple[str, VarKind, Hashable], Var] = {}
        self._by_index: list[Var] = []

    def constant(self, value: int) -> Num:
        return self.nums.get(value) or self.nums.setdefault(value, Num(self, "const", value=value))

    def variable(self, name: str, kind: VarKind = VarKind.MACRO, identity: Hashable = None) -> Var:
        """`identity` tells apart variables of one name. Samples and order go by the name alone."""
        found = self._by_name.get((name, kind, identity))
        if found is None:
            found = self._by_name[name, kind, identity] = Var(self, name, kind, len(self._by_index))
            self._by_index.append(found)
        return found

    def variables(self, bits: int) -> list[Var]:
        """The variables in a `vars` mask, by name."""
        found = map(self._by_index.__getitem__, bit_indices(bits))
        return sorted(found, key=lambda var: (var.name, var.kind.value))

    def only_unknowns(self, bits: int) -> bool:
        """Whether a `vars` mask holds nothing that an option could set."""
        return all(self._by_index[index].kind is VarKind.UNKNOWN for index in bit_indices(bits))


# Every operation settles these two before it reaches a table, so theirs stays empty.
TRUE: Cond = Cond(Formulas(), "true", (), 0, samples.EVERY, 1)
FALSE = Cond(TRUE.formulas, "false", (), 0, 0, 0)
TRUE.negation, FALSE.negation = FALSE, TRUE

Model = dict[Var, int]


class Answer(NamedTuple):
    """A three-valued answer: `possible` is None when undecided. `parts` give a model on demand."""

    possible: bool | None
    parts: tuple[Cond | Model, ...] = ()

    def model(self) -> Model:
        model: Model = {}
        for part in self.parts:
            if isinstance(part, Cond):
                sample = samples.first(part.mask)
                model.update((var, samples.value(var.draws, sample)) for var in part.variables())
            else:
                model.update(part)
        return model


IMPOSSIBLE = Answer(False)
UNDECIDED = Answer(None)


def conjoined(answers: Iterable[Answer]) -> Answer:
    """The answer for conditions that share no variable. It asks no further once one is impossible."""
    found = []
    for answer in answers:
        if answer.possible is False:
            return IMPOSSIBLE
        found.append(answer)
    return UNDECIDED if UNDECIDED in found else Answer(True, tuple(p for each in found for p in each.parts))


def bit_indices(bits: int) -> Iterator[int]:
    while bits:
        index = bits.bit_length() - 1
        yield index
        bits ^= 1 << index


def fits(op: str, right: int, result: int, unsigned: bool) -> bool:
    """Whether an operation's result is the same at every width."""
    low, high = bounds(unsigned)
    return low <= result < high and (op not in ("<<", ">>") or 0 <= right < 64)


def column(term: Num) -> list[int]:
    """The term's value in each sample."""
    if term.column is None:
        term.column = _column(term)
    return term.column


def _column(term: Num) -> list[int]:
    if isinstance(term, Var):
        return samples.numbers(term.draws)
    if term.op == "const":
        return [term.value] * samples.COUNT
    first, second = term.args
    left, right = column(first), column(second)
    if term.op == "pick":
        term.exact = term.test.mask & first.exact | (term.test.negation or FALSE).mask & second.exact
        bits = samples.bits(term.test.mask)
        return [a if bit == "1" else b for a, b, bit in zip(left, right, bits, strict=True)]
    term.exact = first.exact & second.exact
    op, unsigned = term.op, term.unsigned
    results = list(map(OPERATORS["-" if op == "diff" else op], left, right))
    if op == "diff" or (
        fits(op, min(right), min(results), unsigned) and fits(op, max(right), max(results), unsigned)
    ):
        return results
    good = [fits(op, b, result, unsigned) for b, result in zip(right, results, strict=True)]
    term.exact &= int(bytes(48 + flag for flag in good), 2)
    return [result * flag for result, flag in zip(results, good, strict=True)]


class Evaluation:
    """The values of formulas under one model. A variable that the model leaves out is undefined."""

    def __init__(self, model: Model, bits: int = WIDTHS[0]) -> None:
        self._model = model
        self._bits = bits
        self._numbers: dict[Num, int] = {}
        self._truths: dict[Cond, bool] = {}
        self.overflowed = False
        # A signed overflow that options cause is no build that anyone means.
        self.absurd = False
        self.work = 0

    def truth(self, cond: Cond) -> bool:
        if cond.op == "in":
            subject = cond.subject
            value = self._model.get(subject, UNDEFINED) if isinstance(subject, Var) else self.number(subject)
            return contains(cond.values, value)
        known = self._truths.get(cond)
        if known is None:
            self.work += len(cond.args)
            results = map(self.truth, cond.args)
            known = self._truths[cond] = all(results) if cond.op in ("and", "true") else any(results)
        return known

    def number(self, term: Num) -> int:
        if isinstance(term, Var):
            value = self._model.get(term, 0)
            self.absurd |= value != UNDEFINED and abs(value) >> 63 > 0
            return 0 if value == UNDEFINED else value
        if term.op == "const":
            return term.value
        known = self._numbers.get(term)
        if known is None:
            self.work += 2
            known = self._numbers[term] = self._compute(term)
        return known

    def _compute(self, term: Num) -> int:
        if term.op == "pick":
            return self.number(term.args[0 if self.truth(term.test) else 1])
        left, right = self.number(term.args[0]), self.number(term.args[1])
        if term.op == "diff":
            return left - right
        result = OPERATORS[term.op](left, right)
        if fits(term.op, right, result, term.unsigned):
            return result
        self.overflowed = True
        self.absurd |= bool(term.vars) and not term.unsigned
        return wrap(result, term.unsigned, self._bits)


def holds(cond: Cond, model: Model, spend: Callable[[int], None] | None = None) -> bool | None:
    """The condition's truth, or None where it rests on overflow. `spend` is told the steps taken."""
    narrow = Evaluation(model)
    result = narrow.truth(cond)
    if spend:
        spend(1 + narrow.work // 6)
    if narrow.absurd or (narrow.overflowed and Evaluation(model, WIDTHS[1]).truth(cond) != result):
        return None
    return result
