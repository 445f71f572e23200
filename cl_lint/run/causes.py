"""One cause, one finding: which of several reports of a fault speaks."""

from collections.abc import Iterable
from dataclasses import replace

from cl_lint.finding import Finding
from cl_lint.rule import Problem, Rule, Stage, all_rules

Raised = list[tuple[Rule, Problem]]


def most_specific(raised: Raised) -> Raised:
    """Within one file. This comes before suppression, which must not bring the others back."""
    best: dict[object, Rule] = {}
    for rule, problem in raised:
        if problem.cause is not None and rule.rank < best.setdefault(problem.cause, rule).rank:
            best[problem.cause] = rule

    def speaks(rule: Rule, problem: Problem) -> bool:
        if problem.cause is not None and best[problem.cause].rank < rule.rank:
            return False
        # Rules that are off by default describe healthy code, which explains no fault.
        return not any(
            cause in best and best[cause] is not rule and best[cause].default
            for cause in problem.explained_by
        )

    return [entry for entry in raised if speaks(*entry)]


def merged(own: list[Finding], in_includes: Iterable[Finding]) -> list[Finding]:
    """Across files. Of the kernels that show a shared fault, the one with the fewest options speaks."""
    findings = list(own)
    places = {_place(found): index for index, found in enumerate(own)}
    for found in sorted(in_includes, key=_plainness):
        index = places.setdefault(_place(found), len(findings))
        if index == len(findings):
            findings.append(found)
        elif more := [each for each in found.devices if each.name not in dict(findings[index].devices)]:
            findings[index] = replace(findings[index], devices=(*findings[index].devices, *more))
    errors = {
        (found.path, found.line) for found in findings if found.severity == "error" and not _is_built(found)
    }
    return [found for found in findings if not (_is_built(found) and (found.path, found.line) in errors)]


def _is_built(finding: Finding) -> bool:
    return all_rules()[finding.rule].stage is Stage.BUILD


def _place(finding: Finding) -> tuple[str, int, str]:
    return finding.path, finding.line, finding.rule


def _plainness(finding: Finding) -> tuple[object, ...]:
    witness = finding.witness
    return witness is None, len(witness or ()), witness or (), finding.help, finding.message, finding.related
