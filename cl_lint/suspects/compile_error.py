"""An error of clang's as a suspect.

"Every build fails" is tested, not proved. The error must show with the fewest options, and in a few builds
that between them take and leave out each branch that has to do with it, and turn the other guards both ways.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from cl_lint.builds.cover import covering, unmet
from cl_lint.builds.planner import Build, has_value
from cl_lint.compiler import limits
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.devices.builtins import is_builtin
from cl_lint.host.facts import OptionGroup
from cl_lint.program.regions import Region
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation, Model, Var, VarKind, holds
from cl_lint.solve.unknowns import regardless
from cl_lint.source.file import Span
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.old_revision import OldRevision
from cl_lint.trials.paths import in_statements
from cl_lint.trials.trial import Trial

_PLAIN_VARIATIONS = 2


class FailingTrial(NamedTuple):
    """An error, the plainest trial that has it, and the builds that do, unless that one is listed."""

    error: Diagnostic
    trial: Trial
    when: Cond | None


class CompileSuspect:
    """One error of a trial, which lies in the project's files, as a `Suspect`."""

    def __init__(
        self, compilation: Compilation, old: OldRevision | None, trial: Trial, error: Diagnostic
    ) -> None:
        assert error.span is not None
        self.trial, self.error, self.span, self.source = trial, error, error.span, error.span.source
        self.place = trial.place(error)
        self.compilation = compilation
        self._old = old
        self.file = compilation.file
        self.device = compilation.file.declared.settings.device
        self._planner = compilation.planner
        self._truth = Evaluation(trial.build.model).truth

    @cached_property
    def places(self) -> list[Cond]:
        """A syntax error may lie in the text of a macro, which has a place of its own."""
        cited = (self.trial.text.region_at(span) for span, _ in self.error.notes if self.error.is_syntax)
        narrower = (logic.both(self.place, regardless(region.when)) for region in cited if region)
        return list(dict.fromkeys([self.place, *narrower]))

    @cached_property
    def options(self) -> int:
        file = self.file
        declared = file.context.formulas.variables(file.declared.domain_vars)
        return self.setting.vars | logic.variables_in(
            var for var in declared if file.syntax.mentions(var.name)
        )

    @property
    def is_chosen(self) -> bool:
        """Whether options that nobody has stated lead to the error."""
        trial, domains = self.trial, self.file.declared.domains
        names = (var.name for var in self.place.variables() if var.name not in domains)
        return not trial.is_listed and (trial.build.group is not None or not all(map(is_builtin, names)))

    def branches(self) -> list[Region]:
        taken = [region for region in self._related if self._truth(region.when)]
        return taken[::-1][: limits.SUSPECT_BRANCHES]

    def host_groups(self) -> list[OptionGroup]:
        """Each group gets a build of its own, so only this build's is in question."""
        return [self.trial.build.group] if self.trial.build.group else []

    def may_fail(self, builds: Cond) -> bool:
        return self._truth(builds)

    def example(self, builds: Cond) -> Model | None:
        return self.trial.build.model if self._truth(builds) else None

    def in_listed_build(self) -> FailingTrial | None:
        return FailingTrial(self.error, self.trial, None) if self.trial.is_listed else None

    def throughout(self, builds: Cond, group: OptionGroup | None = None) -> FailingTrial | None:
        trial, error, compilation = self.trial, self.error, self.compilation
        if trial.is_listed:
            return None
        if group:
            builds = compilation.host.when(group)
        clean = (each.build for each in compilation.clean if group in (None, each.build.group))
        if not unmet([builds], clean) or not self._implies(builds, self.place):
            return None
        if not self._planner.possible(logic.all_of([builds, *self._planner.unpassed])):
            return None
        if error.undeclared and not self._implies(builds, logic.all_of(self.lack)):
            return None
        for plainest in self._trials([self._planner.build(builds)], group):
            shows = plainest.shows(error)
            varied = self._variations(builds, [trial.build, plainest.build])
            others = () if group or error.is_syntax else self._with_other_values(builds)
            if shows is not False and self._survives(chain(others, varied), group):
                found = FailingTrial(plainest.find(error) or error, plainest if shows else trial, builds)
                return None if self._old and self._old.had(found.trial, found.error) else found
        return None

    def regression(self, passable: Callable[[list[Var]], Cond]) -> FailingTrial | None:
        """A new option is left out even if the host has it, since no mix with it is known to be passed."""
        before, old, planner, trial = self.file.before, self._old, self._planner, self.trial
        assert before is not None and old is not None
        new = [var for var in self.setting.variables() if var.kind is VarKind.MACRO and not before.reads(var)]
        tested = dict.fromkeys([*trial.planned, *self.setting.variables()])
        options = [var for var in tested if var not in planner.of_compiler]
        usual = self.file.witnesses.usual(self.place, self.setting)
        within = logic.unless(
            logic.both(usual, passable(options)),
            logic.any_of(logic.is_defined(var) for var in new if var in options),
        )
        builds = [
            planner.build(logic.both(cond, within)) for cond in dict.fromkeys([self.place, self.setting])
        ]
        if holds(within, trial.planned):
            builds.append(trial.as_planned)
        for other in self._trials(builds, trial.build.group):
            if (error := other.find(self.error)) and old.compiled(other, error):
                return FailingTrial(error, other, CompileSuspect(self.compilation, old, other, error).setting)
        return None

    @cached_property
    def setting(self) -> Cond:
        """The error's place, with each related branch, and each option that it expands, as in its build."""
        trial, truth = self.trial, self._truth
        sides = (each.when if truth(each.when) else logic.negate(each.when) for each in self._related)
        names = trial.expanded(trial.statements(self.error))
        values = (has_value(var, trial.build.model) for var in self._planner.tested if var.name in names)
        return logic.all_of([self.place, *sides, *values])

    @cached_property
    def lack(self) -> list[Cond]:
        """That a build has no declaration of the error's name or member, if other builds have one."""
        error = self.error
        if not (error.undeclared or error.kind is Kind.NO_MEMBER):
            return []
        name = error.undeclared or self.span.text
        found, function = self.file.syntax.declarations.get(name, []), self.trial.text.function(self.span)
        near = [
            each for each in found if _touch(each.site.code, function) and _touch(each.site.span, function)
        ]
        conds = [each.when for each in (*(near or found), *self.file.program.providers.get(name, ()))]
        return [logic.negate(when) for when in conds if not self._truth(when)]

    @cached_property
    def _related(self) -> list[Region]:
        """The branches, taken or not, that touch the error's statement or provide a name in it."""
        error, text, program = self.error, self.trial.text, self.file.program
        spans, declarations = self.trial.statements(error), self.file.syntax.declarations
        names = text.expanded(text.names(spans))
        found = [each for name in names for each in declarations.get(name, ())]
        if not error.is_syntax:  # a variable's type may be chosen elsewhere
            heads = [text.statement(each.site.span)._replace(end=each.site.span.start) for each in found]
            types = text.names(heads) & program.macros.keys()
            names |= text.expanded(types.union(*(each.specifiers or () for each in found)))
            if {"half", "double"} & names.union(*error.types):
                names |= {"cl_khr_fp16", "cl_khr_fp64"}
            found = [each for name in names for each in declarations.get(name, ())]
        code = {each.site.code for each in found}
        providers = {id(region) for name in names for region in program.providers.get(name, ())}
        return [
            region
            for region in program.regions
            if region.branch and region.when is not TRUE
            if id(region) in providers
            or any(_touch(region.span, span) for span in spans)
            or not code.isdisjoint(region.code)
        ]

    def _trials(self, builds: Iterable[Build | None], group: OptionGroup | None) -> list[Trial]:
        return self.compilation.trials(each._replace(group=group or each.group) for each in builds if each)

    def _implies(self, first: Cond, second: Cond) -> bool:
        return self._planner.possible(logic.unless(first, second)) is False

    def _variations(self, within: Cond, seen: list[Build]) -> Iterator[Build]:
        """Builds that both take and leave out each related branch, and turn other guards as well."""
        planner, related = self._planner, self._related
        # If one optional branch alone is left out, a habit may take another.
        optional = (region.when for region in related if _is_optional(region))
        none = logic.all_of([logic.negate(when) for when in optional if not self._implies(within, when)])
        sides = [*(side for region in related for side in (region.when, logic.negate(region.when))), none]
        needed = unmet(list(dict.fromkeys(map(regardless, sides))), seen)
        others = unmet(self.compilation.cover.targets, seen)
        builds = []
        for build in covering(planner, needed, True, within, others):
            builds.append(build)
            yield build
        more = max(0, (1 if self.error.is_syntax else _PLAIN_VARIATIONS) - len(builds))
        yield from islice(covering(planner, unmet(others, builds), True, within), more)

    def _with_other_values(self, within: Cond) -> Iterator[Build]:
        """Builds with the other types or functions that the host passes. The error may suit only some."""
        planner = self._planner
        if in_statements(self.file, self.trial, self.error, self.trial.passed):
            for group, when in self.compilation.host.groups(tied=True):
                yield from (each._replace(group=group) for each in covering(planner, [when], within=within))

    def _survives(self, builds: Iterator[Build], group: OptionGroup | None) -> bool:
        """Whether each of the builds has the error. The first goes alone, since it mostly settles that."""
        error = self.error
        for size in (1, limits.VARIATIONS):
            some = list(islice(builds, size))
            # A build that a stand-in has turned from its plan says nothing about the branches it was for.
            answers = [trial.shows(error) for trial in self._trials(some, group) if trial.keeps_its_plan]
            if len(answers) < len(some) or False in answers or (None in answers and not error.is_syntax):
                return False
        return error.is_syntax or next(builds, None) is None


def _is_optional(region: Region) -> bool:
    return region.branch is not None and len(region.branch.group.branches) == 1


def _touch(first: Span, second: Span) -> bool:
    return first.source is second.source and first.start <= second.end and second.start <= first.end
