"""The facts of a file and its headers, as one program."""

from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

from cl_lint.errors import LimitError
from cl_lint.groups import grouped
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.unit import Branch, Unit
from cl_lint.syntax import limits
from cl_lint.syntax.facts import Call, Declaration, Facts, Signature, Site, Use
from cl_lint.syntax.scan import ScanMemory, scan

_Found = TypeVar("_Found", Declaration, Signature)


class ScannedProgram:
    """A root file's facts joined with its headers', with all conditions as seen from the root.

    Of a header's uses and calls it has only the unguarded ones. The others may be there for other kernels.
    A prelude is part of the program, so it counts as the root does. If a `limit` stops the scan, it is empty.
    """

    def __init__(self, unit: Unit, declared: Declared, memory: ScanMemory, sieved: bool) -> None:
        self.unit = unit
        self.sieved = sieved
        self.limit = ""
        self.files: list[tuple[Cond, Facts]] = []
        self._declared: dict[str, Cond] = {}
        try:
            self._add(TRUE, scan(unit, declared, memory, sieved))
        except LimitError as error:
            self.files, self.limit = [(TRUE, Facts(unit.source))], str(error)
        root = self.files[-1][1]
        self.own = {facts.source: facts for facts in (*root.preludes, root)}

    def _add(self, when: Cond, facts: Facts) -> None:
        for cond, header in facts.headers:
            self._add(logic.both(when, cond), header)
        self.files.append((when, facts))
        if len(self.files) > limits.INCLUSIONS:
            raise LimitError(f"it enters headers more than the limit of {limits.INCLUSIONS:,} times")

    def uses(self) -> Iterator[tuple[Cond, Use]]:
        """Each use, with the condition of its file."""
        for when, facts in self.files:
            for use in facts.uses.values() if facts.source in self.own else facts.unguarded_uses:
                yield when, use

    def calls(self) -> Iterator[tuple[Cond, Call]]:
        for when, facts in self.files:
            is_own = facts.source in self.own
            for call in facts.calls.values():
                if is_own or call.place is TRUE:
                    yield when, call

    def globals(self, name: str) -> list[Declaration]:
        return _under([(when, file.globals[name]) for when, file in self.files if name in file.globals])

    def locals(self, name: str) -> list[Declaration]:
        return _under([(when, file.locals[name]) for when, file in self.files if name in file.locals])

    def tags(self, name: str) -> list[Declaration]:
        return _under([(when, file.tags[name]) for when, file in self.files if name in file.tags])

    @cached_property
    def members(self) -> dict[Site, list[Declaration]]:
        """The members of structs and unions, by the start of what holds them at file scope."""
        found = (each for _, file in self.files for named in file.members.values() for each in named)
        return grouped((each.start, each) for each in found)

    def signatures(self, name: str) -> list[Signature]:
        return _under([(when, file.signatures[name]) for when, file in self.files if name in file.signatures])

    def locals_beside(self, use: Use) -> list[str]:
        """The names that the use's function declares, in any scope or build."""
        facts = self.own.get(use.start.code.source)
        found = facts.locals.items() if facts else ()
        return [name for name, declared in found if any(local.in_function_of(use) for local in declared)]

    def is_own_local(self, name: str) -> bool:
        return any(name in facts.locals for facts in self.own.values())

    def is_member(self, name: str) -> bool:
        return any(name in facts.members for _, facts in self.files)

    def declared(self, name: str) -> Cond:
        """When the name is declared at file scope."""
        if name not in self._declared:
            conds = [found.when for found in self.globals(name)]
            self._declared[name] = conds[0] if len(conds) == 1 else logic.any_of(conds)
        return self._declared[name]

    def is_declared_too_late(self, use: Use) -> bool:
        """Whether the use's file declares it at file scope only after the use, and no other does at all."""
        facts = self.own.get(use.site.code.source)
        own = facts.globals.get(use.name) if facts else None
        if not own or own[0].specifiers is None or own[0].site.code.source is not use.site.code.source:
            return False
        is_later = own[0].site.order > use.site.order and own[0].start != use.start
        return is_later and len(self.globals(use.name)) == len(own)

    @cached_property
    def own_macros(self) -> dict[str, list[Definition]]:
        """The root's and the prelude's definitions, in every branch."""
        return grouped((macro.name, macro) for unit in self.unit.joined for macro in unit.definitions)

    def defines(self, name: str) -> bool:
        return name in self.own_macros or any(name in unit.defined_names for unit in self.unit.units)

    def macros_with(self, name: str) -> list[Definition]:
        """The definitions whose body has the word, in the root and its headers."""
        units = self.unit.program
        return [macro for unit in units for macro in unit.macros_by_word.get(name, ())]

    def branch_of(self, macro: Definition) -> Branch | None:
        units = (unit for unit in self.unit.program if macro in unit.definitions)
        return next((unit.definitions[macro] for unit in units), None)

    @cached_property
    def names(self) -> set[str]:
        """Every name that it declares at file scope or defines."""
        return self.unit.defined_names.union(*(facts.globals for _, facts in self.files))

    @cached_property
    def unread(self) -> Cond:
        """The builds in which some file could not be followed."""
        return logic.any_of(logic.both(when, cond) for when, facts in self.files for cond in facts.unread)

    @cached_property
    def exempt(self) -> Cond:
        """The builds in which a system header declares more, or that are meant to fail."""
        return logic.any_of(logic.both(when, cond) for when, facts in self.files for cond in facts.exempt)


def _under(files: list[tuple[Cond, list[_Found]]]) -> list[_Found]:
    """What files hold, with conditions as seen from the root."""
    return [
        each if when is TRUE else each._replace(when=logic.both(when, each.when))
        for when, found in files
        for each in found
    ]
