"""Which invented macros an error may depend on: taint analysis, on names and with no regard to scopes.

A name is tainted by a stand-in if it expands to it, or is declared with a type that is tainted by it. After

    #define VEC CAT(DATA_T, 4)
    VEC sum;

`sum` is tainted by DATA_T, and so is any error in a statement that holds it.
"""

import re
from collections.abc import Iterator

from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.program import BuildText, Occurrence, ProgramText
from cl_lint.analysis.compile.roles import QUALIFIERS, Role, is_plain_name, is_type_word
from cl_lint.analysis.compile.stand_ins import StandIn
from cl_lint.source import tokens
from cl_lint.source.file import Span

_AFTER_DECLARATOR = ("=", ",", ";", "[", "(", ")", "")
_OF_A_MEMBER = re.compile(r"no member named|member reference")
_BASE = re.compile(r"[(,=!&+*/]\s*(\w+(?:\.\w+|->\w+|\[[^][()]*\])*)(?:\.|->)?\Z")


def scene(text: BuildText, error: Diagnostic) -> list[Span]:
    """The error's statement, and those that its notes point at."""
    assert error.span is not None
    return list(dict.fromkeys(map(text.statement, [error.span, *(note.span for note in error.notes)])))


def culprits(
    program: ProgramText, text: BuildText, invented: dict[str, StandIn], error: Diagnostic
) -> list[StandIn]:
    """Those that the error's statement expands to come first."""
    if error.span is None or not invented:
        return []
    names = _names_involved(text, error)
    direct = [invented[name] for name in sorted(names & invented.keys())]
    if any("##" in macro.body for name in names for macro in text.macros.get(name, ())):
        starts = tuple(name for name in names if len(name) > 1)
        direct += [
            each for name, each in invented.items() if not program.uses(name) and name.startswith(starts)
        ]
    if error.kind is not ErrorKind.SEMANTIC:
        return direct
    # What fills a gap earlier in the function may have declared anything, or made it a kernel.
    earlier = () if error.spells_its_types else text.expanded(text.names([text.function(error.span)]))
    return direct + [
        stand_in
        for name, stand_in in sorted(invented.items())
        if name not in names
        if (stand_in.is_opaque and name in earlier) or names & declared_with(program, stand_in)
    ]


def _names_involved(text: BuildText, error: Diagnostic) -> set[str]:
    """Those in the error's scene. A bad `a[i].member` involves only `a`, `i` and the macros around it."""
    assert error.span is not None
    names = text.names(scene(text, error))
    if _OF_A_MEMBER.match(error.message) and not error.is_in_macro:
        statement = text.statement(error.span)
        if base := _BASE.search(text.text(statement._replace(end=error.span.start))):
            names = {*tokens.names(base[1]), *filter(str.isupper, names)}
    return text.expanded(names)


def declared_with(program: ProgramText, stand_in: StandIn) -> set[str]:
    """The names whose types may depend on it. A value counts only where it is pasted into a type."""
    key = stand_in.name, stand_in.role, stand_in.is_opaque
    if key not in program.taints:
        macros = program.users(stand_in.name)
        found: set[str] = set()
        pending = [
            name
            for name in macros
            if stand_in.role not in (Role.VALUE, None) or stand_in.is_opaque or program.may_paste(name)
        ]
        while pending:
            name = pending.pop()
            for use in program.uses(name):
                new = set(_declarators(use, name in macros and stand_in.role is Role.TYPE)) - found
                found |= new
                pending += new
        program.taints[key] = found
    return program.taints[key]


def _declarators(use: Occurrence, may_be_argument: bool) -> Iterator[str]:
    """The names that are declared just after a word that may be a type, or be part of one."""
    words = use.after
    is_argument = may_be_argument and words[:1] in ([","], [")"])
    if words[:1] == ["("] or is_argument:
        end = _closing(words, int(is_argument))
        if may_be_argument and (is_argument or use.before[-1:] in ([";"], ["{"], ["}"])):
            yield from filter(is_plain_name, words[:end])  # a macro may declare its arguments
        words = words[end + 1 :]
    depth, expects_name = 0, True
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if expects_name and (word == "*" or word in QUALIFIERS or is_type_word(word)):
            continue
        if expects_name:
            if not is_plain_name(word):
                return
            if following in _AFTER_DECLARATOR or following == "__attribute__":
                yield word
                expects_name = False
            continue
        depth += (word in "([{") - (word in ")]}")
        if depth < 0 or (depth == 0 and word in (";", "}")):
            return
        expects_name = depth == 0 and word == ","
        if expects_name and (following in QUALIFIERS or is_type_word(following)):
            return  # the next parameter, with a type of its own


def _closing(words: list[str], depth: int) -> int:
    for at, word in enumerate(words):
        depth += (word == "(") - (word == ")")
        if depth == 0:
            return at
    return len(words)
