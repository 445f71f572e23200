"""Tokens after the end of a directive.

Compilers warn and ignore them. It is an error where that loses meaning: `#ifdef A && B` tests only
A, and `#else if B` tests nothing. It is a warning where the tokens are a label or a leftover.
`--fix` turns a label after `#endif` or `#else` into a comment. `--unsafe-fixes` rewrites
`#ifdef A && B` with `defined`, and `#else if` as `#elif`.

Bad:

```c
#ifdef WITH_BIAS && WITH_SCALE
#endif
```

Good:

```c
#if defined(WITH_BIAS) && defined(WITH_SCALE)
#endif
```

Not reported:

```c
#ifdef WITH_BIAS // && WITH_SCALE
#endif /* WITH_BIAS */
```
"""

import re
from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.expr.parser import try_parse
from cl_lint.finding import Fix
from cl_lint.rule import Problem, prepend, quoted, replace
from cl_lint.source import directives, tokens
from cl_lint.source.file import Directive, Span

SEVERITY = "warning"

_NAMED = re.compile(rf"{tokens.NAME}\s*")
_INCLUDED = re.compile(r'(?:"[^"]*"|<[^>]*>)\s*')
_OPERATOR = re.compile(r"&&|\|\||[=!]=|[<>&|]")


def check(file: Analysis) -> Iterator[Problem]:
    for directive in file.directives:
        name, text = directive.name, directive.text
        if name in ("else", "endif"):
            used = 0
        elif (
            name == "undef"
            or name in directives.INCLUDES
            or name in ("ifdef", "ifndef", "elifdef", "elifndef")
        ):
            match = (_INCLUDED if name in directives.INCLUDES else _NAMED).match(text)
            used = match.end() if match else len(text)
        else:
            continue
        if used < len(text):
            yield _describe(file, directive, directive.part(used, len(text)))


def _describe(file: Analysis, directive: Directive, extra: Span) -> Problem:
    name = directive.name
    message = f"#{name} ignores {quoted(extra.text)}"
    if name == "else" and (directives.is_else_if(directive) or extra.text.startswith("defined")):
        fix = _as_elif(file, directive)
        return Problem(
            extra,
            f"{message}, so the branch has no condition",
            "did you mean #elif?",
            severity="error",
            fix=fix,
            cause=directive,
        )
    if name.endswith("def") and name != "undef" and _OPERATOR.match(extra.text):
        advice = "use #if, with defined() for each name"
        return Problem(
            extra,
            f"{message} and tests only the first name",
            advice,
            severity="error",
            fix=_as_if(directive),
            cause=directive,
        )
    fix = _as_comment(extra) if name in ("else", "endif") else None
    return Problem(extra, message, "remove it, or make it a comment", fix=fix)


def _as_comment(label: Span) -> Fix | None:
    source = label.source
    rest = source.spliced[label.start : source.logical_line(label.start).end]
    # Behind `//`, a comment that goes on to the next line would turn into code.
    if "\n" in rest or source.unclosed_comment is not None or "#" in label.text:
        return None
    space = "" if source.spliced[label.start - 1].isspace() else " "
    return Fix("make it a comment", (prepend(label, f"{space}// "),), safe=True)


def _as_elif(file: Analysis, directive: Directive) -> Fix | None:
    keyword = re.match(r"if\b", directive.text)
    # With an #endif of its own it was meant as a nested #if, and #elif would not mend the file.
    if keyword is None or file.outline.imbalances or try_parse(directive.text[2:]) is None:
        return None
    span = Span(directive.source, directive.name_start, directive.text_start + 2)
    return Fix("write #elif", (replace(span, "elif"),), safe=False)


def _as_if(directive: Directive) -> Fix | None:
    """Only for a chain of names, whose meaning is plain."""
    tree = try_parse(directive.text)
    sides = list(tree.sides()) if tree else []
    if (
        directive.name not in ("ifdef", "elifdef")
        or len(sides) < 2
        or any(side.op not in ("name", "defined") for side in sides)
    ):
        return None
    edits = [replace(Span(directive.source, directive.name_start, directive.head.end), directive.name[:-3])]
    edits += [
        replace(directive.part(side.start, side.end), f"defined({side.name})")
        for side in sides
        if side.op == "name"
    ]
    return Fix("test each name with defined()", tuple(edits), safe=False)
