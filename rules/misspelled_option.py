"""An option of the host's that no kernel reads, one slip from a name that nothing passes.

The kernel then sees its default, or 0, in every build. The host's source is found in the repository, or
named by `host-sources`; `--no-host` turns the rule off. Members of a family (FP16 and FP32, `_H` and `_W`)
are not slips, nor is a name that the host goes on to build, as in `"-DPAGE_" << i`. This is a judgement,
not a proof.

Bad:

```cpp
options += " -DROWS_ALINED=1";
```

```c
#if ROWS_ALIGNED
#endif
```

Good:

```cpp
options += " -DROWS_ALIGNED=1";
```

```c
#if ROWS_ALIGNED
#endif
```

Not reported:

```cpp
options += " -DSTRIDE_H=1";
```

```c
#if STRIDE_W
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.heuristics.typos import is_typo
from cl_lint.rule import Problem, Stage
from cl_lint.source.file import Span
from cl_lint.source.tokens import find_word

SEVERITY = "warning"
STAGE = Stage.CONTEXT


def check(file: Analysis) -> Iterator[Problem]:
    for passed, read in file.host.near_misses(file.source):
        start = find_word(file.source.code, read) if is_typo(passed, read) or is_typo(read, passed) else -1
        if start < 0 or not file.takes_from_host(read) or file.host.evidence(read):
            continue
        if place := file.host.unread_option(passed):
            yield Problem(
                Span(file.source, start, start + len(read)),
                f"nothing passes {read}; the host passes {passed}, which no kernel reads",
                f"spell it {read} in the host, or {passed} here",
                related=((place, f"{passed} is passed here"),),
                cause=read,
            )
