"""Findings, failures and dead code as diagnostics."""

import os
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from lsprotocol import types

from cl_lint.explain.results import Lines
from cl_lint.finding import Finding, Related, Report
from cl_lint.lsp.document import Document, Documents
from cl_lint.report import plain

SOURCE = "cl-lint"
_ours = partial(types.Diagnostic, source=SOURCE)
_faded = partial(_ours, severity=types.DiagnosticSeverity.Hint, tags=[types.DiagnosticTag.Unnecessary])
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class CheckedText(NamedTuple):
    """What a check found in one version of a document."""

    document: Document
    report: Report
    never_compiled: Iterable[Lines] = ()


def diagnostics(checked: CheckedText, documents: Documents, shows_related: bool) -> list[types.Diagnostic]:
    """If the client `shows_related` places, they are left out of the messages."""
    document = checked.document
    found = [diagnostic(finding, document, documents, shows_related) for finding in checked.report]
    for failure in checked.report.failures:
        message = plain.printable(f"not fully checked: {failure.reason}")
        found.append(_ours(document.whole_lines(1, 1), message, _SEVERITIES["warning"]))
    for run in checked.never_compiled:
        found.append(_faded(document.whole_lines(run.first, run.last), "no configuration compiles this"))
    return found


def diagnostic(
    finding: Finding, document: Document, documents: Documents, shows_related: bool
) -> types.Diagnostic:
    place = document.range((finding.line, finding.column), (finding.end_line, finding.end_column))
    message, related = finding.message, finding.related
    if not is_in(finding, document):  # a compiler's error in a header
        place = document.whole_lines(1, 1)
        message = f"in {plain.location(finding)}, {message}"
        related = (Related(finding.path, finding.line, "it happens here"), *related)
    details = plain.details(finding)[len(finding.related) if shows_related else 0 :]
    text = "\n".join(map(plain.printable, [message, *details]))
    others = [_related(other, documents) for other in related] or None
    return _ours(place, text, _SEVERITIES[finding.severity], code=finding.rule, related_information=others)


def is_in(finding: Finding, document: Document) -> bool:
    return os.path.abspath(finding.path) == document.path


def _related(other: Related, documents: Documents) -> types.DiagnosticRelatedInformation:
    document = documents.at(other.path)
    place = types.Location(document.uri, document.whole_lines(other.line, other.line))
    return types.DiagnosticRelatedInformation(place, plain.printable(other.message))
