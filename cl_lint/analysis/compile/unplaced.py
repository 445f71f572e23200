"""Words near an error that may be macros of the host's, though clang does not miss them.

In `int x ALIGNED;` or `void f(int a MORE_PARAMETERS)`, clang sees a syntax error and no undeclared name.
"""

import re
from collections.abc import Container
from itertools import takewhile

from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.program import BuildText, ProgramText
from cl_lint.analysis.compile.roles import Role, is_declared, is_plain_name, is_surely_declared, role_of
from cl_lint.analysis.compile.stand_ins import looks_like_macro
from cl_lint.source import tokens
from cl_lint.source.file import Span

_OF_CLANG = re.compile(r"__(attribute|asm|builtin|typeof)\w*|_Pragma|true|false|define")
_CAPITALS = r"(_*[A-Z][A-Z0-9_]{2,})\b"
_AT_ERROR = re.compile(rf"[ \t]*\.?{_CAPITALS}")
_BEFORE_ERROR = re.compile(rf"\b{_CAPITALS}[ \t]*(?:\([^()]*\)[ \t]*)?\Z")
_SWIZZLE = re.compile(r"S[0-9A-F]+|[XYZW]+|[RGBA]+")


def unplaced_words(
    program: ProgramText, text: BuildText, error: Diagnostic, known: Container[str]
) -> list[str]:
    """The nearest first. `known` are the macros of the command and of the compiler."""
    assert error.span is not None
    in_body = text.is_in_body(error.span)
    spans = [error.span, *(note.span for note in error.notes if note.is_expansion)]
    parameters = {name for note in error.notes for name in text.parameters_at(note.span)}
    unseen = [
        word
        for span in spans
        for word in _never_looked_up(program, text, error, span)
        if word not in known and word not in text.macros and word not in parameters
    ]
    if in_body and error.kind is not ErrorKind.SYNTAX:
        return unseen
    found = []
    for span in spans:
        statement = text.statement(span)
        words = text.text(statement)
        cut = span.start - statement.start
        before, after = tokens.split(words[:cut])[::-1], tokens.split(words[cut:])
        found += [(word, True) for word in (*after[:1], *takewhile(tokens.is_name, before[:2]))]
        if span is error.span:
            # In a body, clang would have missed any other by name, unless it is in a macro's arguments.
            others = before + after if not in_body else after if error.is_in_macro else []
            found += [(word, False) for word in others]
    odd = (
        word
        for word, is_beside in found
        if is_plain_name(word) and not _OF_CLANG.fullmatch(word) and word not in parameters
        if word not in known and word not in text.macros
        if (is_beside or looks_like_macro(word) or word.startswith("__")) and _has_no_place(program, word)
    )
    return list(dict.fromkeys([*odd, *unseen]))


def _never_looked_up(program: ProgramText, text: BuildText, error: Diagnostic, span: Span) -> list[str]:
    """Words in capitals that touch the error on its line: `p->FIELD`, `a[0] OPERATOR b`, `int NAME(f)(`."""
    code, line = span.source.code, span.source.logical_line(span.start)
    at, before = _AT_ERROR.match(code, span.start), _BEFORE_ERROR.search(code, line.start, span.start)
    if before and error.message.startswith("function cannot return function"):
        return [before[1]]
    words = []
    if error.kind is ErrorKind.SYNTAX:
        goes_on = code[span.start : line.end].strip()
        words = [found[1] for found in (at, before if goes_on else None) if found]
        words += filter(_AT_ERROR.fullmatch, text.callers(span))
    elif at and code[line.start : at.start(1)].rstrip().endswith((".", "->", "goto")):
        words = [] if _SWIZZLE.fullmatch(at[1]) else [at[1]]
    return [word for word in words if not is_surely_declared(program, word)]


def _has_no_place(program: ProgramText, word: str) -> bool:
    role = role_of(program, word)
    if word in program.macros:  # but not in this build
        return True
    is_odd = role in (None, Role.FILLER) or (role is not Role.VALUE and word.isupper())
    is_variable = not looks_like_macro(word) and len(program.uses(word)) > 1 and is_declared(program, word)
    return is_odd and not is_variable and not is_surely_declared(program, word)
