"""An `#error` that every build hits, or that a declared permutation hits whatever the other macros are.

Either the `#error` was left behind, or the settings promise a permutation that the kernel rejects.
If the host never builds that combination, say so with `assume`. An `#error` behind a guard that is
itself reported is not reported again. One that every build for a stated device hits is reported too.

Bad:

```toml
[macros]
LAYOUT = [0, 1, 2]
```

```c
#if LAYOUT != 0 && LAYOUT != 1
#error "unsupported layout"
#endif
```

Good:

```toml
[macros]
LAYOUT = [0, 1]
```

```c
#if LAYOUT != 0 && LAYOUT != 1
#error "unsupported layout"
#endif
```

Not reported:

```c
#ifndef WIDTH
#error "WIDTH is required"
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem, Stage

SEVERITY = "error"
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    for event, witness, declared in file.unavoidable_errors():
        if declared and file.rests_on_device(event):
            message = "every build for the device hits this #error"
            advice = "support the device, or leave it out of this kernel's `devices` with an override"
        elif declared:
            message = "a declared permutation hits this #error, whatever the other macros are"
            advice = "support the permutation, or rule it out in the declared values or with `assume`"
        else:
            message = "every build hits this #error"
            advice = "remove it, or correct the guards and definitions that lead here"
        yield Problem(
            event.directive.span, message, advice, witness, explained_by=event.guards, via=event.via
        )
