"""An `inline` function that is neither `static` nor `extern`, and so has no body where it is not inlined.

OpenCL C follows C99 here, not C++. Most drivers inline every call, so the kernel builds for its author. One
that does not, or that is given `-cl-opt-disable`, fails to link it. Clang's front end says nothing.
A kernel that is `inline` has no body at all, so the program builds and `clCreateKernel` does not find it.

It is off by default, since such kernels do build on most devices. The fix adds `static`, or takes `inline`
off a kernel.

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

import re
from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.finding import Fix
from cl_lint.rule import Problem, Stage, prepend, replace
from cl_lint.source.file import Span

from . import _names

SEVERITY = "warning"
DEFAULT = False
STAGE = Stage.CONTEXT
applies = _names.is_opencl_c


def check(file: Analysis) -> Iterator[Problem]:
    for name, span, heads, witness, is_kernel in file.plain_inlines():
        if is_kernel:
            message = f"the kernel `{name}` is inline, so the built program does not have it"
            advice = "remove `inline`"
            fix = Fix(advice, tuple(replace(_inline_in(head), "") for head in heads), True)
        else:
            message = f"`{name}` is inline but not static, so it has no body where a call is not inlined"
            advice = "make it `static inline`"
            fix = Fix("add `static`", tuple(prepend(head, "static ") for head in heads), True)
        yield Problem(span, message, advice, witness, fix=fix if heads else None)


def _inline_in(head: Span) -> Span:
    found = re.compile(r"\b(__)?inline(__)?\b[ \t]*").search(head.source.code, head.start, head.end)
    assert found is not None
    return Span(head.source, *found.span())
