"""The code that one build compiles, as text: what is needed to tell where an error comes from."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from cl_lint.groups import grouped
from cl_lint.program.flat import FlatProgram, brought_in
from cl_lint.program.regions import Region
from cl_lint.solve.terms import Evaluation, Model
from cl_lint.source import brackets, tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Source, Span
from cl_lint.symbolic.unit import MacroChange

_FUNCTION_HEAD = re.compile(r"(?!\s*(if|else|for|while|switch)\b).*\)\s*\{", re.DOTALL)
_INITIALIZER = re.compile(r"=\s*\{")
_BRACE = re.compile(r"[{}]")
_STATEMENT_END = re.compile(r"[;{}]|\Z")


class BuildText:
    """The code that one build compiles, before expansion."""

    def __init__(self, program: FlatProgram, model: Model) -> None:
        self._program = program
        self._truth = Evaluation(model).truth
        self.code = cache(self._code)
        self.statement = cache(self._statement)
        self._head = cache(self._find_head)

    @cached_property
    def taken(self) -> list[Region]:
        return [region for region in self._program.regions if self._truth(region.when)]

    @cached_property
    def macros(self) -> dict[str, list[Definition]]:
        """The definitions that the build meets, by name."""
        changes = (
            step.state for region in self.taken for step in region.steps if isinstance(step, MacroChange)
        )
        met = dict.fromkeys([*self._program.pins, *changes])
        return grouped((macro.name, macro) for macro in met if isinstance(macro, Definition))

    def expanded(self, names: Iterable[str]) -> set[str]:
        """Some names, and those that they expand to."""
        return set(filter(tokens.is_name, brought_in(names, self.macros)))

    def region_at(self, span: Span) -> Region | None:
        """The innermost region around a place, if the build takes it."""
        return next((region for region in self._program.regions_at(span) if self._truth(region.when)), None)

    def compiles(self, span: Span) -> bool:
        return self.region_at(span) is not None

    def _code(self, source: Source) -> str:
        """A file's code, with blanks in place of directives, literals and the branches not taken."""
        spans = {span for region in self.taken if region.span.source is source for span in region.code}
        pieces: list[str] = []
        copied = 0
        for span in sorted(spans, key=lambda span: span.start):
            blanked = tokens.QUOTED.sub(lambda found: "0".ljust(len(found[0])), span.text)
            pieces += " " * (span.start - copied), blanked
            copied = span.end
        return "".join(pieces).ljust(len(source.code))

    def _statement(self, span: Span) -> Span:
        """From the last `;` or brace before a place to the next. For a directive, its line."""
        line = span.source.logical_line(span.start)
        if line.text.lstrip().startswith("#"):
            return line
        code = self.code(span.source)
        start = max(code.rfind(mark, 0, span.start) for mark in ";{}") + 1
        end = _STATEMENT_END.search(code, span.start)
        return Span(span.source, start, end.end() if end else len(code))

    def initialized(self, span: Span) -> list[Span]:
        """The declaration before the braces, if a place lies in a list of initial values."""
        code = self.code(span.source)
        found = _INITIALIZER.search(code, code.rfind(";", 0, span.start) + 1, span.start)
        return [self.statement(Span(span.source, found.start(), found.start()))] if found else []

    def callers(self, span: Span) -> list[str]:
        """The words before the brackets that its statement has open at a place."""
        before = self.text(self.statement(span)._replace(end=span.start))
        return [word for at in brackets.unpaired_offsets(before) for word in tokens.split(before[:at])[-1:]]

    def function(self, span: Span) -> Span:
        """From the start of the declaration at file scope that holds a place, to its statement's end."""
        return Span(span.source, self.head(span).start, self.statement(span).end)

    def head(self, span: Span) -> Span:
        """The head of the function that holds a place, or else its own statement."""
        return self._head(span) or self.statement(span)

    def is_in_body(self, span: Span) -> bool:
        """Whether a place lies between the braces of a function."""
        head = self._head(span)
        return head is not None and _FUNCTION_HEAD.fullmatch(self.text(head)) is not None

    def is_in_function(self, span: Span) -> bool:
        """Whether a place lies in a function's body or head."""
        return self.is_in_body(span) or _FUNCTION_HEAD.fullmatch(self.text(self.statement(span))) is not None

    def is_in_struct(self, span: Span) -> bool:
        """Whether the innermost bracket around a place is the brace of a struct or a union."""
        open_ = brackets.unpaired_offsets(self.code(span.source)[: span.start])[-1:]
        heads = (self.statement(Span(span.source, at, at)) for at in open_)
        return not self.names(heads).isdisjoint(("struct", "union"))

    def _find_head(self, span: Span) -> Span | None:
        """What comes before the outermost brace that is open at a place, with that brace."""
        depth, opening = 0, 0
        for brace in _BRACE.finditer(self.code(span.source), 0, span.start):
            opening = opening if depth else brace.start()
            depth = depth + 1 if brace[0] == "{" else max(0, depth - 1)
        return self.statement(Span(span.source, opening, opening)) if depth else None

    def text(self, span: Span) -> str:
        is_directive = span.text.lstrip().startswith("#") and "\n" not in span.text
        return span.text if is_directive else self.code(span.source)[span.start : span.end]

    def names(self, spans: Iterable[Span]) -> set[str]:
        return {name for span in spans for name in tokens.names(self.text(span))}
