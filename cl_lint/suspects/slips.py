"""Slips: names so like a declared one, and so alone in their folder, that nobody else supplies them."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from cl_lint.devices import optional
from cl_lint.heuristics.typos import is_typo
from cl_lint.limits import Budget
from cl_lint.source import tokens
from cl_lint.spelling import difference, nearest, slips_of
from cl_lint.suspects import limits
from cl_lint.suspects.scan import NameScan
from cl_lint.syntax.facts import NameKind, Use
from cl_lint.syntax.stream import looks_like_macro

_LIKENESS = 0.6  # how alike a name must be to be offered as the one that was meant
_NEW_NAME_LENGTHS = range(4, 50)
_LONG = 6  # characters of a name that is not cut short by chance
_ASSIGNMENT = re.compile(r"\s*(?:[-+*/%&|^]?=(?!=)|\+\+|--)")


class Slips:
    """The search for the names that one program's unknown names were meant to be."""

    def __init__(self, scan: NameScan) -> None:
        self._file = scan.file
        self._program = scan.program
        self.of_new_name = cache(self._of_new_name)
        self.plain = cache(self._plain)
        budget = Budget(limits.SLIP_STEPS, "its unknown names take more than the limit of {} steps")
        self._spend = budget.spend

    def likely(self, use: Use) -> str | None:
        """The best guess, for help."""
        candidates, words = self._candidates(use), use.name.split("_")
        return (
            self.of_new_name(use.name)
            or self.plain(use)
            or next((name for name in candidates if len(words) > 1 and name == words[-1]), None)
            or nearest(use.name, candidates, _LIKENESS)
        )

    def is_assigned(self, use: Use) -> bool:
        """Whether a name is written to, which a host's value or a header's constant cannot be."""
        self._spend(use.site.token)
        span = use.site.span
        before = span.source.code[max(0, span.start - _LONG) : span.start].rstrip()
        is_whole = span.text == use.name and not before.endswith("*")
        return is_whole and _ASSIGNMENT.match(span.source.code, span.end) is not None

    def _plain(self, use: Use) -> str | None:
        """The declared name that this one is plainly a slip for."""
        if looks_like_macro(use.name) or not use.is_written:
            return None
        name, source = use.name, use.site.code.source
        alike = [other for other in self._candidates(use) if other[0] == name[0] or other[-1] == name[-1]]
        self._spend(len(alike) * len(name))
        meant = min((other for other in alike if _is_slip(name, other)), default=None)
        if self.is_assigned(use):
            run = numbered_like(name, alike)
            return meant or (max(run) if len(run) > 1 else None)
        if meant is None or not _stays_in_function(use):
            return None
        return meant if all(other.source is source for other in self._file.names.mentioning(name)) else None

    def _of_new_name(self, name: str) -> str | None:
        """The name of the program's, or of its host's, that one which a change brings in is a slip for."""
        host = self._file.host
        if name not in self._file.new_names or len(name) not in _NEW_NAME_LENGTHS or optional.needs(name):
            return None
        for other in sorted(map(bytes.decode, self._words & slips_of(name))):
            is_own = self._program.defines(other) or bool(self._program.globals(other))
            is_numbered = any(map(str.isdigit, "".join(difference(name, other)[1:])))
            if is_numbered or not (is_own or other in self._taken_from_outside):
                continue
            # A host that spells out the one name would spell out the other too.
            is_spelled = host.found and (is_own or host.spells(other)) and not host.evidence(name)
            if (is_spelled or is_typo(name, other)) and not host.spells(name):
                return other
        return None

    @cached_property
    def _words(self) -> set[bytes]:
        return set[bytes]().union(*(unit.source.words for unit in self._file.unit.program))

    @cached_property
    def _taken_from_outside(self) -> set[str]:
        """The names that the program took from outside before the change, and still does."""
        return {use.name for _, use in self._program.uses()} - self._file.new_names

    def _candidates(self, use: Use) -> list[str]:
        is_variable = use.role is NameKind.VALUE and not looks_like_macro(use.name)
        names = self._program.locals_beside(use) if is_variable else self._program.names
        self._spend(len(names) + (len(self._program.files[-1][1].locals) if is_variable else 0))
        return [name for name in names if name != use.name]


def numbered_like(name: str, others: Iterable[str]) -> list[str]:
    """The other names that differ from a name only in the number that they end in."""
    stem = name.rstrip("0123456789")
    if stem == name:
        return []
    return [other for other in others if other.startswith(stem) and other[len(stem) :].isdigit()]


def _is_slip(name: str, other: str) -> bool:
    if name == f"{other}s":  # as in `light = &lights[i]`
        return False
    is_cut_short = len(name) >= _LONG and other in (f"{name}s", f"{name}es")
    return is_cut_short or name.lower() == other.lower() or is_typo(name, other)


def _stays_in_function(use: Use) -> bool:
    """Whether no other function of the file has the name. One from outside is seldom needed just once."""
    code = use.site.code.source.code
    end = code.find("\n}", use.site.span.start)
    is_earlier = tokens.find_word(code, use.name, 0, use.start.code.start) >= 0
    return not is_earlier and (end < 0 or tokens.find_word(code, use.name, end) < 0)
