"""A guard that is false in every configuration.

Usually `&&` was written for `||`. The branch is never compiled, and an `#error` in it never fires.
Literal switches (`#if 0`) and guards fixed by a `#define` or `-D` are deliberate and are not
reported. With declared values, a guard that fails for all of them is reported too, unless it is a
check or a default. `--unsafe-fixes` swaps the operator when that makes the guard vary.

Bad:

```c
#if TILE < 8 && TILE > 64
#error "TILE is out of range"
#endif
```

Good:

```c
#if TILE < 8 || TILE > 64
#error "TILE is out of range"
#endif
```

Not reported:

```c
#if 0 && TILE > 64
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem

from . import _constant_guards

SEVERITY = "error"


def check(file: Analysis) -> Iterator[Problem]:
    return _constant_guards.problems(file, False)
