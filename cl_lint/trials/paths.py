"""Which names from outside have a path to an error. Only those are varied in an experiment.

Some got no stand-in, since clang never looked them up: `p->FIELD`, `a OPERATOR b`. Their text is empty.

| The error | Has a path from a name that |
|---|---|
| Syntax | Stands in its statement, up to the end of its line |
| Any other | Is in its statements, or spells the type of a name there; or qualifies its function |
"""

import re
from collections.abc import Container, Iterator

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.project.origins import is_capitalised
from cl_lint.proofs.engine import Engine
from cl_lint.source import tokens
from cl_lint.source.file import Span
from cl_lint.syntax.stream import looks_like_macro
from cl_lint.trials.stand_ins import FILLER, FUNCTION, TYPE, VALUE, StandIn, StandIns
from cl_lint.trials.trial import Trial

_SWIZZLE = re.compile(r"S[0-9A-F]+|[XYZW]+|[RGBA]+")
_OPENER = re.compile(r"[;{}]\s*(\w+)")
_OPERATOR = re.compile(r"[-+*/%&|^<>=!~?[]+|return")
_ENDS_OPERAND = re.compile(r"[\w)\]]")
_STARTS_OPERAND = re.compile(r"[\w(]")
_ABOUT_TYPES = (Kind.TYPE_CLASH, Kind.NO_MEMBER, Kind.NO_OVERLOAD)


class Paths:
    """The names behind one error of a trial. `known` are those that the command or the compiler define."""

    def __init__(
        self, file: Engine, stand_ins: StandIns, trial: Trial, error: Diagnostic, known: Container[str]
    ) -> None:
        assert error.span is not None
        self._file, self._stand_ins, self._known = file, stand_ins, known
        self._trial, self._text, self._error, self._span = trial, trial.text, error, error.span

    def to_meaning(self) -> list[StandIn]:
        """The names that may decide what the error's statement means, the nearest first."""
        error, invented = self._error, self._trial.invented
        found = in_statements(self._file, self._trial, error, invented)
        if error.kind in _ABOUT_TYPES and all(each.role is not TYPE for each in found):
            # A macro can declare a name in a way that the parser does not follow.
            found += (each for each in invented.values() if each.role is TYPE)
        if error.kind in (Kind.PLACEMENT, Kind.SEMANTIC):
            head = self.in_head()
            found += (
                each for name, each in invented.items() if name in head and each.role in (FILLER, FUNCTION)
            )
        names = sorted(self._trial.expanded([self._text.statement(self._span)]))
        undefined = (name for name in names if is_capitalised(name) and not _SWIZZLE.fullmatch(name))
        undefined = (name for name in undefined if self._is_undefined(name))
        return list(dict.fromkeys([*found, *(StandIn(name, "", VALUE) for name in undefined)]))

    def in_head(self) -> set[str]:
        """The names in the head of the error's function."""
        return self._trial.expanded([self._text.head(self._span)])

    def to_syntax(self) -> list[tuple[StandIn, bool]]:
        """The names that may decide how the statement parses, nearest first, and if each is an operand."""
        text, span = self._text, self._span
        statement = text.statement(span)
        end = span.source.logical_line(span.start).end if text.is_in_body(span) else statement.end
        words = tokens.split(text.text(statement._replace(end=min(end, statement.end))))
        if not text.text(statement._replace(end=span.start)).strip():  # such as the `else` of a macro's `if`
            for opener in _OPENER.findall(text.text(text.function(span))):
                words[:0] = ";", opener
        found: dict[str, tuple[StandIn, bool]] = {}
        for earlier, word, later in reversed(
            list(zip([";", *words], words, [*words[1:], ";"], strict=False))
        ):
            is_operator = _ENDS_OPERAND.match(earlier[-1]) and _STARTS_OPERAND.match(later)
            for each in self._outside(word) if tokens.is_name(word) else ():
                if is_operator and each.role is VALUE:
                    each = each._replace(role=FILLER)
                if not self._is_plain_call(each.name, words):
                    found.setdefault(each.name, (each, _OPERATOR.fullmatch(earlier) is not None))
        return list(found.values())

    def _outside(self, word: str) -> Iterator[StandIn]:
        """The names from outside that a word expands to."""
        for name in sorted(self._text.expanded([word])):
            if name in self._trial.invented:
                yield self._trial.invented[name]
            elif self._is_undefined(name):
                yield StandIn(name, "", self._stand_ins.role(name) or FILLER)
            elif (
                self._error.kind is Kind.BAD_DECLARATOR
                and looks_like_macro(name)
                and not self._is_defined(name)
            ):
                yield StandIn(name, "", FUNCTION)  # the parser, too, takes `F(name)(...)` for a function F

    def _is_plain_call(self, name: str, words: list[str]) -> bool:
        """Whether the error lies in the arguments of what looks like a function, and is given no type."""
        if is_capitalised(name) or name not in self._text.callers(self._span):
            return False
        has_type = any(
            self._file.syntax.is_type(word) or self._stand_ins.role(word) is TYPE
            for earlier, last, word in zip(words, words[1:], words[2:], strict=False)
            if last == "," or (last == "(" and tokens.is_name(earlier))  # a cast has a `(` of its own
        )
        return not has_type and self._error.kind is not Kind.NO_EXPRESSION

    def _is_defined(self, name: str) -> bool:
        return name in self._known or name in self._text.macros

    def _is_undefined(self, name: str) -> bool:
        """Whether the host may pass a name, and this build has no definition of it."""
        if self._is_defined(name) or self._file.syntax.declares(name):
            return False
        if name.startswith("__") and looks_like_macro(name):
            return True
        is_macro = is_capitalised(name) and self._file.origins.may_be_passed(name)
        return is_macro or (self._stand_ins.role(name) is FILLER and not self._file.origins.is_sources(name))


def in_statements(file: Engine, trial: Trial, error: Diagnostic, among: dict[str, StandIn]) -> list[StandIn]:
    """The definitions that an error's statements expand to, and then those that type a name there."""
    text, syntax = trial.text, file.syntax
    names = trial.expanded(trial.statements(error)) if among else set()
    found = [among[name] for name in sorted(names & among.keys())]
    if "##" in {token for name in names for macro in text.macros.get(name, ()) for token in macro.tokens}:
        starts = tuple(name for name in names if len(name) > 1)
        found += (
            each for name, each in among.items() if name.startswith(starts) and not syntax.mentions(name)
        )
    found += (each for name, each in sorted(among.items()) if names & syntax.typed_with(name))
    return list(dict.fromkeys(found))


def declaring(file: Engine, trial: Trial, error: Diagnostic) -> list[str]:
    """The stand-ins whose real text may declare the name or the member that an error misses."""
    assert error.span is not None
    text = trial.text
    open_ended = [name for name, each in trial.invented.items() if each.role in (FUNCTION, FILLER)]
    if error.undeclared:
        earlier = trial.expanded([text.function(error.span)])
        return [name for name in open_ended if name in earlier]
    if error.kind is not Kind.NO_MEMBER:
        return []
    return [
        name
        for name in open_ended
        for source in file.program.sources
        if (at := tokens.find_word(text.code(source), name)) >= 0 and text.is_in_struct(Span(source, at, at))
    ]
