"""What a client says that it can do."""

from lsprotocol import types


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
