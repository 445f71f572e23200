"""A merge conflict that was committed.

The file holds both sides at once, so nothing else is reported in it until the conflict is resolved.

Bad, each marker starting its line:

```c
  <<<<<<< ours
  #define TILE 8
  =======
  #define TILE 16
  >>>>>>> theirs
```

Good:

```c
#define TILE 16
```

Not reported:

```c
/*
  <<<<<<< is how a conflict starts
*/
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.rule import Problem, Stage

SEVERITY = "error"
STAGE = Stage.TEXT


def check(file: Analysis) -> Iterator[Problem]:
    for marker in file.source.conflicts:
        yield Problem(marker, "this is an unresolved merge conflict", "keep one side, and delete the markers")
