"""When a broken build is a finding.

A kernel does not say which options its host combines, so "some build fails" is not enough. A fault is
certain if it shows in every build that has the use, in every build that takes some written branch, or
under declared values or a listed build whatever the other macros are, or whenever two options differ that
the host passes apart. Builds are those that the file accepts and a host would ask for.
"""

from collections.abc import Iterator
from enum import Enum
from functools import cache, cached_property
from typing import NamedTuple

from cl_lint.builds.listed import listed_builds, model_of
from cl_lint.heuristics import idioms
from cl_lint.limits import Budget
from cl_lint.names import limits
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve import logic, values
from cl_lint.solve.terms import FALSE, TRUE, Cond, Evaluation, Model, Var
from cl_lint.solve.unknowns import regardless
from cl_lint.source.file import Source
from cl_lint.source.paths import display
from cl_lint.symbolic.unit import Branch
from cl_lint.syntax.limits import PASTED_VALUES


class Ground(Enum):
    """Why a fault is reported."""

    ALWAYS = "always"
    BRANCH = "branch"
    DECLARED = "declared"
    LISTED = "listed"
    LOST = "lost"  # the build had the name before the change
    HOST = "host"  # it takes two options to agree, and the host passes them apart
    POSSIBLE = "possible"  # it depends on which options the host combines


class Suspicion(NamedTuple):
    """Code at a `place` that is wrong where `failing` holds. The `unknown` builds say nothing.

    `when` narrows the place to the builds that have the wrong tokens, which a macro may bring.
    """

    place: Cond
    when: Cond
    failing: Cond
    unknown: Cond = FALSE
    source: Source | None = None  # the file that it is written in

    @property
    def shown(self) -> Cond:
        """The builds that are known to fail."""
        return logic.unless(self.failing, self.unknown)

    def excusing(self, builds: Cond) -> "Suspicion":
        return self if builds is FALSE else self._replace(unknown=logic.either(self.unknown, builds))


class Verdict(NamedTuple):
    """A failing build. `branch` is the written branch that always fails, and `origin` the listed build."""

    ground: Ground
    model: Model
    witness: Witness
    branch: Branch | None = None
    origin: str = ""

    def has(self, cond: Cond) -> bool:
        """Whether a condition holds in the failing build."""
        return Evaluation(self.model).truth(cond)


class Listed(NamedTuple):
    """A build of the builds file."""

    model: Model
    witness: Witness
    origin: str


class Judge:
    """The judge of one file's suspicions."""

    def __init__(self, file: Engine) -> None:
        self._file = file
        self.is_ever_certain = cache(self._is_ever_certain)
        self._samples: dict[int, int] = {}
        self._declared = file.declared.domain_vars
        self._proofs = Budget(
            limits.PROOF_VARIABLES, "its proofs read macros more than the limit of {} times"
        )

    @cached_property
    def _branches(self) -> list[Branch]:
        """Those that show that somebody means to take them. A default is there in case nobody does."""
        defaults: set[Branch | None] = set()
        branches = self._file.unit.joined_branches
        for branch in branches:
            if branch.parent in defaults or idioms.defaults(branch):
                defaults.add(branch)
        return [b for b in branches if b.live and b.entered and b.items and b not in defaults]

    @cached_property
    def _evidence(self) -> int:
        """The variables that the file's own guards test, or that settings or a device decide."""
        found = self._declared | logic.variables_in(branch.when for branch in self._file.unit.joined_branches)
        for var in self._file.context.formulas.variables(self._file.unit.vars) if self._file.devices else ():
            found |= var.vars if all(device.decides(var.name) for device in self._file.devices) else 0
        return found

    @cached_property
    def listed(self) -> list[Listed]:
        return [
            Listed(model_of(self._file, build), tuple(build.options), build.origin)
            for build in listed_builds(self._file)
            if not build.unknown
        ]

    def likely_values(self, var: Var) -> list[int]:
        """The numbers that guards name for a macro, and those that listed builds pass."""
        named = self._file.witnesses.named_values.assumption(var)
        numbers = () if named is TRUE else values.intersect(named.values, (0,))
        found = set(values.members(numbers) if values.size(numbers) <= PASTED_VALUES else ())
        return sorted(found.union(build.model[var] for build in self.listed if var in build.model))

    def may_be_certain(self, suspicion: Suspicion) -> bool:
        """A quick test, which most suspicions fail."""
        when, failing = suspicion.when, suspicion.failing
        solver = self._file.solver
        if failing is FALSE:
            return False
        if self._rests_on_headers(failing) and not (self.listed or failing.vars & self._declared):
            is_throughout = failing is when or not when.mask & ~failing.mask
            if not is_throughout or not solver.refuted(logic.unless(when, failing)):
                return False
        return not solver.refuted(failing)

    def _is_ever_certain(self, lacking: Cond) -> bool:
        """Whether the lack of a macro can be certain at any place. It is asked once, for all the uses."""
        if self.listed or lacking.vars & self._declared:
            return True
        places = {branch.when for branch in self._branches if branch.taken.vars & lacking.vars}
        return any(self._always(place, lacking) is not None for place in (TRUE, *places))

    def _rests_on_headers(self, failing: Cond) -> bool:
        """Whether it takes options that only headers test. Those may be there for other kernels."""
        return bool(failing.vars & ~self._evidence)

    def certain(self, suspicion: Suspicion) -> Verdict | None:
        if self._file.allowed.refuted(suspicion.shown):
            return None
        return (
            self._throughout(suspicion.place, suspicion, Ground.ALWAYS, suspicion.when)
            or next(self._by_branch(suspicion), None)
            or self._by_declared_values(suspicion)
            or self._by_listed_build(suspicion.shown)
            or next(self._by_host(suspicion), None)
        )

    def possible(self, suspicion: Suspicion) -> Verdict | None:
        if self._file.allowed.refuted(suspicion.shown):
            return None
        usual = self._file.witnesses.usual(suspicion.place, suspicion.failing)
        return self._verdict(usual, suspicion.shown, Ground.POSSIBLE)

    def _throughout(
        self, place: Cond, suspicion: Suspicion, ground: Ground, when: Cond = TRUE
    ) -> Verdict | None:
        """A verdict if every usual build in `place` fails, as far as `when` holds in it."""
        usual = self._always(place, suspicion.failing, when)
        return None if usual is None else self._verdict(usual, logic.both(place, suspicion.shown), ground)

    def _always(self, place: Cond, failing: Cond, when: Cond = TRUE) -> Cond | None:
        """The usual builds in `place` where `when` holds, if all of them fail."""
        witnesses = self._file.witnesses
        if place.mask & when.mask & ~failing.mask & self._usual_samples(failing):
            return None
        self._proofs.spend(failing.vars.bit_count())
        usual = logic.both(witnesses.usual(place, failing), when)
        is_proved = when is failing or witnesses.accepted.possible(logic.unless(usual, failing)) is False
        return usual if is_proved else None

    def _usual_samples(self, about: Cond) -> int:
        """The samples that are accepted builds and keep every habit about these macros."""
        if about.vars not in self._samples:
            witnesses = self._file.witnesses
            mask = logic.all_of(witnesses.habits(about.vars)).mask
            for part in witnesses.accepted.parts:
                mask &= part.mask if part.vars & about.vars else mask
            self._samples[about.vars] = mask
        return self._samples[about.vars]

    def _by_branch(self, suspicion: Suspicion) -> Iterator[Verdict]:
        failing, tried = suspicion.failing, set()
        for branch in () if self._rests_on_headers(failing) else self._branches:
            leaves_place = branch.when.mask & ~suspicion.place.mask
            if branch.taken.vars & failing.vars and not leaves_place and branch.when is not suspicion.place:
                is_near = branch.directive.source in (self._file.source, suspicion.source)
                if (branch.when, is_near) not in tried:
                    tried.add((branch.when, is_near))
                    verdict = self._throughout(branch.when, suspicion, Ground.BRANCH)
                    # Another fragment's branch may be there for other programs.
                    options = self._file.context.formulas.variables(branch.when.vars & failing.vars)
                    if verdict and (is_near or all(self._file.host.switches(var.name) for var in options)):
                        yield verdict._replace(branch=branch)

    def _by_declared_values(self, suspicion: Suspicion) -> Verdict | None:
        """Try the permutations that can fail, until one fails whatever the other macros are."""
        witnesses = self._file.witnesses
        declared = witnesses.formulas.variables(suspicion.failing.vars & self._declared)
        candidates = suspicion.shown
        for _ in range(limits.PERMUTATIONS if declared else 0):
            model = witnesses.model(logic.both(candidates, witnesses.no_error))
            if model is None:
                break
            permutation = logic.as_in(model, declared)
            if verdict := self._throughout(permutation, suspicion, Ground.DECLARED):
                return verdict
            candidates = logic.unless(candidates, permutation)
        return None

    def _by_listed_build(self, failing: Cond) -> Verdict | None:
        failing = regardless(failing) if self.listed else TRUE
        for model, options, origin in self.listed:
            if Evaluation(model).truth(failing):
                return Verdict(Ground.LISTED, model, options, origin=origin)
        return None

    def _by_host(self, suspicion: Suspicion) -> Iterator[Verdict]:
        """One option may imply another in ways that no text shows. But two that must agree go together."""
        failing, host = suspicion.failing, self._file.host
        around = (branch.when for branch in self._branches if branch.taken.vars & failing.vars)
        for place in dict.fromkeys(logic.both(suspicion.place, when) for when in (TRUE, *around)):
            if (options := failing.vars & ~place.vars).bit_count() != 2:
                continue
            pair = self._file.context.formulas.variables(options)
            apart = logic.differ(*map(logic.is_defined, pair))
            if not self._file.solver.refuted(logic.all_of([place, failing, logic.negate(apart)])):
                continue
            alone = (logic.all_of([place, apart, logic.is_defined(var)]) for var in pair)
            verdicts = list(filter(None, (self._throughout(each, suspicion, Ground.HOST) for each in alone)))
            if len(verdicts) == 2 and all(host.switches(var.name) for var in pair):
                for verdict, (own, other) in zip(verdicts, (pair, pair[::-1]), strict=True):
                    yield from (
                        verdict._replace(origin=f"{display(group.path)}:{group.line}")
                        for group in host.groups
                        if own.name in group.macros and other.name not in group.macros
                    )

    def _verdict(self, usual: Cond, failing: Cond, ground: Ground) -> Verdict | None:
        witnesses = self._file.witnesses
        wanted = regardless(logic.both(usual, failing))
        if not witnesses.accepted.possible(wanted):
            return None
        model = witnesses.model(logic.both(wanted, witnesses.no_error))
        witness = None if model is None else witnesses.options(model, witnesses.essentials(failing))
        return None if model is None or witness is None else Verdict(ground, model, witness)
