"""A missing or stray `#endif`, or an `#elif` or `#else` after `#else`.

No build of the file compiles. Until it is mended, rules that depend on nesting are not run on the
file, and that is listed as unchecked. Where an `#endif` is lacking, the finding stands at the `#if`
that most likely lost it, or that should be an `#elif` (which `--unsafe-fixes` writes). That is a
judgement, from what the guards test and define, brackets, indents and `#endif` comments, made for up
to 4 slips, while slips times conditional directives stay within 5,000. The place where the count
fails is a related place, and a suppression works at either. A comment that is never closed, or a `)"`
that ends the kernel's raw string before the `#endif`, is named as the cause.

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
from cl_lint.finding import Fix
from cl_lint.heuristics import missing_endif
from cl_lint.rule import Problem, prepend
from cl_lint.source import directives
from cl_lint.source.file import Directive, Span
from cl_lint.source.outline import Imbalance, ImbalanceKind, Outline

from ._cut_short import early_ends

SEVERITY = "error"


def check(file: Analysis) -> Iterator[Problem]:
    yield from early_ends(file.outline, in_conditional=True)
    if not file.outline.imbalances:
        return
    # `#else if` and `#endf` upset the count, and have findings of their own.
    slips = tuple(filter(_upsets_the_count, file.source.directives))
    causes = missing_endif.causes(file.outline)
    if file.source.unclosed_comment is None and (blamed := list(_blamed(file.outline, causes, slips))):
        yield from blamed
        return
    for imbalance, sequel in causes:
        if imbalance.kind is ImbalanceKind.UNCLOSED and file.source.unclosed_comment is not None:
            opener = Span(file.source, file.source.unclosed_comment, file.source.unclosed_comment + 2)
            related = ((opener, "this comment is never closed"),)
            yield _no_endif(imbalance.directive)._replace(help="close the comment with */", related=related)
            return
        yield _as_counted(file.outline, imbalance, sequel, slips)


def _upsets_the_count(directive: Directive) -> bool:
    if directives.is_known(directive):
        return directives.is_else_if(directive)
    return directives.suggestion(directive) in (*directives.OPENERS, "endif")


def _no_endif(directive: Directive) -> Problem:
    return Problem(directive.span, f"this #{directive.name} has no #endif", "add the #endif")


def _blamed(
    outline: Outline, causes: list[tuple[Imbalance, Imbalance | None]], slips: tuple[Directive, ...]
) -> Iterator[Problem]:
    """One problem for each of the likeliest repairs."""
    from cl_lint.heuristics.pairing import likeliest_repairs

    repairs = likeliest_repairs(outline)
    blamed = {repair.directive for repair in repairs}
    symptoms = (imbalance for imbalance, _ in causes if imbalance.directive not in blamed)
    counted = {imbalance.directive for imbalance, _ in causes}
    for should_be_elif, directive, other in sorted(repairs, key=lambda repair: repair.directive.start):
        problem = _no_endif(directive)
        if other and should_be_elif:
            problem = _if_for_elif(directive, other)
        elif other:
            problem = problem._replace(related=((other.span, "the #endif probably belongs before this"),))
        if directive not in counted and (symptom := next(symptoms, None)):
            problem = _showing_at(problem, symptom)
        yield problem._replace(explained_by=slips)


def _if_for_elif(directive: Directive, earlier: Directive) -> Problem:
    name = Span(directive.source, directive.name_start, directive.head.end)
    return Problem(
        directive.span,
        "an #endif is missing, and this #if reads like one more branch of the conditional before it",
        "did you mean #elif? If not, add an #endif before it",
        related=((earlier.span, "the branch before it is here"),),
        fix=Fix("write #elif", (prepend(name, "el"),), safe=False),
    )


def _showing_at(problem: Problem, symptom: Imbalance) -> Problem:
    span = symptom.directive.span
    fate = "is left open" if symptom.kind is ImbalanceKind.UNCLOSED else "comes after #else"
    note = (span, f"as a compiler counts, this #{symptom.directive.name} {fate}")
    others = [place for place in problem.related if place[0] != span]
    return problem._replace(related=(*others, note), symptom=span)


def _as_counted(
    outline: Outline, imbalance: Imbalance, sequel: Imbalance | None, slips: tuple[Directive, ...]
) -> Problem:
    """The problem at the place where a compiler meets it."""
    directive, name = imbalance.directive, f"#{imbalance.directive.name}"
    if imbalance.kind is ImbalanceKind.UNCLOSED:
        return _no_endif(directive)._replace(explained_by=slips)
    if imbalance.other is None:
        advice = "remove it, or look above for an #endif too many or a missing #if"
        end = missing_endif.early_endif(outline, directive)
        hint = ((end.span, "this #endif may have closed its conditional too soon"),) if end else ()
        return Problem(directive.span, f"this {name} has no #if", advice, related=hint, explained_by=slips)
    advice = "move the #else to the end, or remove one of the two"
    if sequel and sequel.kind is ImbalanceKind.UNCLOSED:
        advice = f"an #endif is missing; it probably belongs before this {name}"
    elif sequel:
        advice = f"there is an #endif too many; an #if is probably missing before this {name}"
    related = ((imbalance.other.span, "the #else is here"),)
    return Problem(directive.span, f"this {name} comes after #else", advice, related=related)
