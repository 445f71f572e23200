"""The values that the host's source gives a kernel's macros, and which of them a build gets.

From `wide ? "-DWIDE -Dreal=double" : "-Dreal=float"` come two groups. The first is for the builds that
define WIDE. The second is for those that do not, since WIDE comes only with another value of `real`.

A build takes the values of one group that suits it. Those are the host's own, as is a macro's only value.
Any other value may not go with them, so it counts as a stand-in.
"""

from typing import NamedTuple

from cl_lint.builds.host_groups import kept_apart, passing
from cl_lint.builds.planner import Build
from cl_lint.compiler import limits
from cl_lint.host.facts import OptionGroup
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation, VarKind
from cl_lint.source.brackets import unpaired
from cl_lint.source.definition import Definition


class Value(NamedTuple):
    """The text after a macro's name in a -D, and whether the host surely passes it with the build."""

    text: str
    is_sure: bool


class _Choice(NamedTuple):
    """A group, the builds that suit it, and its literal values for the names that the code reads."""

    group: OptionGroup
    when: Cond
    texts: dict[str, str]


class HostValues:
    """The host's groups of options, as far as one program reads them."""

    def __init__(self, file: Engine) -> None:
        self._file = file
        declared = file.declared
        self._tested = {
            var.name: var
            for var in file.program.tested
            if var.kind is VarKind.MACRO and var.name not in declared.domains
        }
        self._groups = file.host.groups
        self._texts: dict[str, set[str]] = {}
        for group in self._groups:
            for name, macro in group.macros.items():
                if name in file.syntax.free and name not in declared.table:
                    self._texts.setdefault(name, set()).add(_text(macro))
        distinct: dict[object, _Choice] = {}
        for choice in map(self._choice, self._groups):
            if choice.texts or choice.group.flags or any(map(choice.group.macros.get, self._tested)):
                distinct.setdefault((choice.when, choice.group.flags, *sorted(choice.texts.items())), choice)
        self._choices = list(distinct.values())
        versions = {group.flags for group in self._groups if group.tied and group.flags}
        is_settled = len(versions) == 1 and any(
            each.always for each in self._groups if each.flags in versions
        )
        self._flags = versions.pop() if is_settled else ()

    def _choice(self, group: OptionGroup) -> _Choice:
        literal = (
            (name, macro) for name, macro in group.macros.items() if _text(macro) and name in self._texts
        )
        texts = {name: _text(macro) for name, macro in literal}
        conds = [passing(group, self._file)]
        for name in (name for name in texts if len(self._texts[name]) > 1):
            by_value: dict[str, list[OptionGroup]] = {}
            for other in (other for other in self._groups if name in other.macros):
                by_value.setdefault(_text(other.macros[name]), []).append(other)
            own = {flag for other in by_value[texts[name]] for flag in other.macros}
            for others in by_value.values():
                apart = set(self._tested).intersection(*(other.macros for other in others)) - own
                conds += (logic.negate(logic.is_defined(self._tested[flag])) for flag in sorted(apart))
        return _Choice(group, logic.all_of(conds), texts)

    @property
    def names(self) -> set[str]:
        """The macros that the host passes and the code reads."""
        return set(self._texts)

    def habits(self) -> list[Cond]:
        """That a build suits one of each macro's values, and has no two options that the host keeps apart."""
        suited = (
            logic.any_of(each.when for each in self._choices if name in each.texts) for name in self._texts
        )
        return [
            *(cond for cond in dict.fromkeys(suited) if cond.vars),
            *kept_apart([*self._tested.values()], self._file),
        ]

    def literals(self, name: str) -> list[str]:
        """The values that the host spells out for a macro, as the text after its name in a -D."""
        return sorted(filter(None, self._texts.get(name, ())))

    def groups(self, tied: bool) -> list[tuple[OptionGroup, Cond]]:
        """The groups that are surely for this program, or else the others, with the builds that suit each."""
        return [(group, when) for group, when, _ in self._choices if group.tied == tied][: limits.HOST_GROUPS]

    def when(self, group: OptionGroup | None) -> Cond:
        return next((each.when for each in self._choices if each.group is group), TRUE)

    def flags(self, build: Build) -> tuple[str, ...]:
        return () if build.seed else build.group.flags if build.group and build.group.flags else self._flags

    def of(self, build: Build) -> dict[str, Value]:
        truth = Evaluation(build.model).truth

        def fit(choice: _Choice) -> tuple[object, ...]:
            met = sum(map(truth, logic.conjuncts(choice.when)))
            return choice.group is build.group, truth(choice.when), choice.group.tied, len(choice.texts), met

        found: dict[str, Value] = {}
        for rank, (group, when, texts) in enumerate(sorted(self._choices, key=fit, reverse=True)):
            for name, text in texts.items():
                is_own = group is build.group or (rank == 0 and "" not in self._texts[name])
                is_sure = (is_own and truth(when)) or len(self._texts[name]) == 1
                found.setdefault(
                    name, Value(text, is_sure and (group.tied or group is build.group) and not build.seed)
                )
        return found


def _text(macro: Definition | None) -> str:
    """What follows a macro's name in a -D, or nothing if that is not known.

    A value that leaves a bracket unpaired works only with its partner's, and so counts as not known.
    """
    return macro.option[2 + len(macro.name) :] if macro and not unpaired(macro.body) else ""
