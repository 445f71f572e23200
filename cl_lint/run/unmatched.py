"""The lines of a builds file that name no kernel, and the records that no longer match."""

import glob
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from cl_lint.builds.builds_file import BuildsFile, KernelPattern
from cl_lint.builds.recorded import RECORD_AGAIN, Recording, recording_for
from cl_lint.errors import ClLintError
from cl_lint.finding import Unchecked
from cl_lint.run.session import Session
from cl_lint.source.files import Files
from cl_lint.source.paths import parents, repository_root


def stale_records(session: Session, checked: Sequence[str]) -> Iterator[Unchecked]:
    """One note for each cause, where a record has a file in the folder of one that is checked."""
    folders = {*map(os.path.dirname, checked)}
    recordings: set[Recording | None] = set()
    for path in checked:
        with suppress(ClLintError):  # the file's own check has reported it
            recordings.add(recording_for(path, session.resolver.settings(path), session.context))
    for recording in filter(None, recordings):
        checkout = recording.checkout
        causes: dict[str, int] = {}
        for line, record in recording.records.items():
            is_near = any(os.path.dirname(checkout.path(name)) in folders for name in record.files)
            if is_near and (cause := checkout.mismatch(record)):
                causes.setdefault(cause, line)
        for cause, line in causes.items():
            yield Unchecked(recording.shown, line, f"the record no longer matches {cause}", RECORD_AGAIN)


def unmatched_lines(builds: BuildsFile, checked: Sequence[str], files: Files) -> Iterator[str]:
    """A kernel that exists but is not checked in this run is no slip. Nor is a database's host code."""
    if builds.is_database:
        if not any(pattern.matches(path) for pattern in builds.entries for path in checked):
            yield f"{builds.shown}: none of its commands compiles a file that was checked"
        return
    left = [
        pattern
        for pattern in builds.entries
        if not any(map(pattern.matches, checked)) and not _is_on_disk(pattern, files)
    ]
    for path in _files_around(builds.path, checked, files) if left else ():
        if not any(pattern.folder is None for pattern in left):
            break
        left = [pattern for pattern in left if pattern.folder is not None or not pattern.matches(path)]
    for pattern in left:
        first, *others = builds.entries[pattern]
        more = f" (and {len(others):,} more of its lines)" if others else ""
        yield f"{first.origin}: no kernel matches `{pattern.text}`{more}"


def _is_on_disk(pattern: KernelPattern, files: Files) -> bool:
    if pattern.folder is None:
        return False
    return bool(files.glob(os.path.join(glob.escape(pattern.folder), pattern.text)))


def _files_around(builds_path: str, checked: Sequence[str], files: Files) -> Iterator[str]:
    """The files under the checked files' folders, and then under the project's."""
    folder = os.path.dirname(builds_path)
    project = repository_root(folder) or (folder if os.getcwd() in parents(folder) else None)
    for top in dict.fromkeys(filter(None, [*map(os.path.dirname, checked), project])):
        yield from files.tree(top, ignored=True).files
