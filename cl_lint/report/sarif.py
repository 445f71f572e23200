"""SARIF 2.1.0, as GitHub code scanning needs it.

Its one fingerprint, `primaryLocationLineHash`, is left for `upload-sarif` to compute.
"""

import os
import re
from pathlib import Path
from urllib.parse import quote

from cl_lint.finding import Finding, Fix, Report
from cl_lint.report import json_report, plain
from cl_lint.report.repository import repository_path
from cl_lint.rule import Rule, all_rules
from cl_lint.version import VERSION

Json = dict[str, object]


def render(report: Report) -> str:
    notices = [_notice("error", reason, path, None) for path, reason in report.failures]
    notices += [
        _notice("note", f"unchecked: {reason}", path, line) for path, line, reason, _ in report.unchecked
    ]
    run = {
        "tool": {
            "driver": {"name": "cl-lint", "version": VERSION, "rules": [*map(_rule, all_rules().values())]}
        },
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": not report.failures, "toolExecutionNotifications": notices}],
        "results": [*map(_result, report)],
    }
    return json_report.dumps(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


def _message(text: str) -> Json:
    """Braces would be placeholders, and `[a](b)` a link."""
    text = text.replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"([\[\]])", r"\\\1", text) if "](" in text else text}


def _rule(rule: Rule) -> Json:
    description = " ".join(" ".join(rule.doc.split("\n\n")[:2]).split())
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": description[:1024]},
        "help": {"text": rule.doc, "markdown": rule.doc},
        "defaultConfiguration": {"level": rule.severity, "enabled": rule.default},
    }


def _artifact(shown: str) -> Json:
    path = repository_path(shown)
    return {"uri": Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))}


def _region(start: tuple[int, int], end: tuple[int, int]) -> Json:
    return {"startLine": start[0], "startColumn": start[1], "endLine": end[0], "endColumn": end[1]}


def _location(path: str, region: Json | None) -> Json:
    return {
        "physicalLocation": {"artifactLocation": _artifact(path), **({"region": region} if region else {})}
    }


def _notice(level: str, text: str, path: str, line: int | None) -> Json:
    region: Json | None = {"startLine": line} if line else None
    return {"level": level, "message": _message(text), "locations": [_location(path, region)]}


def _result(finding: Finding) -> Json:
    notes = plain.witness_note(finding), plain.device_note(finding)
    text = "; ".join(filter(None, [finding.message, *notes, f"help: {finding.help}"]))
    region = _region((finding.line, finding.column), (finding.end_line, finding.end_column))
    result: Json = {
        "ruleId": finding.rule,
        "ruleIndex": list(all_rules()).index(finding.rule),
        "level": finding.severity,
        "message": _message(text),
        "locations": [_location(finding.path, region)],
        "partialFingerprints": {"clLint/v1": f"{finding.rule}:{finding.context}:{finding.code}"},
    }
    if finding.related:
        result["relatedLocations"] = [
            {"id": number, **_location(path, {"startLine": line}), "message": _message(message)}
            for number, (path, line, message) in enumerate(finding.related, 1)
        ]
    if finding.fix:
        result["fixes"] = [_fix(finding.fix, finding.path)]
    return result


def _fix(fix: Fix, path: str) -> Json:
    # Insertions at one place become one, since the schema gives them no order.
    texts: dict[tuple[tuple[int, int], tuple[int, int]], str] = {}
    for start, end, text in fix.edits:
        texts[start, end] = texts.get((start, end), "") + text
    replacements = [
        {"deletedRegion": _region(*place), **({"insertedContent": {"text": text}} if text else {})}
        for place, text in texts.items()
    ]
    return {
        "description": _message(fix.title if fix.safe else f"{fix.title} (changes the meaning)"),
        "artifactChanges": [{"artifactLocation": _artifact(path), "replacements": replacements}],
    }
