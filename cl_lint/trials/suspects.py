"""Which of the host's macros may have caused an error.

A stand-in for `F(...)` is an expression, but the host's macro may be a type, the head of a loop or some
declarations. And some macros get no stand-in, since clang never looks them up: `p->FIELD`, `a OPERATOR b`.

| The error | May come from a macro that |
|---|---|
| Syntax | Touches it, opens its statement, or has it among its arguments |
| An undeclared name | Can be any text, and stands earlier in the function |
| Any other | Is in its statement, or spells the type of a name there |
"""

import re
from collections.abc import Container, Iterable, Iterator

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.source import brackets, tokens
from cl_lint.source.file import Span
from cl_lint.trials.program import Program
from cl_lint.trials.stand_ins import FILLER, FUNCTION, TYPE, StandIn
from cl_lint.trials.trial import Trial

_BASE = re.compile(r"[(,=!&+*/]\s*(\w+(?:\.\w+|->\w+|\[[^][()]*\])*)(?:\.|->)?\Z")
_SWIZZLE = re.compile(r"S[0-9A-F]+|[XYZW]+|[RGBA]+")
_OPENER = re.compile(r"(?:[;{}]|\A)\s*(\w+)")
_PARAMETERS = re.compile(r"\s*#\s*define\s+\w+\(([^)]*)\)")


class Suspects:
    """The macros behind one error of a trial. `known` are those that the command or the compiler define."""

    def __init__(self, program: Program, trial: Trial, error: Diagnostic, known: Container[str]) -> None:
        assert error.span is not None
        self._program, self._trial, self._error, self._known = program, trial, error, known
        self._span, self._text, self._invented = error.span, trial.text, trial.invented
        heads = (_PARAMETERS.match(span.source.logical_line(span.start).text) for span in error.expansions)
        self._parameters = {name for head in heads if head for name in tokens.names(head[1])}

    def may_be_any_text(self) -> list[str]:
        """The macros, with a stand-in or none, whose real text may make the code valid. The nearest first."""
        error, spans = self._error, [self._span, *self._error.expansions]
        if error.is_syntax:
            found = [name for span in spans for name in self._in_syntax(span)]
        elif error.undeclared:
            found = [error.name] if self._words(self._span)[1][1:2] == ["{"] else []
            earlier = self._hosts(self._text.names([self._text.function(self._span)]))
            found += (name for name in earlier if name in self._invented and self._may_be_called(name))
        elif error.kind is Kind.NO_MEMBER:
            words = [name for span in spans for name in tokens.names(" ".join(self._words(span)[1][:2]))[:1]]
            found = [name for name in words if self._is_undefined(name) and not _SWIZZLE.fullmatch(name)]
            found += self._in_structs()
        else:
            found = []
        if not error.is_syntax and not self._text.is_in_body(self._span):
            # A word that is no name of clang's can pass for the declarator: `float OVERLOAD f(`.
            before, after = self._words(self._span)
            found += (word for word in [*before[-1:], *after[:1]] if self._is_undefined(word))
        if error.is_pasted and not error.undeclared:
            found += filter(self._is_undefined, sorted(self._names()))
        return list(dict.fromkeys(found))

    def stand_ins(self, among: dict[str, StandIn] | None = None) -> list[StandIn]:
        """Those that the error's statements expand to come first, and then those that type a name there."""
        error, invented, syntax = (
            self._error,
            self._invented if among is None else among,
            self._program.syntax,
        )
        names = self._names() if invented else set()
        found = [invented[name] for name in sorted(names & invented.keys())]
        if any("##" in macro.body for name in names for macro in self._text.macros.get(name, ())):
            starts = tuple(name for name in names if len(name) > 1)
            pasted = (name for name in invented if name.startswith(starts) and not syntax.mentions(name))
            found += (invented[name] for name in pasted)
        if error.is_syntax:
            return found
        found += (each for name, each in sorted(invented.items()) if names & syntax.typed_with(name))
        if error.kind not in (Kind.TYPE_CLASH, Kind.NO_MEMBER):
            # What fills a gap earlier in the function may have declared anything, or made it a kernel.
            earlier = self._text.expanded(self._text.names([self._text.function(self._span)]))
            found += (each for name, each in invented.items() if each.is_opaque and name in earlier)
        return list(dict.fromkeys(found))

    def _names(self) -> set[str]:
        """Those in the error's statements. A bad `a[i].member` involves only `a`, `i` and the macros."""
        text = self._text
        names = text.names(self._trial.statements(self._error))
        before = text.text(text.statement(self._span)._replace(end=self._span.start))
        is_written_member = self._error.kind is Kind.NO_MEMBER and not self._error.expansions
        if is_written_member and (base := _BASE.search(before)):
            names = {*tokens.names(base[1]), *names.intersection(text.macros)}
        return text.expanded(names)

    def _in_syntax(self, span: Span) -> Iterator[str]:
        text, (before, after) = self._text, self._words(span)
        line_goes_on = bool(span.source.code[span.start : span.source.logical_line(span.start).end].strip())
        start = text.function(span) if span is self._span else text.statement(span)
        last = _without_call(tokens.split(text.text(start._replace(end=span.start)))) if before else []
        callers, opens = text.callers(span), "".join(last[-2:-1]) in ";{}"
        yield from self._hosts(after[:1] if line_goes_on else ())
        yield from self._hosts(last[-1:]) if line_goes_on or opens else self._opaque(last[-1:])
        yield from self._macro_like(before[:1] if text.is_in_body(self._span) else ())
        if self._error.kind is Kind.BAD_DECLARATOR:  # the parser, too, takes `F(name)(...)` for a function F
            yield from filter(str.isupper, last[-1:])
        if len(before) < 3 or "\n" in text.text(text.statement(span)).lstrip()[len(before[0]) :][:2]:
            yield from self._hosts(before[:1])  # what passed for a type may be a statement
        if any(map(str.isupper, callers)) or self._has_type_argument(before + after):
            yield from filter(self._may_be_called, self._hosts(callers))
        if not text.is_in_body(self._span):
            # Outside brackets, clang takes a pasted `HINT_MODE(k)` for a function's head, and misses no name.
            words = [word for word in before + after if not callers or word not in text.macros]
            yield from self._macro_like(words)
        elif not before:  # such as an `else`, whose `if` may be a macro's
            yield from self._macro_like(_OPENER.findall(text.text(text.function(self._span))))

    def _has_type_argument(self, words: list[str]) -> bool:
        """Whether a call is given a type, as no function is. A cast has a `(` of its own."""
        program = self._program
        return self._error.kind is Kind.NO_EXPRESSION or any(
            program.syntax.is_type(word) or program.role(word) is TYPE
            for earlier, last, word in zip(words, words[1:], words[2:], strict=False)
            if last == "," or (last == "(" and tokens.is_name(earlier))
        )

    def _words(self, span: Span) -> tuple[list[str], list[str]]:
        """The tokens of a place's statement, before it and from it on."""
        statement = self._text.statement(span)
        code, cut = self._text.text(statement), span.start - statement.start
        return tokens.split(code[:cut]), tokens.split(code[cut:])

    def _hosts(self, words: Iterable[str]) -> list[str]:
        """The host's macros that some words expand to."""
        names = sorted(self._text.expanded(filter(tokens.is_name, words)) - self._parameters)
        return [name for name in names if name in self._invented or self._is_undefined(name)]

    def _opaque(self, words: Iterable[str]) -> list[str]:
        return [
            name for name in self._hosts(words) if name in self._invented and self._invented[name].is_opaque
        ]

    def _macro_like(self, words: Iterable[str]) -> list[str]:
        """Those that are more than a type, a value or a plain function."""
        return [
            name
            for name in self._hosts(words)
            if name not in self._invented
            or self._invented[name].is_opaque
            or (self._may_be_called(name) and self._program.may_be_macro(name))
        ]

    def _may_be_called(self, name: str) -> bool:
        return name not in self._invented or self._invented[name].role in (FUNCTION, FILLER)

    def _is_undefined(self, name: str) -> bool:
        """Whether it is a macro by its looks, and this build has no definition of it."""
        if name in self._known or name in self._text.macros or name in self._parameters:
            return False
        program = self._program
        is_reserved = name.startswith("__") and name.isupper()
        return (
            is_reserved
            or program.may_be_macro(name)
            or name in program.macros
            or program.role(name) is FILLER
        )

    def _in_structs(self) -> Iterator[str]:
        """The stand-ins that stand where a struct's members would."""
        for name, each in self._invented.items():
            for source in self._program.sources if each.is_opaque or each.role is FUNCTION else ():
                at = tokens.find_word(self._text.code(source), name)
                if at >= 0 and self._text.is_in_struct(Span(source, at, at)):
                    yield name


def _without_call(words: list[str]) -> list[str]:
    """Without the arguments, if they end in a call."""
    if words[-1:] != [")"]:
        return words
    pairs, _ = brackets.match(
        (at for at, word in enumerate(words) if word in "()"), lambda a, b: words[a] + words[b] == "()"
    )
    return words[: pairs[-1][0]] if pairs and pairs[-1][1] == len(words) - 1 else words
