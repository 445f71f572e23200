"""A suspect whose failing builds are a formula, so that "every build fails" is a proof.

    #if PACKED
    int at = 4 * i;     `at` is declared where PACKED != 0
    #else
    out[at] = 0;        its place is PACKED == 0, and so is `failing`
    #endif

Builds are those that the file accepts and that a host would ask for. Most questions are settled by the
samples, with no search.
"""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from cl_lint.builds.listed import listed_builds, model_of
from cl_lint.host.facts import OptionGroup
from cl_lint.limits import Budget
from cl_lint.program.regions import Region
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import FALSE, TRUE, Cond, Evaluation, Model, Var, VarKind
from cl_lint.solve.unknowns import regardless
from cl_lint.source.file import Source
from cl_lint.suspects import limits


class Fault(NamedTuple):
    """Code at a `place` that is wrong where `failing` holds. The `unknown` builds say nothing.

    `when` narrows the place to the builds that have the wrong tokens, which a macro may bring. The `lost`
    builds fail too, and did not before the change.
    """

    place: Cond
    when: Cond
    failing: Cond
    unknown: Cond = FALSE
    lost: Cond = FALSE

    def excusing(self, builds: Cond) -> "Fault":
        return self._replace(unknown=logic.either(self.unknown, builds))


class FailingBuild(NamedTuple):
    """A build that fails, and its options. `origin` says where it is listed, if it is."""

    model: Model
    witness: Witness
    origin: str = ""
    mix: Cond | None = None  # the options that it rests on, if only the revision before vouches for them

    def has(self, cond: Cond) -> bool:
        return Evaluation(self.model).truth(cond)


class Prover:
    """The proofs about one program's faults, which share a budget."""

    def __init__(self, file: Engine) -> None:
        self.file = file
        self.pruner = Solver()  # for the quick tests, which must not use up the file's steps
        self.can_be_certain = cache(self._can_be_certain)
        self._usual_samples = cache(self._samples_about)
        self._declared = file.declared.domain_vars
        self._proofs = Budget(
            limits.PROOF_VARIABLES, "its proofs read macros more than the limit of {} times"
        )

    @cached_property
    def listed(self) -> list[FailingBuild]:
        """The listed builds whose macros are all known, and that the host still makes."""
        tested = self.file.origins.tested
        return [
            FailingBuild(model_of(self.file, build), tuple(build.options), build.origin)
            for build in listed_builds(self.file)
            if not (build.unknown or build.is_outdated or build.made_names & tested)
        ]

    @cached_property
    def _own_options(self) -> int:
        """The variables that the file's own guards test, or that settings or a device decide."""
        file = self.file
        found = self._declared | logic.variables_in(branch.when for branch in file.unit.joined_branches)
        for var in file.context.formulas.variables(file.unit.vars) if file.devices else ():
            if all(device.decides(var.name) for device in file.devices):
                found |= var.vars
        return found

    def rests_on_headers(self, failing: Cond) -> bool:
        """Whether failing takes options that only headers test. Those may be there for other kernels."""
        return bool(failing.vars & ~self._own_options)

    def may_be_certain(self, fault: Fault) -> bool:
        """A quick test for whether any ground but a change can hold. Most faults fail it."""
        when, failing, solver = fault.when, fault.failing, self.file.solver
        is_stated = self.listed or failing.vars & self._declared
        must_always_fail = self.rests_on_headers(failing) and not is_stated
        if must_always_fail and (
            when.mask & ~failing.mask or not solver.refuted(logic.unless(when, failing))
        ):
            return False
        return not solver.refuted(failing)

    def _can_be_certain(self, lacking: Cond) -> bool:
        """Whether the lack of a macro can be certain at any place. It is asked once, for all the uses."""
        if self.listed or lacking.vars & self._declared:
            return True
        places = dict.fromkeys(region.when for region in self.branches_on(lacking))
        return any(self.always(place, lacking) is not None for place in (TRUE, *places))

    def branches_on(self, cond: Cond) -> Iterator[Region]:
        """The program's own branches whose guards share a variable with a condition."""
        for branch in self.file.unit.joined_branches:
            if branch.taken.vars & cond.vars and branch.live and branch.entered:
                yield Region(branch.arm.content, branch.when, branch, branch.items)

    def always(self, builds: Cond, failing: Cond, when: Cond = TRUE) -> Cond | None:
        """The usual ones of some builds, as far as `when` holds in them, if all of those fail."""
        witnesses = self.file.witnesses
        if builds.mask & when.mask & ~failing.mask & self._usual_samples(failing.vars):
            return None
        self._proofs.spend(failing.vars.bit_count())
        usual = logic.both(witnesses.usual(builds, failing), when)
        is_proved = when is failing or witnesses.accepted.possible(logic.unless(usual, failing)) is False
        return usual if is_proved else None

    def _samples_about(self, variables: int) -> int:
        """The samples that are accepted builds and keep every habit about these variables."""
        witnesses = self.file.witnesses
        mask = logic.all_of(witnesses.habits(variables)).mask
        for part in witnesses.accepted.parts:
            if part.vars & variables:
                mask &= part.mask
        return mask

    def failing_build(self, usual: Cond, failing: Cond) -> FailingBuild | None:
        """A failing build among the `usual` ones, with only the options that failing needs."""
        witnesses = self.file.witnesses
        wanted = regardless(logic.both(usual, failing))
        if not witnesses.accepted.possible(wanted):
            return None
        model = witnesses.model(logic.both(wanted, witnesses.no_error))
        witness = None if model is None else witnesses.options(model, witnesses.essentials(failing))
        return None if model is None or witness is None else FailingBuild(model, witness)


class FormulaSuspect:
    """A fault that is written in `source`, as a `Suspect`."""

    def __init__(self, prover: Prover, fault: Fault, source: Source) -> None:
        self.source = source
        self.places = [fault.place]
        self.options = fault.failing.vars
        self._prover = prover
        self._fault = fault
        self._shown = logic.unless(fault.failing, fault.unknown)
        if prover.file.allowed.refuted(self._shown):
            self._shown, self.options = FALSE, 0

    def branches(self) -> Iterator[Region]:
        if not self._prover.rests_on_headers(self._fault.failing):
            yield from self._prover.branches_on(self._fault.failing)

    def host_groups(self) -> list[OptionGroup]:
        """The host's groups that may show the fault. There are none unless a build with all options fails."""
        file = self._prover.file
        options = [var for var in file.context.formulas.variables(self.options) if var.kind is VarKind.MACRO]
        if options and self.may_fail(logic.all_of(map(logic.is_defined, options))):
            return file.host.groups_with(tuple(var.name for var in options))
        return []

    def may_fail(self, builds: Cond) -> bool:
        return not self._prover.pruner.refuted(logic.both(builds, self._shown))

    def example(self, builds: Cond) -> Model | None:
        witnesses = self._prover.file.witnesses
        return witnesses.model(logic.all_of([builds, self._shown, witnesses.no_error]))

    def throughout(self, builds: Cond, group: OptionGroup | None = None) -> FailingBuild | None:
        fault = self._fault
        if group:  # its options must decide by themselves, and most of them have no bearing
            builds = logic.all_of(part for part in logic.conjuncts(builds) if part.vars & self.options)
            if not self._prover.pruner.refuted(logic.unless(builds, fault.failing)):
                return None
        if self._shown is FALSE:
            return None
        usual = self._prover.always(builds, fault.failing, fault.when if builds is fault.place else TRUE)
        return None if usual is None else self._prover.failing_build(usual, logic.both(builds, self._shown))

    def in_listed_build(self) -> FailingBuild | None:
        return next((build for build in self._prover.listed if build.has(regardless(self._shown))), None)

    def regression(self, passable: Callable[[list[Var]], Cond]) -> FailingBuild | None:
        lost = self._fault.lost
        build = self._among(logic.both(lost, passable(lost.variables())))
        return build and build._replace(mix=self._fault.lost)

    def in_some_mix(self) -> FailingBuild | None:
        """A build that fails if the host combines its options, which it may never do."""
        return self._among(self._fault.failing)

    def _among(self, failing: Cond) -> FailingBuild | None:
        file, shown = self._prover.file, logic.unless(failing, self._fault.unknown)
        if file.allowed.refuted(shown):
            return None
        return self._prover.failing_build(file.witnesses.usual(self._fault.place, failing), shown)
