"""Markdown: escaping, and the summary of a GitHub Actions step."""

import re

from cl_lint.finding import Report
from cl_lint.report import plain
from cl_lint.report.coverage import gaps
from cl_lint.report.repository import repository_path

STEP_SUMMARY_BYTES = 1024 * 1024
_FOOTER_BYTES = 200


def escape(text: str) -> str:
    """Text that stays text in a table cell: no markup, links or mentions."""
    text = plain.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|~#!@$]|(?<=\w):(?=//)|(?<=www)\.)", r"\\\1", text)


def row(cells: list[str]) -> str:
    return f"| {' | '.join(map(escape, cells))} |"


def step_summary(report: Report) -> tuple[list[str], list[str]]:
    """The lines above the table, and its rows, errors first."""
    lines = ["## cl-lint", "", escape(plain.summary(report)), ""]
    for text in (*report.notes, *plain.device_lines(report)):
        lines += [f"- {escape(text)}", ""]
    rows = [row([repository_path(path), "error", "not checked", reason]) for path, reason in report.failures]
    for found in sorted(report, key=lambda found: found.severity != "error"):
        message = "; ".join([found.message, *plain.details(found)])
        rows.append(row([f"{repository_path(found.path)}:{found.line}", found.severity, found.rule, message]))
    for gap in gaps(report):
        if gap.cause:
            place = f"{repository_path(gap.path)}:{gap.numbers[0]}"
            rows.append(row([place, "notice", "unchecked", "; ".join(gap.details)]))
    if rows:
        lines += ["| Place | Severity | Rule | Finding |", "|---|---|---|---|"]
    return lines, rows


def fitted(lines: list[str], rows: list[str], room: int) -> bytes:
    """The lines, and as many rows as fit in `room` bytes."""
    room -= _FOOTER_BYTES + len("\n".join(lines).encode())
    if room < 0:
        return b""
    for index, text in enumerate(rows):
        room -= len(text.encode()) + 1
        if room < 0:
            lines += ["", f"{len(rows) - index:,} more did not fit here."]
            break
        lines.append(text)
    return "\n".join([*lines, "", ""]).encode()
