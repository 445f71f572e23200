"""The reader of the layer's log. layer.c describes it."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from cl_lint.source.decode import readable
from cl_lint.source.tokens import words_in

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">].*', re.MULTILINE)


class BuildCall(NamedTuple):
    """A build on one device. `sources` are its source's file in the log, then each header's name and file."""

    verdict: str
    device: str
    directory: str
    options: str
    sources: tuple[str, ...]


class CallLog:
    """What one command built. `calls` counts each build from source, and `binaries` the other builds."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        path = Path(folder, "log")
        self.has_layer = path.exists()
        self.calls: Counter[BuildCall] = Counter()
        self.binaries = 0
        for entry in self._read("log").split("\x1e") if self.has_layer else ():
            *fields, end = entry.split("\0")
            if end != "\n" or len(fields) < 5:
                continue  # a full disk has cut it short
            verdict, device, directory, options, *sources = fields
            if not sources[0]:
                self.binaries += 1
            elif all(Path(folder, name).is_file() for name in sources[::2]):
                self.calls[BuildCall(verdict, device.strip(), directory, options, tuple(sources))] += 1

    def _read(self, name: str) -> str:
        return os.fsdecode(Path(self._folder, name).read_bytes())

    def words(self) -> set[bytes]:
        """The names and numbers in all the sources."""
        found: set[bytes] = set()
        for name in {name for call in self.calls for name in call.sources[::2] if name}:
            found |= words_in(Path(self._folder, name).read_bytes())
        return found

    def text(self, sources: tuple[str, ...]) -> str:
        """A call's source, with each header that was handed to clCompileProgram in place of its include."""
        headers = dict(zip(sources[1::2], sources[2::2], strict=False))
        return readable(self._with_headers(sources[0], headers))

    def _with_headers(self, name: str, headers: dict[str, str]) -> str:
        def content(include: re.Match[str]) -> str:
            if include[1] not in headers:
                return include[0]
            # Headers that include each other have guards, so one has nothing to add inside itself.
            header = headers[include[1]]
            return header and self._with_headers(header, headers | {include[1]: ""})

        return _INCLUDE.sub(content, self._read(name))
