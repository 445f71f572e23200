"""Keep users' text from acting on a terminal or on a CI runner, and the wording that formats share."""

import re
import shlex

from cl_lint.finding import Finding, Report, Shown, Unchecked
from cl_lint.groups import grouped
from cl_lint.report.coverage import gaps

# Controls, line separators, direction overrides, and the stand-ins for undecodable bytes in names.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_OFF_SHOWN = 4
_GAPS_SHOWN = 10


def printable(text: str) -> str:
    """The text on one line, with unsafe characters spelled out and GitHub's `##[command]` broken up."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text).replace("##[", "## [")


def line(text: str) -> str:
    """`printable`, for text that starts a line, where `::` would begin a workflow command."""
    return re.sub(r"^(\s*):(?=:)", r"\1: ", printable(text))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def location(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}:{finding.column}"


def witness_note(finding: Finding) -> str | None:
    if finding.witness is None:
        return None
    shown = finding.witness if isinstance(finding.witness, Shown) else Shown(finding.witness)
    causes = [option for option in shown if option not in shown.incidental]
    causes += (f"-U{name}" for name in shown.off[:_OFF_SHOWN])
    note = f"shown by {shlex.join(causes)}" if causes else "shown with no further options"
    if len(shown.off) > _OFF_SHOWN:
        note += f" and {len(shown.off) - _OFF_SHOWN} more left undefined"
    if shown.incidental:
        note += f" (with {shlex.join(shown.incidental)} to get past an #error)"
    return note


def device_note(finding: Finding) -> str | None:
    if not finding.devices:
        return None
    names = ", ".join(device.name for device in finding.devices)
    return f"on {names}; to repeat it: {finding.devices[0].command}"


def place(path: str, number: int, root: str) -> str:
    return f"line {number}" if path == root else f"{path}:{number}"


def details(finding: Finding) -> list[str]:
    """The lines that follow a finding's message."""
    lines = [f"{place(other.path, other.line, finding.path)}: {other.message}" for other in finding.related]
    return [*lines, *filter(None, [witness_note(finding), device_note(finding)]), f"help: {finding.help}"]


def summary(report: Report, verbose: bool = True) -> str:
    parts = [
        counted(len(report.files), "file"),
        counted(report.guards, "guard"),
        counted(len(report), "finding"),
    ]
    fixable = sum(1 for found in report if found.fix and found.fix.safe)
    if fixable:
        parts[-1] += f" ({fixable:,} fixable with --fix)"
    if report.fixed:
        parts.append(f"{report.fixed:,} fixed")
    if report.baselined:
        parts.append(f"{report.baselined:,} in the baseline")
    if report.branches:
        parts.append(_compiled(report.branches, report.compiled))
    if report.changed_lines:
        compiled = report.changed_lines - len(report.uncompiled_lines)
        parts.append(f"{compiled:,} of {counted(report.changed_lines, 'changed line')} compiled")
    if (names := report.stand_ins) and (report.branches or report.changed_lines):
        shown = printable(", ".join(names)) if len(names) < 4 else counted(len(names), "name")
        parts[-1] += f" (with stand-ins for {shown})"
    if in_no_build := len(report.lines) - report.changed_lines:
        parts.append(f"{counted(in_no_build, 'changed line')} in no build")
    if report.caveat:
        parts.append(report.caveat)
    parts.append(f"{len(report.unchecked):,} unchecked")
    if report.unchecked and not verbose:
        parts[-1] += " (-v lists them)"
    if kinds := ", ".join(f"{number:,} {suffix}" for suffix, number in report.passed_over.items()):
        parts[-1] += f"; passed over {kinds} (see extend-suffixes)"
    return ", ".join(parts)


def _compiled(branches: int, compiled: int) -> str:
    return f"{compiled:,} of {counted(branches, 'branch', 'branches')} compiled"


def uncompiled_lines(report: Report, is_listed: bool) -> list[str]:
    """The changed lines that were not compiled, by file and cause. A cause that `is_listed` is cited."""
    found = gaps(report)
    shown = found if is_listed else found[:_GAPS_SHOWN]
    lines = []
    for gap in shown:
        reason = f"see {gap.cause.path}:{gap.cause.line} above" if gap.cause and is_listed else gap.reason
        lines.append(line(f"{gap.path}: {gap.heading}: {reason}"))
    if hidden := sum(len(gap.numbers) for gap in found[len(shown) :]):
        lines.append(f"{counted(hidden, 'more changed line')} not compiled (-v lists them)")
    return lines


def device_lines(report: Report) -> list[str]:
    """A summary for each device, if there are several."""
    lines = []
    for name, (branches, compiled) in report.devices.items() if len(report.devices) > 1 else ():
        of_branches = f", {_compiled(branches, compiled)}" if branches else ""
        lines.append(line(f"{name}: {counted(len(report.on(name)), 'finding')}{of_branches}"))
    return lines


def unchecked_line(item: Unchecked) -> str:
    return f"{item.path}:{item.line}: unchecked: {item.reason}"


def unchecked_lines(report: Report) -> list[str]:
    """The unchecked items, grouped by their remedy. A compiler's errors come first."""
    from cl_lint.report.pastes import merged

    groups = grouped(
        ((not item.remedy.is_error, not item.remedy.advice, item.remedy.advice), item)
        for item in report.unchecked
    )
    lines: list[str] = []
    for (*_, advice), items in sorted(groups.items()):
        lines += map(unchecked_line, items)
        if paste := merged(item.remedy.paste for item in items):
            lines += [f"  help: {advice}, in cl-lint.toml:", *(f"    {text}" for text in paste)]
        elif advice:
            lines.append(f"  help: {advice}")
    return [*map(line, lines)]
