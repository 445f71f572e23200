"""Findings that a project has accepted for now. The format is in docs/adopting.md."""

import json
import os
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from cl_lint.errors import ClLintError, os_reason
from cl_lint.finding import Finding, Report
from cl_lint.groups import grouped
from cl_lint.settings.file import about
from cl_lint.settings.resolve import Resolver
from cl_lint.source.files import Files
from cl_lint.source.paths import display

VERSION = 1
LOCK_SECONDS = 30


class BaselineEntry(NamedTuple):
    """One accepted finding. It has no line number, so it survives moves; `context` tells copies apart."""

    path: str
    rule: str
    code: str
    context: str


class Baseline:
    """One baseline file. Paths in it are relative to its folder."""

    def __init__(self, path: str, entries: Sequence[BaselineEntry]) -> None:
        self._path = os.path.abspath(path)
        self._folder = os.path.realpath(os.path.dirname(self._path))
        self._entries = list(entries)
        self._relative = cache(self._from_folder)

    @classmethod
    def read(cls, path: str, files: Files) -> "Baseline":
        with about(display(path)):
            if not files.exists(os.path.abspath(path)):
                raise ClLintError("no such baseline; write it with --write-baseline")
            try:
                data = json.loads(files.text(os.path.abspath(path)))
            except (ValueError, RecursionError) as error:
                raise ClLintError(f"is not a valid baseline: {error}") from None
            return cls(path, _entries(data))

    @classmethod
    def read_or_start(cls, path: str) -> "Baseline":
        return cls.read(path, Files()) if os.path.isfile(path) and os.path.getsize(path) else cls(path, [])

    def _from_folder(self, shown: str) -> str:
        real = os.path.realpath(shown)
        try:
            return os.path.relpath(real, self._folder).replace(os.sep, "/")
        except ValueError:  # on another drive
            return real.replace(os.sep, "/")

    def _entry(self, finding: Finding) -> BaselineEntry:
        return BaselineEntry(self._relative(finding.path), finding.rule, finding.code, finding.context)

    def _symptom_entry(self, finding: Finding) -> BaselineEntry:
        """The entry of a version that reported the fault where it shows, and not where it is made."""
        place = finding.symptom or finding
        return BaselineEntry(self._relative(finding.path), finding.rule, place.code, place.context)

    def new(self, findings: Sequence[Finding]) -> list[Finding]:
        """The findings that it does not hold. Each entry excuses one."""
        left = dict(enumerate(findings))
        unused = self._entries
        for entry_of in (self._entry, self._symptom_entry):
            entries = {index: entry_of(finding) for index, finding in left.items()}
            for exact in (True, False):
                stock = grouped((_key(entry, exact), entry) for entry in unused)
                for index in list(left):
                    if matching := stock.get(_key(entries[index], exact)):
                        matching.pop()
                        del left[index]
                unused = [entry for matching in stock.values() for entry in matching]
        return list(left.values())

    def update(self, report: Report, rules_of: Callable[[str], frozenset[str]]) -> None:
        """Record the report's findings, keeping entries for the files and rules that it did not cover."""
        from cl_lint.run.atomic import write_atomically

        checked = {self._relative(path): rules_of(os.path.abspath(path)) for path in report.files}
        kept = [
            entry
            for entry in self._entries
            if entry.rule not in checked.get(entry.path, ())
            and os.path.exists(os.path.join(self._folder, entry.path))
        ]
        # A compiler's finding may lie in a header that was not checked itself, and so be kept already.
        self._entries = sorted((Counter(kept) | Counter(map(self._entry, report.findings))).elements())
        rows = ",".join(f"\n    {json.dumps(entry._asdict())}" for entry in self._entries)
        with about(display(self._path)):
            write_atomically(
                self._path, f'{{\n  "version": {VERSION},\n  "findings": [{rows}\n  ]\n}}\n'.encode()
            )


def record(path: str, report: Report, rules_of: Callable[[str], frozenset[str]]) -> None:
    """Update a baseline file. Writers take turns, and each reads what the last one wrote."""
    from filelock import SoftFileLock, Timeout

    lock = os.path.realpath(path) + ".lock"
    try:
        os.stat(os.path.dirname(lock))  # filelock would make a missing folder
        with SoftFileLock(lock, timeout=LOCK_SECONDS):
            Baseline.read_or_start(path).update(report, rules_of)
    except Timeout:
        raise ClLintError(
            f"{display(path)}: is locked; if nothing writes it, delete {display(lock)}"
        ) from None
    except OSError as error:
        raise ClLintError(f"{display(path)}: cannot be written: {os_reason(error)}") from None


def _key(entry: BaselineEntry, exact: bool) -> BaselineEntry:
    """Spacing is left out, so that reformatting brings nothing back."""
    return entry._replace(code=entry.code.replace(" ", ""), context=entry.context if exact else "")


def _entries(data: object) -> list[BaselineEntry]:
    version = data.get("version") if isinstance(data, dict) else None
    if not isinstance(data, dict) or type(version) is not int or version < 1:
        raise ClLintError("is not a valid baseline: it has no version")
    if version > VERSION:
        raise ClLintError(
            f"has format version {version}, newer than this cl-lint reads ({VERSION}); upgrade cl-lint"
        )
    rows = data.get("findings")
    if not isinstance(rows, list):
        raise ClLintError("is not a valid baseline: `findings` must be a list")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict) or not all(
            isinstance(row.get(key), str) for key in BaselineEntry._fields
        ):
            raise ClLintError(
                f"is not a valid baseline: entry {number} needs {', '.join(BaselineEntry._fields)}"
            )
    return [BaselineEntry(*(row[key] for key in BaselineEntry._fields)) for row in rows]


class Baselines:
    """The baseline of each file: the one named, or else the one in its settings."""

    def __init__(self, named: str | None, resolver: Resolver) -> None:
        self._named = None if named is None else Baseline.read(named, Files())
        self._resolver = resolver
        self._read = cache(Baseline.read)

    def _of(self, shown: str) -> Baseline | None:
        path = None if self._named else self._resolver.baseline(os.path.abspath(shown))
        return self._read(path, self._resolver.files) if path else self._named

    def new(self, findings: Sequence[Finding]) -> list[Finding]:
        groups = grouped((self._of(finding.path), finding) for finding in findings)
        left = (baseline.new(group) if baseline else group for baseline, group in groups.items())
        new = {id(found) for group in left for found in group}
        return [finding for finding in findings if id(finding) in new]

    def apply(self, report: Report) -> Report:
        for path in report.files:
            self._of(path)  # a corrupt baseline is refused even when there is nothing to excuse
        new = self.new(report.findings)
        report.baselined = len(report.findings) - len(new)
        report.findings = new
        return report
