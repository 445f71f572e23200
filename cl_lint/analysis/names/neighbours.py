"""What another file of the folder says about a name, going by its text alone."""

import re

from cl_lint.source import tokens
from cl_lint.source.file import Source
from cl_lint.source.outline import Conditional, Outline

_ENUM_HEAD = re.compile(r"\benum\b[\w\s]*$")
_LOOK_BACK = 200  # characters
# What an operand follows, and a declarator or a member does not.
_BEFORE_OPERAND = re.compile(r"(?:[=+/%?<\[]|\breturn)\s*$")


def has_at_file_scope(source: Source, name: str) -> bool:
    """Whether a directive defines or tests it, or its first mention lies in no brackets but an enum's."""
    for directive in source.directives:
        if directive.name.startswith(("define", "if", "elif")) and name in directive.text:
            words = tokens.names(directive.text)
            if name in (words[:1] if directive.name == "define" else words):
                return True
    code = source.code
    at = tokens.find_word(code, name)
    if at < 0 or _is_in_directive(code, at):
        return False
    braces = code.count("{", 0, at) - code.count("}", 0, at)
    if braces == 1:
        opening = code.rfind("{", 0, at)
        return _ENUM_HEAD.search(code[max(0, opening - _LOOK_BACK) : opening]) is not None
    return braces == 0 and code.count("(", 0, at) == code.count(")", 0, at)


def takes_from_outside(outline: Outline, name: str) -> bool:
    """Whether a file with no includes first has the name as an operand, in unguarded code."""
    code = outline.source.code
    at = tokens.find_word(code, name)
    if at < 0 or _is_in_directive(code, at) or not _BEFORE_OPERAND.search(code, max(0, at - _LOOK_BACK), at):
        return False
    groups = (item for item in outline.items if isinstance(item, Conditional))
    is_guarded = any(group.arms[0].directive.start < at < group.arms[-1].end for group in groups)
    return not is_guarded and not any(directive.name == "include" for directive in outline.source.directives)


def _is_in_directive(code: str, at: int) -> bool:
    return code[code.rfind("\n", 0, at) + 1 : at].lstrip().startswith("#")
