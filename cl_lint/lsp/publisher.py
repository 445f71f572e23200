"""Send results to the client, without saying anything twice."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from cl_lint.lsp.diagnostics import SOURCE, CheckedText, diagnostics
from cl_lint.lsp.document import Document, Documents
from cl_lint.report import plain


class Publisher:
    """What the client has been told of each open document."""

    def __init__(self, server: LanguageServer, documents: Documents) -> None:
        self._server = server
        self._documents = documents
        self._checked: dict[str, CheckedText] = {}
        self._sent: dict[str, types.PublishDiagnosticsParams] = {}

    def publish(self, checked: CheckedText, awaited: bool) -> None:
        document = checked.document
        shows_related = ClientTraits(self._server.client_capabilities).shows_related
        found = diagnostics(checked, self._documents, shows_related)
        params = types.PublishDiagnosticsParams(document.uri, found, document.version)
        # A note, such as that the settings are broken, is shown once for as long as it holds.
        shown = {note for earlier in self._checked.values() for note in earlier.report.notes}
        for note in checked.report.notes:
            if note not in shown:
                message = plain.printable(f"{SOURCE}: {note}")
                self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
        self._checked[document.uri] = checked
        if awaited or self._sent.get(document.uri) != params:
            self._sent[document.uri] = params
            self._server.text_document_publish_diagnostics(params)

    def withdraw(self, uri: str) -> None:
        self._checked.pop(uri, None)
        self._sent.pop(uri, None)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def current(self, document: Document) -> CheckedText | None:
        """The result that was published for this very version."""
        found = self._checked.get(document.uri)
        return found if found and found.document is document else None


class ClientTraits:
    """The capabilities that change what is sent."""

    def __init__(self, capabilities: types.ClientCapabilities) -> None:
        text = capabilities.text_document or types.TextDocumentClientCapabilities()
        edits = capabilities.workspace and capabilities.workspace.workspace_edit
        self.shows_related = bool(text.publish_diagnostics and text.publish_diagnostics.related_information)
        self.shows_markdown = bool(
            text.hover and types.MarkupKind.Markdown in (text.hover.content_format or ())
        )
        self.takes_versioned_edits = bool(edits and edits.document_changes)
