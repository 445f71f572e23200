"""The JSON format."""

import json

from cl_lint.finding import ChangedLine, Report, Unchecked

_FIELDS = (
    "rule",
    "severity",
    "path",
    "line",
    "column",
    "end_line",
    "end_column",
    "message",
    "help",
    "witness",
)


def dumps(data: object) -> str:
    """ASCII only, and without GitHub's `##[command]`, so it is safe on any terminal and in any log."""
    return json.dumps(data, indent=2).replace("##[", "#\\u0023[").replace("\x7f", "\\u007f")


def render(report: Report) -> str:
    findings = [
        {
            **{name: getattr(found, name) for name in _FIELDS},
            "related": [other._asdict() for other in found.related],
            **({"devices": [device._asdict() for device in found.devices]} if found.devices else {}),
        }
        for found in report
    ]
    data = {
        "version": 1,
        "findings": findings,
        "unchecked": [*map(unchecked_item, report.unchecked)],
        "summary": _summary(report),
    }
    if report.lines:
        data["lines"] = [*map(_changed_line, report.lines)]
    if report.failures:
        data["failures"] = [failure._asdict() for failure in report.failures]
    if report.notes:
        data["notes"] = report.notes
    return dumps(data)


def unchecked_item(item: Unchecked) -> dict[str, object]:
    remedy = {"remedy": item.remedy._asdict()} if item.remedy.advice else {}
    return {"path": item.path, "line": item.line, "reason": item.reason, **remedy}


def _changed_line(line: ChangedLine) -> dict[str, object]:
    state = line.coverage.name.lower().replace("_", "-")
    cause = {"cause": unchecked_item(line.cause)} if line.cause else {}
    return {"path": line.path, "line": line.line, "state": state, **cause}


def _summary(report: Report) -> dict[str, object]:
    summary: dict[str, object] = {"files": len(report.files), "guards": report.guards}
    if report.branches:
        summary |= {"branches": report.branches, "compiled": report.compiled}
    if report.devices:
        summary["devices"] = [
            {"name": name, "findings": len(report.on(name)), "branches": branches, "compiled": compiled}
            for name, (branches, compiled) in report.devices.items()
        ]
    if report.stand_ins:
        summary["stand_ins"] = report.stand_ins
    if report.changed_lines:
        uncompiled = [{"path": path, "line": line} for path, line in report.uncompiled_lines]
        summary |= {"changed_lines": report.changed_lines, "uncompiled_lines": uncompiled}
    if report.passed_over:
        summary["passed_over"] = report.passed_over
    return summary
