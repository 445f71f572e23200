"""A `#pragma OPENCL` that compilers ignore.

They warn at most, and only in the builds that reach it, so the extension stays off or the setting
unchanged. The forms are `EXTENSION name : enable` or `disable` (clang adds `begin` and `end`),
`EXTENSION all : disable`, and `FP_CONTRACT ON`, `OFF` or `DEFAULT`, with nothing after them. `_Pragma`
is read too. Extensions and vendors' own pragmas are open-ended, so an unknown name is not reported.
`--unsafe-fixes` writes the pragma that was plainly meant.

Bad:

```c
#pragma OPENCL EXTENSION cl_khr_fp16 enable
```

Good:

```c
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
```

Not reported:

```c
#pragma OPENCL EXTENSION cl_vendor_thing : enable
#pragma OPENCL SELECT_ROUNDING_MODE rte
#pragma unroll 4
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.finding import Fix
from cl_lint.heuristics.pragmas import flaw_of
from cl_lint.rule import Problem, replace
from cl_lint.source import effects
from cl_lint.source.file import Span

SEVERITY = "warning"


def check(file: Analysis) -> Iterator[Problem]:
    for span, text in _pragmas(file):
        if flaw := flaw_of(text, lambda name: name in file.declared.pins or file.names.is_defined(name)):
            advice = f"write `{flaw.meant}`" if flaw.meant else f"the form is `{flaw.form}`"
            fix = Fix("correct the pragma", (replace(span, flaw.meant),), safe=False) if flaw.meant else None
            yield Problem(span, f"compilers ignore this pragma: {flaw.reason}", advice, fix=fix)


def _pragmas(file: Analysis) -> Iterator[tuple[Span, str]]:
    """The place and text of each pragma outside parked code."""
    source = file.source
    yield from ((found.body, found.text) for found in file.directives if found.name == "pragma")
    if "_Pragma" not in source.code:
        return
    parked = [arm.arm.content for branch in file.branches for arm in branch.group.branches if arm.parked]
    for match in effects.PRAGMA_OPERATOR.finditer(source.code):
        if match[1] and not any(span.start <= match.start() < span.end for span in parked):
            yield Span(source, match.start(1) + 1, match.end(1) - 1), effects.destringized(match[1])
