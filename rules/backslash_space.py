r"""A line that fails to continue: blanks follow its backslash, or the backslash is lost.

After blanks, by the standard the line does not continue. gcc and clang continue it with a warning, and other
OpenCL compilers fail, so the kernel builds on one driver and not the next. A backslash in a comment
is reported only if it swallows a line of code. `--fix` drops the blanks.

It is an error where a `#define` or a guard ends with no backslash, or with a comment after it, and the
next line makes sense only as its rest. `--unsafe-fixes` adds the backslash. If the loss also breaks
brackets or the guard, that rule reports it instead, in the same words.

Bad, where `·` is a space:

```c
#define SUM(a, b) \·
    ((a) + (b))
```

Good:

```c
#define SUM(a, b) \
    ((a) + (b))
```

Not reported:

```c
/*  /\·
   /__\·
*/
```
"""

from bisect import bisect_left
from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.finding import Edit, Fix
from cl_lint.heuristics.lost_backslash import cut_short
from cl_lint.rule import Problem
from cl_lint.source.file import Source, Span

from ._cut_short import lost_backslash

SEVERITY = "warning"


def check(file: Analysis) -> Iterator[Problem]:
    yield from _blanks(file.source)
    for cut in filter(None, map(cut_short, file.directives)):
        if cut.certain:
            yield lost_backslash(cut)._replace(cause=None, explained_by=(cut.directive,))


def _blanks(source: Source) -> Iterator[Problem]:
    for index, (offset, blanks) in enumerate(source.splices):
        if not blanks:
            continue
        line, column = source.backslash(index)
        if _harmless(source, offset, line):
            continue
        end = (line, column + 1 + blanks)
        yield Problem(
            Span(source, offset, offset),
            "blanks follow this backslash, so not every compiler continues the line",
            "remove the blanks after the backslash",
            fix=Fix("remove the blanks", (Edit((line, column + 1), end, ""),), safe=True),
            place=((line, column), end),
        )


def _harmless(source: Source, offset: int, line: int) -> bool:
    """Whether a backslash is in a comment, and continuing its line swallows no code."""
    index = bisect_left(source.comments, (offset,)) - 1
    if index < 0:
        return False
    start, end = source.comments[index]
    if source.spliced[start + 1] == "*":
        return offset < end
    following = source.lines[line].strip()
    return offset <= end and (not following or following.startswith("//"))
