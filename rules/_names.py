"""What the rules about names share."""

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Ground, Lack, NameVerdict, Undeclared
from cl_lint.rule import Problem
from cl_lint.source.file import Span
from cl_lint.source.language import Language
from cl_lint.source.paths import display

# For each way to lack a name: the message, the help, and the label of the nearest declaration.
_WORDING = {
    Lack.NOWHERE: (
        "is declared nowhere",
        "declare it or correct the name; if the host passes it, define it in the settings",
        "",
    ),
    Lack.OTHER_SCOPE: ("is not declared in this scope", "declare it here, or pass it in", "is declared here"),
    Lack.OTHER_BUILDS: (
        "is declared only in other builds",
        "declare it in every build that uses it, or put the use under the same guard",
        "is declared here",
    ),
    Lack.TOO_LATE: ("is used before it is declared", "declare it above its first use", "is declared here"),
    Lack.UNDEFINED: ("is used after its #undef", "move the #undef below the last use", "is undefined here"),
    Lack.NOT_PASSED: (
        "is used in a build that does not define it",
        "give it a default, or guard the use",
        "",
    ),
    Lack.NO_BODY: (
        "has a body only in other builds",
        "define it in every build that calls it, or put the call under the same guard",
        "has its body here",
    ),
}


def is_opencl_c(file: Analysis) -> bool:
    return file.language is Language.OPENCL_C


def grounds(verdict: NameVerdict) -> tuple[str, tuple[tuple[Span, str], ...]]:
    """What a message adds about the failing builds, and the place that shows it."""
    if verdict.branch:
        return "", ((verdict.branch.directive.span, "every build that takes this branch fails"),)
    if verdict.group:
        return f" ({display(verdict.group.path)}:{verdict.group.line} passes options that fail)", ()
    reasons = {
        Ground.DECLARED: " (declared values fail)",
        Ground.LISTED: f" (the build at {verdict.build.origin} fails)",
        Ground.CHANGE: " (this build had it before the change)",
    }
    return reasons.get(verdict.ground, ""), ()


def undeclared(file: Analysis, found: Undeclared) -> Problem:
    fault, advice, label = _WORDING[found.lack]
    failing, shown = grounds(found.verdict)
    if found.lack is Lack.NO_BODY:
        failing = " (this build linked before the change)"
    if found.meant:
        advice = f"did you mean `{found.meant}`?"
    related = [(found.nearest, f"`{found.name}` {label}")] if found.nearest else []
    if found.guard:
        related.append((found.guard.span, "only under this guard"))
    if found.macro and found.macro.span:
        related.append((found.macro.span, f"{found.macro.name} brings it in"))
    through = "" if found.span.text == found.name else f", which {found.span.text} expands to,"
    return Problem(
        found.span,
        f"`{found.name}`{through} {fault}{failing}",
        file.ruling_out(found.verdict.build.mix) + advice,
        found.verdict.build.witness,
        (*related, *(place for place in shown if not found.guard or place[0] != found.guard.span)),
        explained_by=found.rival_causes,
        subject=found.name,
    )
