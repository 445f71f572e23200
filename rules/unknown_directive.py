"""A directive that does not exist, such as `#elseif`.

A build that reaches it fails, and one that skips it ignores it, so a mistyped `#elif` silently
drops its branch. Text under `#if 0` is not reported. `--unsafe-fixes` applies the suggestion when
it is plain.

Bad:

```c
#if FAST
#elseif SMALL
#endif
```

Good:

```c
#if FAST
#elif SMALL
#endif
```

Not reported:

```c
#if 0
# notes for later
#endif
#warning "slow path"
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.expr.parser import try_parse
from cl_lint.finding import Fix
from cl_lint.rule import Problem, replace
from cl_lint.source import directives, tokens
from cl_lint.source.file import Directive, Span

from ._cut_short import blaming_backslashes

SEVERITY = "error"


def check(file: Analysis) -> Iterator[Problem]:
    return blaming_backslashes(_unknown(file))


def _unknown(file: Analysis) -> Iterator[Problem]:
    for directive in file.directives:
        if directives.is_known(directive):
            continue
        nearest = directives.suggestion(directive)
        message = f"#{directive.name[:60]} is not a directive"
        advice = f"did you mean #{nearest}?" if nearest else "remove the line, or make it a comment"
        yield Problem(directive.head, message, advice, fix=_fix(file, directive), cause=directive)


def _fix(file: Analysis, directive: Directive) -> Fix | None:
    meant, text = directives.intended(directive), directive.text
    if meant is None or file.outline.imbalances:
        return None
    if meant in ("if", "elif"):
        fits = try_parse(text) is not None
    elif meant in ("ifdef", "ifndef", "undef"):
        fits = tokens.is_name(text)
    else:
        fits = (meant in ("else", "endif")) != bool(text)
    # The outline has taken it for that conditional only if it fits there.
    if not fits or (meant in ("elif", "else", "endif") and directive not in file.outline.recovered):
        return None
    name = Span(directive.source, directive.name_start, directive.head.end)
    return Fix(f"write #{meant}", (replace(name, meant),), safe=False)
