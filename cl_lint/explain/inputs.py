"""`explain FILE`: the macros that a kernel takes from the host or the compiler.

A macro is an input if a guard, or code, can meet it before the source has set it. Only its own default
may define it: one that is defined under other guards is the kernel's own. Code is not parsed, so of the
names that only code uses, those in capitals that the code does not declare are taken for the host's.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from cl_lint.devices import opencl
from cl_lint.explain import limits
from cl_lint.explain.conditions import Wording
from cl_lint.explain.host_names import is_input
from cl_lint.explain.mentions import Mentions
from cl_lint.explain.named_values import named_values
from cl_lint.explain.places import left_unchecked
from cl_lint.explain.replay import BranchRegion, CodeRegion, GroupStart, Replay, expanded_text
from cl_lint.explain.results import Condition, FileExplanation, HostChoice, Input, Supply
from cl_lint.heuristics import idioms
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition, Origin
from cl_lint.source.file import Directive, Span
from cl_lint.source.paths import display
from cl_lint.symbolic import formula as formulas
from cl_lint.symbolic.macro_table import REMOVED, Cases, Leaf, State, cases, listable_cases


@dataclass
class _Usage:
    """What is known of one name that can come from outside. `needs` are the regions that fail without it."""

    first: Span
    in_guards: bool = False
    in_code: bool = False
    needs: dict[CodeRegion, None] = field(default_factory=dict)
    defaults: dict[str, None] = field(default_factory=dict)
    values: set[int] = field(default_factory=set)
    bounds: dict[str, None] = field(default_factory=dict)


class InputSurvey:
    """What one walk through the program finds of the names that it leaves open."""

    def __init__(self, file: Engine) -> None:
        self._file = file
        self._wording = Wording(file)
        self._replay = Replay(file)
        self._mentions = Mentions(self._replay)
        self._usages: dict[str, _Usage] = {}
        self._own: set[str] = set()  # defined by the source when they were first met
        self._defined: dict[str, list[CodeRegion]] = {}

    def explanation(self) -> FileExplanation:
        for region, visit in self._replay:
            if isinstance(visit, GroupStart):
                for inner in visit.branches:
                    self._guard(inner)
            elif code := expanded_text(visit):
                self._code(region, code)
            elif isinstance(visit, Directive) and isinstance(visit.parsed, Definition):
                self._defined.setdefault(visit.parsed.name, []).append(region)
        inputs = [
            self._input(name, usage)
            for name, usage in sorted(self._usages.items())
            if name not in self._replay.include_guards.values()
            if (usage.defaults or name not in self._own)
            and is_input(self._file, name, usage.in_guards or bool(usage.defaults))
        ]
        unchecked = left_unchecked(self._file, self._mentions.incomplete)
        return FileExplanation(display(self._file.source.path), tuple(inputs), self._choices(), unchecked)

    def _choices(self) -> tuple[HostChoice, ...]:
        names: dict[Condition, list[str]] = {}
        for name in sorted(self._own):
            if self._usages[name].needs and not self._usages[name].defaults:
                defined = formulas.any_of(region.formula for region in self._defined[name])
                names.setdefault(self._wording.condition(defined), []).append(name)
        return tuple(HostChoice(tuple(macros), when) for when, macros in names.items() if not when.always)

    def _guard(self, region: BranchRegion) -> None:
        branch = region.branch
        reads = {} if branch.parked else branch.condition.reads
        defaulted = idioms.defaults(branch)
        for name, read in reads.items():
            state = read if read is REMOVED else self._replay.table.get(name)  # an include guard starts so
            if any(_is_outside(leaf) for _, leaf in self._cases(state, branch.group.when)):
                self._usage(name, state, branch.directive.span).in_guards |= name not in defaulted
        for name in defaulted:
            if name in self._usages:
                self._usages[name].defaults.update(dict.fromkeys(_default_bodies(region, name)))
        for name, value in named_values(branch):
            if usage := self._usages.get(name):
                if isinstance(value, int):
                    usage.values.add(value)
                else:
                    usage.bounds[value] = None
        if region.parent and branch.entered and branch.arm.error and idioms.only_complains(branch.arm.items):
            self._demand(region, region.parent)

    def _demand(self, region: BranchRegion, parent: CodeRegion) -> None:
        """An `#error` that stops each build without a macro makes that required."""
        for var in region.branch.taken.variables():
            without = logic.both(parent.when, logic.negate(logic.is_defined(var)))
            escapes = logic.unless(without, region.branch.taken)
            if var.name in self._usages and without is not FALSE and self._file.solver.refuted(escapes):
                self._usages[var.name].needs[parent] = None

    def _code(self, region: CodeRegion, code: Span) -> None:
        seen: dict[str, set[Cond]] = {}
        for mention in self._mentions.in_text(code.text):
            if not mention.passed:
                place = Span(code.source, code.start + mention.offset, code.start + mention.offset)
                self._follow(mention.name, logic.both(region.when, mention.when), region, place, seen)

    def _follow(
        self, name: str, when: Cond, region: CodeRegion, place: Span, seen: dict[str, set[Cond]]
    ) -> None:
        """Note a use of a name, and of those that it expands to."""
        ways = seen.setdefault(name, set())
        if when in ways or len(ways) == limits.WAYS_TO_A_NAME:
            return
        ways.add(when)
        state = self._replay.table.get(name)
        for cond, leaf in self._cases(state, when):
            here = logic.both(when, cond)
            if _is_outside(leaf):
                usage = self._usage(name, state, place)
                usage.in_code = True
                if leaf is None and region not in usage.needs and self._can_lack(name, here):
                    usage.needs[region] = None
            elif isinstance(leaf, Definition):
                for mention in self._mentions.in_body(leaf):
                    if not mention.passed:
                        self._follow(mention.name, logic.both(here, mention.when), region, place, seen)

    def _can_lack(self, name: str, when: Cond) -> bool:
        if all(var.name != name for var in when.variables()):
            return True
        return not self._file.solver.refuted(logic.both(when, self._file.declared.equals(name, None)))

    def _cases(self, state: State, when: Cond) -> Cases:
        given, found = self._wording.given, listable_cases(state)
        return [case for case in found if case[0] is TRUE or not given.refuted(logic.both(when, case[0]))]

    def _usage(self, name: str, state: State, place: Span) -> _Usage:
        if name not in self._usages:
            self._usages[name] = _Usage(place)
            if any(isinstance(leaf, Definition) and leaf.directive for _, leaf in cases(state)):
                self._own.add(name)
        return self._usages[name]

    def _input(self, name: str, usage: _Usage) -> Input:
        if name in self._file.declared.pins:
            supply = Supply.GIVEN
        elif opencl.compiler_may_define(name) and (name in opencl.KNOWN_NAMES or not usage.needs):
            supply = Supply.COMPILER
        else:
            supply = Supply.REQUIRED if usage.needs else Supply.OPTIONAL
        return Input(
            name,
            supply,
            self._in_any(list(usage.needs)) if supply is Supply.REQUIRED else None,
            usage.in_guards,
            usage.in_code,
            tuple(usage.defaults),
            tuple(sorted(usage.values)),
            tuple(usage.bounds),
            display(usage.first.source.path),
            usage.first.line,
        )

    def _in_any(self, regions: list[CodeRegion]) -> Condition:
        """When a build has one of the regions; or, if that takes long to say, the one around them all."""
        around = _common_region(regions)
        if around not in regions and len(regions) <= limits.REQUIRING_REGIONS:
            exact = self._wording.simplified(formulas.any_of(region.formula for region in regions))
            if exact.size <= around.formula.size + limits.REQUIRING_TESTS:
                return self._wording.condition(exact)
        return self._wording.condition(around.formula)


def _is_outside(leaf: Leaf) -> bool:
    return leaf is None or (isinstance(leaf, Definition) and leaf.origin is not Origin.SOURCE)


def _default_bodies(region: BranchRegion, name: str) -> Iterator[str]:
    for directive in region.branch.arm.content.directives:
        if isinstance(macro := directive.parsed, Definition) and macro.name == name:
            yield " ".join(macro.body.split())


def _common_region(regions: list[CodeRegion]) -> CodeRegion:
    """The innermost one that holds them all."""
    shared = set.intersection(*(set(region.ancestry()) for region in regions))
    return next(region for region in reversed(regions[0].ancestry()) if region in shared)
