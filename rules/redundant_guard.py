"""A guard that its context already implies.

It is harmless, and often there for the reader, so the rule is off by default. It covers a guard
implied by an enclosing one or by an `#error` check, and a last `#elif` that could be `#else`.

Bad:

```c
#if WIDTH > 8
#if WIDTH > 4
#endif
#endif
```

Good:

```c
#if WIDTH > 8
#endif
```

Not reported:

```c
#if WIDTH > 4
#if WIDTH > 8
#endif
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem, Stage

SEVERITY = "warning"
DEFAULT = False
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    for branch in file.branches:
        proof = file.dead_branches.implied(branch)
        if proof is None:
            continue
        following = branch.group.branches[branch.index + 1 : branch.index + 2]
        given = ", given the declared values" if proof.declared else ""
        yield Problem(
            branch.directive.body,
            f"this guard is true in every build that gets here{given}",
            "write #else" if branch.index else "remove the guard",
            related=tuple((cause.directive.span, "implied by this") for cause in proof.causes[:8]),
            cause=branch.directive,
            explained_by=tuple(other.directive for other in proof.causes + following),
        )
