"""Two different files that share an include guard.

Whichever is included second is silently skipped. It happens when a header is copied and its guard
is not renamed. A file is compared with those in its folder and those it includes. If the guard
spells one file's name, only the other is reported. Otherwise, identical copies are not reported.
Nor are two programs, each with a kernel, that no file of the folder includes: they never meet.

Bad, beside `sums.h`:

```c
#ifndef SUMS_H
#define SUMS_H
int product(int a, int b);
#endif
```

```c sums.h
#ifndef SUMS_H
#define SUMS_H
int sum(int a, int b);
#endif
```

Good:

```c
#ifndef PRODUCTS_H
#define PRODUCTS_H
int product(int a, int b);
#endif
```

Not reported, since a default is no include guard:

```c
#ifndef GROUP
#define GROUP 64
#endif
```

```c sizes.h
#ifndef GROUP
#define GROUP 128
#endif
```
"""

import os
import re
from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem
from cl_lint.source.outline import Outline

SEVERITY = "warning"


def check(file: Analysis) -> Iterator[Problem]:
    if guard := file.outline.include_guard:
        for other in file.names.sharing_guard(guard.name):
            if _is_to_blame(file.outline, other):
                yield _problem(file.outline, other)
                break
    # Headers from different folders meet only in a file that includes both.
    first: dict[str, Outline] = {}
    for header, via in file.headers.items():
        if header.include_guard:
            earlier = first.setdefault(header.include_guard.name, header)
            if _apart(header, earlier) and _clash(header, earlier) and file.includes_both(earlier, header):
                yield _problem(header, earlier)._replace(via=via)


def _is_to_blame(outline: Outline, other: Outline) -> bool:
    if _owns(other) and not _owns(outline):
        return True
    # An owner is spared only if the other file will be told, which needs it in the same folder.
    return _clash(outline, other) and (_owns(other) or not _owns(outline) or _apart(outline, other))


def _clash(one: Outline, other: Outline) -> bool:
    return one.source.code.split() != other.source.code.split()


def _apart(one: Outline, other: Outline) -> bool:
    return os.path.dirname(one.source.path) != os.path.dirname(other.source.path)


def _owns(outline: Outline) -> bool:
    """Whether the guard ends with the file's own name."""
    assert outline.include_guard is not None
    stem = re.sub(r"[\W_]", "", os.path.splitext(os.path.basename(outline.source.path))[0]).upper()
    guard = outline.include_guard.name.replace("_", "").upper()
    return re.search(rf"{re.escape(stem)}(H|HPP|CL|CLH)?(INCLUDED)?$", guard) is not None


def _problem(outline: Outline, other: Outline) -> Problem:
    assert outline.include_guard is not None and other.include_guard is not None
    name, directive = outline.include_guard
    return Problem(
        directive.body,
        f"{name} is also the include guard of {os.path.basename(other.source.path)}, so one hides the other",
        "give each file a guard of its own",
        related=((other.include_guard.directive.span, "the same guard is here"),),
    )
