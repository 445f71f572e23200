"""List the permutations that declared values and assumptions allow."""

from collections.abc import Iterator
from itertools import islice
from math import prod

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.settings.domains import size
from cl_lint.settings.model import Value
from cl_lint.solve import logic, values
from cl_lint.solve.answer import OutOfSteps, Steps
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond
from cl_lint.source.definition import Definition
from cl_lint.symbolic.declared import Declared

Permutation = dict[str, Value]


def permutations(declared: Declared) -> list[Permutation]:
    """In the order of declaration, the last macro changing fastest."""
    total = prod(map(size, declared.domains.values()))
    if total <= limits.PERMUTATIONS or declared.assumed:
        # Assumptions can cut a huge product down to a short list, so it gets a bounded try.
        search = _extend(declared, {}, logic.all_of(declared.assumed), Steps(limits.PERMUTATIONS * 5))
        try:
            found = list(islice(search, limits.PERMUTATIONS + 1))
            if len(found) <= limits.PERMUTATIONS:
                return found
        except OutOfSteps:
            pass
    raise LimitError(
        f"the declared values give {total:,} permutations, more than the limit of {limits.PERMUTATIONS:,}; "
        "declare fewer, or use `cl-lint permutations --cover` for a few builds that reach every branch"
    )


def _extend(declared: Declared, chosen: Permutation, assumed: Cond, steps: Steps) -> Iterator[Permutation]:
    if len(chosen) == len(declared.domains):
        if Solver().possible(assumed) is not False:
            yield chosen
        return
    name = list(declared.domains)[len(chosen)]
    for value in declared.domains[name]:
        steps.spend(1 if size(declared.domains[name]) > 1 else 0)
        left = logic.substitute(assumed, {declared.variable(name): declared.code(name, value)})
        if left.mask or not Solver().refuted(
            logic.all_of([left, *declared.constraints[: len(declared.domains)]])
        ):
            yield from _extend(declared, {**chosen, name: value}, left, steps)


def condition(declared: Declared, permutation: Permutation) -> Cond:
    atoms = (
        logic.atom(declared.variable(name), values.of([declared.code(name, value)]))
        for name, value in permutation.items()
    )
    return logic.all_of(atoms)


def definitions(declared: Declared, permutation: Permutation) -> dict[str, Definition | None]:
    chosen = {
        name: None if value is None else Definition(f"{name} {value}") for name, value in permutation.items()
    }
    return {**declared.pins, **chosen}


def options(declared: Declared, permutation: Permutation) -> list[str]:
    """Those given with -D come first, since they are part of every build."""
    return [macro.option for macro in definitions(declared, permutation).values() if macro]
