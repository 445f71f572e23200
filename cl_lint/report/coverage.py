"""What a run has done with the lines of a change, in words."""

from itertools import groupby
from typing import NamedTuple

from cl_lint.finding import Coverage, Report, Unchecked
from cl_lint.groups import grouped


class Gap(NamedTuple):
    """The changed lines of one file that one `cause` kept from the compiler. With none, a finding did."""

    path: str
    numbers: list[int]
    cause: Unchecked | None

    @property
    def ranges(self) -> str:
        """The line numbers, as in `3-5, 9`."""
        runs = groupby(enumerate(self.numbers), lambda pair: pair[1] - pair[0])
        ends = ([number for _, number in run] for _, run in runs)
        return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in ends)

    @property
    def heading(self) -> str:
        return f"changed {'lines' if len(self.numbers) > 1 else 'line'} {self.ranges} not compiled"

    @property
    def reason(self) -> str:
        return self.cause.reason if self.cause else "a finding stands in the way"

    @property
    def details(self) -> list[str]:
        """What was not compiled and why; then the remedy, and the settings that it offers."""
        lines = [f"{self.heading}: {self.reason}"]
        if self.cause and (remedy := self.cause.remedy).advice:
            lines += [f"help: {remedy.advice}", *remedy.paste.splitlines()]
        return lines


def gaps(report: Report) -> list[Gap]:
    missed = (line for line in report.lines if line.coverage in (Coverage.UNCHECKED, Coverage.BEHIND_FINDING))
    groups = grouped(((line.path, line.cause), line.line) for line in missed)
    return [Gap(path, numbers, cause) for (path, cause), numbers in groups.items()]
