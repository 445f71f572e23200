"""The macros whose expansion leaves brackets unpaired."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from cl_lint.analysis.trace import Trace
from cl_lint.source import tokens
from cl_lint.source.brackets import unpaired
from cl_lint.source.file import Span

_loose: WeakKeyDictionary[Trace, list[str]] = WeakKeyDictionary()


def loose_macros(root: Trace, given: list[str]) -> frozenset[str]:
    """Those with an unpaired bracket in some definition, and those that use them."""
    traces = [root, *root.traces]
    for trace in traces:
        if trace not in _loose:
            _loose[trace] = [definition.name for definition in trace.definitions if unpaired(definition.body)]
    names = list(dict.fromkeys([*given, *(name for trace in traces for name in _loose[trace])]))
    if not names:
        return frozenset()
    found = set(names)
    users: dict[str, list[str]] = {}
    for trace in traces:
        for definition in trace.definitions:
            for word in definition.tokens:
                users.setdefault(word, []).append(definition.name)
    for name in names:
        fresh = [user for user in dict.fromkeys(users.get(name, ())) if user not in found]
        found.update(fresh)
        names += fresh
    return frozenset(found)


def uses(code: Span, names: frozenset[str]) -> Iterator[Span]:
    """Where the names stand in the code, outside quotes."""
    text = code.text
    if len(names) < 50 and not any(name in text for name in names):
        return
    for word in tokens.TOKEN.finditer(text):
        if word[0] in names:
            yield Span(code.source, code.start + word.start(), code.start + word.end())


def is_argument(use: Span) -> bool:
    """Whether the name is a whole argument of a call."""
    code = use.source.code
    before, after = code[max(0, use.start - 80) : use.start].rstrip(), code[use.end : use.end + 80].lstrip()
    return before[-1:] in ("(", ",") and after[:1] in (",", ")")


def may_be_pasted(root: Trace, names: frozenset[str]) -> bool:
    """Whether the file hands the start of one of the names to a macro, where some macro pastes."""
    if not names or not any(
        "##" in macro.body for trace in (root, *root.traces) for macro in trace.definitions
    ):
        return False
    starts = set(re.findall(r"(?<![\w$])(\w{3,})\s*(?:##|,)", root.source.code))
    return any(name[:length] in starts for name in names for length in range(3, min(len(name), 100)))
