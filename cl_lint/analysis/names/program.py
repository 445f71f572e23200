"""The facts of a file and its headers, as one program."""

from collections.abc import Iterator
from functools import cached_property

from cl_lint.analysis.names import limits
from cl_lint.analysis.names.facts import Call, Declaration, Facts, Signature, Use
from cl_lint.errors import LimitError
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.symbolic.unit import Unit


class Program:
    """A root file's facts joined with its headers', with all conditions as seen from the root.

    Of a header's uses and calls it has only the unguarded ones. The others may be there for other kernels.
    """

    def __init__(self, unit: Unit, root: Facts) -> None:
        self.unit = unit
        self.root = root
        self._files: list[tuple[Cond, Facts]] = []
        self._declared: dict[str, Cond] = {}
        self._add(TRUE, root)

    def _add(self, when: Cond, facts: Facts) -> None:
        for cond, header in facts.headers:
            self._add(logic.both(when, cond), header)
        self._files.append((when, facts))
        if len(self._files) > limits.INCLUSIONS:
            raise LimitError(f"it enters headers more than the limit of {limits.INCLUSIONS:,} times")

    def uses(self) -> Iterator[tuple[Cond, Use]]:
        """Each use, with the condition of its file."""
        for when, facts in self._files:
            for use in facts.uses.values() if facts is self.root else facts.unguarded_uses:
                yield when, use

    def calls(self) -> Iterator[tuple[Cond, Call]]:
        for when, facts in self._files:
            for call in facts.calls.values():
                if facts is self.root or call.place is TRUE:
                    yield when, call

    def globals(self, name: str) -> list[Declaration]:
        return [
            found._replace(when=logic.both(when, found.when))
            for when, facts in self._files
            if name in facts.globals
            for found in facts.globals[name]
        ]

    def locals(self, name: str) -> list[Declaration]:
        return [
            found._replace(when=logic.both(when, found.when))
            for when, facts in self._files
            if name in facts.locals
            for found in facts.locals[name]
        ]

    def signatures(self, name: str) -> list[Signature]:
        return [
            found._replace(when=logic.both(when, found.when))
            for when, facts in self._files
            if name in facts.signatures
            for found in facts.signatures[name]
        ]

    def is_member(self, name: str) -> bool:
        return any(name in facts.members for _, facts in self._files)

    def declared(self, name: str) -> Cond:
        """When the name is declared at file scope."""
        if name not in self._declared:
            self._declared[name] = logic.any_of(
                logic.both(when, found.when)
                for when, facts in self._files
                if name in facts.globals
                for found in facts.globals[name]
            )
        return self._declared[name]

    def macros(self, name: str) -> list[Definition]:
        return self._macros.get(name, [])

    @cached_property
    def _macros(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for unit in (*self.unit.units, self.unit):
            for macro in unit.definitions:
                found.setdefault(macro.name, []).append(macro)
        return found

    def names(self) -> set[str]:
        """Every name that it declares at file scope or defines."""
        return set(self._macros).union(*(facts.globals for _, facts in self._files))

    @cached_property
    def unread(self) -> Cond:
        """The builds in which some file could not be followed, or a system header declares more."""
        conds = [
            logic.both(when, cond) for when, facts in self._files for cond in (*facts.unread, *facts.hosted)
        ]
        return logic.any_of(conds) if conds else FALSE
