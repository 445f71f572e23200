"""A guard that is true in every configuration.

Usually `||` was written for `&&`. If the branch holds an `#error`, every build that gets there
stops. Literal switches (`#if 1`) and guards fixed by a `#define` or `-D` are deliberate and are not
reported. With declared values, a guard that holds for all of them is reported too, unless it is a
check or a default. `--unsafe-fixes` swaps the operator when that makes the guard vary.

Bad:

```c
#if LAYOUT != 0 || LAYOUT != 1
#error "LAYOUT is 0 or 1"
#endif
```

Good:

```c
#if LAYOUT != 0 && LAYOUT != 1
#error "LAYOUT is 0 or 1"
#endif
```

Not reported:

```c
#define UNROLL 1
#if UNROLL || SMALL
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem

from . import _constant_guards

SEVERITY = "error"


def check(file: Analysis) -> Iterator[Problem]:
    return _constant_guards.problems(file, True)
