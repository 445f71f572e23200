"""Results that outlast a run. One is reused while all that it rests on is as it was.

`source/trace.py` finds out what that is. An entry of the cache has the value, the reads of its own sources,
its questions to each index, and the keys of the session's logs, which are entries of their own. It holds if
its sources and the shared log do, and if each index either reads as it did or gives the same answers.
"""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache as memoised
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import platformdirs

from cl_lint import cache, finding
from cl_lint.compiler.toolchain import Toolchain
from cl_lint.host.facts import Program
from cl_lint.host.hosts import HOST, Hosts
from cl_lint.settings.model import Options
from cl_lint.source.paths import repository_root
from cl_lint.source.trace import SHARED, UNKNOWN, Log, Needs, Trace

_SECONDS_UNSAVED = 5  # the most work that an interrupt loses

# All that stored data can make.
_KINDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (*vars(finding).values(), Program)
    if isinstance(kind, type) and kind.__module__ in (finding.__name__, Program.__module__)
}
_COLLECTIONS = {"tuple": tuple, "frozenset": frozenset}
Name = tuple[str, object]  # a file's path, and plain values that say which result of that file is meant
_Subject = TypeVar("_Subject")


class _Entry(NamedTuple):
    """`logs` has the key of each log, in hex. `skipped` is what the host's reader had passed over."""

    value: object
    sources: Log
    questions: dict[str, Log]
    logs: dict[str, str]
    skipped: list[str]


class Results:
    """The kept results for one session. `skipped` are the host's files that the reused ones passed over."""

    def __init__(self, trace: Trace, hosts: Hosts, options: Options, toolchain: Toolchain) -> None:
        self.skipped: set[str] = set()
        self._trace = trace
        self._hosts = hosts
        compiler = toolchain.name, toolchain.identity
        self._run = cache.key_of(_own_code(), os.getcwd(), options, trace.files.bounds, compiler)
        self._root = memoised(repository_root)
        self._unsaved: dict[bytes, _Entry] = {}
        self._saved_at = time.monotonic()
        self._read_again = memoised(trace.read_again)
        self._log_holds = memoised(self._check_log)

    def recall(self, names: Mapping[_Subject, Name]) -> dict[_Subject, Any]:
        """The values that still hold."""
        subjects = {self._key(name): subject for subject, name in names.items()}
        found = {}
        for key, data in cache.load(list(subjects)).items():
            entry = _Entry(*data)
            if not (self._agree(entry.sources, self._read_again) and self._log_holds(entry.logs[SHARED])):
                continue
            changed = [name for name in entry.questions if not self._log_holds(entry.logs[name])]
            if not all(self._agree(entry.questions[name], self._trace.ask_again) for name in changed):
                continue
            found[subjects[key]] = _restored(entry.value)
            skipped = entry.skipped if HOST in entry.questions and HOST not in changed else []
            self.skipped.update(skipped)
            if changed:  # with today's logs, the next run need not ask
                logs = {name: log for name, log in entry.logs.items() if name not in changed}
                self._unsaved[key] = entry._replace(logs=logs, skipped=skipped)
        return found

    def keep(self, name: Name, value: object, needs: Needs) -> None:
        entry = _Entry(_as_data(value), self._trace.sources_read(needs), needs.questions, {}, [])
        self._unsaved[self._key(name)] = entry
        if time.monotonic() - self._saved_at > _SECONDS_UNSAVED:
            self.save()

    def save(self) -> None:
        """Write what is new, with the logs as they stand. They only grow, so they cover each entry."""
        unsaved, self._unsaved, self._saved_at = self._unsaved, {}, time.monotonic()
        if not unsaved or not self._trace.files.is_steady:
            return
        wanted = {SHARED}.union(*(entry.questions.keys() - entry.logs.keys() for entry in unsaved.values()))
        keys = {name: cache.key_of(sorted(self._trace.logs[name].items())) for name in wanted}
        rows: dict[bytes, object] = {key: self._trace.logs[name] for name, key in keys.items()}
        logs = {name: key.hex() for name, key in keys.items()}
        for key, entry in unsaved.items():
            skipped = entry.skipped if HOST in entry.logs else sorted(self._hosts.skipped())
            rows[key] = entry._replace(logs=logs | entry.logs, skipped=skipped)
        cache.save(rows)

    def _key(self, name: Name) -> bytes:
        return cache.key_of(self._run, name, self._root(os.path.dirname(name[0])))

    def _check_log(self, key: str) -> bool:
        return any(self._agree(log, self._read_again) for log in cache.load([bytes.fromhex(key)]).values())

    @staticmethod
    def _agree(log: Log, ask: Callable[[str], str]) -> bool:
        return UNKNOWN not in log.values() and all(ask(question) == was for question, was in log.items())


@memoised
def _own_code() -> bytes:
    """A digest of cl-lint's own files, and of the versions of Python and of the packages beside ours."""
    tops = [os.path.dirname(cache.__file__), *import_module("cl_lint.rules").__path__]
    packages = Path(platformdirs.__file__).parent.parent.glob("*.dist-info")
    return cache.key_of(sys.version, sorted(each.name for each in packages), [*_digests(tops)])


def _digests(tops: Iterable[str]) -> Iterator[bytes]:
    for top in tops:
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted({*subfolders} - {"__pycache__"})
            yield from (cache.digest(Path(folder, name).read_bytes()) for name in sorted(names))


def _as_data(value: Any) -> Any:
    """A value for JSON. Each tuple, set and record becomes its kind's name, its items and its fields."""
    if isinstance(value, list):
        return list(map(_as_data, value))
    if value is None or isinstance(value, str | int):
        return value
    items = list(value) if isinstance(value, tuple | frozenset) else []
    fields = {name: _as_data(field) for name, field in getattr(value, "__dict__", {}).items()}
    return {"kind": type(value).__name__, "items": _as_data(items), "fields": fields}


def _restored(data: Any) -> Any:
    if isinstance(data, list):
        return list(map(_restored, data))
    if not isinstance(data, dict):
        return data
    items = _restored(data["items"])
    fields = {name: _restored(field) for name, field in data["fields"].items()}
    if data["kind"] in _COLLECTIONS:
        return _COLLECTIONS[data["kind"]](items)
    if data["kind"] == "Shown":
        shown = finding.Shown(items)
        vars(shown).update(fields)
        return shown
    return _KINDS[data["kind"]](*items, **fields)
