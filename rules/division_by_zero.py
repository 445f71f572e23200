"""A guard that divides by zero for declared or source-defined values.

That build fails. A divisor that is a free macro is not reported, since hosts do not pass 0 for it,
nor is a header's default of 0, which is there for the kernels that do not use the macro.
Short-circuiting counts: `PAD != 0 && WIDTH % PAD` is safe.

Bad:

```c
#ifndef PAD
#define PAD 0
#endif
#if WIDTH % PAD
#endif
```

Good:

```c
#ifndef PAD
#define PAD 0
#endif
#if PAD != 0 && WIDTH % PAD
#endif
```

Not reported:

```c
#if WIDTH % TILE
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem, Stage

SEVERITY = "error"
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    for event, guard in file.hazards():
        witness = file.dividing_by_zero(event, guard)
        if witness is None:
            continue
        declared = file.divides_by_declared(guard)
        yield Problem(
            event.directive.body,
            "this guard divides by zero" + " for declared values" * declared,
            "test the divisor first, as in `D != 0 && N % D`",
            witness,
            cause=event.directive,
            via=event.via,
        )
