"""Make a record of each build in a log."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from cl_lint.builds.builds_file import listed_build
from cl_lint.builds.options import split_command
from cl_lint.builds.recorded import Checkout, outer_files
from cl_lint.errors import ClLintError
from cl_lint.record.log import BuildCall, CallLog
from cl_lint.record.matching import Matcher
from cl_lint.record.privacy import Privacy
from cl_lint.record.survey import Survey
from cl_lint.settings.file import about
from cl_lint.settings.records import Record, SourcePart
from cl_lint.source import directives, tokens
from cl_lint.source.definition import Definition, DefinitionError, definition_of
from cl_lint.source.file import Source, Span
from cl_lint.source.paths import relative_to

_LINE_MARKER = re.compile(r"\s*#\s*(line\b|\d)")


class Drafter:
    """The records for a log's builds. `left_out` counts the builds that get none, by cause."""

    def __init__(self, log: CallLog, checkout: Checkout, survey: Survey) -> None:
        self._matcher = Matcher(survey.parts, checkout)
        self._log = log
        self._checkout = checkout
        self._privacy = Privacy(checkout.root)
        self.left_out: Counter[str] = Counter()

    def records(self) -> Iterator[Record]:
        program_of = lru_cache(1)(lambda sources: self._program(Source("", self._log.text(sources))))
        for call in sorted(self._log.calls, key=lambda call: (call.sources, call)):
            try:
                program, defines, source = program_of(call.sources)
                if not program.kernel:
                    raise ClLintError("no file of the repository is in the source")
                with about(program.kernel):
                    options = self._options(call, defines, source)
                yield replace(program, options=options, device=call.device, verdict=call.verdict)
            except ClLintError as error:
                self.left_out[str(error)] += self._log.calls[call]

    def _program(self, source: Source) -> tuple[Record, list[Definition], Source]:
        """A source's parts, and the definitions that were taken out of the host's text."""
        matches = self._matcher.matches(source)
        edges = [0, *(edge for match in matches for edge in (match.start, match.end)), len(source.code)]
        gaps = [Span(source, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        defines, code = _hoisted(source, gaps)
        parts = []
        for gap, match in zip(gaps, [*matches, None], strict=True):
            lines = (line.strip() for line in code[gap.start : gap.end].split("\n"))
            if text := "\n".join(line for line in lines if line and not _LINE_MARKER.match(line)):
                parts.append(SourcePart(text=self._privacy.clean(text)))
            if match:
                fills = {
                    hole: list(map(self._privacy.clean, each)) for hole, each in match.part.fills.items()
                }
                parts.append(replace(match.part, fills=fills))
        record = Record("", parts=parts, marks={each.part.file: each.marks for each in matches if each.marks})
        return replace(record, kernel=outer_files(record)[-1]) if matches else record, defines, source

    def _options(self, call: BuildCall, defines: list[Definition], source: Source) -> list[str]:
        """A call's options, each as one word. Raises ClLintError for a bad one."""
        build = listed_build("its options", split_command(call.options), call.directory, self._checkout.files)
        macros = {**build.macros, **{macro.name: macro for macro in defines}}
        words = [
            macro.option if macro else f"-U{name}"
            for name, macro in macros.items()
            if not (macro and self._privacy.is_from_environment(macro.body)) or name.encode() in source.words
        ]
        # Drivers also seek includes in the working directory.
        folders = [*build.include_dirs, *([call.directory] if source.includes else [])]
        words += [f"-I{name}" for name in dict.fromkeys(map(self._inside, folders)) if name]
        words += [f"-include{name}" for name in map(self._inside, build.includes) if name]
        words += [*build.flags, *build.unknown]
        return list(map(self._privacy.clean, words))

    def _inside(self, path: str) -> str | None:
        """A path as seen from the repository's root, unless it lies outside."""
        name = relative_to(os.path.join(os.path.realpath(path), ""), os.path.realpath(self._checkout.root))
        return None if name is None else name.removesuffix("/") or "."


def _hoisted(source: Source, gaps: list[Span]) -> tuple[list[Definition], str]:
    """The host's `#define`s of names that no code before them has, and the code with those blanked.

    They become options, so they tell which branches the build takes, and covering builds can change them.
    """
    made = {directive for gap in gaps for directive in gap.directives if directive.end <= gap.end}
    defines: dict[str, Definition] = {}
    pieces: list[str] = []
    earlier: set[str] = set()
    depth = copied = read = 0
    for directive in source.directives if made else ():
        earlier.update(tokens.IDENTIFIER.findall(source.code, read, directive.start))
        read = directive.end if directive.name in directives.GUARDS else directive.start
        if directive.name in directives.OPENERS:
            depth += 1
        elif directive.name == "endif":
            depth -= 1
        elif directive.name == "define" and directive in made and depth == 0:
            with suppress(DefinitionError):
                macro = definition_of(directive)
                if macro.name not in earlier and macro.name not in defines:
                    defines[macro.name] = macro
                    pieces += source.code[copied : directive.start], " " * (directive.end - directive.start)
                    copied = read = directive.end
    return list(defines.values()), "".join([*pieces, source.code[copied:]])
