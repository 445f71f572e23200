"""The open documents, and places in any file, in the client's units."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls import uris

from cl_lint.errors import ClLintError
from cl_lint.finding import Edit
from cl_lint.run.fix import apply_edits
from cl_lint.source.file import Position
from cl_lint.source.files import Files
from cl_lint.source.paths import identity

# pygls' documents also break lines at a form feed, where editors and compilers do not.
_LINE_END = re.compile(r"\r\n|\r|\n")
_MARK = "\ufeff"
# For each of the protocol's encodings: Python's codec, and the bytes in one unit.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def path_of(uri: str, root: str) -> str:
    """The path of a document. One that is no file, such as an untitled one, gets a name in the root."""
    local = re.sub("(?i)^file://localhost/", "file:///", uri)  # pygls would read a host of that name
    path = uris.to_fs_path(local) if uris.uri_scheme(uri) == "file" else None
    return os.path.abspath(path or os.path.join(root, f"{quote(uri, safe=':')}.cl"))


@dataclass(frozen=True, eq=False)
class Document:
    """One version of a text as the client has it. `encoding` names the unit of the client's columns."""

    uri: str
    path: str
    text: str
    version: int | None = None
    language: str = ""
    encoding: str = "utf-16"

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_END.split(self.text)

    @property
    def line_end(self) -> str:
        found = _LINE_END.search(self.text)
        return found[0] if found else "\n"

    def changed(self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> Document:
        document = replace(self, version=version)
        for change in changes:
            text = change.text
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = sorted(map(document._in_text, (change.range.start, change.range.end)))
                text = apply_edits(document.text, [Edit(start, end, text)])
            document = replace(document, text=text)
        return document

    def from_client(self, position: types.Position) -> Position:
        """The line and column as cl-lint counts: from 1, in characters, without a byte order mark."""
        line, column = self._in_text(position)
        return line, max(1, column - self._mark_in(line))

    def to_client(self, position: Position) -> types.Position:
        line, column = min(position, (len(self.lines), len(self.lines[-1]) + 1))
        codec, width = _CODECS[self.encoding]
        before = self.lines[line - 1][: column - 1 + self._mark_in(line)]
        return types.Position(line - 1, len(before.encode(codec, "surrogatepass")) // width)

    def range(self, start: Position, end: Position) -> types.Range:
        return types.Range(self.to_client(start), self.to_client(end))

    def whole_lines(self, first: int, last: int) -> types.Range:
        return self.range((first, 1), (last, len(self.text) + 1))

    def _in_text(self, position: types.Position) -> Position:
        if position.line >= len(self.lines):
            return len(self.lines), len(self.lines[-1]) + 1
        codec, width = _CODECS[self.encoding]
        before = self.lines[position.line].encode(codec, "replace")[: position.character * width]
        return position.line + 1, len(before.decode(codec, "ignore")) + 1

    def _mark_in(self, line: int) -> int:
        """How many columns a byte order mark takes up in a line."""
        return len(_MARK) if line == 1 and self.text.startswith(_MARK) else 0


class Documents(dict[str, Document]):
    """The open documents, by URI."""

    encoding = "utf-16"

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
