"""Quick fixes: a finding's own fix, and a comment that suppresses it."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from cl_lint.finding import Edit, Finding
from cl_lint.lsp.document import Document
from cl_lint.report import plain
from cl_lint.source.decode import without_mark
from cl_lint.source.file import Source


def quick_fixes(
    finding: Finding, shown: types.Diagnostic, document: Document, versioned: bool
) -> Iterator[types.CodeAction]:
    """A client that takes `versioned` edits refuses them once the text has changed."""

    def action(title: str, edits: Sequence[Edit], is_preferred: bool) -> types.CodeAction:
        return types.CodeAction(
            plain.printable(title),
            types.CodeActionKind.QuickFix,
            diagnostics=[shown],
            is_preferred=is_preferred,
            edit=_workspace_edit(edits, document, versioned),
        )

    if fix := finding.fix:
        yield action(
            fix.title[:1].upper() + fix.title[1:] + ("" if fix.safe else " (unsafe)"), fix.edits, fix.safe
        )
    yield action(f"Suppress {finding.rule} on this line", [_suppression(finding, document)], False)


def _suppression(finding: Finding, document: Document) -> Edit:
    """A comment above the line, or above the first of its continuations, cannot change what it means."""
    source = Source(document.path, without_mark(document.text))
    line = source.logical_line(source.offset(finding.line, finding.column)).line
    text = source.lines[line - 1]
    indent = text[: len(text) - len(text.lstrip(" \t"))]
    return Edit((line, 1), (line, 1), f"{indent}// cl-lint: ignore[{finding.rule}]\n")


def _workspace_edit(edits: Sequence[Edit], document: Document, versioned: bool) -> types.WorkspaceEdit:
    changes = [
        types.TextEdit(document.range(edit.start, edit.end), edit.text.replace("\n", document.line_end))
        for edit in edits
    ]
    if not versioned:
        return types.WorkspaceEdit(changes={document.uri: changes})
    identifier = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, changes)])
