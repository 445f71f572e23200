"""A few builds that together take every reachable branch of a kernel and its headers.

This is greedy set cover. The targets are the presence conditions of the branches, of skipping each
group, and of the declared values, alone and in pairs. Each build is made for the first target left and
meets as many others as it can. With a builds file, the listed builds come first, and each other build
changes one of them as little as it can.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice, product

from cl_lint.builds.planner import Build, Planner, surely
from cl_lint.devices.opencl import OTHER_LANGUAGES
from cl_lint.program.flat import brought_in
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import FALSE, TRUE, Cond, Evaluation, Model
from cl_lint.solve.unknowns import regardless
from cl_lint.source.file import Directive, Span
from cl_lint.symbolic.unit import Branch, MacroChange

_WHOLE_RANGE = 8  # of a wider range, only the ends are built
_PAIRS = 2000


class Cover:
    """The covering builds of one kernel.

    `branches` holds each branch that builds enter and that this kernel is to cover, with its condition.
    Include guards and branches that hold an `#error` do not count. `answers` are a compiler's to the guards'
    feature tests, and `habits` what the host keeps to.
    """

    def __init__(self, file: Engine, answers: Model | None = None, habits: Iterable[Cond] = ()) -> None:
        self._file = file
        self.answers = answers or {}
        self.planner = Planner(file, habits)

    @cached_property
    def branches(self) -> dict[Directive, Cond]:
        file = self._file
        found: dict[Directive, Cond] = {}
        for _, when, branch, _ in file.program.regions:
            if branch and file.covers(branch.directive) and counts(file, branch):
                found[branch.directive] = logic.either(found.get(branch.directive, FALSE), when)
        return found

    @cached_property
    def targets(self) -> list[Cond]:
        targets = dict.fromkeys([*self._branch_targets(), *self._declared_targets()])
        return [*sorted(targets, key=self.planner.lacks_a_type), TRUE]

    def _branch_targets(self) -> Iterator[Cond]:
        own: list[Cond] = []
        in_headers: list[Cond] = []
        joined = {self._file.source.path, *self._file.declared.settings.prelude}
        used = self._used_names() if self._file.assigned is not None else set()
        for when, group in self._file.unit.entered():
            entered = [branch for branch in group.branches if branch.entered]
            # Another kernel compiles a shared header, but not with the types and macros that this one uses.
            if not any(self._file.covers(each.directive) or _provides(each, used) for each in entered):
                continue
            arms = [branch.taken for branch in entered]
            # Skipping a whole group is a case too, if a host would: a bracket can be missing there.
            is_own = entered[0].directive.source.path in joined
            if is_own and self.planner.is_usual(logic.both(when, group.otherwise)):
                arms.append(group.otherwise)
            targets = own if is_own else in_headers
            targets += (surely(logic.both(when, arm), self.answers) for arm in arms)
        for targets in (own, in_headers):
            # The narrowest first: the wide ones are mostly met on the way.
            yield from sorted(targets, key=lambda target: -len(logic.conjuncts(target)))

    def _used_names(self) -> set[str]:
        """The words of the files that it covers, and all that those expand to."""
        sources = {self._file.source, *(branch.source for branch in self.branches)}
        return brought_in(
            (word.decode() for source in sources for word in source.words), self._file.program.macros
        )

    def _declared_targets(self) -> Iterator[Cond]:
        declared, unit = self._file.declared, self._file.unit
        sources = {unit.source, *(header.source for header in unit.headers)}
        read_by_guards = []
        for name, domain in declared.domains.items():
            if any(name.encode() in source.words for source in sources):
                is_wide = isinstance(domain, range) and domain.stop - domain.start > _WHOLE_RANGE
                chosen = (domain[0], domain[-1]) if is_wide else domain
                atoms = [declared.equals(name, value) for value in chosen]
                yield from atoms
                if declared.variable(name).vars & unit.vars:
                    read_by_guards.append(atoms)
        pairs = (pair for two in combinations(read_by_guards, 2) for pair in product(*two))
        yield from map(logic.all_of, islice(pairs, _PAIRS))

    def builds(self) -> list[Build]:
        """The builds that are needed beside the listed builds."""
        planner = self.planner
        left = unmet(self.targets, planner.listed)
        needed = [target for target in left if planner.possible(target)]
        return _without_spares(list(covering(planner, needed, not planner.listed)), needed)

    def options(self, build: Build) -> Witness:
        """Options that take each branch that the build is counted for, also by chance."""
        return self.planner.options(build, logic.all_of(filter(Evaluation(build.model).truth, self.targets)))

    def taken(self, build: Build) -> set[Directive]:
        """The branches that the build is sure to take."""
        truth = Evaluation(build.model).truth
        return {
            branch
            for branch, when in self.branches.items()
            if truth(when) and truth(surely(when, build.model))
        }

    def missed(self, taken: set[Directive]) -> Iterator[tuple[Directive, str]]:
        """The kernel's other branches, and its headers' that some build should be able to take, with why."""
        for branch in self._file.unit.branches:
            if branch.live and branch.directive not in taken and counts(self._file, branch):
                when = branch.when if branch.entered else FALSE
                reason = "a literal switches it off" if branch.parked else self.why_not(when)
                yield branch.directive, reason
        for directive, when in self.branches.items():
            is_in_header = directive.source is not self._file.source
            if is_in_header and directive not in taken and self.planner.possible(when) is not False:
                yield directive, self.why_not(when)

    def other_language(self, when: Cond) -> str | None:
        """The language that could take a branch which OpenCL C cannot. `__cplusplus` alone is the host's."""
        file = self._file
        for language, macros in () if file.devices else OTHER_LANGUAGES:
            model = {var: macros[var.name] for var in when.variables() if var.name in macros}
            is_asked = any(var.name != "__cplusplus" for var in model)
            is_out = is_asked and file.allowed.possible(when) and not file.witnesses.existing.possible(when)
            if is_out and self.planner.possible(logic.substitute(when, model)):
                return language
        return None

    def why_not(self, when: Cond) -> str:
        if self._file.allowed.possible(when) is False:
            return "no configuration takes it"
        if self._file.on_devices.possible(when) is False:
            return "it is for another device"
        if Solver().possible(logic.both(self.planner.existing, when)) is False:
            language = self.other_language(when)
            return f"it is for {language}" if language else "no options make the compiler take it"
        answered = logic.substitute(when, self.answers)
        if answered is not when and self.planner.possible(answered) is False:
            return "it is for a compiler that answers its feature test otherwise"
        if Solver().possible(regardless(when)) is False:
            return "it rests on a guard that cannot be evaluated"
        if self.planner.possible(when) is False:
            return "every build that takes it may hit an #error or a guard that fails, or needs more than -D"
        return "no options for it were found"


def counts(file: Engine, branch: Branch) -> bool:
    """Whether the branch is one to build: no include guard, and without an `#error`."""
    if branch.arm.error:
        return False
    source = branch.directive.source
    outline = file.outline if source is file.source else file.header_cache.loader.header(source.path)
    return outline.include_guard is None or outline.include_guard.directive is not branch.directive


def _provides(branch: Branch, names: set[str]) -> bool:
    """Whether a branch defines one of these macros, or some type."""
    typedefs = (step.text for step in branch.items if isinstance(step, Span) and "typedef" in step.text)
    macros = (step.name for step in branch.items if isinstance(step, MacroChange))
    return not names.isdisjoint(macros) or any(typedefs)


def covering(
    planner: Planner,
    targets: list[Cond],
    packed: bool = True,
    within: Cond = TRUE,
    wishes: Sequence[Cond] = (),
    starts: Sequence[Build] = (),
) -> Iterator[Build]:
    """Builds `within` a condition, each for the first target that the earlier ones have not met.

    If `packed`, each meets as many of the other targets as it can, and then of the wishes that are left.
    """
    while targets:
        first, *targets = targets
        if build := planner.build(logic.both(within, first), [*targets, *wishes] if packed else (), starts):
            targets, wishes = unmet(targets, [build]), unmet(wishes, [build])
            yield build


def unmet(targets: Sequence[Cond], builds: Iterable[Build]) -> list[Cond]:
    truths = [Evaluation(build.model).truth for build in builds]
    return [target for target in targets if not any(truth(target) for truth in truths)]


def _without_spares(builds: list[Build], targets: list[Cond]) -> list[Build]:
    met = [set(filter(Evaluation(build.model).truth, targets)) for build in builds]
    kept = list(range(len(builds)))
    for index in range(len(builds)):
        if len(kept) > 1 and met[index] <= set().union(*(met[other] for other in kept if other != index)):
            kept.remove(index)
    return [builds[index] for index in kept]
