"""The nodes of formulas over macros. They are interned, so equal formulas are the same object."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from zlib import crc32

from cl_lint.expr.arithmetic import OPERATORS, WIDTHS, bounds, wrap
from cl_lint.solve import samples
from cl_lint.solve.values import UNDEFINED, Values, contains


class Num:
    """An integer term.

    `op` is const, var, pick (args[0] if `test` else args[1]), diff (an exact difference, for
    comparing) or a C operator. `vars` has one bit a variable. `rank` is a hash of the structure,
    which orders operands the same way in every process.
    """

    __slots__ = ("args", "column", "exact", "op", "picks", "rank", "test", "unsigned", "value", "vars")

    def __init__(
        self,
        op: str,
        args: tuple[Num, ...] = (),
        value: int = 0,
        unsigned: bool = False,
        test: Cond | None = None,
    ) -> None:
        self.op = op
        self.args = args
        self.value = value
        self.unsigned = unsigned
        self.test = test or TRUE
        self.vars: int = self.test.vars
        self.picks: bool = test is not None
        for arg in args:
            self.vars |= arg.vars
            self.picks |= arg.picks
        self.rank: int = hash((crc32(op.encode()), value, unsigned, self.test.rank, *[a.rank for a in args]))
        self.column: list[int] | None = None
        # The samples in which nothing overflows.
        self.exact = samples.EVERY


class Var(Num):
    """A free macro, or another unknown. Only `kind` "macro" and "call" can be set by an option."""

    __slots__ = ("draws", "kind", "name")

    def __init__(self, name: str, kind: str, index: int) -> None:
        super().__init__("var", value=crc32(f"{kind} {name}".encode("utf-8", "replace")))
        self.name = name
        self.kind = kind
        self.vars = 1 << index
        self.draws = samples.draw(name)


class Cond:
    """A condition in negation normal form: true, false, and, or, or the atom `subject` in `values`.

    `mask` has a bit for each sample that satisfies it.
    """

    __slots__ = ("args", "mask", "negation", "op", "rank", "subject", "values", "vars")
    subject: Num
    values: Values

    def __init__(self, op: str, args: tuple[Cond, ...], variables: int, mask: int, rank: int) -> None:
        self.op = op
        self.args = args
        self.vars = variables
        self.mask = mask
        self.rank = rank
        self.negation: Cond | None = None


TRUE = Cond("true", (), 0, samples.EVERY, 1)
FALSE = Cond("false", (), 0, 0, 0)
TRUE.negation, FALSE.negation = FALSE, TRUE

Model = dict[Var, int]

_by_name: dict[tuple[str, str], Var] = {}
_by_index: list[Var] = []


def variable(name: str, kind: str = "macro") -> Var:
    found = _by_name.get((name, kind))
    if found is None:
        found = _by_name[name, kind] = Var(name, kind, len(_by_index))
        _by_index.append(found)
    return found


def bit_indices(bits: int) -> Iterator[int]:
    while bits:
        index = bits.bit_length() - 1
        yield index
        bits ^= 1 << index


def variables(bits: int) -> list[Var]:
    """The variables in a `vars` mask, by name."""
    return sorted(map(_by_index.__getitem__, bit_indices(bits)), key=lambda var: (var.name, var.kind))


def only_unknowns(bits: int) -> bool:
    """Whether a `vars` mask holds nothing that an option could set."""
    return all(_by_index[index].kind == "unknown" for index in bit_indices(bits))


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
        return [
            a if bit == "1" else b
            for a, b, bit in zip(left, right, samples.bits(term.test.mask), strict=True)
        ]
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
    """Conditions under one model. A variable that the model leaves out is undefined."""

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
