"""An error that clang gives for a build of the kernel. Needs `--compile`.

Every branch is [put through clang](compiling.md), with stand-ins for the macros that the host would pass. An
error is reported if one of the [grounds](names.md#when-a-broken-build-is-a-finding) holds. If a
[doubt](compiling.md#doubts) stands, as when a stand-in has a part in it, it is listed as unchecked instead.
Where another rule reports the same fault, that one speaks alone.

Bad:

```c
kernel void shape(global float* v) {
#if CURVE == 1
    v[0] = sqrt(v[0])
#endif
}
```

Good:

```c
kernel void shape(global float* v) {
#if CURVE == 1
    v[0] = sqrt(v[0]);
#endif
}
```

Not reported:

```c
kernel void last(global float* out, global const VECTOR_T* in) {
#if FOUR_LANES
    out[0] = in[0].w;
#endif
}
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Earlier, Problem, Stage

SEVERITY = "error"
STAGE = Stage.BUILD
NEEDS_PROGRAM = True


def applies(file: Analysis) -> bool:
    return file.can_compile()


def check(file: Analysis, earlier: Earlier) -> Iterator[Problem]:
    for error in earlier.compiled.errors:
        build = f"the build at {error.origin} fails; " if error.origin else ""
        advice = f"{build}{file.ruling_out(error.mix)}reproduce with: {error.command}"
        yield Problem(error.span, error.message, advice, error.witness, error.notes)
