"""A guard that a `#define`, `#undef` or `-D` fixes.

Such knobs are deliberate, so the rule is off by default. Turn it on to find code that no build
compiles any more.

Bad:

```c
#define TRACE 0
#if TRACE
#endif
```

Good:

```c
#ifndef TRACE
#define TRACE 0
#endif
#if TRACE
#endif
```

Not reported:

```c
#if 0
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.heuristics import idioms
from cl_lint.rule import Problem, Stage, listed
from cl_lint.source.definition import Definition

SEVERITY = "warning"
DEFAULT = False
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    guard = file.outline.include_guard
    for branch in file.branches:
        pinned = file.pinned(branch)
        is_include_guard = guard and guard.directive is branch.directive
        if pinned is None or is_include_guard or idioms.is_test_before_use(branch):
            continue
        value, names = pinned
        possible = (leaf for name in names for leaf in file.definitions(branch, name))
        leaves = [leaf for leaf in possible if isinstance(leaf, Definition)]
        yield Problem(
            branch.directive.body,
            f"this guard is always {str(value).lower()}, as fixed by {listed(names)}",
            "remove the guard, or let the host set the macro by wrapping its definition in #ifndef",
            related=tuple((leaf.span, f"{leaf.name} is set here") for leaf in leaves[:4] if leaf.span),
            cause=branch.directive,
        )
