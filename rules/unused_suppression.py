"""A `cl-lint: ignore` comment that suppresses nothing, or names no rule.

A stale one would hide the next fault on its line. One for a rule that is switched off is not stale,
nor is one on a line that was left unchecked.

Bad:

```c
#if MODE == 1 // cl-lint: ignore[dead-branch]
#endif
```

Good:

```c
#if MODE != 0 || MODE != 1 // cl-lint: ignore[always-true-guard] kept for an old driver
#endif
```

Not reported:

```c
#if MODE == 1 // cl-lint: ignore[pinned-guard] that rule is off
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Earlier, Problem, Stage, all_rules, quoted
from cl_lint.spelling import did_you_mean

SEVERITY = "warning"
STAGE = Stage.LAST


def check(file: Analysis, earlier: Earlier) -> Iterator[Problem]:
    for suppression in file.suppressions:
        span = suppression.span
        if not suppression.rules:
            yield Problem(span, "this suppression names no rule", "write cl-lint: ignore[rule-name]")
        for name in suppression.rules:
            if name not in all_rules():
                yield Problem(span, f"there is no rule named {quoted(name)}", did_you_mean(name, all_rules()))
            elif name in earlier.stale.get(suppression, ()):
                yield Problem(span, f"this suppresses no {name} finding", f"remove {name} from the comment")
