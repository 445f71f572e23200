"""An `#ifdef` on a flag that is always defined, and is 0 when it is off.

The branch is compiled even when the flag is off. A test before use is not reported: an `#ifdef`
whose group gives the macro a default, reads it, undefines it or raises an `#error`, and
`defined(X) && X`.

Bad:

```c
#ifndef HAS_DOT
#define HAS_DOT 0
#endif
#ifdef HAS_DOT
int fast;
#endif
```

Good:

```c
#ifndef HAS_DOT
#define HAS_DOT 0
#endif
#if HAS_DOT
int fast;
#endif
```

Not reported:

```c
#define HAS_DOT 0
#if defined(HAS_DOT) && HAS_DOT
int fast;
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Branch
from cl_lint.heuristics import idioms
from cl_lint.rule import Problem, Stage
from cl_lint.source.definition import Definition, Origin

SEVERITY = "warning"
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    for branch, name, span in file.tested_names:
        if file.is_free(branch, name) or not _only_asks_if_defined(branch, name):
            continue
        leaves = file.definitions(branch, name)
        written = [leaf for leaf in leaves if isinstance(leaf, Definition) and leaf.origin is Origin.SOURCE]
        values = [leaf.body.strip("() ") if leaf.parameters is None else "" for leaf in written]
        declared = None in leaves and 0 in file.declared.domains.get(name, ())
        if not (declared or ("0" in values and set(values) <= {"0", "1"})):
            continue
        if not file.always_defined(branch, name) or idioms.handles(branch, name):
            continue
        zero = written[values.index("0")].span if "0" in values else None
        defined = "declared as always defined" if declared else "always defined"
        yield Problem(
            span,
            f"{name} is {defined}, so this test cannot tell 0 from 1",
            f"test its value: `{name}` instead of `defined({name})`",
            file.where_zero(branch, name),
            ((zero, "0 means off here"),) if zero else (),
            cause=branch.directive,
        )


def _only_asks_if_defined(branch: Branch, name: str) -> bool:
    nodes = branch.written.walk() if branch.written else ()
    return all(node.op == "defined" for node in nodes if node.name == name)
