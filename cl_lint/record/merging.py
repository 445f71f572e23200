"""Add new records to those of a file.

An old record stays, with today's digests if its build was seen again. It goes only where it can no longer be
trusted, since `record` is the remedy that is offered for such a one.
"""

import os
import tempfile
from collections.abc import Iterable
from typing import NamedTuple

from filelock import FileLock

from cl_lint.builds.builds_file import Age
from cl_lint.builds.recorded import Checkout, outer_files
from cl_lint.cache import key_of
from cl_lint.groups import grouped
from cl_lint.record.choice import Chooser
from cl_lint.record.survey import Survey
from cl_lint.run.atomic import write_atomically
from cl_lint.run.session import Session
from cl_lint.settings.file import about
from cl_lint.settings.model import Options
from cl_lint.settings.records import Record, read_records, written
from cl_lint.source.files import Files
from cl_lint.source.paths import display, identity


class Merged(NamedTuple):
    """The `records` that a file now has. So many are `added`, and so many old ones were `dropped`."""

    records: list[Record]
    added: int
    dropped: int


def add_records(new: list[Record], path: str, checkout: Checkout, survey: Survey) -> Merged:
    """Add records to a file. Raises ClLintError, and leaves it alone, if it cannot be read or written."""
    # Two recordings may end at once, as in a parallel test run.
    with FileLock(os.path.join(tempfile.gettempdir(), f"cl-lint-{key_of(identity(path)).hex()[:16]}.lock")):
        old = read_records(path, Files()) if os.path.lexists(path) else {}
        merged = _merge(list(old.values()), new, checkout, survey)
        with about(display(path)):
            write_atomically(path, written(merged.records))
    return merged


def _merge(old: list[Record], new: list[Record], checkout: Checkout, survey: Survey) -> Merged:
    seen = {_build_of(record): record for record in sorted(new, key=lambda record: record.verdict == "built")}
    built = {(record.kernel, record.device) for record in new}
    again = _by_program(seen[build] for build in dict.fromkeys(map(_build_of, old)) if build in seen)
    others = [record for record in old if _build_of(record) not in seen]
    kept = [
        record
        for record in others
        if not checkout.mismatch(record)
        and not ((record.kernel, record.device) in built and _is_superseded(record, checkout))
    ]
    # A build of an earlier host is no reason to leave out today's.
    current = _by_program([each for each in kept if checkout.digests(each)[1] == each.host_digest])
    session = Session(Options(), files=checkout.files)
    records, added = [*kept], 0
    for program, candidates in _by_program(new).items():
        repeated = again.get(program, [])
        known = current.get(program, []) + repeated
        chooser = Chooser(candidates + known, checkout, session)
        additions = chooser.additions(known, candidates)
        records += (chooser.dated(record, survey) for record in repeated + additions)
        added += len(additions)
    return Merged(records, added, len(others) - len(kept))


def _is_superseded(record: Record, checkout: Checkout) -> bool:
    """Whether the host may no longer make a build, given that it has now built the kernel in other ways."""
    if record.verdict == "failed" or not record.hosts:
        return checkout.digests(record) != (record.digest, record.host_digest)
    return checkout.age(record) is Age.OUTDATED


def _build_of(record: Record) -> str:
    """What is the same in two records of one build."""
    return Record(record.kernel, record.options, record.parts, record.marks, record.device).line


def _by_program(records: Iterable[Record]) -> dict[tuple[str, ...], list[Record]]:
    return grouped((tuple(outer_files(record)), record) for record in records)
