"""The default format: each finding with its source line, a caret, its witness and help."""

import unicodedata
from collections.abc import Callable

from cl_lint.finding import Excerpt, Finding, Report
from cl_lint.report import plain

_STYLES = {"error": "1;31", "warning": "1;33", "strong": "1", "gutter": "1;34"}
_WIDTH = 160
# A project that has this habit has it everywhere, and the warnings would bury the errors.
_FOLDED_RULE = "unquoted-error"
_LONG_RUN = 5
_SHOWN = 3

Paint = Callable[[str, str], str]


def render(report: Report, colour: bool) -> list[str]:
    def paint(style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text

    common = [found for found in report if (found.rule, found.severity) == (_FOLDED_RULE, "warning")]
    folded = set(common[_SHOWN:] if len(common) > _LONG_RUN else ())
    lines = [line for found in report if found not in folded for line in _finding(found, paint, colour)]
    if folded:
        files = plain.counted(len({found.path for found in folded}), "file")
        head = paint("warning", f"warning[{_FOLDED_RULE}]")
        lines += [f"{head}: {len(folded):,} more in {files}; --format concise lists them", ""]
    return lines


def _finding(finding: Finding, paint: Paint, colour: bool) -> list[str]:
    lines = [
        f"{paint('strong', plain.line(plain.location(finding)) + ':')} "
        f"{paint(finding.severity, f'{finding.severity}[{finding.rule}]')}: "
        f"{paint('strong', plain.printable(finding.message))}"
    ]
    excerpt = finding.excerpt
    margin = " " * len(str(excerpt.line if excerpt else finding.line))
    if excerpt:
        code, indent, width = _layout(excerpt)
        if colour:
            from cl_lint.report.highlight import highlight

            code = highlight(code)
        pointer = plain.printable(f"{'^' * width} {excerpt.label}").rstrip()
        lines.append(f"{paint('gutter', f'{excerpt.line} |')} {code}")
        lines.append(f"{paint('gutter', f'{margin} |')} {' ' * indent}{paint(finding.severity, pointer)}")
    lines += [f"{paint('gutter', f'{margin} =')} {plain.printable(note)}" for note in plain.details(finding)]
    return [*lines, ""]


def _layout(excerpt: Excerpt) -> tuple[str, int, int]:
    """The line as shown, and the caret's indent and width in terminal cells."""
    start, end = excerpt.column - 1, excerpt.end_column - 1
    first = max(0, start - _WIDTH // 2) if len(excerpt.text) > _WIDTH else 0
    last = first + _WIDTH

    def shown(stop: int) -> str:
        return ("..." if first else "") + plain.printable(excerpt.text[first : min(stop, last)]).expandtabs(4)

    indent = _cells(shown(start))
    code = shown(last).rstrip() + ("..." if len(excerpt.text) > last else "")
    return code, indent, max(1, _cells(shown(end)) - indent)


def _cells(text: str) -> int:
    """How many terminal cells a text takes."""
    spacing = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
