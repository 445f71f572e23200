"""What speaks for and against pairing conditional directives in a certain way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from cl_lint.heuristics.pairing_marks import Landmark
from cl_lint.source.directives import OPENERS
from cl_lint.source.file import Directive


class Sign:
    """The observations about one move, each as its cost: how odd it is.

    Log-odds, from a logistic regression on damaged kernels. UNRELATED and LEFT_OPEN_BY_COUNT are set so that
    a file with no other signs is blamed where the count fails. Check a change with benchmarks/blame.py.
    """

    # An arm, as a whole.
    TWICE_AS_LONG = 0.5
    EMPTY = 4.25
    BRACKETS_UNPAIRED = 3.75
    MORE_THAN_A_DEFAULT = 1.0
    MORE_THAN_AN_ERROR = 3.0
    INCLUDE_GUARD_ENDS_EARLY = 5.25
    # An #elif, #else or #endif, and its group.
    MISALIGNED = 4.5
    LABEL_FITS = -2.25
    LABEL_IS_ANOTHERS = 2.25
    LIKE_MACRO_TESTED = -0.25
    LIKE_CODE = -1.25
    # An #if, and the groups around it.
    INDENTED_IN_NOTHING = 2.0
    NOT_INDENTED = 1.75
    OUTDENTED = 2.0
    NEVER_TRUE = 4.25
    TESTED_AGAIN = 3.25
    NESTED_LIKE_TEST = 0.5
    REDEFINES = 3.75
    # An #endif that is put back.
    LEFT_OPEN_BY_COUNT = -0.75
    NO_ROOM = 0.5
    SPACED_LIKE_ENDIF = -1.5
    # An #if that is read as #elif.
    IF_FOR_ELIF = -2.5
    ELIF_ELSEWHERE = -1.25
    IF_ELSEWHERE = 2.25
    EXCLUSIVE = -2.25
    UNRELATED = 4.5


_GROUPS_AROUND = 6


@dataclass(eq=False, slots=True)
class OpenGroup:
    """A group that waits for its `#endif`, with its latest arm and the group around it.

    It is compared by identity, which takes no time however deep the stack is.
    """

    opener: Landmark
    arm: Landmark
    parent: OpenGroup | None


class Signs:
    """The signs that each move shows in one file."""

    def __init__(self, marks: list[Landmark], left_open: set[Directive]) -> None:
        self._left_open = left_open
        self._last = marks[-1]
        self._lines = list(accumulate(mark.before.lines + 1 for mark in marks))
        self._tested = {name for mark in marks for name in mark.names}
        self._guards = Counter((mark.kind in OPENERS, mark.guard) for mark in marks)
        self._indents = sum(mark.indent > 0 for mark in marks) * 5 > len(marks)

    def of_opening(self, around: OpenGroup | None, mark: Landmark) -> Iterator[float]:
        if around is None or _is_include_guard(around.arm):
            if mark.indent and not mark.before.last_depth:
                yield Sign.INDENTED_IN_NOTHING
            return
        if mark.indent < around.opener.indent:
            yield Sign.OUTDENTED
        elif mark.indent == around.opener.indent and self._indents:
            yield Sign.NOT_INDENTED
        if mark.after.defines & around.arm.after.defines - mark.after.undefines - mark.names:
            yield Sign.REDEFINES
        if _tests_alike(around.arm, mark):
            yield Sign.NESTED_LIKE_TEST
        yield from _in_context(around, mark)

    def of_endif(self, group: OpenGroup, mark: Landmark) -> Iterator[float]:
        yield from self._of_arm(group.arm, mark)
        if group.arm.before.last_depth != mark.before.last_depth:
            yield Sign.BRACKETS_UNPAIRED
        if mark.indent not in (group.opener.indent, group.arm.indent):
            yield Sign.MISALIGNED
        if mark.label & (group.opener.names | group.arm.names):
            yield Sign.LABEL_FITS
        elif mark.label & self._tested:
            yield Sign.LABEL_IS_ANOTHERS

    def of_next_arm(self, group: OpenGroup, mark: Landmark) -> Iterator[float]:
        yield from self.of_endif(group, mark)
        arm = group.arm
        if mark.names & arm.names or _tests_alike(arm, mark):
            yield Sign.LIKE_MACRO_TESTED
        if mark.after.defines & arm.after.defines or _overlap(mark.after.first_words, arm.after.first_words):
            yield Sign.LIKE_CODE

    def of_lost_endif(self, group: OpenGroup, mark: Landmark) -> Iterator[float]:
        """The signs that a lost `#endif` stood somewhere in the text before the mark."""
        yield from self._of_arm(group.arm, mark)
        if group.arm.before.last_depth not in mark.before.depths:
            yield Sign.BRACKETS_UNPAIRED
        if group.opener.directive in self._left_open:
            yield Sign.LEFT_OPEN_BY_COUNT
        if mark.before.has_empty_line:
            yield Sign.SPACED_LIKE_ENDIF
        elif mark.kind in OPENERS and mark.before.lines < 2:
            yield Sign.NO_ROOM

    def of_if_for_elif(self, group: OpenGroup, mark: Landmark) -> Iterator[float]:
        yield Sign.IF_FOR_ELIF
        yield from self.of_next_arm(group, mark)
        if self._guards[False, mark.guard]:
            yield Sign.ELIF_ELSEWHERE
        elif self._guards[True, mark.guard] > 1:
            yield Sign.IF_ELSEWHERE
        if _excludes(group.arm, mark):
            yield Sign.EXCLUSIVE
        elif not _are_related(group.arm, mark):
            yield Sign.UNRELATED

    def _of_arm(self, arm: Landmark, end: Landmark) -> Iterator[float]:
        if _is_include_guard(arm):
            # Only an #endif that was put back can come after the file's last directive.
            if end is not self._last and (end.index + 1 < self._last.index or end.after.lines):
                yield Sign.INCLUDE_GUARD_ENDS_EARLY
            return
        lines = self._lines[end.index] - self._lines[arm.index] - 1
        yield from [Sign.TWICE_AS_LONG] * lines.bit_length() or [Sign.EMPTY]
        if end.index > arm.index + 1:
            if arm.names & arm.after.defines:
                yield Sign.MORE_THAN_A_DEFAULT
            if arm.after.has_error:
                yield Sign.MORE_THAN_AN_ERROR


def _in_context(around: OpenGroup | None, mark: Landmark) -> Iterator[float]:
    """Whether the guards around it have already settled the mark's."""
    for _ in range(_GROUPS_AROUND):
        if around is None:
            return
        passed_over = around.opener is not around.arm and around.opener.guard == mark.guard
        if passed_over or _excludes(around.arm, mark):
            yield Sign.NEVER_TRUE
            return
        if around.arm.guard == mark.guard:
            yield Sign.TESTED_AGAIN
            return
        around = around.parent


def _excludes(first: Landmark, second: Landmark) -> bool:
    return bool(first.names & second.names) and any(
        one.excludes(other) for one in first.requirements[:8] for other in second.requirements[:8]
    )


def _is_include_guard(mark: Landmark) -> bool:
    return mark.index == 0 and not mark.before.lines and mark.guard == ("!", "defined", mark.after.flag)


def _are_related(first: Landmark, second: Landmark) -> bool:
    """Whether two arms share a word of their guards, a macro that they define, or two names of code."""
    return bool(
        first.words & second.words
        or first.after.defines & second.after.defines
        or len(first.after.first_words & second.after.first_words) > 1
    )


def _tests_alike(first: Landmark, second: Landmark) -> bool:
    """Whether two guards test members of one family, such as DT_F16 and DT_F32."""
    return _overlap(first.words, second.words)


def _overlap(first: set[str], second: set[str]) -> bool:
    """Whether at least half of the larger set is in the other."""
    return bool(first) and len(first & second) * 2 >= max(len(first), len(second))
