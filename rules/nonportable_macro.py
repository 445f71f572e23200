"""A macro that some OpenCL compilers refuse or read differently.

OpenCL C forbids variadic macros through version 2.0, C leaves a `defined` that comes from expansion
undefined, and a built-in macro may not be redefined. Compilers based on clang accept all three, so
the rule is off by default. A fallback under `#ifndef` is not a redefinition.

Bad:

```c
#define LOG(...) printf(__VA_ARGS__)
```

Good:

```c
#define LOG(format, value) printf(format, value)
```

Not reported:

```c
#ifndef M_PI_F
#define M_PI_F 3.14159274f
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Branch
from cl_lint.devices import opencl
from cl_lint.heuristics import idioms
from cl_lint.rule import Problem

SEVERITY = "warning"
DEFAULT = False


def check(file: Analysis) -> Iterator[Problem]:
    for definition, branch in file.own_definitions.items():
        name = definition.name
        if definition.variadic:
            fault = "is variadic, which OpenCL C forbids through 2.0"
            advice = "give it a fixed number of parameters"
        elif "defined" in definition.tokens:
            fault = "expands to `defined`, which C leaves undefined"
            advice = f"define {name} as 0 or 1 under an #if"
        elif name in opencl.STANDARD_NAMES and not _is_fallback(branch, name):
            fault = "is an OpenCL built-in, and this redefines it"
            advice = "rename it, or wrap it in #ifndef"
        else:
            continue
        if definition.span:
            yield Problem(definition.span, f"{name} {fault}", advice)


def _is_fallback(branch: Branch | None, name: str) -> bool:
    """Whether a guard on the way to a branch asks if the name is defined."""
    return branch is not None and any(name in idioms.tested_for_definition(test) for test, _ in branch.path())
