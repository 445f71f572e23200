"""Counts by rule."""

from collections import Counter

from cl_lint.finding import Report


def render(report: Report) -> list[str]:
    counts = Counter(sorted(found.rule for found in report))
    return [f"{count:6,}  {rule}" for rule, count in counts.most_common()]
