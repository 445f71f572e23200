"""Take out of a record what belongs to one machine, one user or one run."""

import os
import re

from cl_lint.devices.builtins import is_builtin
from cl_lint.settings.records import ROOT
from cl_lint.source import tokens

_SHORTEST_SECRET = 6  # a shorter value of the environment is in many texts by chance
_STRING = re.compile(tokens.STRING)
_PATH_IN_STRING = re.compile(r"""(?<![\w.>/\\])(?:~?/[\w.]|[A-Za-z]:[\\/])[^"]*""")
# Elsewhere `/` divides, unless no operand comes before it.
_BARE_PATH = re.compile(r"""(^(?:-[\w-]+\s*)?|[=,(<]\s*|\#\s*define\s+\w+\s+)~?/[\w.-]+/[^\n,)>"]*""")
# A name that a host makes unique, to get past a driver's cache.
_NONCE = re.compile(r"(?<=[A-Za-z]_)[0-9a-f]{32}\b")


class Privacy:
    """The filter for options and for text that the host made. Comments are gone by then."""

    def __init__(self, root: str) -> None:
        roots = sorted({root, os.path.realpath(root)}, key=len, reverse=True)
        self._root = re.compile(rf"(?<![\w.])(?:{'|'.join(map(re.escape, roots))})(?![\w.-])")
        values = (value for value in os.environ.values() if len(value) >= _SHORTEST_SECRET)
        # A type or a number is a choice of the tests', and no secret.
        secrets = sorted(
            (value for value in values if not (is_builtin(value) or value.isdigit())), reverse=True
        )
        self._secret = re.compile(rf"(?<![\w/])(?:{'|'.join(map(re.escape, secrets)) or '(?!)'})(?![\w/])")

    def clean(self, text: str) -> str:
        text = _STRING.sub(self._clean_string, self._root.sub(ROOT, text))
        text = _BARE_PATH.sub(r"\1<path>", text)
        return _NONCE.sub(lambda found: "0" if text.count(found[0]) == 1 else found[0], text)

    def _clean_string(self, found: re.Match[str]) -> str:
        return self._secret.sub("<environment>", _PATH_IN_STRING.sub("<path>", found[0]))

    def is_from_environment(self, text: str) -> bool:
        return self._secret.search(text) is not None
