"""The errors in a real compiler's log.

k.cl:3:6: error: expected expression                      NVIDIA, Intel and AMD
error: k.cl:3:6 <Spelling=k.cl:1:9>: expected expression  PoCL
ptxas fatal   : Unresolved extern function 'one'          a back end or a linker, with no place
"""

import re
from typing import NamedTuple

_PLACE = r"(?P<path>.+?):(?P<line>\d{1,9}):(?P<column>\d{1,9})"
_PLACED = [
    re.compile(rf"error: {_PLACE}(?: <Spelling=.*?>)?: (?P<message>.*)"),
    re.compile(rf"{_PLACE}: (?:fatal )?error: (?P<message>.*)"),
]
_MISSING_BODY = re.compile(
    r"(?:unresolved extern function|cannot find symbol|undefined (?:reference to|[\w ]*symbol:)) [`']?(\w+)",
    re.IGNORECASE,
)
# A count of errors, a heading and a warning name no cause.
_CAUSE = re.compile(r"(?!\d+ |error\(s\)|.*warning).*(error|fatal|invalid|unrecognized)", re.IGNORECASE)


class LoggedError(NamedTuple):
    """An error, with its place if the log gives one. `symbol` is a function that has no body."""

    message: str
    path: str = ""
    line: int = 0
    column: int = 0
    symbol: str = ""


def errors_in(log: str) -> list[LoggedError]:
    """The errors that have a place. If none has, the first line that gives a cause."""
    lines = log.strip().splitlines()
    matches = filter(None, (pattern.match(line) for line in lines for pattern in _PLACED))
    placed = [
        LoggedError(each["message"], each["path"], int(each["line"]), int(each["column"])) for each in matches
    ]
    if placed:
        return placed
    for line in lines:
        if missing := _MISSING_BODY.search(line):
            return [LoggedError(" ".join(line.split()), symbol=_plain(missing[1]))]
    cause = next(filter(_CAUSE.match, lines), "it gave no reason")
    # A line of the generated assembly means nothing to a user, and moves with every edit.
    return [LoggedError(" ".join(re.sub(r", line \d+;", "", cause).split()))]


def _plain(symbol: str) -> str:
    """A function's name as the source has it: `dot` for `_Z3dotff`, and for PoCL's `_Z7_cl_dotff`."""
    mangled = re.match(r"_Z(\d+)(\w+)", symbol)
    return mangled[2][: int(mangled[1])].removeprefix("_cl_") if mangled else symbol
