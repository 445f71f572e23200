"""An include that is not found, where a file one slip or a letter case away is.

Every build that reaches it fails; with a wrong letter case, only on systems that tell cases apart,
though it is reported on all. The slip may be in a folder's name. Any other missing include is only
listed as unchecked: a system header, one of a family (`tile8.h` beside `tile4.h`), one that the
project has in another folder, or one that is generated. `--unsafe-fixes` writes the right name.
Under `--since`, three more are reported: a header that the change deletes; one that is on disk, but that the
commit lacks and git does not ignore; and a new quoted include that no other file of the repository names.

Bad, beside `tables.h`:

```c
#include "tabels.h"
```

```c tables.h
constant int table[1] = {0};
```

Good:

```c
#include "tables.h"
```

```c tables.h
constant int table[1] = {0};
```

Not reported:

```c
#include "generated_config.h"
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.finding import Fix
from cl_lint.rule import Problem, replace
from cl_lint.spelling import difference

SEVERITY = "error"
_LOST = {
    "deleted": ("is deleted by this change", "restore it, or drop the #include"),
    "not added": (
        "is on disk, but not in the commit",
        "`git add` it, or if it is generated, list it in .gitignore",
    ),
    "unknown": (
        "is not found, and no file, template or build script of the repository names it",
        "add the file, or if it is a library's, list it in `system-includes`",
    ),
}


def check(file: Analysis) -> Iterator[Problem]:
    for directive, name, right, witness in file.misnamed_includes():
        if name.lower() == right.lower():
            message = f"{name} differs from {right} in letter case, so not every system finds it"
        else:
            message = f"{name} is not found, and is one slip from {right}"
        # Of a name that macros build, the directive may hold only the wrong part.
        start = name.rfind("/", 0, difference(name, right)[0]) + 1
        fix = None
        if directive.text.count(name[start:]) == 1:
            offset = directive.text.index(name[start:])
            written = directive.part(offset, offset + len(name) - start)
            fix = Fix(f"include {right}", (replace(written, right[start:]),), safe=False)
        yield Problem(directive.body, message, f"did you mean {right}?", witness, fix=fix)
    for directive, name, cause, witness in file.lost_includes():
        message, advice = _LOST[cause]
        yield Problem(directive.body, f"{name} {message}", advice, witness)
