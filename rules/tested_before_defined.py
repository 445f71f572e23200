"""A guard that would go the other way after a later `#define` or default.

The guard sees the macro as undefined, and so as 0, while the code below sees its value. Usually the
definition, or the `#include` that holds it, was added too far down. Not reported: a `#define` inside the
guard's own group or after an `#undef`, a check that raises an `#error`, and a `defined` test before a
default, which asks whether the host passed the macro. Only the first such guard of a macro is reported.

Bad:

```c
#if WAVE == 64
int wide;
#endif
#ifndef WAVE
#define WAVE 64
#endif
```

Good:

```c
#ifndef WAVE
#define WAVE 64
#endif
#if WAVE == 64
int wide;
#endif
```

Not reported, since the default changes nothing:

```c
#if NARROW
int narrow;
#endif
#ifndef NARROW
#define NARROW 0
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem, Stage

SEVERITY = "warning"
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    for branch, definition, witness, is_default in file.late_definitions():
        name, kind = definition.name, "default" if is_default else "definition"
        places = (span for other, tested, span in file.tested_names if other is branch and tested == name)
        yield Problem(
            next(places, branch.directive.body),
            f"{name} is tested before its {kind}, which would turn this guard the other way",
            f"move the {kind} of {name} above this guard",
            witness,
            ((definition.span, f"{name} is defined here"),) if definition.span else (),
            explained_by=(branch.directive,),
        )
