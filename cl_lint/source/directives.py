"""Which directives exist, and which one a mistyped directive stands for."""

import re

from cl_lint.source.file import Directive
from cl_lint.spelling import nearest, one_slip

OPENERS = ("if", "ifdef", "ifndef")
MIDDLES = ("elif", "else", "elifdef", "elifndef")
GUARDS = (*OPENERS, "elif", "elifdef", "elifndef")
INCLUDES = ("include", "include_next", "import")
_COMMON = (
    *OPENERS,
    "elif",
    "else",
    "endif",
    "define",
    "undef",
    "include",
    "error",
    "warning",
    "pragma",
    "line",
)
_KNOWN = frozenset((*_COMMON, *MIDDLES, *INCLUDES, "", "ident", "sccs", "assert", "unassert", "embed"))
_BORROWED = {"elseif": "elif", "elsif": "elif", "end": "endif", "fi": "endif", "ifnotdef": "ifndef"}


def is_known(directive: Directive) -> bool:
    """`# 12 "file"` is a line marker, and a bare `#` is the null directive."""
    return directive.name in _KNOWN or directive.name.isdigit()


def intended(directive: Directive) -> str | None:
    """The directive that an unknown one is plainly a slip for."""
    word = directive.name.lower()
    if word in _COMMON:
        return word
    if word in _BORROWED:
        return _BORROWED[word]
    close = [name for name in _COMMON if one_slip(word, name)]
    # `#elsf X` is an #elif, and `#elsf` an #else.
    fitting = [name for name in close if (name in ("else", "endif")) != bool(directive.text)]
    return fitting[0] if fitting else None


def suggestion(directive: Directive) -> str | None:
    return intended(directive) or nearest(directive.name.lower(), _COMMON, cutoff=0.5)


def is_else_if(directive: Directive) -> bool:
    return directive.name == "else" and re.match(r"if(n?def)?\b", directive.text) is not None
