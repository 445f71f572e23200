"""What the rules about names share."""

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Ground, Lack, Undeclared, Verdict
from cl_lint.rule import Problem
from cl_lint.source.file import Span
from cl_lint.source.language import Language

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
}


def is_opencl_c(file: Analysis) -> bool:
    return file.language is Language.OPENCL_C


def grounds(verdict: Verdict) -> tuple[str, tuple[tuple[Span, str], ...]]:
    """What a message adds about the failing builds, and the place that shows it."""
    if verdict.branch:
        return "", ((verdict.branch.directive.span, "every build that takes this branch fails"),)
    if verdict.ground is Ground.HOST:
        return f" ({verdict.origin} passes one option without the other)", ()
    if verdict.ground is Ground.LISTED:
        return f" (the build at {verdict.origin} fails)", ()
    if verdict.ground is Ground.LOST:
        return " (this build had it before the change)", ()
    return " (declared values fail)" * (verdict.ground is Ground.DECLARED), ()


def undeclared(found: Undeclared) -> Problem:
    fault, advice, label = _WORDING[found.lack]
    failing, shown = grounds(found.verdict)
    related = [(found.nearest, f"`{found.name}` {label}")] if found.nearest else []
    if found.guard:
        related.append((found.guard.span, "only under this guard"))
    if found.macro and found.macro.span:
        related.append((found.macro.span, f"{found.macro.name} brings it in"))
    through = "" if found.span.text == found.name else f", which {found.span.text} expands to,"
    return Problem(
        found.span,
        f"`{found.name}`{through} {fault}{failing}",
        f"did you mean `{found.meant}`?" if found.meant else advice,
        found.verdict.witness,
        (*related, *(place for place in shown if not found.guard or place[0] != found.guard.span)),
        explained_by=found.rival_causes,
    )
