"""What a check rests on: each question that it asked of the project, with a digest of the answer.

A session memoises much, so the reads during a check are not all that it rests on. Nor is a dependency ever
declared. A traced session hands out proxies for its reader and its indexes, which note every call.

| A question that is put to | Is noted in | And counts for |
|---|---|---|
| The session's reader, as for settings | The log `SHARED` | Every check, so no memo can hide it |
| The reader of a `Loader` | The log `SOURCES` | The checks whose includes can lead to that file |
| An `index`, such as a folder's or the host's | The `Needs` of the check | That check |
| The reader of an index | The log of that index | No check: while the log holds, all answers do |

A question is the route of a call, as JSON: `[["folder", ["/src"]], ["definers", ["TILE"]]]`. It can be asked
again in a later run. If it cannot be written down, or its answer cannot, the answer counts as changed.
"""

import json
import marshal
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import Enum
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from cl_lint.cache import digest
from cl_lint.errors import ClLintError
from cl_lint.source.definition import Definition
from cl_lint.source.file import Source
from cl_lint.source.files import Files
from cl_lint.source.loader import Loader
from cl_lint.source.outline import Outline
from cl_lint.source.tree import Tree

SHARED, SOURCES = "shared", "sources"
UNKNOWN = "?"  # the digest that no answer has

Log = dict[str, str]  # the digest of each question's answer
_Route = tuple[tuple[Any, ...], ...]  # each step is an attribute, or a method with its arguments
_Index = TypeVar("_Index")

# All that there is to an answer of these kinds.
_CONTENT: dict[type, Callable[[Any], object]] = {
    Source: lambda source: (source.path, source.text),
    Outline: lambda outline: outline.source,
    Definition: lambda macro: (macro.option, macro.origin, macro.span),
    Tree: lambda tree: (tree.files, tree.is_cut),
}


class Needs(NamedTuple):
    """The paths of the `sources` that a check has asked for, and its `questions` to each index."""

    sources: set[str]
    questions: defaultdict[str, Log]


class Trace:
    """The logs of one session. `includes` has the files that each file's includes have been found at."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.logs: defaultdict[str, Log] = defaultdict(dict)
        self.includes: defaultdict[str, set[str]] = defaultdict(set)
        self.needs = Needs(set(), defaultdict(dict))
        self._indexes: dict[str, Callable[..., object]] = {}
        self._digests: Log = {}  # an index gives one answer all session

    def reader(self, log: str) -> Files:
        return cast(Files, _Proxy(self, self.files, (), partial(self._note_read, log)))

    def index(self, name: str, make: Callable[..., _Index]) -> Callable[..., _Index]:
        made = self._indexes[name] = cache(partial(make, self.reader(name)))
        note = partial(self._note_question, name)
        return cache(lambda *key: cast(_Index, _Proxy(self, made(*key), ((name, key),), note)))

    @contextmanager
    def scope(self) -> Iterator[Needs]:
        """What is needed within, which the enclosing scope then needs too."""
        outer, self.needs = self.needs, Needs(set(), defaultdict(dict))
        try:
            yield self.needs
        finally:
            inner, self.needs = self.needs, outer
            self.add(inner)

    def add(self, needs: Needs) -> None:
        self.needs.sources.update(needs.sources)
        for name, log in needs.questions.items():
            self.needs.questions[name].update(log)

    def sources_read(self, needs: Needs) -> Log:
        """The reads of the files that were asked for, and of all that their includes lead to."""
        found = set(needs.sources)
        for path in (pending := list(found)):
            pending += self.includes[path] - found
            found |= self.includes[path]
        log = self.logs[SOURCES]
        questions = (_written((("text", (path,)),)) for path in sorted(found))
        return {question: log[question] for question in questions if question in log}

    def read_again(self, question: str) -> str:
        """The digest of today's answer to a question for a reader."""
        route = _as_tuples(json.loads(question))
        return self._digest_of_read(route, _followed(self.files, route))

    def ask_again(self, question: str) -> str:
        """The digest of today's answer to a question for an index."""
        if question not in self._digests:
            (name, key), *route = _as_tuples(json.loads(question))
            self._digests[question] = _digest(_followed(self._indexes[name](*key), tuple(route)))
        return self._digests[question]

    def _note_read(self, log: str, route: _Route, answer: object) -> None:
        question = _written(route)
        now = self._digest_of_read(route, answer) if question else UNKNOWN
        if self.logs[log].setdefault(question, now) != now:  # it was saved during the run
            self.logs[log][question] = UNKNOWN

    def _digest_of_read(self, route: _Route, answer: object) -> str:
        """It matters where a link leads, even if the text there is the same."""
        arguments = route[-1][1] if len(route[-1]) > 1 else ()
        return _digest(answer, *(self.files.real(each) for each in arguments if isinstance(each, str)))

    def _note_question(self, name: str, route: _Route, answer: object) -> None:
        question = _written(route)
        if question not in self._digests:
            self._digests[question] = _digest(answer) if question else UNKNOWN
        self.needs.questions[name][question] = self._digests[question]


class TracedLoader(Loader):
    """A loader that notes which file leads to which, since a memoised header hides its includes."""

    def __init__(self, include_dirs: Sequence[str], trace: Trace) -> None:
        super().__init__(include_dirs, trace.reader(SHARED))
        self._trace = trace
        self._texts = trace.reader(SOURCES)

    def find(
        self, name: str, quoted: bool, includer: str, skip_own: bool = False, kernel: str | None = None
    ) -> str | None:
        path = super().find(name, quoted, includer, skip_own, kernel)
        if path:
            self._trace.includes[includer].add(path)
        return path

    def header(self, path: str) -> Outline:
        self._trace.needs.sources.add(path)
        return super().header(path)

    def root(self, path: str) -> Outline:
        self._trace.needs.sources.add(path)
        return super().root(path)


class _Proxy:
    """A proxy that tells `note` of each attribute and call. Objects that it gives out are proxies too."""

    def __init__(
        self, trace: Trace, subject: object, route: _Route, note: Callable[[_Route, object], None]
    ) -> None:
        self._trace = trace
        self._subject = subject
        self._route = route
        self._note = note
        self._parts: dict[str, _Proxy] = {}

    def __getattr__(self, name: str) -> object:
        value = getattr(self._subject, name)
        return partial(self._call, name, value) if callable(value) else self._noted((name,), value)

    def _call(self, name: str, method: Callable[..., object], *arguments: object, **named: object) -> object:
        step = (name, arguments, tuple(named.items())) if named else (name, arguments)
        try:
            return self._noted(step, method(*arguments, **named))
        except ClLintError as error:
            self._note((*self._route, step), str(error))
            raise

    def _noted(self, step: tuple[Any, ...], answer: object) -> object:
        route = (*self._route, step)
        self._note(route, answer)
        if not _is_part(answer):
            return answer
        part = _Proxy(self._trace, answer, route, self._note)
        return part if len(step) > 1 else self._parts.setdefault(step[0], part)


def _is_part(answer: object) -> bool:
    """Whether an answer is an object to put more questions to, and no value."""
    return type(answer).__module__.startswith("cl_lint.") and not isinstance(answer, (tuple, Enum, *_CONTENT))


def index(files: Files, name: str, make: Callable[..., _Index]) -> Callable[..., _Index]:
    """The indexes of one kind, each made once by `make(files, *key)`. If `files` is traced, so are they."""
    return files._trace.index(name, make) if isinstance(files, _Proxy) else cache(partial(make, files))


def untraced(files: Files) -> Files:
    """The reader for a question that decides what to check, and not what a check finds."""
    return files._trace.files if isinstance(files, _Proxy) else files


def _written(route: _Route) -> str:
    try:
        return json.dumps(route)
    except TypeError:
        return ""


def _as_tuples(data: Any) -> Any:
    return tuple(map(_as_tuples, data)) if isinstance(data, list) else data


def _followed(subject: Any, route: _Route) -> object:
    try:
        for name, *call in route:
            subject = getattr(subject, name)
            if call:
                subject = subject(*call[0], **dict(*call[1:]))
    except ClLintError as error:
        return str(error)
    return subject


def _digest(answer: object, *more: str) -> str:
    try:
        return digest(_as_bytes((... if _is_part(answer) else answer, more))).hex()
    except TypeError:
        return UNKNOWN


def _as_bytes(value: Any) -> bytes:
    """Bytes that differ for different values. They are only ever hashed. Raises TypeError."""
    if isinstance(value, set | frozenset):
        return marshal.dumps(("set", sorted(map(_as_bytes, value))), 2)
    with suppress(ValueError):
        return marshal.dumps(value, 2)  # this version writes equal values alike
    if isinstance(value, Enum):
        return _as_bytes(value.value)
    if type(value) in _CONTENT:
        return _as_bytes(_CONTENT[type(value)](value))
    if not isinstance(value, tuple | list | dict):
        raise TypeError
    return marshal.dumps([*map(_as_bytes, value.items() if isinstance(value, dict) else value)], 2)
