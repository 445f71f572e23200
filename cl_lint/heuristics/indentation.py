"""Counting shows that a bracket has no partner. The code's layout often shows which one it really is."""

import re

from cl_lint.source.brackets import pairs

_REACH = 100_000  # characters
_FOR = re.compile(r"\bfor\s*$")


def stray_parenthesis(code: str, start: int, unpaired: int) -> int:
    """In `for (i = f(x)); i < n; i++)`, the `)` that ends the loop's head early is the stray."""
    for opener, closer in reversed(pairs(code, max(start, unpaired - _REACH // 20), unpaired)):
        if code[opener] == "{":
            break
        if _FOR.search(code, max(0, opener - 40), opener) and code.count(";", opener, closer) < 2:
            return closer
    return unpaired


def stray_brace(code: str, unpaired: int) -> int:
    """The brace that lines up with this one was taken by one further in, and so on inwards.

    `code` is what one build compiles, with the rest blanked.
    """
    opens = code[unpaired] == "{"
    before = pairs(code, max(0, unpaired - _REACH), unpaired)
    found = pairs(code, unpaired + 1, unpaired + _REACH) if opens else before
    heads = {closer: opener for opener, closer in before + found if code[opener] == "("}

    def indent(offset: int) -> int:
        """The indentation of the line where the brace's statement starts."""
        lead = _lead(code, offset)
        if lead.rstrip().endswith(")"):
            offset = heads.get(offset - len(lead) + len(lead.rstrip()) - 1, offset)
        line = _lead(code, offset).expandtabs(4)
        return len(line) - len(line.lstrip())

    low, high = -1, len(code)
    for opener, closer in reversed(found):
        if code[opener] == "{" and low < opener and closer < high and not _lead(code, closer).strip():
            partner, suspect = (closer, opener) if opens else (opener, closer)
            if indent(partner) == indent(unpaired) < indent(suspect):
                unpaired, low, high = suspect, opener, closer
    return unpaired


def _lead(code: str, offset: int) -> str:
    """What stands before an offset on its line."""
    return code[max(0, offset - 400) : offset].rpartition("\n")[2]
