"""Replay: a record with today's files in its parts is a listed build."""

import hashlib
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain

from cl_lint.builds.builds_file import Age, ListedBuild, Recorded, listed_build
from cl_lint.builds.recorded_template import Template, is_markup
from cl_lint.compiler.command import Joined, Stretch
from cl_lint.devices.builtins import is_builtin
from cl_lint.errors import ClLintError
from cl_lint.finding import Remedy
from cl_lint.groups import grouped
from cl_lint.settings.file import about
from cl_lint.settings.model import Settings
from cl_lint.settings.records import ROOT, SUFFIX, Record, SourcePart, read_records
from cl_lint.source import tokens
from cl_lint.source.file import Source, Span
from cl_lint.source.files import Files
from cl_lint.source.paths import display, repository_root
from cl_lint.symbolic.context import Context
from cl_lint.syntax.parser.lookahead import KEYWORDS

RECORD_AGAIN = Remedy("record again, with `cl-lint record -- COMMAND`")


class Checkout:
    """Today's files, by the names that records give them."""

    def __init__(self, root: str, files: Files) -> None:
        self.root = root
        self.files = files
        self.source = cache(self._source)
        self.template = cache(Template)
        self._host_words = cache(self._words_outside_kernels)
        self._lines = cache(self._code_lines)

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.root, name))

    def _source(self, name: str) -> Source:
        with about(name):
            return Source(self.path(name), self.files.text(self.path(name)))

    def _code_lines(self, name: str) -> list[list[str]]:
        with suppress(ClLintError):
            return [line.split() for line in self.source(name).code.split("\n") if line.strip()]
        return []

    def _words_outside_kernels(self, host: str) -> list[bytes]:
        """To edit a kernel in a string is not to change its host."""
        data = self.files.utf8(self.path(host))
        for literal in reversed(self.files.literals(self.path(host)).values()):
            data = data[: literal.start] + data[literal.end :]
        return data.split()

    def digests(self, record: Record) -> tuple[str, str]:
        """What a record's `digest` and `host_digest` would be today. Indents and line ends do not count."""
        code = [self._lines(name) for name in (*record.files, *record.headers)]
        hosts = [self._host_words(name) for name in record.hosts]
        return _digest(code), _digest(hosts) if hosts else ""

    def age(self, record: Record) -> Age:
        digest, host_digest = self.digests(record)
        if digest == record.digest:
            return Age.SAME
        return Age.EDITED if host_digest == record.host_digest else Age.OUTDATED

    def mismatch(self, record: Record) -> str:
        """Why a record cannot be replayed, if it cannot."""
        try:
            self.stretches(record)
        except ClLintError as error:
            return str(error)
        return ""

    def stretches(self, record: Record) -> list[Stretch]:
        """A record's program. Raises ClLintError, with the cause, if today's files no longer fit it."""
        return [each for part in record.parts for each in (*self._stretches(record, part), ("\n", None))]

    def _stretches(self, record: Record, part: SourcePart) -> Iterator[Stretch]:
        if not part.file:
            yield part.text.replace(ROOT, self.root), None
            return
        source = self.source(part.file)
        if not part.segment:
            yield source.code, Span(source, 0, len(source.code))
            return
        marks = record.marks.get(part.file, [])
        holes = (name for other in record.parts if other.file == part.file for name in other.fills)
        template = self.template(source, frozenset(filter(None, [*marks, *holes])))
        if template.marks != marks or not 0 < part.segment <= len(template.segments):
            raise ClLintError(f"{part.file}: the template's own statements have changed")
        segment = template.segments[part.segment - 1]
        if not segment.fits(part.fills):
            raise ClLintError(f"{part.file}: the template has a new hole")
        for text, span in template.filled(segment, part.fills):
            yield text.replace(ROOT, self.root), span

    def build(self, record: Record, origin: str) -> ListedBuild:
        """A record's options. Raises ClLintError for a bad one."""
        words = [option.replace(ROOT, self.root) for option in record.options]
        return listed_build(origin, words, self.root, self.files)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


def outer_files(record: Record) -> list[str]:
    """The files that follow each other, without those that the host puts inside a template."""
    names = [part.file for part in record.parts]
    inner: set[str] = set()
    for name, marks in record.marks.items():
        places = [at for at, other in enumerate(names) if other == name] or [0]
        inner.update({*names[places[0] : places[-1]]} - {name})
        inner.update(other for other in record.files if os.path.basename(other) in " ".join(marks))
    return [name for name in record.files if name not in inner] or record.files


class Recording:
    """The builds in one file of records. Raises ClLintError, naming the line, if it cannot be read."""

    def __init__(self, path: str, root: str, files: Files) -> None:
        self.shown = display(path)
        self._checkout_of = cache(partial(Checkout, root))
        self.checkout = self._checkout_of(files)
        self.records = read_records(path, files)
        self._lines_of = grouped(
            (self.checkout.path(name), line) for line, record in self.records.items() for name in record.files
        )
        self._usable = cache(self._usable_lines)
        self.of = cache(self._builds_of)

    def programs(self, path: str) -> dict[tuple[str, ...], int]:
        """The lists of files that were joined with a file, each with its first line."""
        found: dict[tuple[str, ...], int] = {}
        for line in self._usable(path):
            forced = self.checkout.build(self.records[line], f"{self.shown}:{line}").includes
            found.setdefault((*forced, *self._program(line)), line)
        return found

    def _usable_lines(self, path: str) -> list[int]:
        """The lines of a file's records that fit. Refused ones come last, so builds start from the rest."""
        lines = (
            line for line in self._lines_of.get(path, ()) if not self.checkout.mismatch(self.records[line])
        )
        return sorted(lines, key=lambda line: self.records[line].verdict == "failed")

    def _program(self, line: int) -> tuple[str, ...]:
        return tuple(map(self.checkout.path, outer_files(self.records[line])))

    def _builds_of(self, path: str) -> list[ListedBuild]:
        """The builds that hold the file at this absolute path."""
        return [self._build(line, path) for line in self._usable(path)]

    def _build(self, line: int, path: str) -> ListedBuild:
        checkout, record, program = self.checkout, self.records[line], self._program(line)
        build = checkout.build(record, f"{self.shown}:{line}")
        before = program[: program.index(path)] if path in program else ()
        joined_in = partial(self._joined, line)
        build = build._replace(
            includes=(*build.includes, *before),
            record=Recorded(
                checkout.age(record), record.verdict == "built", frozenset(made_names(record)), joined_in
            ),
        )
        if record.parts == [SourcePart(name) for name in record.files] and path == program[-1]:
            return build  # its text is that of its includes and the kernel
        # A quoted include is sought beside its file, which the joined text no longer tells.
        sources = map(checkout.source, record.files)
        folders = (os.path.dirname(source.path) for source in sources if source.includes)
        include_dirs = tuple(dict.fromkeys([*build.include_dirs, *folders]))
        return build._replace(joined=joined_in(checkout.files), include_dirs=include_dirs)

    def _joined(self, line: int, files: Files) -> Joined | None:
        with suppress(ClLintError):
            stretches = self._checkout_of(files).stretches(self.records[line])
            printed_by = shlex.join(["cl-lint", "record", "--output", self.shown, "--show", str(line)])
            return Joined(stretches, "".join(text for text, _ in stretches), printed_by)
        return None

    def is_template(self, path: str) -> bool:
        """Whether a recorded file has markup, so that it is no OpenCL C as it stands."""
        records = (self.records[line] for line in self._lines_of.get(path, ()))
        is_open = bool(self.of(path)) and self.checkout.source(path).is_template
        return is_open or any(
            is_markup(written)
            for record in records
            for part in record.parts
            if part.segment and self.checkout.path(part.file) == path
            for written in (*part.fills, *record.marks.get(part.file, ()))
        )


def made_names(record: Record) -> set[str]:
    """The names in the text that the host made, and those that it replaced."""
    texts = [mark for marks in record.marks.values() for mark in marks]
    for part in record.parts:
        texts += part.text, *part.fills, *chain(*part.fills.values())
    names = tokens.IDENTIFIER.findall(" ".join(texts))
    return {name for name in names if name not in KEYWORDS and not is_builtin(name)}


def recording_for(path: str, settings: Settings, context: Context) -> Recording | None:
    """The records that apply to a kernel: those that `builds` names, else those at its repository's root."""
    file = settings.builds if settings.builds and settings.builds.endswith(SUFFIX) else settings.record
    if file is None:
        return None
    root = context.remembered(repository_root, os.path.dirname(path)) or os.path.dirname(file)
    return context.remembered(Recording, file, root, context.files)
