"""Choose the few records that add a branch, a type or a device.

This is greedy set cover. Each record has *traits*: the way that it takes at each guard and through each
template, the type that it gives each macro, its flags and its device. The record with the most new traits
is kept, until none has any. So 10,000 builds that differ in a size leave one.
"""

import os
import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace

from cl_lint.builds.builds_file import ListedBuild
from cl_lint.builds.listed import model_of
from cl_lint.builds.recorded import Checkout, made_names, outer_files
from cl_lint.errors import ClLintError
from cl_lint.program.regions import regions
from cl_lint.proofs.engine import Engine
from cl_lint.record.survey import Survey
from cl_lint.run.session import Session
from cl_lint.settings.model import Settings
from cl_lint.settings.records import Record
from cl_lint.solve.terms import Evaluation
from cl_lint.source import tokens
from cl_lint.source.language import entry_points
from cl_lint.source.literal_text import split_address
from cl_lint.source.paths import relative_to

_TYPE = re.compile(r"\b(?:unsigned|bool|(?:u?(?:char|short|int|long)|half|float|double)(?:[2348]|16)?)\b")


class Chooser:
    """The choice among the records of one program: one list of files."""

    def __init__(self, records: list[Record], checkout: Checkout, session: Session) -> None:
        self._checkout = checkout
        self._builds = {record.line: checkout.build(record, record.kernel) for record in records}
        self._session = session
        self._files = [checkout.path(name) for name in outer_files(records[0])]
        self._file = self._interpreted(list(self._builds.values()))
        stretches = list(regions(self._file.unit)) if self._file else []
        self._conditions = list({each.when for each in stretches})
        sources = {each.span.source for each in stretches}
        self._own_names = {name for source in sources for name in tokens.IDENTIFIER.findall(source.code)}
        self._in_includes = {
            name for it in sources for each in it.includes for name in tokens.names(each.text)
        }

    def _interpreted(self, builds: list[ListedBuild]) -> Engine | None:
        """The program under what some builds have in common, which may settle a computed include.

        No settings are read, so that the same run gives the same records whatever they are.
        """
        shared = set.intersection(*({*build.options} for build in builds))
        settings = Settings(
            pins={
                name: macro for name, macro in builds[0].macros.items() if macro and macro.option in shared
            },
            include_dirs=tuple(dict.fromkeys(folder for build in builds for folder in build.include_dirs)),
            prelude=(*dict.fromkeys(path for build in builds for path in build.includes), *self._files),
            recorded=frozenset(self._files),
        )
        session = self._session
        headers = session.header_cache(settings)
        with suppress(ClLintError, RecursionError):  # then only types and devices tell builds apart
            return Engine(
                headers.loader.root(self._files[-1]), headers, session.declared(settings), session.project
            )
        return None

    def additions(self, old: list[Record], new: list[Record]) -> list[Record]:
        """The new records to keep beside the old. A refused build must add to all that were accepted."""
        known = set().union(*(self._traits(record) for record in old if record.verdict != "failed"))
        accepted = self._cover([record for record in new if record.verdict != "failed"], known)
        known.update(*map(self._traits, old))
        refused = [record for record in new if record.verdict == "failed" and not self._is_rejected(record)]
        return accepted + self._cover(refused, known)

    def _cover(self, records: list[Record], known: set[Hashable]) -> list[Record]:
        """The few records that have all the traits that are not `known`, which grows by them."""
        left: dict[frozenset[Hashable], Record] = {}
        for record in sorted(records, key=lambda record: record.line):
            left.setdefault(self._traits(record), record)
        chosen = []
        while left := {traits: record for traits, record in left.items() if not traits <= known}:
            best = max(left, key=lambda traits: len(traits - known))
            chosen.append(left[best])
            known |= best
        return chosen

    def _traits(self, record: Record) -> frozenset[Hashable]:
        build = self._builds[record.line]
        traits: set[Hashable] = {record.device, *record.files, *build.flags}
        texts = [(name, macro.body) for name, macro in build.macros.items() if macro]
        if self._file:
            traits.update(enumerate(map(Evaluation(model_of(self._file, build)).truth, self._conditions)))
            # A name of the program's own may be a type too, and an option may choose a header.
            traits.update(
                (name, text) for name, text in texts if text in self._own_names or name in self._in_includes
            )
        for part in record.parts:
            traits.add((part.file, part.segment))
            texts += [("", part.text), *((hole, " ".join(fills)) for hole, fills in part.fills.items())]
        traits.update((name, found) for name, text in texts for found in _TYPE.findall(text))
        return frozenset(traits)

    def _is_rejected(self, record: Record) -> bool:
        """Whether the kernel turns the build down with an `#error`, as it does while a tuner searches."""
        if self._file is None:
            return False
        truth = Evaluation(model_of(self._file, self._builds[record.line])).truth
        return any(truth(event.when) for event in self._file.error_directives.events)

    def dated(self, record: Record, survey: Survey) -> Record:
        """The record with the files that it rests on, and with their digests as of today."""
        build = self._builds[record.line]
        file = (
            self._interpreted([build])
            if build.includes or any(self._checkout.source(name).includes for name in record.files)
            else None
        )
        paths = (header.source.path for header in file.unit.headers) if file else ()
        headers = sorted(
            {relative_to(path, self._checkout.root) or "" for path in paths} - {"", *record.files}
        )
        stem = os.path.basename(record.kernel).rpartition("#")[2].partition(".")[0]
        entries = entry_points(self._checkout.source(record.kernel).code)
        names = [*build.macros, *made_names(record), stem, *entries]
        holders = (host for host, literal in map(split_address, record.files) if literal)
        hosts = sorted({*survey.hosts(names, [*record.files, *headers]), *holders})
        record = replace(record, headers=headers, hosts=hosts)
        digest, host_digest = self._checkout.digests(record)
        return replace(record, digest=digest, host_digest=host_digest)
