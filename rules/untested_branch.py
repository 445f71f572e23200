"""A branch that no listed or recorded build takes.

With a [record](recording.md) or a [builds file](compiling.md#real-builds) of what the test suite compiles,
this says which code the tests never reach. It marks the outermost such branch, and the witness is the nearest
build that would take it. It needs no compiler. A branch that the device or the compiler chooses is left
alone, as are headers, branches that hold an `#error`, and those that no build can take.

Bad:

```text builds.txt
kernel.cl -DCHANNELS_LAST=0
```

```toml
builds = "builds.txt"
```

```c
#if CHANNELS_LAST
constant int stride = 1;
#endif
```

Good:

```text builds.txt
kernel.cl -DCHANNELS_LAST=0
kernel.cl -DCHANNELS_LAST=1
```

```toml
builds = "builds.txt"
```

```c
#if CHANNELS_LAST
constant int stride = 1;
#endif
```

Not reported:

```text builds.txt
kernel.cl -DCHANNELS_LAST=0
```

```toml
builds = "builds.txt"
```

```c
#ifdef cl_khr_fp64
constant double step = 0.5;
#endif
```
"""

import shlex
from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem, Stage

SEVERITY = "warning"
DEFAULT = False
STAGE = Stage.CONTEXT


def applies(file: Analysis) -> bool:
    return file.declared.settings.builds is not None and not file.is_header()


def check(file: Analysis) -> Iterator[Problem]:
    for branch, witness, origin, changes in file.untested_branches():
        if origin is None:
            advice = "no build of this kernel is listed; test one, and record or list it"
        else:
            advice = f"the nearest is the build at {origin}; test it with {shlex.join(changes)} too"
        yield Problem(branch.directive.span, "no listed build takes this branch", advice, witness)
