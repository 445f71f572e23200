"""Give a rule's problem its path, lines and excerpt."""

import re
from zlib import crc32

from cl_lint.analysis.results import Note
from cl_lint.finding import Excerpt, Finding, Fix, Related, Remedy, Symptom, Unchecked
from cl_lint.rule import Problem, Rule
from cl_lint.source.file import Source, Span
from cl_lint.source.paths import display
from cl_lint.source.suppressions import Suppression

_CODE_CHARACTERS = 400
_CONTEXT_CHARACTERS = 2000


class Locator:
    """The maker of findings for the check of one file, which is shown under the name given."""

    def __init__(self, source: Source, shown: str) -> None:
        self._source = source
        self._shown = shown

    def path(self, source: Source) -> str:
        return self._shown if source.path == self._source.path else display(source.path)

    def unchecked(self, note: Note) -> Unchecked:
        return Unchecked(self.path(note.span.source), note.span.line, note.reason, note.remedy or Remedy(""))

    def finding(self, rule: Rule, problem: Problem) -> Finding:
        span = problem.span
        source = span.source
        start, end = problem.place or source.range(span.start, span.end)
        focus, label = problem.label or (span, "")
        (line, column), last = problem.place or source.range(focus.start, focus.end)
        text = source.lines[line - 1]
        whole = source.logical_line(span.start)
        return Finding(
            rule.name,
            problem.severity or rule.severity,
            self.path(source),
            *start,
            *end,
            problem.message,
            problem.help,
            problem.witness,
            tuple(
                Related(self.path(other.source), other.line, message) for other, message in problem.related
            ),
            problem.fix if problem.fix and _keeps_the_string(problem.fix, source) else None,
            Excerpt(line, text, column, last[1] if last[0] == line else len(text) + 1, label),
            _code(whole.text if whole.text.strip() else text),
            _context(whole),
            problem.symptom and _symptom(problem.symptom),
            subject=problem.subject,
        )


def _keeps_the_string(fix: Fix, source: Source) -> bool:
    """A fix in a host's string must need no escape, and touch only lines that the string holds as written."""
    lines = source.text.split("\n") if source.is_literal else []
    touched = (line for edit in fix.edits for line in lines[edit.start[0] - 1 : edit.end[0]])
    has_special = any(re.search(r"""["'\\{}%$]""", edit.text) for edit in fix.edits)
    return not lines or (not has_special and all(line.isascii() and "$" not in line for line in touched))


def excuses(comment: Suppression, finding: Finding) -> bool:
    """Whether a suppression in the finding's file covers it, where it is blamed or where it shows."""
    return any(comment.covers(finding.rule, place.line) for place in (finding, finding.symptom) if place)


def _symptom(span: Span) -> Symptom:
    whole = span.source.logical_line(span.start)
    return Symptom(span.line, _code(whole.text), _context(whole))


def _code(line: str) -> str:
    return " ".join(line.split())[:_CODE_CHARACTERS]


def _context(line: Span) -> str:
    """A hash of the nearest lines of code above and below."""
    code = line.source.code
    above = code[max(0, line.start - _CONTEXT_CHARACTERS) : line.start].rstrip().rpartition("\n")[2]
    below = code[line.end : line.end + _CONTEXT_CHARACTERS].lstrip().partition("\n")[0]
    joined = re.sub(r"\s", "", above + below)
    return f"{crc32(joined.encode('utf-8', 'replace')):08x}"
