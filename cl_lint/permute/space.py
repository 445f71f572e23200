"""List the permutations that declared values and assumptions allow."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from math import prod

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.limits import Budget
from cl_lint.settings.domains import size
from cl_lint.settings.model import Domain, Value
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond
from cl_lint.source.definition import Definition
from cl_lint.symbolic.declared import Declared

Permutation = dict[str, Value]


def permutations(declared: Declared, names: Collection[str]) -> list[Permutation]:
    """The permutations of some declared macros, in their order, the last macro changing fastest."""
    order = [name for name in declared.domains if name in names]
    total = count(declared.domains[name] for name in order)
    if total <= limits.PERMUTATIONS or declared.assumed:
        # Assumptions can cut a huge product down to a short list, so it gets a bounded try.
        search = _search(declared, order)
        with suppress(LimitError):
            found = list(islice(search, limits.PERMUTATIONS + 1))
            if len(found) <= limits.PERMUTATIONS:
                return found
    raise LimitError(
        f"the declared values give {total:,} permutations, more than the limit of {limits.PERMUTATIONS:,}; "
        "declare fewer, or use `cl-lint permutations --cover` for a few builds that reach every branch"
    )


def count(domains: Iterable[Domain]) -> int:
    """How many permutations there are before any assumption."""
    return prod(map(size, domains))


def _search(declared: Declared, order: list[str]) -> Iterator[Permutation]:
    """Backtrack over the macros in `order`, and drop a choice once the assumptions rule it out."""
    steps = Budget(limits.PERMUTATIONS * 5)
    in_domains = Assumptions(declared.constraints[: len(declared.domains)], Solver())

    def extend(chosen: Permutation, assumed: Cond) -> Iterator[Permutation]:
        if len(chosen) == len(order):
            yield chosen
            return
        name = order[len(chosen)]
        var, domain = declared.variable(name), declared.domains[name]
        for value in domain:
            steps.spend(1 if size(domain) > 1 else 0)
            left = logic.substitute(assumed, {var: declared.code(name, value)})
            if left is assumed or Solver().possible(in_domains.around(left)) is not False:
                yield from extend({**chosen, name: value}, left)

    return extend({}, logic.all_of(declared.assumed))


def condition(declared: Declared, permutation: Permutation) -> Cond:
    return logic.all_of(declared.equals(name, value) for name, value in permutation.items())


def definitions(declared: Declared, permutation: Permutation) -> dict[str, Definition | None]:
    chosen = {
        name: None if value is None else Definition(f"{name} {value}") for name, value in permutation.items()
    }
    return {**declared.pins, **chosen}


def options(declared: Declared, permutation: Permutation) -> list[str]:
    """A permutation's options. The -D flags come first, since they are part of every build."""
    return [macro.option for macro in definitions(declared, permutation).values() if macro]
