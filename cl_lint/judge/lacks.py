"""How a build comes to lack a name, and the places that show it."""

from enum import Enum

from cl_lint.solve.terms import TRUE
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive, Span
from cl_lint.suspects.formula import FailingBuild
from cl_lint.suspects.scan import NameScan
from cl_lint.symbolic.macro_table import REMOVED, cases
from cl_lint.symbolic.unit import Unit
from cl_lint.syntax.facts import Use


class Lack(Enum):
    """How a build comes to lack a name."""

    NOWHERE = "nowhere"
    OTHER_SCOPE = "other scope"
    OTHER_BUILDS = "other builds"
    TOO_LATE = "too late"
    UNDEFINED = "undefined"  # by `#undef`
    NOT_PASSED = "not passed"  # an option that the build leaves out
    NO_BODY = "no body"


def lack_of(scan: NameScan, use: Use, build: FailingBuild) -> tuple[Lack, Span | None]:
    """The lack, with the nearest declaration or the `#undef`."""
    name, program = use.name, scan.program
    leaves = [leaf for _, leaf in cases(use.macro)]
    if REMOVED in leaves and (undef := _last_undef(program.unit, use)):
        return Lack.UNDEFINED, undef
    if spans := [leaf.span for leaf in leaves if isinstance(leaf, Definition) and leaf.span]:
        return Lack.OTHER_BUILDS, spans[0]
    for macro in program.own_macros.get(name, ()):
        branch = program.branch_of(macro)
        is_late = branch is None or build.has(branch.when)
        return Lack.TOO_LATE if is_late else Lack.OTHER_BUILDS, macro.span
    if scan.is_option(name) or REMOVED in leaves:
        return Lack.NOT_PASSED, None
    if found := program.globals(name):
        lack = Lack.TOO_LATE if build.has(found[0].when) else Lack.OTHER_BUILDS
        return lack, found[0].site.find(name)
    if left_out := scan.pinned.declaration(name):
        return Lack.OTHER_BUILDS, left_out
    return _lack_of_local(scan, use, build)


def _lack_of_local(scan: NameScan, use: Use, build: FailingBuild) -> tuple[Lack, Span | None]:
    found = scan.program.locals(use.name)
    if not found:
        return Lack.NOWHERE, None
    nearby = [local for local in found if local.in_function_of(use)]
    earlier = [local for local in nearby or found if local.site.order <= use.site.order]
    local = earlier[-1] if earlier else (nearby or found)[0]
    is_guarded = nearby and not build.has(local.when)
    return Lack.OTHER_BUILDS if is_guarded else Lack.OTHER_SCOPE, local.site.find(use.name)


def _last_undef(root: Unit, use: Use) -> Span | None:
    source, start, _ = use.site.code
    found = [
        directive.span
        for unit in (*root.units, root)
        for directive in unit.directives
        if directive.name == "undef" and directive.macro == use.name
        if directive.source is not source or directive.start < start
    ]
    return found[-1] if found else None


def guard_around(root: Unit, declaration: Span, use: Span) -> Directive | None:
    """The innermost directive that selects the declaration and not the use."""
    around = [
        branch.directive
        for unit in root.program
        if unit.source is declaration.source
        for branch in unit.branches
        if branch.directive.start < declaration.start < branch.arm.end
        if branch.when is not TRUE or not branch.entered
        if use.source is not unit.source or not branch.directive.start < use.start < branch.arm.end
    ]
    return around[-1] if around else None
