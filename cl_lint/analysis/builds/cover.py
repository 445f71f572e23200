"""A few builds that together reach every reachable branch."""

from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from cl_lint.analysis.engine import Engine
from cl_lint.analysis.witnesses import Witness, regardless
from cl_lint.solve import logic
from cl_lint.solve.solver import Effort, Solver
from cl_lint.solve.terms import TRUE, Cond, Evaluation, Model, VarKind
from cl_lint.source.file import Directive
from cl_lint.symbolic.unit import Branch


class Cover(NamedTuple):
    """`reached` and `missed` are the file's own branches, without those that hold an `#error`."""

    builds: list[Witness]
    reached: list[Branch]
    missed: list[tuple[Branch, str]]


def cover(file: Engine) -> Cover:
    targets: dict[Cond, None] = {}
    for when, group in file.unit.entered():
        # Skipping a whole group is a case too: a bracket can be missing there.
        for cond in (*(branch.taken for branch in group.branches if branch.entered), group.otherwise):
            targets[regardless(logic.both(when, cond))] = None
    planner = _Planner(file, [*targets])
    builds = planner.plan([*targets] or [TRUE])
    evaluations = [Evaluation(model) for model, _ in builds]
    reached, missed = [], []
    for branch in file.unit.branches:
        if not branch.live or any(
            isinstance(item, Directive) and item.name == "error" for item in branch.arm.items
        ):
            continue
        if branch.entered and any(build.truth(regardless(branch.when)) for build in evaluations):
            reached.append(branch)
        else:
            missed.append((branch, planner.why_not(branch)))
    return Cover([options for _, options in builds], reached, missed)


class _Planner:
    """Each question gets a solver of its own, since a cover asks far more than one file's budget."""

    def __init__(self, file: Engine, targets: list[Cond]) -> None:
        self._file = file
        witnesses = file.witnesses
        errors = [logic.negate(event.when) for event in file.error_directives.events]
        self._sound = logic.all_of(
            [*witnesses.existing.parts, *map(regardless, errors + witnesses.no_hazard)]
        )
        bits = reduce(or_, (target.vars for target in targets), file.unit.vars)
        tested = file.context.formulas.variables(bits)
        self._habits = witnesses.habits(bits)
        self._preferences = witnesses.preferences(tested)
        # The options must hold for each target that a build is counted for, also by chance.
        self._targets = targets
        # Every build must define the functions that guards call, and -D gives each one value.
        self._calls = [var for var in tested if var.kind is VarKind.CALL]
        for first, second in pairwise(self._calls):
            if first.name.partition("(")[0] == second.name.partition("(")[0]:
                self._sound = logic.both(self._sound, logic.compare("==", first, second))

    def plan(self, targets: list[Cond]) -> list[tuple[Model, Witness]]:
        # The narrowest first: the wide ones are mostly met on the way.
        left = sorted(targets, key=lambda target: -len(logic.conjuncts(target)))
        builds = []
        while left:
            if build := self._build(left):
                builds.append(build)
                evaluation = Evaluation(build[0])
                left = [target for target in left[1:] if not evaluation.truth(target)]
            else:
                left = left[1:]
        return _without_spares(builds, targets)

    def _build(self, targets: list[Cond]) -> tuple[Model, Witness] | None:
        """A build for the first target that meets as many others as it can."""
        alone = cond = logic.both(self._sound, targets[0])
        answer = Solver().solve(cond)
        if not answer.possible:
            return None
        model = answer.model()
        for wish in (*self._habits, *targets[1:], *self._preferences):
            more = logic.both(cond, wish)
            if Evaluation(model).truth(wish):
                cond = more
            elif (answer := Solver().solve(more, Effort.SEARCH)).possible:
                cond, model = more, answer.model()
        for wanted in (cond, alone):
            shrunk = Solver().witness(wanted)
            options = None if shrunk is None else self._options(shrunk, wanted)
            if shrunk is not None and options is not None:
                return shrunk, options
        return None

    def _options(self, model: Model, wanted: Cond) -> Witness | None:
        met = filter(Evaluation(model).truth, self._targets)
        values = [logic.within(call, (model.get(call, 0), model.get(call, 0) + 1)) for call in self._calls]
        return self._file.witnesses.options(model, logic.all_of([wanted, *met, *values]))

    def why_not(self, branch: Branch) -> str:
        if branch.parked:
            return "a literal switches it off"
        if not branch.entered or self._file.allowed.possible(branch.when) is False:
            return "no configuration takes it"
        if self._file.witnesses.existing.possible(branch.when) is False:
            return "no options make the compiler take it"
        if Solver().possible(regardless(branch.when)) is False:
            return "it rests on a guard that cannot be evaluated"
        if Solver().possible(logic.both(self._sound, branch.when)) is False:
            return "every build that takes it may hit an #error or a guard that fails, or needs more than -D"
        return "no options for it were found"


def _without_spares(builds: list[tuple[Model, Witness]], targets: list[Cond]) -> list[tuple[Model, Witness]]:
    met = [set(filter(Evaluation(model).truth, targets)) for model, _ in builds]
    kept = list(range(len(builds)))
    for index in range(len(builds)):
        if len(kept) > 1 and met[index] <= set().union(*(met[other] for other in kept if other != index)):
            kept.remove(index)
    return [builds[index] for index in kept]
