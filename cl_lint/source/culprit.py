"""Counting shows that a bracket has no partner. The code's layout often shows which one it really is."""

import re

from cl_lint.source.brackets import pairs

_REACH = 20_000  # characters
_FOR = re.compile(r"\bfor\s*$")


def likely_culprit(code: str, start: int, end: int, unpaired: int) -> int:
    """The offset to blame, given one that is unpaired between `start` and `end`."""
    char = code[unpaired]
    if char == ")":
        # In `for (i = f(x)); i < n; i++)`, the `)` that ends the loop's head early is the stray.
        for opener, closer in reversed(pairs(code, max(start, unpaired - _REACH), unpaired)):
            if code[opener] == "{":
                break
            if _FOR.search(code, max(0, opener - 40), opener) and code.count(";", opener, closer) < 2:
                return closer
    elif char == "{":
        # The `}` that lines up with this `{` was taken by one further in, and so on inwards.
        for opener, closer in reversed(pairs(code, unpaired + 1, min(end, unpaired + _REACH))):
            aligned = _indent(code, closer) == _indent(code, unpaired) < _indent(code, opener)
            if opener > unpaired and code[opener] == "{" and aligned and not _before(code, closer).strip():
                unpaired = opener
    return unpaired


def _before(code: str, offset: int) -> str:
    return code[max(0, offset - 400) : offset].rpartition("\n")[2]


def _indent(code: str, offset: int) -> int:
    line = _before(code, offset).expandtabs(4)
    return len(line) - len(line.lstrip())
