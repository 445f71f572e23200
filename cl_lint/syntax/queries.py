"""Questions about a whole program: a file with its prelude and headers, in all its branches."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

from cl_lint.devices.builtins import QUALIFIERS, TYPES, is_builtin, is_builtin_value
from cl_lint.groups import grouped
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.macro_table import Leaf, cases
from cl_lint.symbolic.unit import Unit
from cl_lint.syntax import limits
from cl_lint.syntax.facts import Declaration, Facts, NameKind, Site
from cl_lint.syntax.parser.lookahead import ANNOTATIONS
from cl_lint.syntax.program import ScannedProgram
from cl_lint.syntax.scan import ScanMemory
from cl_lint.syntax.stream import Numbered, is_name


class FreeName(NamedTuple):
    """A name that no branch declares, and that is left after expansion in the builds where `when` holds."""

    role: NameKind
    when: Cond
    stems: frozenset[str]  # what it is pasted onto


class Function(NamedTuple):
    """A function's definition. `head` runs from its first specifier up to its name."""

    name: str
    when: Cond
    specifiers: tuple[str, ...]
    site: Site
    head: Span


class Syntax:
    """One program's declarations and uses. It is scanned on first use, and only a large one twice."""

    def __init__(self, unit: Unit, declared: Declared, memory: ScanMemory) -> None:
        self._unit = unit
        self._scan = partial(ScannedProgram, unit, declared, memory)
        self._mentioned: dict[str, bool] = {}

    @cached_property
    def program(self) -> ScannedProgram:
        """The scan for the name rules. It is sieved if the headers are large, or the code is past a limit."""
        headers = self._unit.headers.keys() - {unit.outline for unit in self._unit.joined}
        is_large = sum(len(header.source.code) for header in headers) > limits.SIEVED_CHARACTERS
        return self._scan(sieved=True) if is_large else self.whole

    @cached_property
    def whole(self) -> ScannedProgram:
        """The scan behind the answers below. It is sieved only if all of the code is past the limits."""
        found = self._scan(sieved=False)
        return self._scan(sieved=True) if found.limit else found

    @cached_property
    def _parts(self) -> list[tuple[Cond, Facts, Site | None]]:
        """The facts of each file, and of each macro's expansion with the site of its first use."""
        parts: list[tuple[Cond, Facts, Site | None]] = [(when, file, None) for when, file in self.whole.files]
        seen: set[Facts] = set()
        for when, facts, site in parts:
            new = [item for item in facts.inner.items() if item[0] not in seen]
            parts += [(logic.both(when, cond), inner, site or at) for inner, (cond, at) in new]
            seen.update(facts.inner)
        return parts

    @cached_property
    def declarations(self) -> dict[str, list[Declaration]]:
        """The declarations of variables, parameters, functions, types and members, by name."""
        found: dict[str, list[Declaration]] = {}
        for when, facts, site in self._parts:
            for table in (facts.globals, facts.locals, facts.members, facts.tags):
                for name, each in ((key, one) for key in table for one in table[key]):
                    if each.specifiers is not None:
                        each = each._replace(when=logic.both(when, each.when), site=site or each.site)
                        found.setdefault(name, []).append(each)
        return found

    def declares(self, name: str) -> bool:
        return name in self.declarations

    def is_type(self, name: str) -> bool:
        """Whether a name is a built-in type, a typedef or a tag."""
        is_typedef = any("typedef" in (each.specifiers or ()) for each in self.declarations.get(name, ()))
        return name in TYPES or is_typedef or any(name in facts.tags for _, facts in self.whole.files)

    @cached_property
    def free(self) -> dict[str, FreeName]:
        """Each has the role of most of its uses. A pasted name, such as `floatWIDTH`, counts as its part."""
        votes: dict[str, Counter[NameKind]] = {}
        conds: dict[str, list[Cond]] = {}
        stems: dict[str, set[str]] = {}
        for name, role, when in self._open_uses():
            is_known = is_builtin_value if role is NameKind.VALUE else is_builtin
            if not self.declares(name) and not is_known(name) and is_name(name):
                pasted = [name.stem] if isinstance(name, Numbered) else []
                name, role = self._written_part(name, role)
                stems.setdefault(name, set()).update(pasted)
                votes.setdefault(name, Counter())[role] += 1
                conds.setdefault(name, []).append(when)
        return {
            name: FreeName(_likeliest(votes[name]), logic.any_of(conds[name]), frozenset(stems[name]))
            for name in sorted(votes)
            if not self.declares(name)
        }

    def _open_uses(self) -> Iterator[tuple[str, NameKind, Cond]]:
        for when, facts, site in self._parts:
            for (name, role), cond in facts.hints.items():
                yield name, role, logic.both(when, cond)
            for use in () if site else facts.uses.values():
                is_filler = any(_is_qualifier(leaf) for _, leaf in cases(use.macro))
                yield use.name, NameKind.FILLER if is_filler else use.role, logic.both(when, use.when)

    def _written_part(self, name: str, role: NameKind) -> tuple[str, NameKind]:
        if isinstance(name, Numbered):
            is_type = is_builtin(f"{name.stem}float") or self.declares(f"{name.stem}float")
            name, role = name.option, NameKind.TYPE if is_type else NameKind.VALUE
        stem = name.rstrip("0123456789") if role is NameKind.TYPE else name
        return stem if not self.mentions(name) and self.mentions(stem) else str(name), role

    def mentions(self, name: str) -> bool:
        """Whether one of the program's files has the word."""
        if name not in self._mentioned:
            word, files = name.encode("utf-8", "replace"), (self._unit.outline, *self._unit.headers)
            self._mentioned[name] = any(word in outline.source.words for outline in files)
        return self._mentioned[name]

    def typed_with(self, name: str) -> set[str]:
        """The names whose type is spelled with a free name, through macros, `##` and typedefs."""
        pending = [word for word in self._typed if word == name or (name in word and not self.mentions(word))]
        found: set[str] = set()
        while pending:
            new = set(self._typed.get(pending.pop(), ())) - found
            found |= new
            pending += new
        return found

    @cached_property
    def _typed(self) -> dict[str, list[str]]:
        every = ((name, each) for name, found in self.declarations.items() for each in found)
        return grouped((word, name) for name, each in every for word in each.specifiers or ())

    @cached_property
    def case_labels(self) -> list[str]:
        """The free names that stand after `case`, and so need distinct values."""
        return sorted({name for _, facts, _ in self._parts for name in facts.labels if name in self.free})

    @cached_property
    def functions(self) -> list[Function]:
        """The definitions, in the file and its headers."""
        return [
            Function(name, logic.both(when, each.when), each.specifiers, each.site, head_of(each))
            for when, facts in self.whole.files
            for name in facts.signatures
            for each in facts.globals.get(name, ())
            if each.start in facts.bodies and each.specifiers is not None
        ]

    @cached_property
    def has_kernel(self) -> bool:
        return any(word in ("kernel", "__kernel") for each in self.functions for word in each.specifiers)


def _is_qualifier(macro: Leaf) -> bool:
    if not isinstance(macro, Definition) or macro.parameters is not None:
        return False
    return QUALIFIERS.issuperset(macro.tokens) or macro.tokens[0] in ANNOTATIONS


def _likeliest(votes: Counter[NameKind]) -> NameKind:
    """Only a function is called. A type that is an argument looks like a value, but no value like a type."""
    if votes[NameKind.FUNCTION]:
        return NameKind.FUNCTION
    kind = NameKind.TYPE if votes[NameKind.TYPE] else NameKind.VALUE
    return kind if votes[kind] >= votes[NameKind.FILLER] else NameKind.FILLER


def head_of(function: Declaration) -> Span:
    name, start = function.site.span, function.start.span
    first = tokens.IDENTIFIER.search(name.source.code, start.start, name.start)
    offset = first.start() if first and start.source is name.source else name.start
    return Span(name.source, offset, name.start)
