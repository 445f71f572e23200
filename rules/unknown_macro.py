"""A tested name that no kernel, host source, setting or compiler supplies.

The guard sees 0 in every build: the option was renamed or removed on the host. The rule runs only
when `host-sources` is set. A name counts as supplied if a host source holds it, or if one expression
there could build it from its string literals, such as `"-DUSE_" + name` or `"%s_SIZE"`.

Bad:

```toml
host-sources = ["*.cpp"]
```

```cpp
options += " -DWITH_BIAS=1";
```

```c
#if WITH_OFFSET
#endif
```

Good:

```toml
host-sources = ["*.cpp"]
```

```cpp
options += " -DWITH_OFFSET=1";
```

```c
#if WITH_OFFSET
#endif
```

Not reported:

```toml
host-sources = ["*.cpp"]
```

```cpp
options += " -DSRC" + std::to_string(i) + "_STRIDE=" + stride;
```

```c
#if SRC0_STRIDE && defined(cl_khr_fp64)
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Note
from cl_lint.devices import opencl
from cl_lint.rule import Problem

SEVERITY = "warning"


def applies(file: Analysis) -> bool:
    return bool(file.declared.settings.host_sources)


def check(file: Analysis) -> Iterator[Problem | Note]:
    seen = set(file.declared.assumed_names)
    for branch, name, span in file.tested_names:
        if name in seen or not file.is_free(branch, name):
            continue
        seen.add(name)
        if opencl.compiler_may_define(name) or name in opencl.TYPE_NAMES:
            continue
        if file.host.evidence(name) or file.names.is_defined(name):
            continue
        if file.follows_missing_include(branch):
            yield Note(span, f"nothing supplies {name}, unless an include that was not read does")
            continue
        advice = "correct the name, remove the guard, or declare the macro in the settings"
        yield Problem(
            span, f"no kernel, host source, setting or compiler supplies {name}", advice, cause=name
        )
