"""A missing or stray `#endif`, or an `#elif` or `#else` after `#else`.

No build of the file compiles. Until it is mended, rules that depend on nesting are not run on the
file, and that is listed as unchecked. If a comment that is never closed has swallowed the
`#endif`, the finding points at it. If indents or `#endif` comments show which inner `#if` lost its
`#endif`, that is a related place.

Bad:

```c
#if USE_HALF
#define REAL half
#else
#define REAL float
```

Good:

```c
#if USE_HALF
#define REAL half
#else
#define REAL float
#endif
```

Not reported:

```c
/* #endif */
constant char text[] = "#if";
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.heuristics import missing_endif
from cl_lint.rule import Problem
from cl_lint.source import directives
from cl_lint.source.file import Span

SEVERITY = "error"


def check(file: Analysis) -> Iterator[Problem]:
    source = file.source
    # `#else if` and `#endf` upset the count, and have findings of their own.
    slips = tuple(
        directive
        for directive in (source.directives if file.outline.imbalances else ())
        if directives.is_else_if(directive)
        or (
            not directives.is_known(directive)
            and directives.suggestion(directive) in (*directives.OPENERS, "endif")
        )
    )
    for (kind, directive, other, group), sequel in missing_endif.causes(file.outline):
        name = f"#{directive.name}"
        if kind == "unclosed" and source.unclosed_comment is not None:
            opener = Span(source, source.unclosed_comment, source.unclosed_comment + 2)
            related = ((opener, "this comment is never closed"),)
            yield Problem(
                directive.span, f"this {name} has no #endif", "close the comment with */", related=related
            )
            return
        if kind == "unclosed":
            inner = group and missing_endif.likely_unclosed(group)
            hint = ((inner.span, "by the layout, this one may be what lost its #endif"),) if inner else ()
            message = f"this {name} has no #endif"
            yield Problem(directive.span, message, "add the #endif", related=hint, explained_by=slips)
        elif other is None:
            advice = "remove it, or look above for an #endif too many or a missing #if"
            yield Problem(directive.span, f"this {name} has no #if", advice, explained_by=slips)
        else:
            advice = "move the #else to the end, or remove one of the two"
            if sequel and sequel.kind == "unclosed":
                advice = f"an #endif is missing; it probably belongs before this {name}"
            elif sequel:
                advice = f"there is an #endif too many; an #if is probably missing before this {name}"
            related = ((other.span, "the #else is here"),)
            yield Problem(directive.span, f"this {name} comes after #else", advice, related=related)
