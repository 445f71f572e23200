"""An entry point or a kernel file that the host names, and that a change removes, renames or misspells.

The host then fails when it creates the kernel or reads the file. The finding is on the host's line, and also
shows the kernel. The rule runs only under `--since`: a name that no kernel has may come from a macro or a
generated file, so only a change can show that it is missing.

Bad, after a change:

```c before/kernel.cl
kernel void blur(global float* out) {}
```

```c
kernel void blur_rows(global float* out) {}
```

```cpp
void run() { kernel = clCreateKernel(program, "blur", &error); }
```

Good, after a change:

```c before/kernel.cl
kernel void blur(global float* out) {}
```

```c
kernel void blur_rows(global float* out) {}
```

```cpp
void run() { kernel = clCreateKernel(program, "blur_rows", &error); }
```

Not reported, since the change does not touch it:

```c
kernel void blur(global float* out) {}
```

```cpp
void run() { kernel = clCreateKernel(program, "generated", &error); }
```
"""

from collections.abc import Iterable

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem

SEVERITY = "error"


def check(file: Analysis) -> Iterable[Problem]:
    """A deleted kernel has no program, so `changes/contract.py` asks this of the change as a whole."""
    return ()
