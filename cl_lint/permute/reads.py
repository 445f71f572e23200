"""Which macros a kernel reads: those that can change what it compiles to."""

from collections.abc import Iterable

from cl_lint.analysis.file import Analysis
from cl_lint.source import tokens


class Reads:
    """The names in a kernel, its headers and preludes, and those that they lead to through options."""

    def __init__(self, file: Analysis) -> None:
        sources = [file.source, *(header.source for header in file.headers)]
        self._words = [source.words for source in sources]
        self._pastes = any("##" in source.code for source in sources)
        branches = (branch for unit in file.unit.program for branch in unit.branches)
        self._tested = {name for branch in branches for name in branch.condition.reads}
        self._indirect: set[str] = set()
        bodies = {name: [pin.body] for name, pin in file.declared.pins.items() if pin} | {
            name: [value for value in domain if isinstance(value, str)]
            for name, domain in file.declared.domains.items()
            if not isinstance(domain, range)
        }
        while reached := self.among(bodies):
            for name in reached:
                self._indirect.update(tokens.names(" ".join(bodies.pop(name))))

    def among(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name in self._tested or self._holds(name) or self._may_paste(name)]

    def _holds(self, name: str) -> bool:
        word = name.encode("utf-8", "replace")
        return name in self._indirect or any(word in words for words in self._words)

    def _may_paste(self, name: str) -> bool:
        """Whether two words that meet at an underscore or a number spell it, as in `CAT(SIZE_, 2)`."""
        cuts = range(1, len(name)) if self._pastes else ()
        return any(
            self._holds(name[:cut]) and (name[cut:].isdigit() or self._holds(name[cut:]))
            for cut in cuts
            if "_" in name[cut - 1 : cut + 1] or name[cut:].isdigit()
        )
