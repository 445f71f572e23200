"""A kernel's files as clang must get them, and the way back from its places to theirs."""

import json
import os
import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from cl_lint import limits
from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.source.bounds import OUTSIDE
from cl_lint.source.comments import unwrapped
from cl_lint.source.file import Source, Span
from cl_lint.source.language import is_header
from cl_lint.source.loader import Loader
from cl_lint.source.paths import display, identity

MARK = "start-of-build"  # an empty file beside the inputs that clang is given
_NAMED_FILE = re.compile(r'(?:(?<=include)|(?<=__has_include\())(\s*)(["<])([^">\n]+)[">]')
_INCLUDED = re.compile(r"^\.+ (.*?)\r?$", re.MULTILINE)  # a line of -H
_WORD_OR_SIGN = re.compile(r"[\w$]+|\S|")


def compiler_text(source: Source, emptied: Sequence[Span] = ()) -> bytes:
    """A file as a compiler needs it, with each character at its `compiler_position`."""
    text = source.spliced if source.is_literal else source.text
    lines = (unwrapped(text) if source.wrapped else text).encode("utf-8", "replace").split(b"\n")
    for span in emptied:
        # From the braces around it, since a splice may stand at either end.
        first, start = source.compiler_position(span.start - 1)
        last, end = source.compiler_position(span.end)
        rest = lines[last - 1][end - 1 :]
        lines[first - 1 : last] = [lines[first - 1][:start], *[b""] * (last - first)]
        lines[last - 1] = lines[last - 1].ljust(end - 1) + rest
    return b"\n".join(lines)


class Sources:
    """The files of one program, the kernel first. Clang gets the `emptied` bodies without their code."""

    def __init__(self, sources: Sequence[Source], loader: Loader, emptied: Sequence[Span] = ()) -> None:
        self.all = sources
        self.kernel = sources[0]
        self.loader = loader
        self.locate = cache(self._locate)
        self._by_path: dict[str, Source | None] = {source.identity: source for source in sources[::-1]}
        bodies = grouped((span.source, span) for span in emptied)
        self.texts = {
            source.path: self._with_pinned_includes(source, compiler_text(source, bodies.get(source, ())))
            for source in sources
        }
        # Clang reads neither a raw string's content nor UTF-16.
        self.needs_unwrap = any(
            source.wrapped or source.is_literal or b"\0" in (on_disk(source.path) or b"")
            for source in sources
        )

    def _with_pinned_includes(self, source: Source, text: bytes) -> bytes:
        """An overlay cannot hide a file from clang, so an include that may find one gets its answer."""
        hidden = self.loader.files.hidden_names

        def pinned(found: re.Match[str]) -> str:
            if os.path.basename(found[3]) not in hidden:
                return found[0]
            path = self.loader.find(found[3], found[2] == '"', source.path, kernel=self.kernel.path)
            return f'{found[1]}"{path or found[3] + ".absent"}"'

        return _NAMED_FILE.sub(pinned, text.decode()).encode("utf-8", "surrogateescape") if hidden else text

    def overlay(self, folder: str) -> tuple[str, ...]:
        """Options for a virtual file system in `folder`, so that clang reads what the session has read."""
        files = self.loader.files
        # A build's own options may lead to other headers, which must be of the same revision.
        texts = {
            path: files.utf8(path) for path in files.changed if is_header(path) and files.stored.get(path)
        }
        copies: dict[tuple[str, bytes], Path] = {}  # one for all names of a file, for `#pragma once`
        roots = []
        for path, text in (texts | self.texts).items():
            copy = copies.setdefault((files.real(path), text), Path(folder, str(len(copies))))
            copy.write_bytes(text)
            roots.append({"type": "file", "name": path, "external-contents": str(copy)})
        overlay = Path(folder, "overlay.json")
        listing = json.dumps({"version": 0, "use-external-names": False, "roots": roots}, ensure_ascii=False)
        overlay.write_text(listing, "utf-8", "surrogateescape")
        return "-ivfsoverlay", str(overlay)

    def out_of_bounds(self, forced: Sequence[str], output: str) -> str:
        """Why clang's output must not be shown, if it has read a file that the session may not."""
        files = self.loader.files
        for path in (*forced, *read_by_clang(output)):
            if not files.bounds.holds(files.real(path)) and not _is_clangs(path):
                return f"{display(path)} {OUTSIDE}"
        return ""

    def _locate(self, path: str, line: int, column: int) -> Span | None:
        """The word or sign at a place of clang's, which counts bytes and knows nothing of spliced lines."""
        if path not in self._by_path:
            self._by_path[path] = self._by_path.get(identity(path)) or self._other(path)
        source = self._by_path[path]
        if source is None:
            return None
        start = bisect_left(range(len(source.code)), (line, column), key=source.compiler_position)
        word = _WORD_OR_SIGN.match(source.code, start)
        return Span(source, start, word.end() if word else start)

    def _other(self, path: str) -> Source | None:
        """A file that only one build's options lead to, unless it is clang's own or one of its inputs."""
        if os.path.isabs(path) and not _is_clangs(path):
            with suppress(ClLintError):
                return self.loader.header(os.path.normpath(path)).source
        return None


def _is_clangs(path: str) -> bool:
    """Whether a file is one of clang's own headers, or of the inputs that it was given."""
    folder = os.path.dirname(os.path.realpath(path))
    return any(os.path.exists(os.path.join(folder, name)) for name in ("opencl-c-base.h", MARK))


def read_by_clang(output: str) -> list[str]:
    """The files that `-H` lists. Clang names those of the working folder as `./size.h`."""
    paths = (path for path in _INCLUDED.findall(output) if not path.endswith(MARK))
    return [str(Path(path).absolute()) for path in paths]


def on_disk(path: str) -> bytes | None:
    """What clang would read by itself, whichever revision or buffer the session has."""
    with suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) <= limits.FILE_BYTES:
            return Path(path).read_bytes().replace(b"\r\n", b"\n")
    return None
