"""One line a finding, as compilers print them."""

import shlex

from cl_lint.finding import Report
from cl_lint.report import plain


def render(report: Report) -> list[str]:
    return [
        plain.line(
            f"{plain.location(found)}: {found.severity}[{found.rule}]: {found.message}"
            + (f" (with {shlex.join(found.witness)})" if found.witness else "")
            + (f" ({note})" if (note := plain.device_note(found)) else "")
        )
        for found in report
    ]
