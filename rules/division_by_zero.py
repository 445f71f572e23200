"""A guard that divides by zero for declared or source-defined values.

That build fails. A divisor that is a free macro is not reported, since hosts do not pass 0 for it,
nor is a header's default of 0, which is there for the kernels that do not use the macro.
Short-circuiting counts: `PAD != 0 && WIDTH % PAD` is safe. A definition of 0 that breaks several
guards is one finding, at the definition.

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
from cl_lint.source.definition import Definition

from ._one_definition import by_definition

SEVERITY = "error"
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    return by_definition(file, "division-by-zero", _dividing(file), "divide by zero")


def _dividing(file: Analysis) -> Iterator[tuple[Problem, Definition | None]]:
    for event, guard in file.hazards():
        witness = file.dividing_by_zero(event, guard)
        if witness is None:
            continue
        declared = file.divides_by_declared(guard)
        problem = Problem(
            event.directive.body,
            "this guard divides by zero for declared values" if declared else "this guard divides by zero",
            "test the divisor first, as in `D != 0 && N % D`",
            witness,
            cause=event.directive,
            via=event.via,
        )
        yield problem, None if declared else file.zero_divisor(guard)
