"""A kernel with its headers, as text: what is needed to tell where an error comes from."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from cl_lint.analysis.builds.planner import sizes
from cl_lint.analysis.builds.regions import Region, regions
from cl_lint.analysis.engine import Engine
from cl_lint.solve.terms import Evaluation, Model
from cl_lint.source import brackets, tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Source, Span
from cl_lint.symbolic.unit import Change, Inclusion

KERNEL_FUNCTION = re.compile(r"\b(__)?kernel\b")
_PASTE_OR_CALL = re.compile(r"##|\w\s*\(")
_FUNCTION_HEAD = re.compile(r"(?!\s*(if|else|for|while|switch)\b).*\)\s*\{", re.DOTALL)
_BETWEEN = ("*", "const", "restrict", "__restrict", "volatile")
_DEFINE_HEAD = re.compile(r"\s*#\s*define\s+\w+(\([^)]*\))")
_TYPEDEF = re.compile(r"(?:\btypedef\b[^;{]{1,200}?|\}\s*)\b(\w+)\s*;")
_CASE_LABEL = re.compile(r"\(?(\w+)\)?:")
_BEFORE, _AFTER = 3, 60
_BRACE = re.compile(r"[{}]")
_STATEMENT_END = re.compile(r"[;{}]|\Z")


class Occurrence(NamedTuple):
    """One occurrence of a name in code or in a macro's body, with the tokens around it on either side."""

    before: list[str]
    after: list[str]
    macro: Definition | None
    ends_line: bool

    @property
    def type_word(self) -> str:
        """The word that would be its type, if this use declared it."""
        return next((word for word in self.before[::-1] if word not in _BETWEEN), "")


class _Passage(NamedTuple):
    words: list[str]
    line_ends: set[int]
    macro: Definition | None


def _passage(text: str, macro: Definition | None) -> _Passage:
    lines = [tokens.split(line) for line in text.split("\n")]
    return _Passage(list(chain(*lines)), set(accumulate(map(len, lines[:-1]))), macro)


class ProgramText:
    """The text of a kernel and all the headers that any of its builds includes.

    If its prelude `is_borrowed`, that is only a guess, and its files are not the ones being checked.
    """

    def __init__(self, file: Engine, is_borrowed: bool = False) -> None:
        self.kernel = file.source
        self.regions = list(regions(file.unit))
        self.sources = list(dict.fromkeys(region.span.source for region in self.regions))
        self.borrowed = frozenset(self.sources) - {file.source} if is_borrowed else frozenset()
        self.pins = [macro for macro in file.declared.pins.values() if macro]
        self.macros: dict[str, list[Definition]] = {}
        written = (macro for unit in (file.unit, *file.unit.units) for macro in unit.definitions)
        for macro in dict.fromkeys([*written, *self.pins]):
            self.macros.setdefault(macro.name, []).append(macro)
        self.prelude = _prelude(file)
        self.taints: dict[object, set[str]] = {}  # kept here by `taint`
        self.numbers = {var.name for var in sizes(file)}
        self._uses: dict[str, list[Occurrence]] = {}

    @cached_property
    def has_kernel_function(self) -> bool:
        return any(KERNEL_FUNCTION.search(source.code) for source in self.sources)

    def mentions(self, name: str) -> bool:
        word = name.encode("utf-8", "replace")
        return any(word in source.words for source in self.sources)

    @cached_property
    def _passages(self) -> list[_Passage]:
        """Each file's code, with all its branches in a row, and each macro's body."""
        code: dict[Source, dict[Span, str]] = {}
        for region in self.regions:
            pieces = code.setdefault(region.span.source, {})
            pieces.update((span, span.text) for span in _code(region))
            if region.branch and region.branch.index:  # it does not follow the branch before it
                pieces[region.branch.directive.span] = " # "
        texts = ("".join(pieces[span] for span in sorted(pieces, key=_start)) for pieces in code.values())
        return [
            *(_passage(text, None) for text in texts),
            *(_passage(macro.body, macro) for macros in self.macros.values() for macro in macros),
        ]

    @cached_property
    def _index(self) -> dict[str, list[tuple[_Passage, int]]]:
        index: dict[str, list[tuple[_Passage, int]]] = {}
        for passage in self._passages:
            for place, word in enumerate(passage.words):
                index.setdefault(word, []).append((passage, place))
        return index

    def uses(self, name: str) -> list[Occurrence]:
        """Guards do not count, nor does a macro's parameter of that name."""
        if name not in self._uses:
            self._uses[name] = [
                Occurrence(
                    words[max(0, at - _BEFORE) : at], words[at + 1 : at + _AFTER], macro, at + 1 in line_ends
                )
                for (words, line_ends, macro), at in self._index.get(name, ())
                if macro is None or name not in (macro.parameters or ())
            ]
        return self._uses[name]

    @cached_property
    def type_names(self) -> set[str]:
        """Those that a `typedef` seems to declare."""
        return {name for source in self.sources for name in _TYPEDEF.findall(source.code)}

    @cached_property
    def case_labels(self) -> list[str]:
        """The names that stand after `case`, which need distinct values."""
        labels = (_CASE_LABEL.match("".join(use.after[:4])) for use in self.uses("case"))
        return list(dict.fromkeys(label[1] for label in labels if label))

    def users(self, name: str) -> set[str]:
        """The name, and the macros that can expand to it in any build."""
        found, pending = {name}, [name]
        while pending:
            new = {use.macro.name for use in self.uses(pending.pop()) if use.macro} - found
            found |= new
            pending += new
        return found

    def may_paste(self, name: str) -> bool:
        """Whether it is a macro that pastes tokens, or calls one that might."""
        return any(_PASTE_OR_CALL.search(macro.body) for macro in self.macros.get(name, ()))


class BuildText:
    """The code that one build compiles, before expansion."""

    def __init__(self, program: ProgramText, model: Model) -> None:
        truth = Evaluation(model).truth
        self.taken = [region for region in program.regions if truth(region.when)]
        self._pins = program.pins
        self._code: dict[Source, str] = {}

    @cached_property
    def macros(self) -> dict[str, list[Definition]]:
        """The definitions that the build meets, by name."""
        changes = (step.state for region in self.taken for step in region.steps if isinstance(step, Change))
        found: dict[str, list[Definition]] = {}
        for macro in dict.fromkeys([*self._pins, *changes]):
            if isinstance(macro, Definition):
                found.setdefault(macro.name, []).append(macro)
        return found

    def expanded(self, names: Iterable[str]) -> set[str]:
        """The names, and all that they expand to."""
        found = set(names)
        pending = list(found)
        while pending:
            for macro in self.macros.get(pending.pop(), ()):
                new = set(filter(tokens.is_name, macro.tokens)).difference(found, macro.parameters or ())
                found |= new
                pending += new
        return found

    def region_at(self, span: Span) -> Region | None:
        """The innermost one that the build takes."""
        holders = [region for region in self.taken if region.holds(span)]
        return max(holders, key=lambda region: region.span.start, default=None)

    def compiles(self, span: Span) -> bool:
        """Whether the build gets to this place, or else to the guard on its line."""
        region = self.region_at(span)
        return region is not None and (
            any(own.start <= span.start <= own.end for own in region.own_text)
            or span.source.logical_line(span.start).text.lstrip().startswith("#")
        )

    def code(self, source: Source) -> str:
        """A file's code, with blanks in place of directives, literals and the branches not taken."""
        if source not in self._code:
            spans = {span for region in self.taken if region.span.source is source for span in _code(region)}
            pieces: list[str] = []
            copied = 0
            for span in sorted(spans, key=_start):
                blanked = tokens.QUOTED.sub(lambda found: '"'.ljust(len(found[0])), span.text)
                pieces += " " * (span.start - copied), blanked.replace('"', "0")
                copied = span.end
            self._code[source] = "".join(pieces).ljust(len(source.code))
        return self._code[source]

    def statement(self, span: Span) -> Span:
        """From the last `;` or brace before a place to the next. For a directive, its line."""
        line = span.source.logical_line(span.start)
        if line.text.lstrip().startswith("#"):
            return line
        code = self.code(span.source)
        start = max(code.rfind(mark, 0, span.start) for mark in ";{}") + 1
        end = _STATEMENT_END.search(code, span.start)
        return Span(span.source, start, end.end() if end else len(code))

    def callers(self, span: Span) -> list[str]:
        """The words before the brackets that its statement has open at a place."""
        before = self.text(self.statement(span)._replace(end=span.start))
        return [word for at in brackets.unpaired_offsets(before) for word in tokens.split(before[:at])[-1:]]

    def function(self, span: Span) -> Span:
        """From the start of the declaration at file scope that holds a place, to its statement's end."""
        return Span(span.source, (self._head(span) or self.statement(span)).start, self.statement(span).end)

    def is_in_body(self, span: Span) -> bool:
        """Whether a place lies between the braces of a function."""
        head = self._head(span)
        return head is not None and _FUNCTION_HEAD.fullmatch(self.text(head)) is not None

    def is_in_function(self, span: Span) -> bool:
        """Whether it lies in a function's body or head."""
        return self.is_in_body(span) or _FUNCTION_HEAD.fullmatch(self.text(self.statement(span))) is not None

    def _head(self, span: Span) -> Span | None:
        """What comes before the outermost brace that is open at a place, with that brace."""
        depth, opening = 0, 0
        for brace in _BRACE.finditer(self.code(span.source), 0, span.start):
            opening = opening if depth else brace.start()
            depth = depth + 1 if brace[0] == "{" else max(0, depth - 1)
        return self.statement(Span(span.source, opening, opening)) if depth else None

    def parameters_at(self, span: Span) -> tuple[str, ...]:
        """Those of the macro whose definition holds a place."""
        head = _DEFINE_HEAD.match(span.source.logical_line(span.start).text)
        return tuple(tokens.names(head[1])) if head else ()

    def text(self, span: Span) -> str:
        is_directive = span.text.lstrip().startswith("#") and "\n" not in span.text
        return span.text if is_directive else self.code(span.source)[span.start : span.end]

    def names(self, spans: Iterable[Span]) -> set[str]:
        return {name for span in spans for name in tokens.names(self.text(span))}


def touch(first: Span, second: Span) -> bool:
    return first.source is second.source and first.start <= second.end and second.start <= first.end


def _prelude(file: Engine) -> list[str]:
    """The files of the prelude that come before this one."""
    included = (step for step in file.unit.items if isinstance(step, Inclusion) and not step.directive.end)
    return [unit.source.path for step in included for _, unit in step.files]


def _code(region: Region) -> Iterator[Span]:
    return (step for step in region.steps if isinstance(step, Span))


def _start(span: Span) -> int:
    return span.start
