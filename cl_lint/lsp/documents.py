"""The open documents, and places in any file."""

import os
from pathlib import Path

from lsprotocol import types

from cl_lint.errors import ClLintError
from cl_lint.lsp.document import Document
from cl_lint.source.files import Files
from cl_lint.source.paths import identity


class Documents(dict[str, Document]):
    """The open documents, by URI."""

    encoding: str = types.PositionEncodingKind.Utf16.value

    def at(self, path: str) -> Document:
        """The open document at a path, or else the file. One that cannot be read is empty."""
        same = identity(path)
        for document in self.values():
            if identity(document.path) == same:
                return document
        try:
            text = Files().text(path)
        except ClLintError:
            text = ""
        path = os.path.abspath(path)
        return Document(Path(path).as_uri(), path, text, encoding=self.encoding)
