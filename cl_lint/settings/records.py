"""The file that `cl-lint record` writes: a line with its version, and a line of JSON for each build.

This is stored data, and docs/recording.md defines it. A line depends on no other, so lines can be deleted,
and two branches' lines merged. Any new key needs a new version, since a reader refuses what it would lose.
"""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from cl_lint.errors import ClLintError
from cl_lint.settings.file import about
from cl_lint.source.files import Files
from cl_lint.source.paths import display

SUFFIX = ".jsonl"
ROOT = "<root>"  # stands for the repository's folder, in options and in the host's text
VERSION = 1
_FORMAT = "cl-lint-builds"
_LEAVES_THE_REPOSITORY = re.compile(r"^([/\\]|\w:)|(^|[/\\])\.\.([/\\]|$)|\0")


@dataclass(frozen=True)
class SourcePart:
    """A stretch of a program: a `file` of the repository, or else `text` that the host made.

    Of a template, it is the `segment` with that number, from 1, with the `fills` of each of its holes.
    """

    file: str = ""
    text: str = ""
    segment: int = 0
    fills: Mapping[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Record:
    """One build that a driver was given. Paths are relative to the repository's root.

    `marks` are the marks of each template, in order. `digest` is that of the parts' files and the `headers`
    when it was recorded, and `host_digest` that of the `hosts`, the files that seem to make its options.
    """

    kernel: str
    options: list[str] = field(default_factory=list)
    parts: list[SourcePart] = field(default_factory=list)
    marks: Mapping[str, list[str]] = field(default_factory=dict)
    device: str = ""
    verdict: str = "unknown"  # or "built", or "failed"
    headers: list[str] = field(default_factory=list)
    hosts: list[str] = field(default_factory=list)
    digest: str = ""
    host_digest: str = ""

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(part.file for part in self.parts if part.file))

    @cached_property
    def line(self) -> str:
        """The record as JSON, without the keys that have no value."""
        return json.dumps(self, default=_with_values)


def _with_values(entry: Record | SourcePart) -> dict[str, object]:
    return {key: value for key, value in vars(entry).items() if value}


# An example of each key's value. The key "" stands for any.
_PART = SourcePart(fills={"": [""]})
_SHAPE = asdict(Record("", options=[""], parts=[_PART], marks={"": [""]}, headers=[""], hosts=[""]))


def written(records: Iterable[Record]) -> bytes:
    lines = [json.dumps({"format": _FORMAT, "version": VERSION}), *sorted({each.line for each in records})]
    return "".join(f"{line}\n" for line in lines).encode()


def read_records(path: str, files: Files) -> dict[int, Record]:
    """The records by line. Raises ClLintError, naming the line, for a damaged or a newer file."""
    shown = display(path)
    with about(shown):
        text = files.text(path)
    records = {}
    has_version = False
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        with about(f"{shown}:{number}"):
            entry = _entry(line)
            if entry.get("format") == _FORMAT:
                if (version := entry.get("version")) != VERSION:
                    raise ClLintError(
                        f"has version {version}, and this cl-lint reads only {VERSION}; upgrade cl-lint"
                    )
                has_version = True
            elif has_version:
                records[number] = _record(entry)
            else:
                raise ClLintError("is not a file of `cl-lint record`: the line with its version is missing")
    return records


def _entry(line: str) -> dict[str, Any]:
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        raise ClLintError("has a merge conflict; keep the lines of both sides")
    try:
        entry = json.loads(line)
        os.fsencode(json.dumps(entry, ensure_ascii=False))  # an escape may name no character
    except (ValueError, RecursionError):
        entry = None
    if not isinstance(entry, dict):
        raise ClLintError("is damaged: the line is not a JSON object; restore the file, or delete the line")
    return entry


def _record(entry: dict[str, Any]) -> Record:
    for key, value in entry.items():
        if not _fits(value, _SHAPE.get(key)):
            raise ClLintError(f"is damaged: `{key}` is unknown, or has a value of the wrong kind")
    entry["parts"] = [SourcePart(**part) for part in entry.get("parts", ())]
    record = Record(entry.pop("kernel", ""), **entry)
    if record.kernel not in record.files:
        raise ClLintError("is damaged: `kernel` must be the file of one of the `parts`")
    for path in (*record.files, *record.headers, *record.hosts):
        if _LEAVES_THE_REPOSITORY.search(path):
            raise ClLintError(f"is damaged: `{path}` is not a path inside the repository")
    return record


def _fits(value: object, shape: object) -> bool:
    if isinstance(value, list) and isinstance(shape, list):
        return all(_fits(item, shape[0]) for item in value)
    if isinstance(value, dict) and isinstance(shape, dict):
        return all(_fits(item, shape.get(key, shape.get(""))) for key, item in value.items())
    return shape is not None and type(value) is type(shape)
