"""The names that some build uses and does not declare."""

from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from cl_lint.analysis.names.check import NameCheck
from cl_lint.analysis.names.facts import Use
from cl_lint.analysis.names.ownership import Owner, Ownership, in_same_function
from cl_lint.analysis.names.verdict import Suspicion, Verdict
from cl_lint.heuristics.name_usage import NameUsage
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive, Span
from cl_lint.spelling import nearest
from cl_lint.symbolic.macro_table import REMOVED, cases

_LIKENESS = 0.6  # how alike a name must be to be offered as the one that was meant


class Lack(Enum):
    """How a build comes to lack a name."""

    NOWHERE = "nowhere"
    OTHER_SCOPE = "other scope"
    OTHER_BUILDS = "other builds"
    UNDEFINED = "undefined"  # by `#undef`
    NOT_PASSED = "not passed"  # an option that the build leaves out


class Undeclared(NamedTuple):
    """A name's first failing use. `span` is the name, or the use of the `macro` that brings it in.

    `nearest` is its nearest declaration or its `#undef`, and `guard` is the directive around that.
    """

    name: str
    span: Span
    lack: Lack
    verdict: Verdict
    nearest: Span | None
    guard: Directive | None
    macro: Definition | None
    meant: str | None
    rival_causes: tuple[object, ...]


class UndeclaredNames:
    """The search for undeclared names in one program. Each name is reported once."""

    def __init__(self, check: NameCheck, usage: NameUsage) -> None:
        self._check = check
        self._file = file = check.file
        self._program = check.program
        self._ownership = Ownership(check.program, usage, file.solver, self._check.tested)

    def certain(self) -> Iterator[Undeclared]:
        judge, reported = self._check.judge, set()
        for use, lacking in self._open_uses():
            suspicion = None if use.name in reported else self._suspicion(use, lacking, lenient=False)
            if suspicion and (found := self._confirmed(use, suspicion, judge.certain(suspicion))):
                reported.add(use.name)
                yield found

    def possible(self) -> Iterator[Undeclared]:
        """Those that depend on which options the host combines."""
        judge, reported = self._check.judge, {found.name for found in self.certain()}
        for use, lacking in self._open_uses():
            suspicion = None if use.name in reported else self._suspicion(use, lacking, lenient=True)
            if suspicion and (found := self._confirmed(use, suspicion, judge.possible(suspicion))):
                reported.add(use.name)
                yield found

    def _open_uses(self) -> Iterator[tuple[Use, Suspicion]]:
        """Each use that file scope does not plainly serve, with the builds in which the source lacks it."""
        program = self._program
        for included, use in program.uses():
            declared = program.declared(use.name)
            if declared is TRUE or declared is use.when or self._is_plainly_the_hosts(use, declared):
                continue
            place = logic.both(included, use.place)
            missing = logic.both(logic.both(included, use.missing), logic.negate(declared))
            # If some builds have the name, a macro's definition and a guard that disagree are no proof.
            is_never_there = use.macro is None and declared is FALSE and use.missing is use.when
            yield use, Suspicion(place, missing if is_never_there else place, missing)

    def _is_plainly_the_hosts(self, use: Use, declared: Cond) -> bool:
        """A short cut for the commonest use: a name in capitals of which nothing else is known."""
        name = use.name
        if use.macro is not None or declared is not FALSE or not name.isupper() or name[-1].isdigit():
            return False
        return name not in self._program.root.locals and not self._is_option(name)

    def _suspicion(self, use: Use, lacking: Suspicion, lenient: bool) -> Suspicion | None:
        """What is left of a suspicion once the host has supplied what it may."""
        absent = self._unsupplied(use, lacking.failing, lenient)
        lacking = lacking._replace(failing=logic.both(lacking.failing, absent))
        if lacking.failing is FALSE or (lenient and self._file.solver.refuted(lacking.failing)):
            return None
        if not lenient:
            judge = self._check.judge
            anywhere = logic.both(absent, logic.negate(self._program.declared(use.name)))
            if not (absent is TRUE or judge.is_ever_certain(anywhere)) or not judge.may_be_certain(lacking):
                return None
        self._check.count_suspect()
        self._check.note_unfollowed(use.site, use.name)
        unknown = self._check.unknown(use.site)
        if use.unknown is not FALSE and not self._is_slip(use):
            unknown = logic.either(unknown, use.unknown)
        return lacking._replace(unknown=unknown)

    def _unsupplied(self, use: Use, missing: Cond, lenient: bool) -> Cond:
        """The builds in which the name is no macro, and the host is not to be expected to make it one."""
        name, leaves = use.name, cases(use.macro)
        removed = next((cond for cond, leaf in leaves if leaf is REMOVED), FALSE)
        if removed is not FALSE and not (name.isupper() or self._program.macros(name)):
            removed = FALSE  # an `#undef` to be safe, of what the compiler may have as a function
        free = next((cond for cond, leaf in leaves if leaf is None), FALSE)
        if self._is_option(name):
            left_out = logic.negate(logic.is_defined(self._file.declared.variable(name)))
            free = FALSE if lenient else logic.both(free, left_out)
        elif free is not FALSE:
            owner = self._ownership.owner(use, missing)
            if owner is Owner.OTHERS or (owner is Owner.EITHER and not lenient):
                free = FALSE
        return free if removed is FALSE else logic.either(removed, free)

    def _is_slip(self, use: Use) -> bool:
        program = self._program
        is_unheard_of = use.macro is None and not (program.locals(use.name) or program.globals(use.name))
        return is_unheard_of and self._ownership.slip_for(use) is not None

    def _is_option(self, name: str) -> bool:
        """Whether it is known to be a macro that the host may pass or leave out."""
        return (
            name in self._check.tested or name in self._file.declared.domains or name in self._listed_options
        )

    @cached_property
    def _listed_options(self) -> set[str]:
        return {var.name for model, _, _ in self._check.judge.listed for var in model}

    def _confirmed(self, use: Use, suspicion: Suspicion, verdict: Verdict | None) -> Undeclared | None:
        if verdict is None:
            return None
        reader = self._check.function(use.start, use.site, verdict.model)
        doubted = TRUE if use.unknown is not FALSE and self._is_slip(use) else FALSE
        uses = reader.facts.uses.values()
        if reader.facts.unread or not any(u.name == use.name and u.unknown in (FALSE, doubted) for u in uses):
            return None
        is_global = use.macro is not None or self._is_option(use.name) or self._program.globals(use.name)
        if not is_global and self._ownership.declared_by_neighbour(use.name):
            return None
        lack, nearest_span = self._lack(use, verdict)
        span = use.site.find(use.name)
        return Undeclared(
            use.name,
            span,
            lack,
            verdict,
            nearest_span,
            nearest_span and self._guard_around(nearest_span, span),
            None if span.text == use.name else reader.macro_with(use.name),
            self._meant(use) if lack in (Lack.NOWHERE, Lack.OTHER_SCOPE) else None,
            self._check.rival_causes(use.name, suspicion.failing),
        )

    def _lack(self, use: Use, verdict: Verdict) -> tuple[Lack, Span | None]:
        name, program = use.name, self._program
        leaves = [leaf for _, leaf in cases(use.macro)]
        if REMOVED in leaves and (undef := self._last_undef(use)):
            return Lack.UNDEFINED, undef
        if spans := [leaf.span for leaf in leaves if isinstance(leaf, Definition) and leaf.span]:
            return Lack.OTHER_BUILDS, spans[0]
        if self._is_option(name) or REMOVED in leaves:
            return Lack.NOT_PASSED, None
        if found := program.globals(name):
            return Lack.OTHER_BUILDS, found[0].site.find(name)
        found = program.locals(name)
        nearby = [local for local in found if in_same_function(local, use)]
        earlier = [local for local in nearby or found if local.site.order <= use.site.order]
        if not found:
            return Lack.NOWHERE, None
        local = earlier[-1] if earlier else (nearby or found)[0]
        is_guarded = nearby and not verdict.has(local.when)
        return Lack.OTHER_BUILDS if is_guarded else Lack.OTHER_SCOPE, local.site.find(name)

    def _last_undef(self, use: Use) -> Span | None:
        source, start, _ = use.site.code
        found = [
            directive.span
            for unit in (*self._file.unit.units, self._file.unit)
            for directive in unit.directives
            if directive.name == "undef" and tokens.names(directive.text)[:1] == [use.name]
            if directive.source is not source or directive.start < start
        ]
        return found[-1] if found else None

    def _guard_around(self, declaration: Span, use: Span) -> Directive | None:
        """The innermost directive that selects the declaration and not the use."""
        around = [
            branch.directive
            for unit in (self._file.unit, *self._file.unit.units)
            if unit.source is declaration.source
            for branch in unit.branches
            if branch.directive.start < declaration.start < branch.arm.end and branch.when is not TRUE
            if use.source is not unit.source or not branch.directive.start < use.start < branch.arm.end
        ]
        return around[-1] if around else None

    def _meant(self, use: Use) -> str | None:
        candidates = self._ownership.candidates(use)
        words = use.name.split("_")
        return (
            self._ownership.slip_for(use)
            or next((name for name in candidates if len(words) > 1 and name == words[-1]), None)
            or nearest(use.name, candidates, _LIKENESS)
        )
