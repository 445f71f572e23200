"""What a name that the host supplies must be, going by the tokens around its uses.

Each use votes. `global T* p` and `(T)x` make T a type, `x * N` makes N a value, `F(x)` makes F a
function, and `INLINE void f()` makes INLINE something that can be left out.
"""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum

from cl_lint import opencl
from cl_lint.analysis.compile.program import Occurrence, ProgramText
from cl_lint.source.tokens import is_name

_SPACES = "global local constant private generic read_only write_only read_write kernel".split()
QUALIFIERS = frozenset(
    [
        *_SPACES,
        *(f"__{word}" for word in _SPACES),
        *"const volatile restrict __restrict static inline".split(),
    ]
)
_DECLARES = QUALIFIERS | {"typedef", "extern"}
_STATEMENTS = frozenset("if else for while do switch case default return break continue goto sizeof".split())
_OPERATOR = re.compile(r"[-+*/%&|^<>=!~?\[\]]+|return|case")
_STARTS = ("", ";", "{", "}")
_TAGS = ("struct", "union", "enum")
_AFTER_ATTRIBUTE = [[word, ")", ")"] for word in ("overloadable", "always_inline", "noinline")]
_FUNCTION_HEAD = re.compile(r"(\w+ |\* ){2,}\(")
_ALIAS_DEPTH = 4


class Role(Enum):
    """What a stand-in stands for."""

    TYPE = "a type"
    FUNCTION = "a function"
    VALUE = "a value"
    FILLER = "a qualifier, some parameters or a statement"


def is_type_word(word: str) -> bool:
    return (
        word in opencl.TYPE_NAMES
        or word in (*_TAGS, "sampler_t", "event_t")
        or re.fullmatch(r"image\dd\w*_t", word) is not None
    )


def is_plain_name(word: str) -> bool:
    """A name that is no keyword."""
    return is_name(word) and word not in _STATEMENTS and word not in _DECLARES and not is_type_word(word)


def role_of(program: ProgramText, name: str) -> Role | None:
    """None if its uses do not tell."""
    if name in program.numbers:
        return Role.VALUE
    votes = Counter(filter(None, _votes(program, name, _ALIAS_DEPTH)))
    return max(Role, key=lambda role: votes[role]) if votes else None


def is_declared(program: ProgramText, name: str) -> bool:
    """Whether some branch seems to declare it, so that a macro of that name would wreck that."""
    return any(_is_declarator(use) or _is_last_parameter(program, use) for use in program.uses(name))


def is_surely_declared(program: ProgramText, name: str) -> bool:
    """Like `is_declared`, but only after a word that is known to be a type: `a B` may be no declaration."""
    return name in program.type_names or any(
        use.type_word in _TAGS or (_is_declarator(use) and _is_type(program, use.type_word))
        for use in program.uses(name)
    )


def qualifies_functions(program: ProgramText, name: str) -> bool:
    """Whether it is used only as INLINE is in `INLINE float* f(`."""
    return all(
        use.before[-1:] in ([], [";"], ["}"], ["#"]) and _FUNCTION_HEAD.match(" ".join(use.after[:8]))
        for use in program.uses(name)
    )


def takes_a_type(program: ProgramText, name: str) -> bool:
    """Whether some call of it has a type for an argument, as `offsetof(Cell, next)` has."""
    for use in program.uses(name):
        depth = 0
        for word in use.after:
            depth += (word == "(") - (word == ")")
            if depth <= 0:
                break
            if depth == 1 and (_is_type(program, word) or (word.isupper() and _is_hosts_type(program, word))):
                return True
    return False


def _is_hosts_type(program: ProgramText, word: str) -> bool:
    return role_of(program, word) is Role.TYPE


def _is_last_parameter(program: ProgramText, use: Occurrence) -> bool:
    """As `rays` is in `Ray* rays MORE_PARAMETERS`, or at the end of a macro's body."""
    following = use.after[0] if use.after else "END"
    return following.isupper() and _is_type(program, use.type_word)


def _is_type(program: ProgramText, word: str) -> bool:
    bodies = (macro.tokens for macro in program.macros.get(word, ()))
    return (
        is_type_word(word)
        or word in program.type_names
        or any(is_type_word(body[-1]) for body in bodies if body)
    )


def _is_declarator(use: Occurrence) -> bool:
    word = use.type_word
    if use.after[:1] not in (["="], [";"], ["["], [","], [")"], ["("]):
        return False
    return (
        is_type_word(word)
        or use.before in _AFTER_ATTRIBUTE
        or (word == "}" and use.after[0] == ";")
        or (is_plain_name(word) and use.before[-1] != "*")
    )


def _votes(program: ProgramText, name: str, depth: int) -> Iterator[Role | None]:
    for use in program.uses(name):
        if use.macro and use.macro.parameters is None and not {*use.before, *use.after} - {"(", ")"}:
            yield from _votes(program, use.macro.name, depth - 1) if depth else ()
        else:
            yield _vote(use)


def _vote(use: Occurrence) -> Role | None:
    earlier, last = ["", "", *use.before][-2:]
    first, second = [*use.after, "", ""][:2]
    if "##" in (last, first) or last in (".", "->"):
        return None
    if first == "(":
        return Role.FUNCTION
    if _OPERATOR.fullmatch(last) and last != "*":
        return Role.VALUE
    if is_type_word(first) or (first in _DECLARES and is_type_word(second)) or first in _STATEMENTS:
        return Role.FILLER
    if use.ends_line and last in _STARTS and first != "*" and not _OPERATOR.fullmatch(first):
        return None if second == "(" else Role.FILLER  # a function's type, or a statement
    if last in ("(", ",") and first.isupper() and (second in (",", ")", "") or second.isupper()):
        return None  # a parameter `T N`, or an argument that is followed by more: `f(INDEX MORE_ARGUMENTS)`
    if is_name(first) and last != "*":
        declares = first in QUALIFIERS or second in ("=", ";", ",", "(", ")", "[", "#", "##", "")
        return Role.TYPE if declares else Role.FILLER
    if last in _DECLARES or (first == "*" and (second in (")", "*", *QUALIFIERS) or last in _STARTS[1:])):
        return Role.TYPE
    if (last, first) == ("(", ")"):
        is_cast = (not is_name(earlier) or earlier == "return") and re.match(r"[\w(]|\.\d", second)
        return Role.TYPE if is_cast or earlier in ("sizeof", "vec_step") else None
    if first == "*" and last in ("(", ","):
        return None  # a parameter `T* p`, or an argument `N * i`
    if last == "*" or _OPERATOR.fullmatch(first) or (last == ")" and is_type_word(earlier)):
        return Role.VALUE
    return Role.FILLER if last in _STARTS[1:] and first in (";", "}") and earlier != "=" else None
