"""An `#error` message that is not in double quotes.

This is legal C, and such a message prints as written. The risk is in what prose contains: a lone
apostrophe or quote is undefined behaviour, and gcc warns about it even in skipped code, so that
case is an error and is reported under `#if 0` too. `--fix` quotes and escapes the message. If your
project writes bare messages on purpose, ignore this rule.

Bad:

```c
#if MODE == 3
#error mode 3 isn't written yet
#endif
```

Good:

```c
#if MODE == 3
#error "mode 3 isn't written yet"
#endif
```

Not reported:

```c
#if MODE == 3
#error "in two " "parts" // a comment
#endif
```
"""

import re
from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.finding import Fix
from cl_lint.rule import Problem, append, prepend
from cl_lint.source import tokens
from cl_lint.source.file import Directive, Span

SEVERITY = "warning"

_STRING = re.compile(tokens.STRING)


def check(file: Analysis) -> Iterator[Problem]:
    for directive in file.source.directives:
        words = tokens.split(directive.text) if directive.name == "error" else []
        if all(map(_STRING.fullmatch, words)):
            continue
        lone = None if tokens.is_closed_quote(words[-1]) else re.match("L?(['\"])", words[-1])
        yield Problem(
            directive.body,
            f"this #error message has an unmatched {lone[1]}, which is undefined even in skipped code"
            if lone
            else "this #error message is not in double quotes",
            "put the message in double quotes",
            severity="error" if lone else None,
            fix=_quote(directive),
        )


def _quote(directive: Directive) -> Fix | None:
    source, message = directive.source, directive.body
    # The `//` of a URL starts a comment, but its author meant it as text.
    if url := re.compile(r"(?<=\w:)//\S*").match(source.spliced, message.end):
        line_end = source.logical_line(message.start).end
        rest = re.split(r"\s(?://|/\*)", source.spliced[url.start() : line_end])[0]
        message = Span(source, message.start, url.start() + len(rest.rstrip()))
    text = source.spliced[message.start : message.end]
    if "\n" in text or (source.wrapped and ')"' in text):
        return None
    # In a raw string, `)"` would end the kernel.
    closing = ' "' if source.wrapped and text.endswith(")") else '"'
    if text.startswith('"') and _STRING.fullmatch(text + '"'):
        return Fix("close the quote", (append(message, closing),), safe=True)
    escapes = [
        prepend(Span(source, message.start + found.start(), message.end), "\\")
        for found in re.finditer(r'["\\]', text)
    ]
    return Fix("quote the message", (prepend(message, '"'), *escapes, append(message, closing)), safe=True)
