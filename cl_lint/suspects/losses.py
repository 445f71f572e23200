"""The names that builds had before a change.

Alone, a kernel does not say whether its host combines the options of a failing build, or supplies a name. The
revision before settles both: the build had the name where it needed it, and it was the source that gave it.
"""

import re
from collections import Counter
from functools import cache, cached_property

from cl_lint.groups import grouped
from cl_lint.host.repository import HOST_SUFFIXES
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition, Origin
from cl_lint.source.files import Files
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.source.paths import identity
from cl_lint.suspects.scan import NameScan
from cl_lint.suspects.uses import unserved_uses
from cl_lint.symbolic.macro_table import cases
from cl_lint.syntax.facts import Use
from cl_lint.syntax.stream import looks_like_macro

_WORD = re.compile(rb"(?:-D)?(\w+)")


class Losses:
    """What one program had `before` a change. The `unsure` macros are gone, with no host to ask."""

    def __init__(self, scan: NameScan, before: Engine) -> None:
        self._scan = scan
        self._file = scan.file
        self._before = NameScan(before)
        self.had = cache(self._had)
        self.was_passed = cache(self._was_passed)
        self.given = cache(self._given)
        self._own = {unit.source.identity for unit in scan.file.unit.program}
        self.unsure: dict[str, None] = {}

    def _had(self, name: str) -> Cond:
        """The builds that had a name, and lacked it nowhere."""
        if self.was_passed(name):
            return TRUE
        had = logic.any_of([self.given(name), *(each.when for each in self._before.program.locals(name))])
        return had if had is FALSE else logic.unless(had, logic.any_of(self._lacked.get(name, ())))

    @cached_property
    def _lacked(self) -> dict[str, list[Cond]]:
        uses = unserved_uses(self._before, lambda use: True)
        return grouped((use.name, logic.both(fault.failing, not_a_macro(use))) for use, fault, _ in uses)

    def _given(self, name: str) -> Cond:
        """The builds in which the source declared or defined a name at file scope, or the host passed it."""
        if self.was_passed(name):
            return TRUE
        old = self._before.program
        leaves = cases(old.unit.writes.get(name))
        defined = (
            cond for cond, leaf in leaves if isinstance(leaf, Definition) and leaf.origin is Origin.SOURCE
        )
        return logic.any_of([old.declared(name), *defined])

    def _was_passed(self, name: str) -> bool:
        """Whether the change has taken a name out of the host's options."""
        review = self._file.review
        has_changed = review is not None and review.has_other_options(lambda other: other == name)
        return has_changed and self._file.host.dropped(name, self._before.file.host) is not None

    def is_withdrawn(self, name: str) -> bool:
        """Whether nobody else is to supply a name: it is no option, and has not moved elsewhere."""
        if self.given(name) is FALSE or self._scan.is_option(name) or self._before.is_option(name):
            return False
        if not self._own.issuperset(self._files_gaining(name)):
            return False
        if looks_like_macro(name) and not self._file.host.found:
            self.unsure[name] = None
            return False
        return True

    def is_dropped(self, name: str) -> bool:
        """Whether a name went with a file that the program no longer has, and no includer can bring back."""
        old = self._before.file.unit
        dropped = (unit.source for unit in old.units if unit.source.identity not in self._own)
        had_it = any(name.encode("utf-8", "replace") in source.words for source in dropped)
        return had_it and self.is_withdrawn(name) and self._file.syntax.has_kernel

    def _files_gaining(self, name: str) -> list[str]:
        old, new = self._before.file.context, self._file.context
        return old.remembered(_gains_by_word, old.files, new.files).get(name.encode("utf-8", "replace"), [])


def _gains_by_word(old: Files, new: Files) -> dict[bytes, list[str]]:
    """For each word, the changed files that now have it more often."""
    return grouped(
        (word, identity(path))
        for path in old.changed
        if path.endswith(HOST_SUFFIXES + KERNEL_SUFFIXES + HEADER_SUFFIXES)
        for word in Counter(_WORD.findall(new.utf8(path))) - Counter(_WORD.findall(old.utf8(path)))
    )


def not_a_macro(use: Use) -> Cond:
    """The builds in which no definition of the name reaches a use."""
    return logic.any_of(cond for cond, leaf in cases(use.macro) if not isinstance(leaf, Definition))
