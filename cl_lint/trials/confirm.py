"""Whether an error is a finding: whether it shows in every build of some written place.

"Every" is tested, not proved. The candidates are, in order: the builds that hold the error's own place, those
with options that the host passes together, those with some declared values, and those that take a branch that
has to do with it. For each, the error must show with the fewest options, and in a few builds that between
them turn the other guards both ways.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from cl_lint.builds.cover import covering, unmet
from cl_lint.builds.planner import Build, has_value
from cl_lint.compiler import limits
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.host.facts import OptionGroup
from cl_lint.program.regions import Region
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation
from cl_lint.solve.unknowns import regardless
from cl_lint.source import tokens
from cl_lint.source.file import Span
from cl_lint.symbolic.unit import Change
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.trial import Trial

_PLAIN_VARIATIONS = 2


class Confirmed(NamedTuple):
    """An error, the builds that have it, and the plainest of them. For a listed build, `when` is None."""

    error: Diagnostic
    trial: Trial
    when: Cond | None


class Confirmer:
    """The tests for one kernel's errors."""

    def __init__(self, compilation: Compilation) -> None:
        self._compilation = compilation
        self._program = compilation.program
        self._file = compilation.program.file
        self._planner = compilation.cover.planner

    def confirm(self, trial: Trial, error: Diagnostic) -> Confirmed | None:
        related, own = self._related(trial, error), self._planner.unpassed
        conds = dict.fromkeys(self._candidates(trial, error, related))
        candidates: list[tuple[Cond, OptionGroup | None]] = [(cond, None) for cond in conds]
        group, host = trial.build.group, self._compilation.host
        if group and self._implies(host.when(group), trial.place(error)):
            candidates.insert(1, (host.when(group), group))
        lack = logic.all_of(self.lack(trial, error))
        for cond, group in candidates:
            if not self._planner.possible(logic.all_of([cond, *own])):
                continue
            clean = (each.build for each in self._compilation.clean if group in (None, each.build.group))
            if not unmet([cond], clean) or (error.undeclared and not self._implies(cond, lack)):
                continue
            for plainest in self._trials([self._planner.build(cond)], group):
                shows = plainest.shows(error)
                varied = self._variations(cond, error, related, [trial.build, plainest.build])
                others = () if group or error.is_syntax else self._other_values(trial, error, cond)
                if shows is not False and self._survives(error, chain(others, varied), group):
                    return Confirmed(plainest.find(error) or error, plainest if shows else trial, cond)
        return None

    def _trials(self, builds: Iterable[Build | None], group: OptionGroup | None) -> list[Trial]:
        return self._compilation.trials(each._replace(group=group or each.group) for each in builds if each)

    def setting(self, trial: Trial, error: Diagnostic) -> Cond:
        """The error's place, with each related branch, and each option that it expands, as in the build."""
        truth = Evaluation(trial.build.model).truth
        related = (region.when for region in self._related(trial, error))
        names = trial.text.expanded(trial.text.names(trial.statements(error)))
        values = (has_value(var, trial.build.model) for var in self._planner.tested if var.name in names)
        return logic.all_of(
            [trial.place(error), *(w if truth(w) else logic.negate(w) for w in related), *values]
        )

    def lack(self, trial: Trial, error: Diagnostic) -> list[Cond]:
        """That a build has no declaration of the error's name or member, if other builds have one."""
        if error.span is None or not (error.undeclared or error.kind is Kind.NO_MEMBER):
            return []
        found = self._program.syntax.declarations.get(error.undeclared or error.span.text, [])
        function, truth = trial.text.function(error.span), Evaluation(trial.build.model).truth
        near = [
            each for each in found if _touch(each.site.code, function) and _touch(each.site.span, function)
        ]
        return [logic.negate(each.when) for each in near or found if not truth(each.when)]

    def _related(self, trial: Trial, error: Diagnostic) -> list[Region]:
        """The branches, taken or not, that touch the error's statement or provide a name in it."""
        spans, text = trial.statements(error), trial.text
        names, declarations = text.expanded(text.names(spans)), self._program.syntax.declarations
        found = [each for name in names for each in declarations.get(name, ())]
        if not error.is_syntax:  # a variable's type may be chosen elsewhere
            heads = [text.statement(each.site.span)._replace(end=each.site.span.start) for each in found]
            types = text.names(heads) & self._program.macros.keys()
            names |= text.expanded(types.union(*(each.specifiers or () for each in found)))
            if {"half", "double"} & names.union(*error.types):
                names |= {"cl_khr_fp16", "cl_khr_fp64"}
            found = [each for name in names for each in declarations.get(name, ())]
        code = {each.site.code for each in found}
        return [
            region
            for region, provided in self._branches
            if any(_touch(region.span, span) for span in spans)
            or not names.isdisjoint(provided)
            or not code.isdisjoint(region.code)
        ]

    @cached_property
    def _branches(self) -> list[tuple[Region, set[object]]]:
        """Each with the macros that it changes and the extensions that it enables."""
        found: list[tuple[Region, set[object]]] = []
        for region in (each for each in self._program.regions if each.branch and each.when is not TRUE):
            text = " ".join(span.text for span in region.own_text)
            macros = (step.name for step in region.steps if isinstance(step, Change))
            found.append((region, {*macros, *(tokens.names(text) if "EXTENSION" in text else ())}))
        return found

    def _candidates(self, trial: Trial, error: Diagnostic, related: list[Region]) -> Iterator[Cond]:
        place, model = trial.place(error), trial.build.model
        yield place
        declared = self._file.context.formulas.variables(self._file.declared.domain_vars)
        values = [has_value(var, model) for var in declared if self._program.syntax.mentions(var.name)]
        # If the place takes an undeclared option too, the host may never pass it with these values.
        if self._implies(logic.all_of(values), place):
            yield from (logic.both(place, value) for value in values[: limits.SUSPECT_BRANCHES])
            yield logic.all_of([place, *values])
        truth = Evaluation(model).truth
        suspects = [region for region in related if truth(region.when)]
        for region in suspects[::-1][: limits.SUSPECT_BRANCHES]:
            if error.is_syntax and any(region.holds(span) for span, _ in error.notes):
                yield logic.both(place, region.when)  # the fault is in the text of a macro there
            # A header's branch may be there for other kernels.
            elif region.span.source is self._file.source and self._implies(region.when, place):
                yield regardless(region.when)

    def _implies(self, first: Cond, second: Cond) -> bool:
        return self._planner.possible(logic.unless(first, second)) is False

    def _variations(
        self, cond: Cond, error: Diagnostic, related: list[Region], seen: list[Build]
    ) -> Iterator[Build]:
        """Builds that both take and leave out each related branch, and turn other guards as well."""
        planner = self._planner
        # If one optional branch alone is left out, a habit may take another.
        optional = (region.when for region in related if _is_optional(region))
        none = logic.all_of([logic.negate(when) for when in optional if not self._implies(cond, when)])
        sides = [*(side for region in related for side in (region.when, logic.negate(region.when))), none]
        needed = unmet(list(dict.fromkeys(map(regardless, sides))), seen)
        others = unmet(self._compilation.cover.targets, seen)
        builds = []
        for build in covering(planner, needed, True, cond, others):
            builds.append(build)
            yield build
        more = max(0, (1 if error.is_syntax else _PLAIN_VARIATIONS) - len(builds))
        yield from islice(covering(planner, unmet(others, builds), True, cond), more)

    def _survives(self, error: Diagnostic, builds: Iterator[Build], group: OptionGroup | None) -> bool:
        """Whether each of the builds has the error. The first goes alone, since it mostly settles that."""
        for size in (1, limits.VARIATIONS):
            some = list(islice(builds, size))
            # One that a stand-in has turned from its plan says nothing about the branches that it was for.
            answers = [trial.shows(error) for trial in self._trials(some, group) if trial.keeps_its_plan]
            if len(answers) < len(some) or not all(a or (a is None and error.is_syntax) for a in answers):
                return False
        return error.is_syntax or next(builds, None) is None

    def _other_values(self, trial: Trial, error: Diagnostic, cond: Cond) -> Iterator[Build]:
        """Builds with the other types or functions that the host passes. The error may suit only some."""
        distinct = {
            frozenset(m.option for m in build.seed.macros.values() if m and not m.body.isdigit()): build
            for build in self._planner.listed
            if build.seed
        }
        for seed in list(distinct.values())[: limits.VARIATIONS // 2]:
            yield from covering(self._planner, [cond], starts=[seed])
        if self._compilation.search.suspects(trial, error).stand_ins(trial.passed):
            for group, when in self._compilation.host.tied():
                yield from (
                    each._replace(group=group) for each in covering(self._planner, [when], within=cond)
                )


def _is_optional(region: Region) -> bool:
    return region.branch is not None and len(region.branch.group.branches) == 1


def _touch(first: Span, second: Span) -> bool:
    return first.source is second.source and first.start <= second.end and second.start <= first.end
