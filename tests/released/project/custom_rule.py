"""A rule written against the released Analysis."""

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem

SEVERITY = "warning"
STAGE = "context"
RANK = 2


def check(file: Analysis):
    for branch, tree in file.written_guards:
        constant = file.constancy.of(branch)
        if constant and not file.deadness.of(branch) and not file.rejections.unavoidable:
            message = f"{tree.op} {sorted(branch.guard.meaning.reads)} {len(file.trace.headers)} {len(file.gaps.notes)}"
            yield Problem(
                branch.directive.body, message, "", file.builds.example(branch.reach), cause=branch.directive
            )
