"""The solver's formulas as guards over the macros that the host and the compiler define.

An atom is a set of values, and "undefined" is one of them. A guard reads an undefined macro as 0, so
`defined` is written only where the set tells the two apart: {undefined, 1} is `!defined(X) || X == 1`.
"""

from collections.abc import Iterator
from itertools import zip_longest

from cl_lint.errors import LimitError
from cl_lint.limits import Budget
from cl_lint.solve import logic, values
from cl_lint.solve.terms import FALSE, TRUE, Cond, Num, Var, VarKind
from cl_lint.solve.values import Values
from cl_lint.symbolic import formula as formulas
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.formula import ALWAYS, NEVER, OPPOSITES, Formula, Predicate

_MOST_TESTS = 200  # a longer condition is not given in terms of the options
_TERM_CHARACTERS = 400
_LARGEST = (1 << 63) - 1
_NONZERO = values.with_undefined_as_zero(values.compared("!=", 0))
_LISTED_RUN = 2  # so many neighbouring values are named one by one; more make a range


class _Unwritable(Exception):
    """The condition is too long, or rests on something that no guard can name."""


def on_options(formula: Formula, declared: Declared) -> Formula | None:
    writer = _OptionWriter(declared)
    try:
        return formulas.rewrite(formula, lambda test: writer.formula(test.cond))
    except (_Unwritable, LimitError):
        return None


def as_text(cond: Cond, declared: Declared) -> str | None:
    """A condition as the text of a guard, if a guard can name all that it rests on."""
    formula = on_options(Predicate("", "", cond), declared)
    return formula and formulas.as_guard(formula)


class _OptionWriter:
    """The printer of one condition, with a budget of tests."""

    def __init__(self, declared: Declared) -> None:
        self._declared = declared
        self._tests = Budget(_MOST_TESTS)

    def formula(self, cond: Cond) -> Formula:
        if cond is TRUE or cond is FALSE:
            return ALWAYS if cond is TRUE else NEVER
        if cond.op == "in":
            return self._atom(cond.subject, cond.values)
        parts = sorted(map(self.formula, cond.args), key=_order)
        return formulas.all_of(parts) if cond.op == "and" else formulas.any_of(parts)

    def _atom(self, subject: Num, members: Values) -> Formula:
        self._check(subject)
        if members in (_NONZERO, values.complement(_NONZERO)) and isinstance(subject, Var):
            flag = self._test(subject.name, f"!{subject.name}", logic.nonzero(subject))
            return flag if members == _NONZERO else formulas.negate(flag)
        numbers = self._numbers(subject, values.intersect(members, values.DEFINED))
        if not isinstance(subject, Var) or not values.tells_undefined_from_zero(members):
            return numbers
        text = f"defined({subject.name})"
        defined = self._test(text, f"!{text}", logic.is_defined(subject))
        if values.contains(members, 0):
            return formulas.all_of([defined, numbers])
        return formulas.any_of([formulas.negate(defined), numbers])

    def _numbers(self, subject: Num, members: Values) -> Formula:
        # A set with no lower end reads best as what it leaves out.
        if members[:1] == values.DEFINED:
            return formulas.negate(self._numbers(subject, members[1:]))
        runs = zip_longest(members[::2], members[1::2])
        return formulas.any_of([part for low, end in runs for part in self._run(subject, low, end)])

    def _run(self, subject: Num, low: int, end: int | None) -> Iterator[Formula]:
        if end is None:
            yield self._comparison(subject, ">=", low)
        elif end - low <= _LISTED_RUN:
            yield from (self._comparison(subject, "==", value) for value in range(low, end))
        else:
            ends = self._comparison(subject, ">=", low), self._comparison(subject, "<=", end - 1)
            yield formulas.all_of(ends)

    def _comparison(self, subject: Num, op: str, bound: int) -> Predicate:
        cond = logic.within(subject, values.compared(op, bound))
        if subject.op == "diff":
            left, right = map(self._term, subject.args)
            if (op, bound) == (">=", 1):
                op = ">"
            elif bound:
                right = f"{right} + {_literal(bound)}"
        else:
            left, right = self._term(subject), _literal(bound)
        return self._test(f"{left} {op} {right}", f"{left} {OPPOSITES[op]} {right}", cond)

    def _test(self, text: str, opposite: str, cond: Cond) -> Predicate:
        self._tests.spend()
        return Predicate(text, opposite, cond, divides=" / " in text or " % " in text)

    def _term(self, term: Num) -> str:
        """A term as an operand: in parentheses unless it is one token."""
        self._check(term)
        if isinstance(term, Var):
            return term.name
        if term.op == "const":
            return _literal(term.value)
        left, right = map(self._term, term.args)
        text = self._choice(term, left, right) if term.op == "pick" else f"({left} {term.op} {right})"
        if len(text) > _TERM_CHARACTERS:
            raise _Unwritable
        return text

    def _choice(self, term: Num, yes: str, no: str) -> str:
        """A pick as a `?:`. One that takes a macro where it is defined starts with that macro."""
        first, second = term.args
        for macro, test, default in ((first, term.test, no), (second, logic.negate(term.test), yes)):
            if isinstance(macro, Var) and test is logic.is_defined(macro):
                return macro.name if default == "0" else f"(defined({macro.name}) ? {macro.name} : {default})"
        return f"({formulas.as_guard(self.formula(term.test))} ? {yes} : {no})"

    def _check(self, term: Num) -> None:
        """The solver keeps no types for constants, so unsigned arithmetic cannot be written back."""
        if term.unsigned or (isinstance(term, Var) and term.kind is not VarKind.MACRO):
            raise _Unwritable
        domain = self._declared.domains.get(term.name) if isinstance(term, Var) else None
        if isinstance(domain, tuple) and any(isinstance(value, str) for value in domain):
            raise _Unwritable


def _literal(value: int) -> str:
    if abs(value) > _LARGEST:
        raise _Unwritable
    return str(value)


def _order(formula: Formula) -> tuple[bool, int, str]:
    """Divisions last, since the other tests may be there to protect them."""
    divides = any(test.divides for test in formulas.predicates(formula))
    return divides, formula.size, formulas.as_guard(formula).lstrip("!(")
