"""What a macro of the host's can do and its stand-in cannot.

A stand-in for `F(...)` is an expression. The host's macro may be a type, as in `VECTOR(float, 4) v`, the
head of a loop, as in `FOR_EACH(i, 4) {`, or some declarations, as in `TILE(float, acc);`. The errors that
follow are then no faults.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.program import BuildText, ProgramText
from cl_lint.analysis.compile.roles import Role, takes_a_type
from cl_lint.analysis.compile.stand_ins import StandIn
from cl_lint.analysis.compile.taint import declared_with
from cl_lint.source import brackets, tokens
from cl_lint.source.file import Span

_WORD = re.compile(r"\w+|\S")
_AGGREGATE = re.compile(r"\b(?:struct|union)\b[^{};]{0,200}(\{[^{}]*\})")
_WHOLE_MEMBER = re.compile(r"[{;]\s*(\w+)(?:\([^;\n]*\))?(?=[ \t]*[;}\n])")
_NEXT = re.compile(r"\s*(\w+|\S?)")


class _StandInUse(NamedTuple):
    """A stand-in's name in a function. `inside` is between its parentheses, and `end` is after them."""

    stand_in: StandIn
    opens_statement: bool
    inside: str
    end: int
    following: str


def misreads_arguments(program: ProgramText, text: BuildText, error: Diagnostic, stand_in: StandIn) -> bool:
    """Whether a syntax error may only show that a stand-in takes its arguments for expressions.

    A function's are. A macro's can be any tokens, as in `CONVERT(x, float)`.
    """
    if stand_in.role is not Role.FUNCTION or error.kind is ErrorKind.SEMANTIC or error.span is None:
        return False
    if error.message == "expected expression":
        return True
    callers = set(text.callers(error.span))
    # An error inside an expansion is placed at the macro's name.
    callers.update(tokens.split(error.span.text)[:1] if error.message == "expected ')'" else ())
    if stand_in.name not in text.expanded(callers):
        return False
    return stand_in.name.isupper() or any(
        takes_a_type(program, name) for name in program.users(stand_in.name)
    )


def pasting_before(text: BuildText, error: Diagnostic) -> list[Span]:
    """The start of a declaration at file scope, up to an error outside its brackets, if it pastes.

    There clang takes a pasted `HINT_MODE(k)` for the head of a function, and misses no name.
    """
    assert error.span is not None
    if text.is_in_body(error.span) or text.callers(error.span):
        return []
    before = [text.statement(error.span)._replace(end=error.span.start)]
    macros = (macro for name in text.expanded(text.names(before)) for macro in text.macros.get(name, ()))
    return before if any("##" in macro.body for macro in macros) else []


def explaining(
    program: ProgramText, text: BuildText, invented: dict[str, StandIn], error: Diagnostic
) -> list[str]:
    """The macros whose real definitions may make the code at an error valid."""
    assert error.span is not None
    if error.message.startswith("no member named"):
        return _members(program, text, invented)
    code, name = text.code(error.span.source), error.undeclared
    following = _next_token(code, error.span.end)
    if name and following == "{":
        return [name]
    uses = [use for use in _uses(text, invented, error) if _acts_like_a_macro(program, use)]
    if name:
        typing = (each for each in invented.values() if each.role is Role.FUNCTION)
        found = [each.name for each in typing if name in declared_with(program, each)]
        found += (use.stand_in.name for use in uses if _may_declare(use, name))
    elif error.kind is not ErrorKind.SYNTAX:
        found = []
    elif _next_token(code, error.span.start) == "else":
        found = [use.stand_in.name for use in uses if use.opens_statement]
    else:
        # It may need no `;`, or be what stands before a name, a block or a colon.
        at = error.span.start
        ends = (use for use in uses if use.inside and use.opens_statement)
        found = [use.stand_in.name for use in ends if use.end <= at and not code[use.end : at].strip()]
    return list(dict.fromkeys(found))


def _uses(text: BuildText, invented: dict[str, StandIn], error: Diagnostic) -> Iterator[_StandInUse]:
    """Those in the error's function, up to the end of its statement."""
    assert error.span is not None
    source, start, end = text.function(error.span)
    code = text.code(source)
    closers = dict(brackets.pairs(code, start, end))
    last = ""
    for word in _WORD.finditer(code, start, end):
        if (name := _first_word(text, word[0])) in invented:
            opener = _NEXT.match(code, word.end())
            after = closers.get(opener.start(1), 0) + 1 if opener and opener[1] == "(" else 0
            after = max(after, word.end())
            opens = last in ("", ";", "{", "}")
            yield _StandInUse(
                invented[name], opens, code[word.end() : after], after, _next_token(code, after)
            )
        last = word[0]


def _first_word(text: BuildText, word: str) -> str:
    """What a word's expansion starts with."""
    seen = set()
    while word not in seen and (macros := text.macros.get(word)) and macros[-1].tokens:
        seen.add(word)
        word = macros[-1].tokens[0]
    return word


def _acts_like_a_macro(program: ProgramText, use: _StandInUse) -> bool:
    name = use.stand_in.name
    return name.isupper() or use.following == "{" or ";" in use.inside or takes_a_type(program, name)


def _may_declare(use: _StandInUse, name: str) -> bool:
    """A statement may declare anything. Elsewhere, an argument may be declared or pasted."""
    is_statement = use.opens_statement and use.stand_in.role is Role.FUNCTION
    return is_statement or re.search(rf"[(,]\s*{re.escape(name)}\s*[,)]", use.inside) is not None


def _members(program: ProgramText, text: BuildText, invented: dict[str, StandIn]) -> list[str]:
    """The stand-ins that stand where a struct's members would."""
    sources = program.sources if invented else []
    bodies = (body for source in sources for body in _AGGREGATE.findall(text.code(source)))
    return sorted({name for body in bodies for name in _WHOLE_MEMBER.findall(body) if name in invented})


def _next_token(code: str, at: int) -> str:
    found = _NEXT.match(code, at)
    return found[1] if found else ""
