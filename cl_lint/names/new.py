"""The names that a change brings in, and that nobody supplies.

Unguarded code is trusted to have been compiled by somebody, so a name that it lacks is taken for the host's.
A new line has earned no such trust, and is judged as guarded code is. Two more kinds of name are then faults:
a slip for a known name or a built-in, and a function or a type that the repository has nowhere else.
"""

from collections.abc import Iterator
from functools import cache, cached_property

from cl_lint.devices import optional
from cl_lint.devices.builtins import QUALIFIERS, is_builtin, is_standard_name
from cl_lint.heuristics.name_usage import NameUsage
from cl_lint.heuristics.typos import is_typo
from cl_lint.names.check import NameCheck
from cl_lint.names.lacks import Lack
from cl_lint.names.ownership import Owner, Ownership
from cl_lint.names.slips import Slips
from cl_lint.names.undeclared import Undeclared, UndeclaredNames
from cl_lint.names.verdict import Suspicion
from cl_lint.program.regions import regions
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, Cond, holds
from cl_lint.source.file import Span
from cl_lint.source.tokens import find_word, is_name
from cl_lint.spelling import difference, slips_of
from cl_lint.syntax.facts import NameKind, Use

_SHORTEST = 5  # a shorter name is one slip from some built-in by chance
_LONGEST = 50


def with_new_names(
    found: list[Undeclared], check: NameCheck, usage: NameUsage, before: Engine | None, can_compile: bool
) -> Iterator[Undeclared]:
    """Those that other searches have `found`, and then the new ones."""
    yield from found
    file, new = check.file, _new_words(check.file, before) - {each.name for each in found}
    if new := {name for name in new if not (check.program.defines(name) or check.program.globals(name))}:
        # Of the many large programs that share a changed header, those that are compiled speak for all.
        is_changed = not before or file.source.identity in before.context.files.changed
        if check.program.sieved and (is_changed or (can_compile and file.assigned is None)):
            check = NameCheck(file, whole=True)
        yield from NewNames(check, usage, new, before is None).unsupplied()


def _new_words(file: Engine, before: Engine | None) -> set[str]:
    """The names of a new file, or those that the changed files have and the program `before` had not."""
    changed = before.context.files.changed if before else {file.source.identity}
    sources = {unit.source for unit in file.unit.program if unit.source.identity in changed}
    words = set[bytes]().union(*(source.words for source in sources))
    for outline in (before.outline, *before.unit.headers) if before else ():
        words -= outline.source.words
    return set(filter(is_name, map(bytes.decode, words)))


class NewNames(UndeclaredNames):
    """The search among the `new` names of a program. What a file that `is_all_new` needs is not yet known."""

    def __init__(self, check: NameCheck, usage: NameUsage, new: set[str], is_all_new: bool) -> None:
        super().__init__(check, usage)
        self._new = new
        self._ownership = self._new_ownership = _NewOwnership(check, usage, self._slips, new, is_all_new)

    def unsupplied(self) -> Iterator[Undeclared]:
        yield from self._search(self._if_it_is_new, self._check.judge.certain)
        yield from filter(None, map(self._trusted_slip, sorted(self._new)))

    def _meant(self, use: Use) -> str | None:
        return self._new_ownership.meant(use.name) or super()._meant(use)

    def _is_plainly_the_hosts(self, use: Use) -> bool:
        return use.name not in self._new

    def _if_it_is_new(self, use: Use, lacking: Suspicion) -> Suspicion | None:
        return self._if_it_may_be_certain(use, lacking) if use.name in self._new else None

    def _trusted_slip(self, name: str) -> Undeclared | None:
        """One that the parser takes on trust: for a built-in, or for a macro among other words."""
        file, builtin = self._file, _builtin_near(name)
        meant = builtin or (name.isupper() and self._new_ownership.meant(name))
        if not meant or name in self._reported or file.syntax.declares(name) or self._check.is_option(name):
            return None
        free = file.syntax.free.get(name)
        if not builtin and not (free and free.role is NameKind.FILLER):
            return None
        # With no host to ask, a type or a value may well be its own, as `floatn` is.
        if (
            builtin
            and free
            and not (file.host.found or free.role is NameKind.FUNCTION or meant in QUALIFIERS)
        ):
            return None
        written = [
            (region.when, Span(code.source, at, at + len(name)))
            for region in regions(file.unit)
            for code in region.own_text
            if (at := find_word(code.source.code, name, code.start, code.end)) >= 0
        ]
        # The parser takes any `native_` name for the compiler's, and so does not list it.
        when = free.when if free else logic.any_of(cond for cond, _ in written if is_builtin(name))
        if when is FALSE or not written or any(event.is_unread_include for event in file.unit.events):
            return None
        if self._is_supplied_nearby(name) or file.host.spells(name):
            return None
        verdict = self._check.judge.possible(Suspicion(when, when, when))
        return verdict and Undeclared(name, written[0][1], Lack.NOWHERE, verdict, None, None, None, meant, ())


class _NewOwnership(Ownership):
    def __init__(
        self, check: NameCheck, usage: NameUsage, slips: Slips, new: set[str], is_all_new: bool
    ) -> None:
        super().__init__(check, usage, slips)
        self._new = new
        self._is_all_new = is_all_new
        self.meant = cache(self._meant)

    def _is_guarded(self, use: Use) -> bool:
        return use.name in self._new or super()._is_guarded(use)

    @cached_property
    def _takes_lower_case(self) -> bool:
        return self._is_all_new or super()._takes_lower_case

    def owner(self, use: Use, missing: Cond) -> Owner:
        owner = super().owner(use, missing)
        return (
            Owner.SOURCE if owner is Owner.OTHERS and use.is_written and self._is_unheard_of(use) else owner
        )

    def is_slip(self, use: Use) -> bool:
        return super().is_slip(use) or (use.macro is None and use.is_written and bool(self.meant(use.name)))

    def _meant(self, name: str) -> str | None:
        """The name of the program's, or of its host's, that a new one is a slip for."""
        host = self._check.file.host
        if not _SHORTEST - 1 <= len(name) < _LONGEST or optional.needs(name):
            return None
        for other in sorted(map(bytes.decode, self._words & slips_of(name))):
            is_own = self._program.defines(other) or bool(self._program.globals(other))
            is_numbered = any(map(str.isdigit, "".join(difference(name, other)[1:])))
            if is_numbered or not (is_own or other in self._outside):
                continue
            # A host that spells out the one name would spell out the other too.
            is_spelled = host.found and (is_own or host.spells(other)) and not host.evidence(name)
            if (is_spelled or is_typo(name, other)) and not host.spells(name):
                return other
        return None

    @cached_property
    def _words(self) -> set[bytes]:
        return set[bytes]().union(*(unit.source.words for unit in self._check.file.unit.program))

    @cached_property
    def _outside(self) -> set[str]:
        """The names that it took from outside before, and still does."""
        return {use.name for _, use in self._program.uses()} - self._new

    def _is_unheard_of(self, use: Use) -> bool:
        file, name = self._check.file, use.name
        if self._is_all_new or self._foreign_names or not name[0].islower() or optional.needs(name):
            return False
        if not holds(use.when, {}):  # a guard may choose the vendor whose compiler has it
            return False
        if not (file.host.found and file.syntax.has_kernel) or file.host.evidence(name):
            return False
        return file.host.repository.kernels_with(name) <= {unit.source.identity for unit in file.unit.program}


def _builtin_near(name: str) -> str | None:
    if not (_SHORTEST <= len(name) < _LONGEST and name.islower()) or is_standard_name(name):
        return None
    if is_builtin(name) and not name.startswith(("native_", "get_")):
        return None
    return next(filter(is_standard_name, sorted(map(bytes.decode, slips_of(name)))), None)
