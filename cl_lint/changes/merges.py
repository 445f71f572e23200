"""One report for a change that has several bases, such as a merge."""

import os

from cl_lint.changes.revision import Change
from cl_lint.finding import Report


def new_against_all(reports: dict[Change, Report]) -> Report:
    """A finding stays if each base's report has its place, or that base had no such file."""
    first, *others = reports.values()
    found = {(each.path, each.line): report for report in reversed(reports.values()) for each in report}
    findings = [
        each for report in reports.values() for each in report if found[each.path, each.line] is report
    ]
    for change, report in reports.items():
        places = {(each.path, each.line) for each in report}
        findings = [
            each
            for each in findings
            if (each.path, each.line) in places or not change.earlier(os.path.abspath(each.path))
        ]
    first.findings = findings
    for report in others:
        lines = {line[:2] for line in report.lines}
        first.lines = [line for line in first.lines if line[:2] in lines]
        places = {item[:2] for item in report.unchecked} | {
            line.cause[:2] for line in first.lines if line.cause
        }
        first.unchecked = [item for item in first.unchecked if item[:2] in places]
    return first
