"""A variable, function, type or macro that a build uses and does not declare.

That build does not compile. The name may be declared nowhere, in another function or only in the other
branch. It may be a macro after its `#undef`, or one that an arm of a chain forgets. It may come from a
macro's body or from pasting. Each name is reported once, at its first failing use.

It is reported if one of the [grounds](names.md#when-a-broken-build-is-a-finding) holds, and the rest is left
to `maybe-undeclared`. Unknown upper-case names, functions and types are taken to be the host's or the
compiler's, unless a change brings in one that [nobody could supply](names.md#in-a-change).

Bad:

```c
kernel void total(global float* out, global const float* in) {
    float sum = in[0] + in[1];
#if CLAMPED
    out[0] = min(old_sum, 1.0f);
#else
    out[0] = sum;
#endif
}
```

Good:

```c
kernel void total(global float* out, global const float* in) {
    float sum = in[0] + in[1];
#if CLAMPED
    out[0] = min(sum, 1.0f);
#else
    out[0] = sum;
#endif
}
```

Not reported:

```c
kernel void spread(global uint* p) {
#ifdef cl_intel_subgroups
    p[TILE] = intel_sub_group_block_read(p);
#endif
}
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Note
from cl_lint.rule import Problem, Stage

from . import _names

SEVERITY = "error"
STAGE = Stage.CONTEXT
NEEDS_PROGRAM = True
applies = _names.is_opencl_c


def check(file: Analysis) -> Iterator[Problem | Note]:
    for found in file.undeclared_names():
        yield found if isinstance(found, Note) else _names.undeclared(file, found)
