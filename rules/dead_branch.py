"""A branch that enclosing guards, earlier branches or `#error` checks rule out.

The code in it is never compiled. Most often an `#elif` was copied and not edited, or a wider test
comes before a narrower one. A branch that holds only an `#error` is a defensive check and is not
reported, nor is one that is dead only because of a `#define` or `-D`. An `#error` further down counts
only if its group holds nothing else: beside real code, it marks work that is not finished.

Bad:

```c
#if WIDTH >= 8
#define LOAD vload8
#elif WIDTH >= 16
#define LOAD vload16
#endif
```

Good:

```c
#if WIDTH >= 16
#define LOAD vload16
#elif WIDTH >= 8
#define LOAD vload8
#endif
```

Not reported:

```c
#if WIDTH >= 8
#elif WIDTH < 8
#else
#error "unreachable"
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import CauseKind
from cl_lint.rule import Problem, Stage, listed

SEVERITY = "warning"
STAGE = Stage.CONTEXT

_CAUSES = {
    CauseKind.ENCLOSING: ("an enclosing guard", "this enclosing guard rules it out"),
    CauseKind.EARLIER: ("an earlier branch", "builds that could match take this branch first"),
    CauseKind.ERROR: ("an #error check", "this #error rejects builds that would take it"),
}


def check(file: Analysis) -> Iterator[Problem]:
    for branch in file.branches:
        proof = file.dead_branches.of(branch)
        if proof is None:
            continue
        reasons = [_CAUSES[cause.kind][0] for cause in proof.causes]
        if proof.declared:
            reasons.append("the declared values")
        yield Problem(
            branch.directive.body,
            f"no build can take this branch, because of {listed(reasons)}",
            "correct or reorder the guards, or remove the branch",
            related=tuple((cause.directive.span, _CAUSES[cause.kind][1]) for cause in proof.causes[:8]),
            cause=branch.directive,
            explained_by=tuple(cause.directive for cause in proof.causes),
        )
