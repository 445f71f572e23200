"""A name that is undeclared only if the host combines certain options.

The declaration and the use are under guards on different macros. Often the host never asks for the one
without the other, and nothing in the kernel says so, which is why this rule is off by default. Declare
the macros' values, and `undeclared-name` reports the builds that really fail. If the options are linked,
say so with `assume`.

Bad:

```c
#if INPUT_PACKED
float unpack(uchar v) { return v / 255.0f; }
#endif
kernel void amplify(global float* out, global const uchar* gain) {
#if GAIN_PACKED
    out[0] *= unpack(gain[0]);
#endif
}
```

Good:

```c
#if INPUT_PACKED || GAIN_PACKED
float unpack(uchar v) { return v / 255.0f; }
#endif
kernel void amplify(global float* out, global const uchar* gain) {
#if GAIN_PACKED
    out[0] *= unpack(gain[0]);
#endif
}
```

Not reported:

```c
kernel void pick(global int* p) {
#if SAVED == 0
    int v = 0;
#elif SAVED == 1
    int v = 1;
#endif
    p[0] = v;
}
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Note
from cl_lint.rule import Problem, Stage

from . import _names

SEVERITY = "warning"
DEFAULT = False
STAGE = Stage.CONTEXT
NEEDS_PROGRAM = True
applies = _names.is_opencl_c

_HELP = "if no host asks for this build, declare the macros' values in the settings, or `assume` their link"


def check(file: Analysis) -> Iterator[Problem | Note]:
    for found in file.maybe_undeclared_names():
        if isinstance(found, Note):
            yield found
            continue
        problem = _names.undeclared(file, found)
        yield problem._replace(help=f"{problem.help}; {_HELP}")
