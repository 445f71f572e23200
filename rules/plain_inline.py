"""An `inline` function that is neither `static` nor `extern`, and so has no body where it is not inlined.

OpenCL C follows C99 here, not C++. Most drivers inline every call, so the kernel builds for its author. One
that does not, or that is given `-cl-opt-disable`, fails to link it. Clang's front end says nothing.

It is off by default, since such kernels do build on most devices. The fix adds `static`.

Bad:

```c
inline float twice(float v) { return v + v; }
```

Good:

```c
static inline float twice(float v) { return v + v; }
```

Not reported:

```c
float twice(float v);
inline float twice(float v) { return v + v; }
inline __attribute__((always_inline)) float thrice(float v) { return 3 * v; }
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.finding import Fix
from cl_lint.rule import Problem, Stage, prepend

from . import _names

SEVERITY = "warning"
DEFAULT = False
STAGE = Stage.CONTEXT
applies = _names.is_opencl_c


def check(file: Analysis) -> Iterator[Problem]:
    for name, span, heads, witness in file.plain_inlines():
        yield Problem(
            span,
            f"`{name}` is inline but not static, so it has no body where a call is not inlined",
            "make it `static inline`",
            witness,
            fix=Fix("add `static`", tuple(prepend(head, "static ") for head in heads), True)
            if heads
            else None,
        )
