"""A macro or function that a build calls with too few or too many arguments.

That build does not compile. It covers function-like macros and the program's own functions, with `#if`
inside either list and with macros that carry commas. Which builds count is as for `undeclared-name`.
Overloaded and variadic functions are left alone, and so is a short call with one of the host's macros
as an argument, since that may hold several.

Bad:

```c
#define AT(row, column) ((row) * 16 + (column))
kernel void zero(global int* p) {
#if TRANSPOSED
    p[AT(1)] = 0;
#endif
}
```

Good:

```c
#define AT(row, column) ((row) * 16 + (column))
kernel void zero(global int* p) {
#if TRANSPOSED
    p[AT(1, 0)] = 0;
#endif
}
```

Not reported:

```c
float shade(float base
#if TEXTURED
    , float texel
#endif
    ) { return base; }
kernel void paint(global float* p) {
    p[0] = shade(p[1]
#if TEXTURED
        , p[2]
#endif
    );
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
    for found in file.wrong_counts():
        if isinstance(found, Note):
            yield found
            continue
        call, verdict, rival_causes = found
        failing, shown = _names.grounds(verdict)
        kind = "macro" if call.macro else "function"
        wanted = "1 argument" if call.wanted == 1 else f"{call.wanted} arguments"
        if call.macro and call.macro.variadic:
            wanted = f"at least {wanted}"
        through = "" if call.span.text == call.name else f" by {call.span.text}"
        declared = [(call.declaration, f"`{call.name}` is declared here")] if call.declaration else []
        declared += [(call.left_out, "this parameter seems to have no argument")] if call.left_out else []
        yield Problem(
            call.span,
            f"the {kind} `{call.name}` takes {wanted} and is given {call.given}{through}{failing}",
            "make the call and the parameters agree in every build",
            verdict.build.witness,
            (*declared, *shown),
            explained_by=rival_causes,
            subject=call.name,
        )
