"""Results and answers that outlast a run. Each is reused while all that it rests on is as it was.

`source/trace.py` finds out what that is. The cache has three kinds of entry.

| Entry | It holds | It counts while |
|---|---|---|
| A result | The value, its reads, its questions to the indexes, and the key of a shared log | All those do |
| A shared log | What a session has read for all its checks, such as settings | Those reads do |
| An index | Its log, and its answers | The log does. If not, its questions are asked again |
"""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache as memoised
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import platformdirs

from cl_lint import cache
from cl_lint.compiler.toolchain import Toolchain
from cl_lint.host.reading import Reading
from cl_lint.run.plain_data import as_data, restored
from cl_lint.settings.model import Options
from cl_lint.source.paths import repository_root
from cl_lint.source.trace import SHARED, UNKNOWN, IndexAnswer, Log, Needs, Trace

_SECONDS_UNSAVED = 10  # the most work that an interrupt loses

Name = tuple[str, object]  # a file's path, and plain values that say which result of that file is meant
_Subject = TypeVar("_Subject")


class _Index(NamedTuple):
    """An index as it is stored. Each answer is a digest, and then its value, if that is plain data.

    `skipped` are the notes on the host's files that the work behind the answers has left.
    """

    log: Log
    answers: dict[str, list[Any]]
    skipped: list[str]


class Results:
    """The cache, as one session sees it."""

    def __init__(self, trace: Trace, options: Options, toolchain: Toolchain) -> None:
        self._trace = trace
        self._place = cache.key_of(_own_code(), os.getcwd(), trace.files.bounds)
        self._flags = cache.key_of(options, toolchain.name, toolchain.identity)
        self._root = memoised(repository_root)
        self._unsaved: dict[bytes, tuple[object, Log, Log]] = {}
        self._saved_answers: dict[str, int] = {}  # how many the cache has of each index
        self._saved_at = time.monotonic()
        self._read_again = memoised(trace.read_again)
        self._ask_again = memoised(trace.ask_again)
        self._shared_holds = memoised(self._check_shared)
        trace.earlier = self._answers

    def recall(self, names: Mapping[_Subject, Name]) -> dict[_Subject, Any]:
        """The results that still hold."""
        subjects = {self._key(name): subject for subject, name in names.items()}
        return {
            subjects[key]: restored(value)
            for key, (value, reads, questions, shared) in cache.load(list(subjects)).items()
            if _agree(reads, self._read_again) and self._shared_holds(shared)
            if _agree(questions, self._ask_again)
        }

    def keep(self, name: Name, value: object, needs: Needs) -> None:
        self._unsaved[self._key(name)] = as_data(value), *self._trace.logs_of(needs)
        if time.monotonic() - self._saved_at > _SECONDS_UNSAVED:
            self.save()

    def save(self) -> None:
        """Write what is new, with the logs as they stand. They only grow, so they cover all before them."""
        trace = self._trace
        rows: dict[bytes, object] = {}
        if self._unsaved and trace.files.is_steady:
            shared = cache.key_of(sorted(trace.logs[SHARED].items()))
            rows = {key: (*entry, shared.hex()) for key, entry in self._unsaved.items()}
            rows[shared] = trace.logs[SHARED]
        for title, answers in trace.answers.items():
            if len(answers) > self._saved_answers[title]:
                self._saved_answers[title] = len(answers)
                rows[self._index_keys(title)[0]] = self._merged(title)
        self._unsaved, self._saved_at = {}, time.monotonic()
        if rows:
            cache.save(rows)

    def _key(self, name: Name) -> bytes:
        return cache.key_of(self._place, self._flags, name, self._root(os.path.dirname(name[0])))

    def _check_shared(self, key: str) -> bool:
        return any(_agree(log, self._read_again) for log in cache.load([bytes.fromhex(key)]).values())

    def _index_keys(self, title: str) -> list[bytes]:
        """This side's key, and the other's. The old side of a change is often the last run's new side."""
        files = self._trace.files
        is_old = bool(files.changed) and files.before is None
        return [cache.key_of(self._place, title, side) for side in (is_old, not is_old)]

    def _stored(self, title: str) -> _Index:
        for key in self._index_keys(title):
            for index in map(_Index._make, cache.load([key]).values()):
                if _agree(index.log, self._read_again):
                    return index
        return _Index({}, {}, [])

    def _answers(self, title: str) -> dict[str, IndexAnswer]:
        index = self._stored(title)
        self._trace.logs[title] = index.log | self._trace.logs[title]
        self._skipped(title).update(index.skipped)
        self._saved_answers[title] = len(index.answers)
        return {
            question: IndexAnswer(digest, memoised(partial(restored, *value)) if value else None)
            for question, (digest, *value) in index.answers.items()
        }

    def _merged(self, title: str) -> _Index:
        """This session's answers, with those that the cache has by now, as from another worker."""
        index = self._stored(title)
        for question, answer in self._trace.answers[title].items():
            if question not in index.answers:
                index.answers[question] = [answer.digest, *_if_plain(answer)]
        skipped = sorted({*index.skipped, *self._skipped(title)})
        return _Index(index.log | self._trace.logs[title], index.answers, skipped)

    def _skipped(self, title: str) -> set[str]:
        index = self._trace.subjects[title]
        return index.repository.skipped if isinstance(index, Reading) else set()


def _if_plain(answer: IndexAnswer) -> list[object]:
    try:
        return [as_data(answer.value())] if answer.value else []
    except TypeError:
        return []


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
