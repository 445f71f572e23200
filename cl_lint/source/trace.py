"""What a check rests on: each question that it asked of the project, with a digest of the answer.

A session memoises much, so the reads during a check are not all that it rests on. Nor is a dependency ever
declared. A traced session hands out proxies for its reader and its indexes, which note every call.

| A question that is put to | Is noted in | And counts for |
|---|---|---|
| The session's reader, as for settings | The log `SHARED` | Every check, so no memo can hide it |
| The reader of a `Loader` | The log `SOURCES` | The checks whose includes can lead to that file |
| An `index`, such as a folder's or the host's | The `Needs` of the check | That check |
| The reader of an index | The log of that index | All its answers, which hold while the log does |

A question is the route of a call, as JSON: `[["folder", ["/src"]], ["definers", ["TILE"]]]`. It can be asked
again in a later run. If it cannot be written down, or its answer cannot, the index's log counts in its place.
"""

import json
import marshal
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import Enum
from functools import cache, cached_property, partial
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar, cast

from cl_lint.cache import digest
from cl_lint.errors import ClLintError, LimitError
from cl_lint.limits import Budget
from cl_lint.source.definition import Definition
from cl_lint.source.file import Source
from cl_lint.source.files import Files
from cl_lint.source.loader import Loader
from cl_lint.source.outline import Outline
from cl_lint.source.tree import Tree

SHARED, SOURCES = "shared", "sources"
UNKNOWN = "?"  # the digest that no answer has
_MOST_PARTS = 200_000  # of an answer, whose shared parts could otherwise take for ever

Log = dict[str, str]  # the digest of each question's answer
_Route = tuple[tuple[Any, ...], ...]  # each step is an attribute, or a method with its arguments
_Ask = Callable[[_Route, Callable[[], Any]], Any]  # it gives the answer, which the function can work out
_Value = TypeVar("_Value")
_More = ParamSpec("_More")
_SUMMARIES: dict[str, Callable[..., object]] = {}

# All that there is to an answer of these kinds.
_CONTENT: dict[type, Callable[[Any], object]] = {
    Source: lambda source: (source.path, source.text),
    Outline: lambda outline: outline.source,
    Definition: lambda macro: (macro.option, macro.origin, macro.span),
    Tree: lambda tree: (tree.files, tree.is_cut),
}


class Needs(NamedTuple):
    """The paths of the `sources` that a check has asked for, and its `questions` to the indexes."""

    sources: set[str]
    questions: Log


class IndexAnswer(NamedTuple):
    """An index's answer. Of one from an earlier run, only the digest may be known."""

    digest: str
    value: Callable[[], object] | None


class Trace:
    """The logs of one session, and its indexes with their `answers`. `earlier` gives those that still hold.

    An index goes by its title, the first step of its questions. `includes` has the files that each file's
    includes have been found at.
    """

    def __init__(self, files: Files) -> None:
        self.files = files
        self.logs: defaultdict[str, Log] = defaultdict(dict)
        self.subjects: dict[str, object] = {}
        self.answers: dict[str, dict[str, IndexAnswer]] = {}
        self.earlier: Callable[[str], dict[str, IndexAnswer]] = lambda title: {}
        self.includes: defaultdict[str, set[str]] = defaultdict(set)
        self.needs = Needs(set(), {})
        self._indexes: dict[str, Callable[..., object]] = {}

    def reader(self, log: str) -> Files:
        return cast(Files, _Proxy(self, self.files, (), partial(self._read, log)))

    def index(self, name: str, make: Callable[..., _Value]) -> Callable[..., _Value]:
        def made(*key: object) -> _Value:
            title = _written((name, key))
            subject = self.subjects[title] = make(self.reader(title), *key)
            return cast(_Value, _Proxy(self, subject, ((name, key),), partial(self._ask, title)))

        self._indexes[name] = indexes = cache(made)
        return indexes

    @contextmanager
    def scope(self) -> Iterator[Needs]:
        """What is needed within, which the enclosing scope then needs too."""
        outer, self.needs = self.needs, Needs(set(), {})
        try:
            yield self.needs
        finally:
            inner, self.needs = self.needs, outer
            self.add(inner)

    def add(self, needs: Needs) -> None:
        self.needs.sources.update(needs.sources)
        self.needs.questions.update(needs.questions)

    def logs_of(self, needs: Needs) -> tuple[Log, Log]:
        """The reads and the questions that some needs come to, beside the shared log."""
        found = set(needs.sources)
        for path in (pending := list(found)):
            pending += self.includes[path] - found
            found |= self.includes[path]
        texts = (_written((("text", (path,)),)) for path in sorted(found))
        reads = {each: self.logs[SOURCES][each] for each in texts if each in self.logs[SOURCES]}
        for title in needs.questions.keys() & self.answers.keys():
            reads = self.logs[title] | reads
        return reads, {each: was for each, was in needs.questions.items() if each not in self.answers}

    def read_again(self, question: str) -> str:
        """The digest of today's answer to a question for a reader."""
        route = _as_tuples(json.loads(question))
        read = _SUMMARIES.get(route[0][0])
        answer = read(self.files, *route[0][1]) if read else _followed(self.files, route)
        return self._digest_of_read(route, answer)

    def ask_again(self, question: str) -> str:
        """The digest of today's answer to a question for an index."""
        (name, key), *route = _as_tuples(json.loads(question))
        proxy, answers = self._indexes[name](*key), self._answers_of(_written((name, key)))
        if question not in answers:
            with suppress(LookupError, RecursionError):  # it may no longer make sense
                _followed(proxy, tuple(route))
        return answers[question].digest if question in answers else UNKNOWN

    def _read(self, log: str, route: _Route, work: Callable[[], object]) -> object:
        try:
            answer = work()
        except ClLintError as error:
            self._note_read(log, route, str(error))
            raise
        self._note_read(log, route, answer)
        return answer

    def _note_read(self, log: str, route: _Route, answer: object) -> None:
        question = _written(route)
        now = self._digest_of_read(route, answer) if question else UNKNOWN
        if self.logs[log].setdefault(question, now) != now:  # it was saved during the run
            self.logs[log][question] = UNKNOWN

    def _digest_of_read(self, route: _Route, answer: object) -> str:
        """The digest of an answer with the file's real path, since it matters where a link leads."""
        paths = route[-1][1][:1] if len(route[-1]) > 1 else ()
        return _digest(answer, *map(self.files.real, paths))

    def _ask(self, title: str, route: _Route, work: Callable[[], object]) -> object:
        question, answers = _written(route), self._answers_of(title)
        known, now = answers.get(question), UNKNOWN
        try:
            if known and known.value:
                now = known.digest
                return known.value()
            answer = work()
            if question:
                now = _digest(answer)
                answers[question] = IndexAnswer(now, lambda: answer)
            return answer
        finally:
            self.needs.questions[title if now == UNKNOWN else question] = now

    def _answers_of(self, title: str) -> dict[str, IndexAnswer]:
        if title not in self.answers:
            self.answers[title] = self.earlier(title)
        return self.answers[title]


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
    """A proxy that gets each attribute and each result through `ask`, and wraps those that are objects."""

    def __init__(self, trace: Trace, subject: object, route: _Route, ask: _Ask) -> None:
        self._trace = trace
        self._subject = subject
        self._route = route
        self._ask = ask
        self._parts: dict[str, _Proxy] = {}

    def __getattr__(self, name: str) -> object:
        is_lazy = isinstance(getattr(type(self._subject), name, None), property | cached_property)
        if not is_lazy and callable(method := getattr(self._subject, name)):
            return partial(self._call, name, method)
        answer = self._answer((name,), partial(getattr, self._subject, name))
        return self._parts.setdefault(name, answer) if isinstance(answer, _Proxy) else answer

    def _call(
        self, name: str, method: Callable[..., object], /, *arguments: object, **named: object
    ) -> object:
        step = (name, arguments, tuple(named.items())) if named else (name, arguments)
        return self._answer(step, partial(method, *arguments, **named))

    def _answer(self, step: tuple[Any, ...], work: Callable[[], object]) -> object:
        route = (*self._route, step)
        answer = self._ask(route, work)
        if isinstance(answer, _Proxy):  # what others read with an index's reader is not for the index's log
            return self._trace.reader(SHARED)
        return _Proxy(self._trace, answer, route, self._ask) if _is_part(answer) else answer


def _is_part(answer: object) -> bool:
    """Whether an answer is an object to put more questions to, and no value."""
    return type(answer).__module__.startswith("cl_lint.") and not isinstance(answer, (tuple, Enum, *_CONTENT))


def index(files: Files, name: str, make: Callable[..., _Value]) -> Callable[..., _Value]:
    """The indexes of one kind, each made once by `make(files, *key)`. If `files` is traced, so are they."""
    return files._trace.index(name, make) if isinstance(files, _Proxy) else cache(partial(make, files))


def summary(read: Callable[Concatenate[Files, _More], _Value]) -> Callable[Concatenate[Files, _More], _Value]:
    """Decorate a function of a file, so that a log has its answer and not the whole text."""
    _SUMMARIES[read.__name__] = read

    def noted(files: Files, /, *arguments: _More.args, **named: _More.kwargs) -> _Value:
        work = partial(read, untraced(files), *arguments, **named)
        return files._ask(((read.__name__, arguments),), work) if isinstance(files, _Proxy) else work()

    return noted


def untraced(files: Files) -> Files:
    """The reader for a question that decides what to check, and not what a check finds."""
    return files._trace.files if isinstance(files, _Proxy) else files


def _written(route: tuple[Any, ...]) -> str:
    try:
        marshal.dumps(route)  # it refuses a named tuple, which JSON would turn into a plain one
        return json.dumps(route)
    except (TypeError, ValueError):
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
        return digest(_as_bytes((... if _is_part(answer) else answer, more), Budget(_MOST_PARTS))).hex()
    except (TypeError, LimitError, RecursionError):
        return UNKNOWN


def _as_bytes(value: Any, budget: Budget) -> bytes:
    """Bytes that differ for different values. They are only ever hashed. Raises TypeError."""
    budget.spend()
    if isinstance(value, set | frozenset):
        return marshal.dumps(("set", sorted(_as_bytes(item, budget) for item in value)), 2)
    with suppress(ValueError):
        return marshal.dumps(value, 2)  # this version writes equal values alike
    if isinstance(value, Enum):
        return _as_bytes(value.value, budget)
    if type(value) in _CONTENT:
        return _as_bytes(_CONTENT[type(value)](value), budget)
    if not isinstance(value, tuple | list | dict):
        raise TypeError
    items = value.items() if isinstance(value, dict) else value
    return marshal.dumps([_as_bytes(item, budget) for item in items], 2)
