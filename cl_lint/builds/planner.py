"""Find builds that can exist: one for a condition, with as many wishes granted as can be.

A build that starts from another one wishes to keep each of that one's values.
"""

import re
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from cl_lint.builds.builds_file import ListedBuild
from cl_lint.builds.greedy import Greedy
from cl_lint.builds.listed import listed_builds, model_of, settings_build
from cl_lint.devices import opencl
from cl_lint.devices.features import TYPE_EXTENSIONS
from cl_lint.host.facts import OptionGroup
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Speller, Witness, set_by_compiler
from cl_lint.solve import logic, values
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import NOT_NEGATIVE, Solver
from cl_lint.solve.terms import FALSE, TRUE, Cond, Evaluation, Model, Var, VarKind, holds
from cl_lint.solve.unknowns import regardless
from cl_lint.solve.values import UNDEFINED
from cl_lint.source.language import Language
from cl_lint.symbolic.macro_table import REMOVED
from cl_lint.symbolic.unit import MacroChange

# A file may serve other compilers too, which these macros tell apart.
_STARTS_TRIED = 3
_UNLIMITED = 1 << 40


class Build(NamedTuple):
    """A value for each macro, chosen so that `wanted` holds. It may start from a listed build, its `seed`.

    `goal` is the part of `wanted` that it was made for. The rest are wishes that it could meet as well. It
    may be made for a `group` of the host's options.
    """

    model: Model
    wanted: Cond
    seed: ListedBuild | None = None
    goal: Cond = TRUE
    group: OptionGroup | None = None


def has_value(var: Var, model: Model) -> Cond:
    """That the variable is as in the model."""
    return logic.equals(var, model.get(var, UNDEFINED))


def is_feature_test(var: Var) -> bool:
    """Whether a variable is a question to the compiler, such as `__has_builtin(__builtin_assume)`."""
    asked = re.fullmatch(r"(\w+)\(\w+\)", var.name) if var.kind is VarKind.UNKNOWN else None
    return asked is not None and opencl.is_feature_test(asked[1])


def surely(cond: Cond, model: Model) -> Cond:
    """The builds that meet a condition whatever is unknown, given a compiler's answers in the model."""
    answers = {var: model[var] for var in cond.variables() if var in model and is_feature_test(var)}
    return regardless(logic.substitute(cond, answers) if answers else cond)


def sizes(file: Engine) -> list[Var]:
    """The free macros that guards compute with or compare by size, and that have no default."""
    named, declared = file.witnesses.named_values, file.declared
    return [
        var
        for var in file.context.formulas.variables(file.unit.vars & ~declared.domain_vars)
        if var.kind is VarKind.MACRO and not opencl.compiler_may_define(var.name)
        if named.assumption(var) is TRUE and named.value_matters(var) and not named.default(var)
    ]


class Planner:
    """The builds of one kernel. Each question gets a solver of its own, since there are so many.

    A build keeps to the `habits` of its host unless its condition needs otherwise.
    """

    def __init__(self, file: Engine, habits: Iterable[Cond] = ()) -> None:
        self._file = file
        bits = file.unit.vars | file.declared.domain_vars
        self.tested = file.program.tested
        self.of_compiler = {var for var in self.tested if set_by_compiler(var, file.declared, file.language)}
        # Every build must define the functions that guards call, and -D gives each one value.
        self._calls = [var for var in self.tested if var.kind is VarKind.CALL]
        self.listed = [Build(model_of(file, build), TRUE, build) for build in listed_builds(file)]
        self.existing = logic.all_of([*file.witnesses.existing.parts, *self._fixed()])
        # A host does not pass what the source sets for itself. One that was not found might.
        self.unpassed = [logic.negate(logic.is_defined(var)) for var in self._own_switches()]
        if self.unpassed and file.host.found:
            self.existing = logic.all_of([self.existing, *Greedy(self.existing).grant(self.unpassed)])
        errors = [logic.negate(event.when) for event in file.error_directives.events]
        self.accepted = logic.all_of([self.existing, *map(regardless, errors + file.witnesses.no_hazard)])
        self._cone = Assumptions([self.accepted], Solver()).around
        self._is_any = Solver().possible(self.accepted)
        self._speller = Speller(file.declared, file.language, file.witnesses.named_values)
        self._habits = [*self.unpassed, *habits, *file.witnesses.habits(bits)]
        self._usual = Assumptions(Greedy(self.accepted).grant(self._habits), Solver(_UNLIMITED))
        self._sizes = sizes(file)
        # Most code takes `half` and `double` for granted, so a build goes without only if it must.
        self._has_types = [logic.is_defined(var) for var in self.tested if var.name in TYPE_EXTENSIONS]
        self._preferences = [
            *file.witnesses.preferences(self.tested),
            *(logic.is_defined(var) for var in self.tested if var.name.startswith("cl_khr_")),
        ]
        self._plain_values = [
            *(logic.atom(var, NOT_NEGATIVE) for var in self.tested if var.kind is VarKind.MACRO),
            *(logic.atom(var, values.compared(">", 0)) for var in self._sizes),
        ]

    def _own_switches(self) -> list[Var]:
        """The tested macros that the source or a host header sets for itself, and nobody is known to pass."""
        file = self._file
        stated = {*file.declared.domains, *(var.name for build in self.listed for var in build.model)}
        macros = (var for var in self.tested if var.kind is VarKind.MACRO and var.name not in stated)
        tested: dict[object, Var] = {var.name: var for var in macros if not self.is_up_to_compiler(var)}
        found = dict.fromkeys(
            tested[step.name]
            for region in file.program.regions
            for step in region.steps
            if isinstance(step, MacroChange) and step.state is not REMOVED and step.name in tested
            if logic.both(region.when, logic.is_defined(tested[step.name])) is not FALSE
        )
        found |= {var: None for var in tested.values() if file.host.is_include_guard(var.name)}
        return [var for var in found if file.host.evidence(var.name) is None]

    def _fixed(self) -> list[Cond]:
        """What the language and `compile-flags` settle."""
        file = self._file
        flags = settings_build(file.declared.settings)
        given = model_of(file, flags)
        fixed = [has_value(var, given) for var in self.tested if var in given or var.name in flags.macros]
        for var in self.tested if file.language is Language.OPENCL_C else ():
            if var.name == "__OPENCL_VERSION__":
                fixed.append(logic.is_defined(var))
            elif opencl.OF_OTHER_LANGUAGES.fullmatch(var.name):
                fixed.append(logic.negate(logic.is_defined(var)))
        for first, second in pairwise(self._calls):
            if first.name.partition("(")[0] == second.name.partition("(")[0]:
                fixed.append(logic.compare("==", first, second))
        return file.witnesses.existing.consistent(fixed)

    def is_up_to_compiler(self, var: Var) -> bool:
        """Whether a build that does not set it may still have it, from some compiler or device."""
        return var in self.of_compiler or opencl.compiler_may_define(var.name)

    def possible(self, cond: Cond) -> bool | None:
        """Whether a condition holds in some build that hits no `#error` and no guard that fails."""
        return self._is_any and Solver().possible(self._cone(cond))

    def is_usual(self, cond: Cond) -> bool:
        """Whether a condition can hold in a build that keeps to all that hosts usually do."""
        return cond is not FALSE and bool(self._usual.possible(cond))

    def lacks_a_type(self, cond: Cond) -> bool:
        """Whether a condition holds only on a device without `half` or `double`."""
        return any(logic.both(cond, has) is FALSE for has in self._has_types)

    def build(self, cond: Cond, wishes: Iterable[Cond] = (), starts: Sequence[Build] = ()) -> Build | None:
        """A build in which `cond` holds, with the fewest changes to one of `starts` or a listed build."""
        if not self.possible(cond):
            return None
        wishes = () if self.lacks_a_type(cond) else wishes
        if not (starts := starts or self.listed):
            return self._solve(cond, self._habits, list(wishes), None)
        # Habits would only disturb the parts of a real build that the condition leaves alone.
        habits, wishes = self._file.witnesses.habits(cond.vars), list(wishes)
        found = [
            (self.changes(start, build), build)
            for start in self._closest(starts, cond)
            if (build := self._solve(cond, habits, wishes, start))
        ]
        return min(found, key=lambda pair: len(pair[0]))[1] if found else None

    def amended(self, build: Build, needs: list[Cond]) -> Build:
        """A build for the same goal that meets the needs if it can, and then as many of the old wishes."""
        if all(map(Evaluation(build.model).truth, needs)):
            return build
        starts = [build] if build.seed else []
        found = self.build(build.goal, [*needs, *logic.conjuncts(build.wanted)], starts) or build
        return found._replace(group=build.group)

    def changes(self, start: Build, build: Build) -> list[Var]:
        """The host's macros that differ between two builds."""
        return [
            var
            for var in self.tested
            if var.kind is VarKind.MACRO and var not in self.of_compiler
            if start.model.get(var, UNDEFINED) != build.model.get(var, UNDEFINED)
        ]

    def _closest(self, starts: Sequence[Build], cond: Cond) -> list[Build]:
        parts = logic.conjuncts(cond)
        return nlargest(
            _STARTS_TRIED, starts, key=lambda start: sum(map(Evaluation(start.model).truth, parts))
        )

    def _solve(self, cond: Cond, habits: list[Cond], wishes: list[Cond], start: Build | None) -> Build | None:
        search = Greedy(logic.both(self.accepted, cond))
        if search.model is None:
            return None
        alone = search.cond, search.model, cond
        search.grant_most([*self._has_types, *habits, *(() if start else self._plain_values)])
        wanted = logic.all_of([cond, *search.grant(wishes)])
        if start:
            kept = [var for var in self.tested if var in start.model or var not in self.of_compiler]
            # To add an option is a smaller change than to replace one.
            kept.sort(key=lambda var: var not in start.model)
            search.grant_most([has_value(var, start.model) for var in kept])
        search.grant_most(self._preferences + self._plain_values)
        for whole, found, met in ((search.cond, search.model, wanted), alone):
            if (model := Solver().witness(whole, found)) is not None:
                chosen = {var: value for var, value in model.items() if not is_feature_test(var)}
                return Build(chosen, met, start.seed if start else None, cond)
        return None

    def plain(self, build: Build) -> Build:
        """The build without the sizes that it was given only to be more like a real one."""
        model = dict(build.model)
        for var in self._sizes:
            fewer = {other: value for other, value in model.items() if other is not var}
            if holds(self._cone(build.wanted), fewer):
                model = fewer
        return build._replace(model=model)

    def options(self, build: Build, about: Cond = TRUE) -> Witness:
        """A build's options, beyond the settings. The compiler's macros are set as far as `about` goes."""
        model, seed = build.model, build.seed
        given = model_of(self._file, seed) if seed else {}
        host = [var for var in self.tested if var not in self.of_compiler and var.kind is VarKind.MACRO]
        declared = [var for var in self.of_compiler if var.vars & self._file.declared.domain_vars]
        changed = [
            var
            for var in host + declared
            if model.get(var, UNDEFINED) != given.get(var, UNDEFINED) or var in declared
        ]
        calls = [logic.within(call, values.of([model.get(call, 0)])) for call in self._calls]
        # Only the compiler's macros are left open, so that a seed's options keep their spelling.
        fixed = {var: model.get(var, UNDEFINED) for var in host}
        rest = logic.substitute(logic.both(build.wanted, about), fixed)
        cond = logic.all_of([rest, *calls, *(has_value(var, model) for var in changed)])
        spelled = self._speller.options(model, cond) or ()
        if seed is None:
            return spelled
        replaced = {var.name for var in changed}
        kept = {name: body for name, body in seed.macros.items() if name not in replaced}
        return tuple(dict.fromkeys((*seed._replace(macros=kept).options, *spelled)))
