"""Constructors for formulas, which simplify as they build.

Conditions stay in negation normal form. A comparison with a constant is an atom, "this term is in
this set of values", and atoms about one term merge as sets. So `X != 0 || X != 1` is the union of
two sets that covers every value, and comes out as TRUE with no search.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import attrgetter, or_

from cl_lint.expr.arithmetic import OPERATORS
from cl_lint.expr.tree import MIRRORED
from cl_lint.solve import samples, values
from cl_lint.solve.terms import FALSE, TRUE, Cond, Model, Num, Var, column, fits, holds
from cl_lint.solve.values import UNDEFINED, Values

# A wider `and` or `or` is nested whole instead of copied, which keeps long #elif chains linear.
_WIDE = 24
_RANK = attrgetter("rank")


def pick(test: Cond, yes: Num, no: Num) -> Num:
    if test is TRUE or yes is no:
        return yes
    if test is FALSE:
        return no
    key = (test, yes, no)
    nums = yes.formulas.nums
    if key not in nums:
        negate(test)  # sampling reads the negation's mask
        nums[key] = Num(yes.formulas, "pick", (yes, no), test=test)
    return nums[key]


def operate(op: str, left: Num, right: Num, unsigned: bool = False) -> Num:
    key = (op, left, right, unsigned)
    nums = left.formulas.nums
    if key not in nums:
        simpler = _simplified(op, left, right, unsigned)
        nums[key] = simpler or Num(left.formulas, op, (left, right), unsigned=unsigned)
    return nums[key]


def to_unsigned(term: Num) -> Num:
    """C's conversion, as an unsigned addition of 0."""
    return operate("+", term, term.formulas.constant(0), unsigned=True)


def _simplified(op: str, left: Num, right: Num, unsigned: bool) -> Num | None:
    if left.op == "const" and right.op == "const":
        result = OPERATORS[op](left.value, right.value)
        return left.formulas.constant(result) if fits(op, right.value, result, unsigned) else None
    if op in "+*&|^" and (left.op == "const" or (right.op != "const" and left.rank > right.rank)):
        return operate(op, right, left, unsigned)
    if left is right and op in "-^":
        return left.formulas.constant(0)
    if right.op != "const":
        return None
    if (op, right.value) in (("*", 0), ("&", 0), ("%", 1)):
        return left.formulas.constant(0)
    if (op, right.value) in (("*", 1), ("/", 1), ("+", 0), ("-", 0), ("<<", 0), (">>", 0)) and not unsigned:
        return left
    is_offset = left.op in ("+", "-") and left.args[1].op == "const"
    if op in "+-" and is_offset and not (unsigned or left.unsigned):
        # Wrapping addition is associative at any width, and folding keeps a chain of offsets flat.
        offset = OPERATORS[op](OPERATORS[left.op](0, left.args[1].value), right.value)
        if abs(offset) < 1 << 32:
            return operate("+", left.args[0], left.formulas.constant(offset))
    if left.op == "pick" and left.args[0].op == "const" and left.args[1].op in ("const", "pick"):
        return pick(left.test, *(operate(op, arg, right, unsigned) for arg in left.args))
    return None


def atom(subject: Num, members: Values) -> Cond:
    """`subject` is in `members`, taken as they are: for a variable, UNDEFINED is apart from 0."""
    if not members:
        return FALSE
    if members == values.ALL:
        return TRUE
    found = subject.formulas.conds.get((subject, members))
    if found is None:
        if isinstance(subject, Var):
            mask = samples.macro_mask(subject.draws, members)
        else:
            mask = samples.number_mask(column(subject), members) & subject.exact
        found = Cond(subject.formulas, "in", (), subject.vars, mask, hash((subject.rank, members)))
        found.subject, found.values = subject, members
        # Constants that overflowed still count, if every width agrees.
        if not subject.vars and (truth := holds(found, {})) is not None:
            found = TRUE if truth else FALSE
        subject.formulas.conds[subject, members] = found
    return found


def is_defined(var: Var) -> Cond:
    return atom(var, values.DEFINED)


def equals(var: Var, value: int) -> Cond:
    return atom(var, (value, value + 1))


def as_in(model: Model, variables: Iterable[Var]) -> Cond:
    """That the variables are as the model has them."""
    return all_of(equals(var, model.get(var, UNDEFINED)) for var in variables)


def within(term: Num, members: Values) -> Cond:
    """The term's value, as a guard sees it, is in `members`."""
    if term.op == "const":
        return TRUE if values.contains(members, term.value) else FALSE
    if term.op == "diff" or not (term.op == "pick" or isinstance(term, Var)):
        return atom(term, members)
    key = ("within", term, members)
    found = term.formulas.conds.get(key)
    if found is None:
        if isinstance(term, Var):
            found = atom(term, values.with_undefined_as_zero(members))
        else:
            yes, no = (within(arg, members) for arg in term.args)
            found = yes if yes is no else either(both(term.test, yes), both(negate(term.test), no))
        term.formulas.conds[key] = found
    return found


def compare(op: str, left: Num, right: Num) -> Cond:
    if right.op == "const":
        return within(left, values.compared(op, right.value))
    if left.op == "const" or left.rank > right.rank:
        return compare(MIRRORED[op], right, left)
    return within(_difference(left, right), values.compared(op, 0))


def _difference(left: Num, right: Num) -> Num:
    if left is right or (left.op == "const" and right.op == "const"):
        return left.formulas.constant(left.value - right.value)
    key = ("diff", left, right)
    nums = left.formulas.nums
    return nums.get(key) or nums.setdefault(key, Num(left.formulas, "diff", (left, right)))


def nonzero(term: Num) -> Cond:
    return within(term, (UNDEFINED, 0, 1))


def negate(cond: Cond) -> Cond:
    if cond.negation is None:
        if cond.op == "in":
            cond.negation = atom(cond.subject, values.complement(cond.values))
        else:
            cond.negation = _node("or" if cond.op == "and" else "and", map(negate, cond.args))
        cond.negation.negation = cond
    return cond.negation


def both(first: Cond, second: Cond) -> Cond:
    if first is TRUE or first is second:
        return second
    if second is TRUE:
        return first
    if first is FALSE or second is FALSE:
        return FALSE
    key = (first, second)
    conds = first.formulas.conds
    return conds.get(key) or conds.setdefault(key, _join("and", key))


def either(first: Cond, second: Cond) -> Cond:
    if first is FALSE or first is second:
        return second
    if second is FALSE:
        return first
    if first is TRUE or second is TRUE:
        return TRUE
    key = (first, second, "or")
    conds = first.formulas.conds
    return conds.get(key) or conds.setdefault(key, _join("or", (first, second)))


def differ(first: Cond, second: Cond) -> Cond:
    """Exclusive or."""
    return either(both(first, negate(second)), both(second, negate(first)))


def unless(first: Cond, second: Cond) -> Cond:
    """The first holds, and the second does not."""
    return both(first, negate(second))


def all_of(parts: Iterable[Cond]) -> Cond:
    return _join("and", parts)


def any_of(parts: Iterable[Cond]) -> Cond:
    return _join("or", parts)


def variables_in(parts: Iterable[Cond | Num]) -> int:
    return reduce(or_, (part.vars for part in parts), 0)


def conjuncts(cond: Cond) -> list[Cond]:
    """The operands of `and`, however they are nested."""
    found = []
    pending = [cond]
    while pending:
        part = pending.pop()
        if part.op == "and":
            pending += part.args[::-1]
        elif part is not TRUE:
            found.append(part)
    return found


def atoms_in(conds: Iterable[Cond]) -> tuple[list[Cond], int]:
    """The atoms about a bare variable, in picks too, and the variables that arithmetic reads."""
    found = []
    computed = 0
    seen: set[Cond | Num] = set()
    pending: list[Cond | Num] = [*conds]
    while pending:
        part = pending.pop()
        if part in seen or not part.vars:
            continue
        seen.add(part)
        if isinstance(part, Var):
            computed |= part.vars
        elif isinstance(part, Num):
            pending += (part.test, *part.args)
        elif part.op != "in":
            pending += part.args
        elif isinstance(part.subject, Var):
            found.append(part)
        else:
            pending.append(part.subject)
    return found, computed


def _join(op: str, parts: Iterable[Cond]) -> Cond:
    neutral, absorbing = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
    merge = values.intersect if op == "and" else values.union
    kept: dict[Num | Cond, Cond] = {}
    for part in parts:
        if part is absorbing:
            return absorbing
        if part is neutral:
            continue
        for item in part.args if part.op == op and len(part.args) <= _WIDE else (part,):
            if item.op != "in":
                kept[item] = item
                continue
            earlier = kept.setdefault(item.subject, item)
            if earlier is not item:
                merged = kept[item.subject] = atom(item.subject, merge(earlier.values, item.values))
                if merged is absorbing:
                    return absorbing
                if merged is neutral:
                    del kept[item.subject]
    if len(kept) < 2:
        return next(iter(kept.values()), neutral)
    return _node(op, kept.values())


def _node(op: str, parts: Iterable[Cond]) -> Cond:
    args = tuple(sorted(parts, key=_RANK))
    formulas = args[0].formulas
    found = formulas.conds.get((op, args))
    if found is None:
        variables, mask = 0, args[0].mask
        for arg in args:
            variables |= arg.vars
            mask = mask & arg.mask if op == "and" else mask | arg.mask
        rank = hash((op == "and", *map(_RANK, args)))
        found = formulas.conds[op, args] = Cond(formulas, op, args, variables, mask, rank)
    return found


class Rewriter:
    """A memoized substitution: atoms over `variables` go through `on_atom`, and `fixed` gives values."""

    def __init__(self, variables: int, on_atom: Callable[[Cond], Cond], fixed: Model | None = None) -> None:
        self._variables = variables
        self._on_atom = on_atom
        self._fixed = fixed or {}
        self._conds: dict[Cond, Cond] = {}
        self._nums: dict[Num, Num] = {}
        self.steps = 0

    def cond(self, cond: Cond) -> Cond:
        if not cond.vars & self._variables:
            return cond
        found = self._conds.get(cond)
        if found is None:
            self.steps += 1 + len(cond.args) // 2
            if cond.op != "in":
                found = _join(cond.op, map(self.cond, cond.args))
            else:
                found = self._on_atom(cond)
                if found is cond and not isinstance(cond.subject, Var):
                    found = within(self.num(cond.subject), cond.values)
            self._conds[cond] = found
        return found

    def num(self, term: Num) -> Num:
        if not term.vars & self._variables or not (term.picks or self._fixed):
            return term
        if isinstance(term, Var):
            value = self._fixed[term]
            return term.formulas.constant(0 if value == UNDEFINED else value)
        if term not in self._nums:
            self.steps += 8  # a new term is computed for every sample
            left, right = map(self.num, term.args)
            if term.op == "pick":
                self._nums[term] = pick(self.cond(term.test), left, right)
            elif term.op == "diff":
                self._nums[term] = _difference(left, right)
            else:
                self._nums[term] = operate(term.op, left, right, term.unsigned)
        return self._nums[term]


def substitute(cond: Cond, fixed: Model) -> Cond:
    """The condition once some variables have values."""

    def decide(part: Cond) -> Cond:
        if not isinstance(part.subject, Var):
            return part
        return TRUE if values.contains(part.values, fixed[part.subject]) else FALSE

    return Rewriter(sum(var.vars for var in fixed), decide, fixed).cond(cond)
