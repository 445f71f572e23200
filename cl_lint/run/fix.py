"""Apply fixes to a file's own text, so that every other byte stays."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from cl_lint.finding import Edit, Finding, Fix, Report
from cl_lint.source.language import HOST_ONLY_SUFFIXES, is_c_like

_LINE_END = re.compile(r"\r\n|\r|\n")
_ROUNDS = 10


def withhold_fixes(report: Report) -> Report:
    """Take the fixes from the findings in other languages, where `# error` is a comment."""
    paths = {found.path for found in report if found.fix and not found.path.endswith(HOST_ONLY_SUFFIXES)}
    foreign = {path for path in paths if not is_c_like(path)}
    report.findings = [replace(found, fix=None) if found.path in foreign else found for found in report]
    return report


def apply_edits(text: str, edits: Sequence[Edit]) -> str:
    """Edits at one position apply in the order given."""
    starts = [0, *(match.end() for match in _LINE_END.finditer(text))]
    pieces: list[str] = []
    copied = 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        start, end = (starts[line - 1] + column - 1 for line, column in (edit.start, edit.end))
        pieces += text[copied:start], edit.text
        copied = end
    return "".join([*pieces, text[copied:]])


def fix_text(text: str, lint: Callable[[str], Sequence[Finding] | None], unsafe: bool) -> tuple[str, int]:
    """Fix and lint again until nothing is left to fix: the text, and how many fixes it took.

    `lint` gives None for text that it cannot check.
    """
    findings = lint(text) or ()
    count = 0
    for _ in range(_ROUNDS):
        offered = _apart([found for found in findings if found.fix and (unsafe or found.fix.safe)])
        # If the fixes do not hold together, the safe ones still may.
        for chosen in (offered, [(rule, fix) for rule, fix in offered if fix.safe]):
            fixed = apply_edits(text, [edit for _, fix in chosen for edit in fix.edits])
            after = lint(fixed) if fixed != text else None
            if after is not None and _fewer(findings, after, {rule for rule, _ in chosen}):
                text, findings, count = fixed, after, count + len(chosen)
                break
        else:
            break
    return text, count


def _apart(findings: list[Finding]) -> list[tuple[str, Fix]]:
    """Fixes whose stretches do not overlap. The others wait for the next round."""
    chosen = []
    free_from = (0, 0)
    offers = [(found.rule, found.fix) for found in findings if found.fix]
    for rule, fix in sorted(offers, key=lambda offer: offer[1].edits[0].start):
        if fix.edits[0].start >= free_from:
            chosen.append((rule, fix))
            free_from = max(edit.end for edit in fix.edits)
    return chosen


def _fewer(before: Sequence[Finding], after: Sequence[Finding], rules: set[str]) -> bool:
    was, now = (Counter(found.rule for found in findings) for findings in (before, after))
    return any(now[rule] < was[rule] for rule in rules)
