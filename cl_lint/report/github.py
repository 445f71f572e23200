"""GitHub Actions annotations."""

from collections import Counter

from cl_lint.finding import Finding, Report
from cl_lint.report import plain
from cl_lint.report.coverage import Gap, gaps
from cl_lint.report.repository import repository_path

SHOWN_A_SEVERITY = 10
_MESSAGE_CHARACTERS = 4000


def render(report: Report) -> list[str]:
    lines = [_annotation(finding) for finding in report]
    for path, reason in report.failures:
        lines.append(
            _command("error", {"file": repository_path(path), "title": "cl-lint"}, [f"{path}: {reason}"])
        )
    counts = Counter(found.severity for found in report)
    if hidden := sum(max(0, count - SHOWN_A_SEVERITY) for count in counts.values()):
        more = plain.counted(hidden, "more finding")
        note = f"GitHub shows {SHOWN_A_SEVERITY} annotations a severity; the log has {more}."
        lines.append(_command("notice", {"title": "cl-lint"}, [note]))
    return [*lines, *(_notice(gap) for gap in gaps(report) if gap.cause)]


def _notice(gap: Gap) -> str:
    path = repository_path(gap.path)
    properties = {
        "file": path,
        "line": gap.numbers[0],
        "endLine": gap.numbers[-1],
        "title": "cl-lint (unchecked)",
    }
    head, *remedy = gap.details
    return _command("notice", properties, [f"{path}: {head}", *remedy])


def _annotation(finding: Finding) -> str:
    path = repository_path(finding.path)
    properties: dict[str, object] = {"file": path, "line": finding.line, "endLine": finding.end_line}
    if finding.end_line == finding.line:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    properties["title"] = f"cl-lint ({finding.rule})"
    # Past the limit, only the message is logged, so it repeats the place.
    head = f"{path}:{finding.line}:{finding.column}: {finding.rule}: {finding.message}"
    return _command(finding.severity, properties, [head, *plain.details(finding)])


def _command(name: str, properties: dict[str, object], lines: list[str]) -> str:
    message = _escape("\n".join(map(plain.line, lines))[:_MESSAGE_CHARACTERS])
    pairs = (
        f"{key}={plain.printable(_escape(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{name} {','.join(pairs)}::{message}"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
