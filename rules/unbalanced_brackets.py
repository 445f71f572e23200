"""A `()`, `[]` or `{}` that does not pair in some configuration.

That build fails, usually far from the cause. The finding is at the bracket to blame, and the witness
names the build. A macro's unpaired brackets count where it is used, and give one finding for the
macro, at its first use. Brackets that pair across correlated guards are fine. Of several sibling
groups with the same brackets on different undeclared macros, exactly one is assumed taken. A lost
backslash, or a `)"` that ends the kernel's raw string early, is named as the cause.

Bad:

```c
kernel void scale(global float* out) {
#if SCALED
    for (int i = 0; i < 4; i++) {
        out[i] *= 2;
#endif
    }
}
```

Good:

```c
kernel void scale(global float* out) {
#if SCALED
    for (int i = 0; i < 4; i++) {
        out[i] *= 2;
    }
#endif
}
```

Not reported:

```c
#if USE_HALF
kernel void fill(global half* out) {
#endif
#if USE_FLOAT
kernel void fill(global float* out) {
#endif
    out[0] = 0;
}
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem, Stage
from cl_lint.source.brackets import OPENERS, PARTNER

from ._cut_short import blaming_backslashes, early_ends

SEVERITY = "error"
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    yield from early_ends(file.outline, in_conditional=False)
    yield from blaming_backslashes(_unpaired(file))


def _unpaired(file: Analysis) -> Iterator[Problem]:
    for char, span, witness, macro, left_out, group in file.bracket_faults():
        fate = "is never closed" if char in OPENERS else "closes nothing"
        advice = f"add the `{PARTNER[char]}`, or remove the `{char}`"
        related = [(group.span, "the brackets depend on this group")] if group else []
        if macro:
            message = f"the macro {macro.name} has a `{char}` that {fate}"
            if left_out:
                message = f"the macro {macro.name} lacks the `{char}` that its other definition has"
            related = [(macro.span, f"{macro.name} is defined here")] if macro.span else []
            advice = "pair the brackets in the macro's definition"
        elif left_out:
            message = f"some builds leave out this `{char}` but keep its `{PARTNER[char]}`"
            advice = "put both brackets under the same condition"
        else:
            message = f"this `{char}` {fate} in some builds" if group else f"this `{char}` {fate}"
        yield Problem(span, message, advice, witness, tuple(related), explained_by=(group,) if group else ())
