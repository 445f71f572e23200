"""Experiments that tell whether something invented has a part in an error.

Each stand-in with a path to the error gets other definitions: the host's literal values, and then others of
its kind. The build is compiled with each.

    out[i] = v.x;        T=float   member reference base type 'float' is not a structure
                         T=float4  nothing: the stand-in is mended
    out[i] = v.count;    T=float4  illegal vector component name: the error has moved, so T has a part in it
    out[0.5f] = v;       any T     array subscript is not an integer: the error stays, and is the kernel's

A syntax error moves only if the parser gets past it. Other versions and targets are tried in the same way.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from operator import itemgetter
from typing import NamedTuple

from cl_lint.compiler import limits
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import IN_ANY_VERSION, Kind
from cl_lint.groups import grouped
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import macros_of
from cl_lint.solve.terms import TRUE
from cl_lint.trials import alternatives
from cl_lint.trials.paths import Paths
from cl_lint.trials.runner import Runner
from cl_lint.trials.stand_ins import TYPE, VALUE, StandIn, StandIns
from cl_lint.trials.trial import Trial

VERSION_2: tuple[str, ...] = ("-cl-std=CL2.0",)
CPP: tuple[str, ...] = ("-cl-std=clc++",)
_TARGETS = [
    ("--target=amdgcn-amd-amdhsa",),
    ("--target=nvptx64-nvidia-nvcl", "-Xclang", "-cl-ext=+cl_khr_fp16"),
]
# The other kinds may need a type that is not tried, such as a struct or a `float3`.
_SETTLED_BY_ARITHMETIC_TYPES = (Kind.TYPE_CLASH, Kind.SEMANTIC, Kind.PREPROCESSOR)

_Variation = tuple[StandIn, ...]


class Conclusion(NamedTuple):
    """The names that have a part in an error, and the definitions that `mend` it, if any were found."""

    implicated: tuple[str, ...] = ()
    mend: _Variation = ()


class Experiments:
    """The experiments on one program's errors. Clang answers each command once, so to repeat one is cheap."""

    def __init__(self, file: Engine, stand_ins: StandIns, runner: Runner) -> None:
        self._file = file
        self._stand_ins = stand_ins
        self._runner = runner

    def with_other_stand_ins(self, trial: Trial, error: Diagnostic) -> Conclusion:
        series = self._series(trial, error)
        variations = filter(None, chain.from_iterable(zip_longest(*series)))
        untested = {each.name: None for own in series for variation in own for each in variation}
        moved: dict[str, None] = {}
        size = limits.EXPERIMENTS_AT_ONCE if error.is_syntax else 1  # the first type is mostly right
        while some := list(islice(variations, size)):
            mends = []
            for variation, other in zip(some, self._runner.varied(trial, some), strict=True):
                has_moved = self._has_moved(trial, error, other, variation)
                if has_moved is None:
                    continue
                for each in variation:
                    untested.pop(each.name, None)
                if has_moved:
                    moved.update(dict.fromkeys(each.name for each in variation))
                    if other.gets_further(trial, error):
                        mends.append((len(other.errors), variation))
            if mends:
                return Conclusion(tuple(moved), min(mends, key=itemgetter(0))[1])
            if moved and size > 1:
                break
            size = limits.EXPERIMENTS_AT_ONCE
        return Conclusion(tuple(moved or untested))

    def _series(self, trial: Trial, error: Diagnostic) -> list[list[_Variation]]:
        """The variations to try. The nearest names are varied alone, and the rest of each role together."""
        assert error.span is not None
        known = {*macros_of(trial.command.macros), *self._runner.clang.predefined(trial.command.flags)}
        paths = Paths(self._file, self._stand_ins, trial, error, known)
        if error.is_syntax:
            others = [
                self._after_the_hosts(each, alternatives.of_other_shapes(each, is_operand))
                for each, is_operand in paths.to_syntax()
            ]
            return list(map(_one_by_one, others))
        in_head = paths.in_head()
        is_in_body = trial.text.is_in_body(error.span)
        others = [
            self._after_the_hosts(
                each, alternatives.of_other_meanings(each, error, is_in_body, each.name in in_head)
            )
            for each in paths.to_meaning()
        ]
        others = [[each for each in own if not self._is_float_for_an_integer(each)] for own in others]
        alone, rest = others[: limits.NAMES_VARIED_ALONE], others[limits.NAMES_VARIED_ALONE :]
        together = list(grouped((own[-1].role, own) for own in rest if own).values())
        if error.kind is Kind.NO_OVERLOAD:  # a call may need all its numbers to be of one type
            together.append([own for own in others if own and own[-1].role is VALUE])
        rounds = ([tuple(filter(None, each)) for each in zip_longest(*group)] for group in together)
        return [*map(_one_by_one, alone), *rounds]

    def _is_float_for_an_integer(self, stand_in: StandIn) -> bool:
        """Whether a value is a fraction, though some branch has the name as the divisor of a `%`."""
        if not re.fullmatch(r"=\d+\.0f?", stand_in.text):
            return False
        divisor = re.compile(rf"%\s*{re.escape(stand_in.name)}\b")
        return any(divisor.search(unit.source.code) for unit in self._file.unit.joined)

    def _after_the_hosts(self, stand_in: StandIn, others: Iterable[StandIn]) -> list[StandIn]:
        """The host's literal values for a name, and then some others."""
        literals = (stand_in._replace(text=text) for text in self._runner.host.literals(stand_in.name))
        return [each for each in dict.fromkeys([*literals, *others]) if each.text != stand_in.text]

    def _has_moved(self, trial: Trial, error: Diagnostic, other: Trial, variation: _Variation) -> bool | None:
        """Whether a variation changes what clang says of a statement. None if clang could not read it."""
        assert error.span is not None
        if any(own.undeclared == each.name for own in other.errors for each in variation):
            return None  # it was tried as no macro, and must be one
        if error.is_syntax:
            return bool(other.failure) or other.parses_past(trial, error)
        if error.kind is Kind.BAD_NUMBER and variation[0].role is VALUE and other.fails_at(error):
            return None  # a few sizes cannot show that no number would do
        if any(own[:3] == error[:3] and own.overloads == error.overloads for own in other.errors):
            return False
        if error.kind is Kind.PLACEMENT and other.find(error):
            return False
        if not other.has_read_up_to(trial, error):
            return None
        return not (other.fails_at(error) and all(self._is_of_known_sort(each, error) for each in variation))

    def _is_of_known_sort(self, stand_in: StandIn, error: Diagnostic) -> bool:
        """Whether the alternatives are all that a name can be, so that an error which each has is settled.

        The revision before compiled with such a stand-in, so a number is a number, and a type is arithmetic.
        """
        before = self._file.before
        if before is None or not before.syntax.mentions(stand_in.name):
            return False
        if stand_in.role is TYPE:
            return error.kind in _SETTLED_BY_ARITHMETIC_TYPES or error.is_miscounted
        return stand_in.role is VALUE

    def with_other_flags(self, trial: Trial, error: Diagnostic) -> tuple[str, ...]:
        """The flags for another target or version that does away with an error, if nobody has stated one."""
        for flags in self._open_flags(trial, error):
            other = self._runner.with_flags(trial, flags)
            if other.is_rid_of(trial, error):
                return flags
            # A built-in or some assembly that is known at last may turn out to be misused.
            is_known = error.undeclared or (
                error.kind is Kind.OTHER_TARGET and not other.fails_at(error, error.kind)
            )
            if is_known and flags != CPP and not other.failure and not other.find(error):
                return flags
        return ()

    def _open_flags(self, trial: Trial, error: Diagnostic) -> Iterator[tuple[str, ...]]:
        if self._file.declared.settings.device or error.kind in IN_ANY_VERSION:
            return
        choices: list[tuple[str, ...]] = [VERSION_2]
        if error.kind is Kind.OTHER_TARGET:
            choices = _TARGETS
        elif trial.place(error) is TRUE:  # a file is C++ for OpenCL only if its unguarded code needs that
            choices = [VERSION_2, CPP]
        given = {flag.partition("=")[0] for flag in self._runner.maker.given_flags(trial.build)}
        for flags in choices:
            if flags[0] not in trial.command.flags and flags[0].partition("=")[0] not in given:
                yield flags


def _one_by_one(stand_ins: list[StandIn]) -> list[_Variation]:
    return [(each,) for each in stand_ins]
