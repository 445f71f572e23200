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

# What each directive takes, if it has an end.
_OPERANDS = {
    **dict.fromkeys(("else", "endif"), re.compile("")),
    **dict.fromkeys(("undef", "ifdef", "ifndef", "elifdef", "elifndef"), re.compile(rf"{tokens.NAME}\s*")),
    **dict.fromkeys(directives.INCLUDES, re.compile(r'(?:"[^"]*"|<[^>]*>)\s*')),
}
_OPERATOR = re.compile(r"&&|\|\||[=!]=|[<>&|]")


def check(file: Analysis) -> Iterator[Problem]:
    for directive in file.directives:
        text, operand = directive.text, _OPERANDS.get(directive.name)
        if operand and (used := operand.match(text)) and used.end() < len(text):
            yield _describe(file, directive, directive.part(used.end(), len(text)))


def _describe(file: Analysis, directive: Directive, extra: Span) -> Problem:
    name = directive.name
    message = f"#{name} ignores {quoted(extra.text)}"
    if name == "else" and (directives.is_else_if(directive) or extra.text.startswith("defined")):
        message += ", so the branch has no condition"
        advice, fix = "did you mean #elif?", _as_elif(file, directive)
    elif name.endswith("def") and name != "undef" and _OPERATOR.match(extra.text):
        message += " and tests only the first name"
        advice, fix = "use #if, with defined() for each name", _as_if(directive)
    else:
        fix = _as_comment(extra) if name in ("else", "endif") else None
        return Problem(extra, message, "remove it, or make it a comment", fix=fix)
    return Problem(extra, message, advice, severity="error", fix=fix, cause=directive)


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
    """The fix that writes an `#ifdef` as `#if`. Only a chain of names, whose meaning is plain, gets one."""
    tree = try_parse(directive.text)
    sides = list(tree.sides()) if tree else []
    is_chain = len(sides) > 1 and all(side.op in ("name", "defined") for side in sides)
    if directive.name not in ("ifdef", "elifdef") or not is_chain:
        return None
    names = [directive.part(side.start, side.end) for side in sides if side.op == "name"]
    edits = [replace(Span(directive.source, directive.name_start, directive.head.end), directive.name[:-3])]
    edits += [replace(name, f"defined({name.text})") for name in names]
    return Fix("test each name with defined()", tuple(edits), safe=False)
