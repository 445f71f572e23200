"""The names that a build had before a change, and now lacks.

Alone, a kernel does not say whether its host combines the options of a failing build, or supplies a name. The
revision before settles both: the build had the name where it needed it, and it was the source that gave it.
"""

from collections.abc import Iterator

from cl_lint.analysis.names.check import NameCheck
from cl_lint.analysis.names.undeclared import Undeclared, UndeclaredNames
from cl_lint.analysis.names.verdict import Ground, Suspicion
from cl_lint.devices.builtins import is_builtin
from cl_lint.heuristics.name_usage import NameUsage
from cl_lint.host.facts import Form
from cl_lint.host.repository import HOST_SUFFIXES
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition, Origin
from cl_lint.symbolic.macro_table import cases
from cl_lint.syntax.facts import Use


class LostNames(UndeclaredNames):
    """The search for undeclared names in a program that is known as it was `before`."""

    def __init__(self, check: NameCheck, usage: NameUsage, before: UndeclaredNames) -> None:
        super().__init__(check, usage)
        self._before = before

    def certain_or_lost(self) -> Iterator[Undeclared]:
        yield from self.certain()
        for found in self._search(self._if_it_is_lost, self._check.judge.possible):
            yield found._replace(verdict=found.verdict._replace(ground=Ground.LOST))

    def _is_plainly_the_hosts(self, use: Use) -> bool:
        return super()._is_plainly_the_hosts(use) and self._given_before(use.name) is FALSE

    def _if_it_is_lost(self, use: Use, lacking: Suspicion) -> Suspicion | None:
        old = self._before
        had = logic.any_of(
            [self._given_before(use.name), *(each.when for each in old._program.locals(use.name))]
        )
        if had is FALSE or is_builtin(use.name):
            return None
        absent = (
            _not_a_macro(use) if self._is_withdrawn(use) else self._unsupplied(use, lacking.failing, True)
        )
        lacked = (
            logic.both(suspicion.failing, _not_a_macro(other))
            for other, suspicion, _ in old._suspects
            if other.name == use.name and not self._was_passed(use.name)
        )
        failing = logic.all_of([lacking.failing, absent, had, logic.negate(logic.any_of(lacked))])
        is_there = self._file.solver.refuted(failing) or self._file.host.evidence(use.name)
        return None if is_there else lacking._replace(failing=failing)

    def _given_before(self, name: str) -> Cond:
        """When the source declared or defined it at file scope, or else the host passed it."""
        old = self._before._program
        leaves = cases(old.unit.writes.get(name))
        defined = (
            cond for cond, leaf in leaves if isinstance(leaf, Definition) and leaf.origin is Origin.SOURCE
        )
        return logic.any_of([old.declared(name), *defined, TRUE if self._was_passed(name) else FALSE])

    def _was_passed(self, name: str) -> bool:
        """Whether it stood among the options of a host file that the change edits."""
        old = self._before._file
        stored, word = old.context.files.stored, name.encode("utf-8", "replace")
        texts = (data for path, data in stored.items() if data and path.endswith(HOST_SUFFIXES))
        evidence = old.host.evidence(name) if any(word in data for data in texts) else None
        return (
            evidence is not None
            and evidence.whole
            and evidence.form <= Form.TEXT
            and not self._file.host.evidence(name)
        )

    def _is_withdrawn(self, use: Use) -> bool:
        """Whether nobody else can be expected to supply it: it is no option, and has not moved elsewhere."""
        name, file = use.name, self._file
        if self._given_before(name) is FALSE or any(
            each._check.is_option(name) for each in (self, self._before)
        ):
            return False
        own = {outline.source.path for outline in (file.outline, *file.unit.headers)}
        word = name.encode("utf-8", "replace")
        has_moved = any(
            file.context.files.utf8(path).count(word) > (data or b"").count(word)
            for path, data in self._before._file.context.files.stored.items()
            if path not in own
        )
        return not has_moved and (file.host.found or not name.isupper())


def _not_a_macro(use: Use) -> Cond:
    return logic.any_of(cond for cond, leaf in cases(use.macro) if not isinstance(leaf, Definition))
