"""A host file, parsed."""

from functools import cached_property

from cl_lint.host import code
from cl_lint.host.flow import Flow, follow
from cl_lint.source.literals import literals_in

_GRAMMARS = {"c": "c", "rs": "rust"}


class HostFile:
    """The `code` of a host file and the `flow` of its texts. Both depend only on its suffix and bytes."""

    def __init__(self, path: str, data: bytes) -> None:
        self.literals = {f"{path}#{name}": each for name, each in literals_in(path, data).items()}
        self.path = path
        self.data = data
        suffix = path.rpartition(".")[2]
        try:
            if suffix == "py":
                from cl_lint.host import python

                self.code = python.parse(data)
            elif data:
                from cl_lint.host import trees

                self.code = trees.parse(data, _GRAMMARS.get(suffix, "cpp"), self.literals.values())
            else:
                self.code = code.Code(code.NOTHING, [], [])
        except RecursionError:
            self.code = code.Code(code.NOTHING, [], [0])

    @cached_property
    def flow(self) -> Flow:
        try:
            return follow(self.code, self.data)
        except RecursionError:
            return Flow([], {})

    def literal_at(self, text: code.Text) -> str | None:
        """The address of the kernel or fragment that a text is a part of."""
        return next((it for it, each in self.literals.items() if each.start <= text.start < each.end), None)

    def line_of(self, text: code.Text, word: str = "") -> int:
        """The line of a word in a literal, or else of the literal's start."""
        offset = max(text.start, self.data.find(word.encode(errors="replace"), text.start, text.end))
        return self.data.count(b"\n", 0, offset) + 1
