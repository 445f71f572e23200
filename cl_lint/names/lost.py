"""The names that a build had before a change, and now lacks.

Alone, a kernel does not say whether its host combines the options of a failing build, or supplies a name. The
revision before settles both: the build had the name where it needed it, and it was the source that gave it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

from cl_lint.devices.builtins import is_builtin
from cl_lint.devices.opencl import compiler_may_define
from cl_lint.groups import grouped
from cl_lint.heuristics.name_usage import NameUsage
from cl_lint.host.facts import Form
from cl_lint.host.repository import HOST_SUFFIXES
from cl_lint.names.check import NameCheck
from cl_lint.names.undeclared import Undeclared, UndeclaredNames
from cl_lint.names.verdict import Ground, Suspicion
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond, Var, VarKind
from cl_lint.source.definition import Definition, Origin
from cl_lint.source.file import Span
from cl_lint.source.files import Files
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.source.paths import identity
from cl_lint.symbolic.macro_table import cases
from cl_lint.syntax.facts import Use

_WORD = re.compile(rb"(?:-D)?(\w+)")


class LostNames(UndeclaredNames):
    """The search for undeclared names in a program that is known as it was `before`."""

    def __init__(self, check: NameCheck, usage: NameUsage, before: UndeclaredNames) -> None:
        super().__init__(check, usage)
        self._before = before
        self._had = cache(self._builds_with)
        self._given_before = cache(self._builds_giving)

    def certain_or_lost(self) -> Iterator[Undeclared]:
        yield from self.certain()
        for found in self._search(self._if_it_is_lost, self._check.judge.possible):
            yield found._replace(verdict=found.verdict._replace(ground=Ground.LOST))

    def _is_supplied_nearby(self, name: str) -> bool:
        """A header that the change stops including supplies nothing, unless an includer may have it."""
        kept = {unit.source.identity for unit in self._file.unit.program}
        dropped = (unit.source for unit in self._before._file.unit.units if unit.source.identity not in kept)
        is_dropped = any(name.encode("utf-8", "replace") in source.words for source in dropped)
        is_gone = is_dropped and self._is_withdrawn(name) and self._file.syntax.has_kernel
        return not is_gone and super()._is_supplied_nearby(name)

    def _is_plainly_the_hosts(self, use: Use) -> bool:
        return super()._is_plainly_the_hosts(use) and self._given_before(use.name) is FALSE

    def _if_it_is_lost(self, use: Use, lacking: Suspicion) -> Suspicion | None:
        failing = logic.both(lacking.failing, self._had(use.name))
        if is_builtin(use.name) or self._file.solver.refuted(failing):
            return None
        absent = _not_a_macro(use) if self._is_withdrawn(use.name) else self._unsupplied(use, failing, True)
        failing = logic.both(failing, absent)
        unpassed = (var for var in failing.variables() if self._is_unpassed(var))
        failing = logic.unless(failing, logic.any_of(map(logic.is_defined, unpassed)))
        is_there = self._file.solver.refuted(failing) or self._file.host.evidence(use.name)
        return None if is_there else lacking._replace(failing=failing)

    def _is_unpassed(self, var: Var) -> bool:
        """Whether no build has the option on both sides: it is dropped, new, or the source's own mark."""
        file, own = self._file, self._program.own_macros.get(var.name, ())
        if (
            var.kind is not VarKind.MACRO
            or var.name in file.declared.domains
            or compiler_may_define(var.name)
        ):
            return is_retired(file, var)
        is_new = not is_option_of(self._before._file, var) and not self._check.judge.listed
        is_mark = bool(own) and not any(macro.body for macro in own)
        return is_retired(file, var) or ((is_new or is_mark) and not file.host.evidence(var.name))

    def _builds_with(self, name: str) -> Cond:
        """Those that had the name, and lacked it nowhere."""
        if self._was_passed(name):
            return TRUE
        had = [self._given_before(name), *(each.when for each in self._before._program.locals(name))]
        if logic.any_of(had) is FALSE:
            return FALSE
        return logic.unless(logic.any_of(had), logic.any_of(self._lacked.get(name, ())))

    @cached_property
    def _lacked(self) -> dict[str, list[Cond]]:
        suspects = self._before._unserved(lambda use: False)
        return grouped((use.name, logic.both(each.failing, _not_a_macro(use))) for use, each, _ in suspects)

    def _builds_giving(self, name: str) -> Cond:
        """When the source declared or defined it at file scope, or else the host passed it."""
        old = self._before._program
        leaves = cases(old.unit.writes.get(name))
        defined = (
            cond for cond, leaf in leaves if isinstance(leaf, Definition) and leaf.origin is Origin.SOURCE
        )
        return TRUE if self._was_passed(name) else logic.any_of([old.declared(name), *defined])

    def _was_passed(self, name: str) -> bool:
        """Whether the change has taken it out of the host's options."""
        losers = (path for path, gain in self._gains.get(name.encode("utf-8", "replace"), ()) if gain < 0)
        old = (
            self._before._file.host.evidence(name) if any(p.endswith(HOST_SUFFIXES) for p in losers) else None
        )
        return bool(old and old.whole and old.form <= Form.TEXT and not self._file.host.evidence(name))

    def _is_withdrawn(self, name: str) -> bool:
        """Whether nobody else can be expected to supply it: it is no option, and has not moved elsewhere."""
        if (
            self._given_before(name) is FALSE
            or self._check.is_option(name)
            or self._before._check.is_option(name)
        ):
            return False
        file = self._file
        gainers = {path for path, gain in self._gains.get(name.encode("utf-8", "replace"), ()) if gain > 0}
        has_moved = gainers - {unit.source.identity for unit in file.unit.program}
        if not has_moved and not file.host.found and name.isupper():
            reason = f"the change takes away the definition of {name}, and no host was found that may pass it"
            file.unchecked.add(Span(file.source, 0, 0), reason)
            return False
        return not has_moved

    @cached_property
    def _gains(self) -> dict[bytes, list[tuple[str, int]]]:
        """For each word, the changed files that have it more often or less, and by how much."""
        old, new = self._before._file.context, self._file.context
        return old.remembered(_gains, old.files, new.files)


def _gains(old: Files, new: Files) -> dict[bytes, list[tuple[str, int]]]:
    known: dict[bytes, list[tuple[str, int]]] = {}
    for path in old.changed:
        if path.endswith(HOST_SUFFIXES + KERNEL_SUFFIXES + HEADER_SUFFIXES):
            counts = Counter(_WORD.findall(new.utf8(path)))
            counts.subtract(_WORD.findall(old.utf8(path)))
            for word, gain in counts.items():
                known.setdefault(word, []).extend([(identity(path), gain)] if gain else [])
    return known


def is_option_of(file: Engine, var: Var) -> bool:
    """Whether a program reads a macro that comes from outside. One that it always overrides is none."""
    is_own = any(macro.name == var.name for unit in file.unit.program for macro in unit.definitions)
    return bool(var.vars & file.unit.vars) or (file.syntax.mentions(var.name) and not is_own)


def is_retired(file: Engine, var: Var) -> bool:
    """Whether it is an option that neither the program nor its host still has. Its builds end on purpose."""
    is_read = var.vars & (file.unit.vars | file.declared.domain_vars) or file.syntax.mentions(var.name)
    return var.kind is VarKind.MACRO and not is_read and not file.host.evidence(var.name)


def _not_a_macro(use: Use) -> Cond:
    return logic.any_of(cond for cond, leaf in cases(use.macro) if not isinstance(leaf, Definition))
