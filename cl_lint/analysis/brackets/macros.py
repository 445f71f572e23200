"""The macros whose expansion leaves brackets unpaired."""

import re
from collections.abc import Iterable, Iterator, Sequence
from weakref import WeakKeyDictionary

from cl_lint.analysis.trace import Trace
from cl_lint.source import tokens
from cl_lint.source.brackets import unpaired
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span

_loose: WeakKeyDictionary[Trace, list[Definition]] = WeakKeyDictionary()
# A word that is pasted, or handed to a macro that may paste it.
_START = re.compile(r"(?<![\w$])(\w+)\s*##|(?<![\w$])(\w{3,})\s*,")


class Loose:
    """`names` are the macros with an unpaired bracket in some definition, and those that may use them.

    `chars` are those brackets. `pasted` says that the file's code may build one of the names.
    """

    def __init__(self, root: Trace, given: Iterable[object]) -> None:
        traces = [root, *root.traces]
        for trace in traces:
            if trace not in _loose:
                _loose[trace] = [macro for macro in trace.definitions if unpaired(macro.body)]
        seeds = [macro for macro in given if isinstance(macro, Definition) and unpaired(macro.body)]
        seeds += [macro for trace in traces for macro in _loose[trace]]
        definitions = [macro for trace in traces for macro in trace.definitions] if seeds else []
        self.chars = {char for macro in seeds for char in unpaired(macro.body)}
        self.names = _with_users({macro.name for macro in seeds}, definitions)
        self._starts: set[str] = set()
        if any("##" in macro.body for macro in definitions):
            self._starts = {name[:end] for name in self.names for end in range(1, min(len(name), 100))}
            pasting = {macro.name for macro in definitions if self._pastes(macro.body, macro.parameters)}
            self.names = _with_users(self.names | pasting, definitions)
        self.pasted = self._pastes(root.source.code, None, shortest=3)

    def hidden_in(self, macro: Definition) -> bool:
        """Whether its body may build one of the names, or hands one to a macro that may repeat it."""
        words = macro.tokens
        return self._pastes(macro.body, macro.parameters) or any(
            word in self.names and word not in (macro.parameters or ()) and before in "(," and after in ",)"
            for before, word, after in zip(words, words[1:], words[2:], strict=False)
        )

    def _pastes(self, text: str, parameters: Sequence[str] | None, shortest: int = 1) -> bool:
        if not self._starts:
            return False
        words = {pasted or passed for pasted, passed in _START.findall(text)}.difference(parameters or ())
        return any(len(word) >= shortest for word in words & self._starts)


def _with_users(names: Iterable[str], definitions: list[Definition]) -> frozenset[str]:
    users: dict[str, list[str]] = {}
    for definition in definitions:
        for word in definition.tokens:
            users.setdefault(word, []).append(definition.name)
    found, pending = set(names), list(names)
    while pending:
        fresh = set(users.get(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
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
