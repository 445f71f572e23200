"""A type name in a guard, as in `#if T == float`.

The preprocessor knows no types. Every name that is not a macro is 0, so `T == float` and
`T == half` are both true when T is a type. Pass a number or a flag beside the type.

Bad:

```c
#if REAL == float
#endif
```

Good:

```c
#if REAL_IS_FLOAT
#endif
```

Not reported:

```c
#define IS_float 1
#define IS(type) IS_##type
#if IS(float) && !defined(half)
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.devices import opencl
from cl_lint.rule import Problem

SEVERITY = "error"


def check(file: Analysis) -> Iterator[Problem]:
    for branch, tree in file.written_guards:
        directive = branch.directive
        types = (node for node in tree.walk() if node.op == "name" and node.name in opencl.TYPE_NAMES)
        if node := next((node for node in types if file.is_free(branch, node.name)), None):
            message = f"`{node.name}` is a type, and every type name is 0 in a guard"
            advice = "pass a number or a flag that says which type it is, and test that"
            label = directive.part(node.start, node.end), "this is 0"
            yield Problem(directive.body, message, advice, label=label, cause=directive)
