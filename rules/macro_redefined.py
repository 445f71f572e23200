"""A macro that gets a different body while an earlier definition is in force.

Compilers warn and take the later one, so the earlier is silently lost; with `-Werror` the build
fails. It is reported when the new definition's condition implies that an earlier one is in force,
or the reverse, or when declared values allow both. Definitions under unrelated undeclared macros
are taken to be alternatives, even if a `-D` picks one. What a header defines only under an
undeclared option counts only against a kernel's own earlier definition, since the host may never
pass that option to this kernel.

Bad:

```c
#define ACCUM float
#if USE_DOUBLE
#define ACCUM double
#endif
```

Good:

```c
#if USE_DOUBLE
#define ACCUM double
#else
#define ACCUM float
#endif
```

Not reported:

```c
#if USE_HALF
#define REAL half
#endif
#if USE_FLOAT
#define REAL float
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem, Stage, quoted

SEVERITY = "warning"
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    for event, definition, earlier, witness, declared in file.redefinitions():
        was = quoted(earlier.body) if earlier.body else "empty"
        message = f"{definition.name} is redefined; it was {was}"
        if declared:
            message += ", and the declared values allow both"
        if earlier.span is None:
            message += ", from -D"
        yield Problem(
            definition.span or event.directive.span,
            message,
            "remove one definition, make the two exclusive, or #undef it first",
            witness,
            ((earlier.span, "the earlier definition is here"),) if earlier.span else (),
            explained_by=event.guards,
            via=event.via,
        )
