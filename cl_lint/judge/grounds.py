"""The grounds on which a suspect is a finding.

A kernel does not say which options its host combines, so "some build fails" is not enough. Each ground picks
builds that somebody is known to want, and asks the suspect whether they all fail. The first that holds
speaks.
"""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Generic, TypeVar

from cl_lint.builds.host_groups import kept_apart, passing
from cl_lint.builds.listed import listed_builds
from cl_lint.devices.opencl import compiler_may_define
from cl_lint.heuristics import idioms
from cl_lint.host.facts import Form, OptionGroup
from cl_lint.program.regions import Region
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Var, VarKind
from cl_lint.solve.unknowns import regardless
from cl_lint.suspects.suspect import Suspect
from cl_lint.symbolic.unit import Branch

_PERMUTATIONS = 16  # of the declared values, tried for one suspect

_Failure = TypeVar("_Failure")


class Ground(Enum):
    """Why a suspect is reported."""

    ALWAYS = "always"
    BRANCH = "branch"
    DECLARED = "declared"
    LISTED = "listed"
    HOST = "host"
    CHANGE = "change"
    POSSIBLE = "possible"  # no ground holds, which only `maybe-undeclared` reports


@dataclass(frozen=True)
class Verdict(Generic[_Failure]):
    """A ground that holds, and a `build` that fails. It may rest on a `branch`, or a host's `group`."""

    ground: Ground
    build: _Failure
    branch: Branch | None = None
    group: OptionGroup | None = None


class Grounds:
    """The grounds, for the suspects of one program."""

    def __init__(self, file: Engine) -> None:
        self._file = file

    def verdict(self, suspect: Suspect[_Failure]) -> Verdict[_Failure] | None:
        return (
            self._in_every_build(suspect)
            or self._in_a_written_branch(suspect)
            or self._under_declared_values(suspect)
            or self._in_a_listed_build(suspect)
            or self._under_the_hosts_options(suspect)
            or self._under_options_passed_apart(suspect)
            or self._broken_by_the_change(suspect)
        )

    def _in_every_build(self, suspect: Suspect[_Failure]) -> Verdict[_Failure] | None:
        """Every accepted build that has the code fails."""
        for place in suspect.places:
            if build := suspect.throughout(place):
                return Verdict(Ground.ALWAYS, build)
        return None

    def _in_a_written_branch(self, suspect: Suspect[_Failure]) -> Verdict[_Failure] | None:
        """Every build that takes some branch fails, and somebody has written that branch to be taken."""
        place = suspect.places[0]
        for region in suspect.branches():
            leaves_the_place = region.when.mask & ~place.mask
            if leaves_the_place or region.when is place or not self._is_written_to_be_taken(region):
                continue
            build = suspect.throughout(regardless(region.when))
            if build and not self._may_be_for_other_programs(region, suspect):
                return Verdict(Ground.BRANCH, build, region.branch)
        return None

    def _is_written_to_be_taken(self, region: Region) -> bool:
        """Whether a branch is no default. A header's counts only if the change has written it."""
        file = self._file
        if region.branch is None or region.branch in self._defaults or not region.steps:
            return False
        is_joined = any(unit.source is region.span.source for unit in file.unit.joined)
        return is_joined or file.is_changed(region.branch.directive.span)

    def _may_be_for_other_programs(self, region: Region, suspect: Suspect[_Failure]) -> bool:
        """Whether a branch is another fragment's, and the host does not switch its options on and off."""
        file, source = self._file, region.span.source
        if source is suspect.source or source.path not in file.program.prelude:
            return False
        options = file.context.formulas.variables(region.when.vars & suspect.options)
        return not all(file.host.passes_optionally(var.name) for var in options)

    @cached_property
    def _defaults(self) -> set[Branch | None]:
        """The branches that are there only in case nobody passes an option."""
        found: set[Branch | None] = set()
        for branch in self._file.unit.joined_branches:
            if branch.parent in found or idioms.defaults(branch):
                found.add(branch)
        return found

    def _under_declared_values(self, suspect: Suspect[_Failure]) -> Verdict[_Failure] | None:
        """Some permutation of the declared values fails, whatever the other macros are."""
        declared = self._file.context.formulas.variables(suspect.options & self._file.declared.domain_vars)
        untried = TRUE
        for _ in range(_PERMUTATIONS if declared else 0):
            model = suspect.example(untried)
            if model is None:
                break
            permutation = logic.as_in(model, declared)
            if build := suspect.throughout(permutation):
                return Verdict(Ground.DECLARED, build)
            untried = logic.unless(untried, permutation)
        return None

    def _in_a_listed_build(self, suspect: Suspect[_Failure]) -> Verdict[_Failure] | None:
        """A listed or recorded build fails."""
        build = suspect.in_listed_build()
        return Verdict(Ground.LISTED, build) if build else None

    def _under_the_hosts_options(self, suspect: Suspect[_Failure]) -> Verdict[_Failure] | None:
        """Every build fails that has some options which the host surely passes together to this program."""
        file = self._file
        for group in suspect.host_groups():
            if group.tied and (build := suspect.throughout(passing(group, file), group)):
                return Verdict(Ground.HOST, build, group=group)
        return None

    def _under_options_passed_apart(self, suspect: Suspect[_Failure]) -> Verdict[_Failure] | None:
        """Two options must agree, and the host passes one without the other.

        One option may imply another in ways that no text shows, so each must fail alone.
        """
        file, host = self._file, self._file.host
        around = (region.when for region in suspect.branches())
        for place in dict.fromkeys(logic.both(suspect.places[0], when) for when in (TRUE, *around)):
            pair = file.context.formulas.variables(suspect.options & ~place.vars)
            if len(pair) != 2:
                continue
            apart = logic.both(place, logic.differ(*map(logic.is_defined, pair)))
            if suspect.may_fail(logic.unless(place, apart)) or not all(
                host.passes_optionally(var.name) for var in pair
            ):
                continue
            builds = [suspect.throughout(logic.both(apart, logic.is_defined(var))) for var in pair]
            for build, own, other in zip(builds, pair, pair[::-1], strict=True):
                for group in host.groups_with([own.name]) if all(builds) else ():
                    if build and own.name in group.macros and other.name not in group.macros:
                        return Verdict(Ground.HOST, build, group=group)
        return None

    def _broken_by_the_change(self, suspect: Suspect[_Failure]) -> Verdict[_Failure] | None:
        """A build fails that did not before the change."""
        build = suspect.regression(self._passable) if self._file.before else None
        return Verdict(Ground.CHANGE, build) if build else None

    def _passable(self, options: list[Var]) -> Cond:
        """That some options are set as a host may have set them on both sides of the change.

        A value that the old guards did not name is as new as a new option.
        """
        file = self._file
        assert file.before is not None
        named = file.before.witnesses.named_values
        conds = [
            named.assumption(var)
            for var in options
            if var.vars & file.before.unit.vars & ~file.declared.domain_vars
        ]
        conds += (logic.negate(logic.is_defined(var)) for var in options if self._is_unpassed(var))
        return logic.all_of([*conds, *kept_apart(options, file)])

    def _is_unpassed(self, var: Var) -> bool:
        """Whether no build of this program has an option on both sides of the change."""
        file, name = self._file, var.name
        assert file.before is not None
        if file.is_retired(var):
            return True
        if var.kind is not VarKind.MACRO or name in file.declared.domains or compiler_may_define(name):
            return False
        evidence = file.host.evidence(name)
        if self._is_for_other_kernels(
            var, is_spelled=bool(evidence and evidence.whole and evidence.form <= Form.KEY)
        ):
            return True
        if evidence:
            return False
        own = [macro for unit in file.unit.joined for macro in unit.macros_by_name.get(name, ())]
        is_own_mark = bool(own) and not any(macro.body for macro in own)
        return is_own_mark or not (file.before.reads(var) or listed_builds(file))

    def _is_for_other_kernels(self, var: Var, is_spelled: bool) -> bool:
        """Whether only a shared header tests an option, which only other kernels get or set."""
        file, name = self._file, var.name
        if any(var.vars & branch.when.vars for branch in file.unit.joined_branches):
            return False
        if not is_spelled:
            return file.host.found and name not in file.unit.defined_names and file.names.is_defined(name)
        return bool(file.host.groups) and all(name not in group.macros for group in file.host.groups)
