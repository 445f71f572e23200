"""Whether an error is a finding: whether it shows in every build of some written place.

"Every" is tested, not proved. The candidates are, in order: the builds that hold the error's own place, those
with some declared values, and those that take a branch that has to do with it. For each, the error must show
with the fewest options, and in a few builds that between them turn the other guards both ways.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cl_lint.analysis.builds.cover import Cover
from cl_lint.analysis.builds.planner import Build, has_value
from cl_lint.analysis.builds.regions import Region
from cl_lint.analysis.compile import limits
from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.doubts import recovers
from cl_lint.analysis.compile.program import ProgramText, touch
from cl_lint.analysis.compile.roles import is_plain_name
from cl_lint.analysis.compile.taint import scene
from cl_lint.analysis.compile.trials import Trial
from cl_lint.analysis.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation
from cl_lint.solve.unknowns import regardless
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.symbolic.unit import Change

_PLAIN_VARIATIONS = 2
_DECLARATOR = re.compile(r"[\w},](?:\s|\*)+(\w+)\s*(?=[=;(\[,)])")


class Confirmed(NamedTuple):
    """The builds that have an error, and the plainest of them."""

    when: Cond
    trial: Trial


def place_of(trial: Trial, error: Diagnostic) -> Cond:
    region = trial.text.region_at(error.span) if error.span else None
    return regardless(region.when) if region else TRUE


def shows(trial: Trial, error: Diagnostic) -> bool | None:
    """Whether a build has the error. None if something else may hide it."""
    if trial.find(error):
        return True
    plain = error._replace(message="")  # any error, and not only a missing name, can be believed
    return (
        None if trial.failure or not all(recovers(trial, other, plain) for other in trial.errors) else False
    )


class Confirmer:
    """The tests for one kernel's errors. `compile` gives None once the limit on builds is reached."""

    def __init__(
        self,
        file: Engine,
        program: ProgramText,
        cover: Cover,
        compile: Callable[[Build | None], Trial | None],
    ) -> None:
        self._file = file
        self._program = program
        self._cover = cover
        self._planner = cover.planner
        self._compile = compile
        self._provided: dict[int, set[str]] = {}

    def confirm(self, trial: Trial, error: Diagnostic, clean: list[Trial]) -> Confirmed | None:
        related = self.related(trial, error)
        for cond in dict.fromkeys(self._candidates(trial, error, related)):
            if any(Evaluation(other.build.model).truth(cond) for other in clean):
                continue
            plainest = self._compile(self._planner.build(cond))
            verdict = shows(plainest, error) if plainest else False
            if plainest and verdict is not False and self._survives(cond, error, related, [trial, plainest]):
                return Confirmed(cond, plainest if verdict else trial)
        return None

    def related(self, trial: Trial, error: Diagnostic) -> list[Region]:
        """The branches, taken or not, that touch the error's statement or provide a name in it."""
        spans = scene(trial.text, error)
        names = trial.text.expanded(trial.text.names(spans))
        if error.kind is ErrorKind.SEMANTIC:
            # A variable's type may be chosen elsewhere.
            types = {
                use.type_word for name in filter(is_plain_name, names) for use in self._program.uses(name)
            }
            types = set(filter(is_plain_name, types))
            names |= trial.text.expanded(types)
            names |= (
                {"cl_khr_fp16", "cl_khr_fp64"}
                if "half" in error.message or "double" in error.message
                else set()
            )
        return [
            region
            for number, region in enumerate(self._program.regions)
            if region.branch and region.when is not TRUE and not self._is_granted(trial, region)
            if any(touch(region.span, span) for span in spans) or names & self._provides(number, region)
        ]

    def _is_granted(self, trial: Trial, region: Region) -> bool:
        """Whether it is an optional part of a borrowed file, without which there are only fewer names."""
        return (
            _is_optional(region)
            and region.span.source in self._program.borrowed
            and region in trial.text.taken
        )

    def setting(self, trial: Trial, error: Diagnostic) -> Cond:
        """The error's place, with each related branch taken or left out as in the build."""
        truth = Evaluation(trial.build.model).truth
        related = (region.when for region in self.related(trial, error))
        return logic.all_of(
            [place_of(trial, error), *(when if truth(when) else logic.negate(when) for when in related)]
        )

    def _provides(self, number: int, region: Region) -> set[str]:
        if number not in self._provided:
            text = " ".join(span.text for span in region.own_text)
            macros = (
                step.name for step in region.steps if isinstance(step, Change) and isinstance(step.name, str)
            )
            enabled = tokens.names(text) if "EXTENSION" in text else ()
            self._provided[number] = {*_DECLARATOR.findall(text), *macros, *enabled}
        return self._provided[number]

    def _candidates(self, trial: Trial, error: Diagnostic, related: list[Region]) -> Iterator[Cond]:
        place, model = place_of(trial, error), trial.build.model
        yield place
        declared = self._file.context.formulas.variables(self._file.declared.domain_vars)
        values = [has_value(var, model) for var in declared if self._program.mentions(var.name)]
        # If the place takes an undeclared option too, the host may never pass it with these values.
        if self._implies(logic.all_of(values), place):
            yield from (logic.both(place, value) for value in values[: limits.SUSPECT_BRANCHES])
            yield logic.all_of([place, *values])
        truth = Evaluation(model).truth
        suspects = [region for region in related if truth(region.when)]
        for region in suspects[::-1][: limits.SUSPECT_BRANCHES]:
            if error.kind is ErrorKind.SYNTAX and any(region.holds(note.span) for note in error.notes):
                yield logic.both(place, region.when)  # the fault is in the text of a macro there
            # A header's branch may be there for other kernels.
            elif region.span.source is self._file.source and self._implies(region.when, place):
                yield regardless(region.when)

    def _implies(self, first: Cond, second: Cond) -> bool:
        return self._planner.possible(logic.both(first, logic.negate(second))) is False

    def _survives(self, cond: Cond, error: Diagnostic, related: list[Region], seen: list[Trial]) -> bool:
        """Each related branch must have been both taken and left out. Other guards are turned as well."""
        is_syntax = error.kind is ErrorKind.SYNTAX
        needed = [side for region in related for side in (region.when, logic.negate(region.when))]
        needed = [
            side
            for side in dict.fromkeys(map(regardless, [self._left_out(cond, related), *needed]))
            if self._planner.possible(logic.both(cond, side))
        ]
        others = self._cover.targets
        starts = self._other_seeds(seen[0], error)
        for number in range(limits.VARIATIONS):
            for trial in seen:
                truth = Evaluation(trial.build.model).truth
                needed, others = ([side for side in sides if not truth(side)] for sides in (needed, others))
            if not needed and not starts and number >= (1 if is_syntax else _PLAIN_VARIATIONS):
                return True
            wanted = logic.all_of([cond, *needed[:1]])
            varied = self._compile(self._planner.build(wanted, [*needed[1:], *others], starts[:1]))
            verdict = shows(varied, error) if varied else False
            if not varied or verdict is False or (verdict is None and not is_syntax):
                return False
            needed, starts, seen = needed[1:], starts[1:], [varied]
        return is_syntax or not needed

    def _left_out(self, cond: Cond, related: list[Region]) -> Cond:
        """That no optional branch is taken. If one alone is left out, a habit may take another."""
        optional = (region.when for region in related if _is_optional(region))
        return logic.all_of([logic.negate(when) for when in optional if not self._implies(cond, when)])

    def _other_seeds(self, trial: Trial, error: Diagnostic) -> list[Build]:
        """Listed builds with other types or functions, of which the error may suit only some."""
        distinct = {}
        for build in self._planner.listed if error.kind is ErrorKind.SEMANTIC else ():
            assert build.seed is not None
            distinct[frozenset(_unlike_numbers(build.seed.macros))] = build
        return list(distinct.values())[: limits.VARIATIONS // 2]


def _is_optional(region: Region) -> bool:
    return region.branch is not None and len(region.branch.group.branches) == 1


def _unlike_numbers(macros: dict[str, Definition | None]) -> Iterator[str]:
    return (macro.option for macro in macros.values() if macro and not macro.body.isdigit())
