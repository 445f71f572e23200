"""A tested name that no kernel, host source, setting or compiler supplies.

The guard sees 0 in every build: the option was renamed or removed on one side. Under `--since`, the rule
reports a flag that the host passed before the change and no longer does, and a flag that is renamed in the
kernel alone. It shows both places.

Otherwise it runs only when `host-sources` is set. A name then counts as supplied if a host source holds it,
or if one expression there could build it from its string literals, such as `"-DUSE_" + name` or `"%s_SIZE"`.

Bad:

```toml
host-sources = ["*.cpp"]
```

```cpp
options += " -DWITH_BIAS=1";
```

```c
#if WITH_OFFSET
#endif
```

Good:

```toml
host-sources = ["*.cpp"]
```

```cpp
options += " -DWITH_OFFSET=1";
```

```c
#if WITH_OFFSET
#endif
```

Not reported:

```toml
host-sources = ["*.cpp"]
```

```cpp
options += " -DSRC" + std::to_string(i) + "_STRIDE=" + stride;
```

```c
#if SRC0_STRIDE && defined(cl_khr_fp64)
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Note
from cl_lint.devices import opencl
from cl_lint.rule import Problem
from cl_lint.source import tokens
from cl_lint.source.directives import GUARDS
from cl_lint.source.file import Span

SEVERITY = "warning"


def applies(file: Analysis) -> bool:
    return bool(file.declared.settings.host_sources or file.before)


def check(file: Analysis) -> Iterator[Problem | Note]:
    seen = set(file.declared.assumed_names)
    for branch, name, span in file.tested_names:
        if name in seen or not file.is_free(branch, name):
            continue
        seen.add(name)
        if opencl.compiler_may_define(name) or name in opencl.TYPE_NAMES:
            continue
        if problem := _set_apart(file, name, span):
            yield problem
        elif (
            not file.declared.settings.host_sources or file.host.evidence(name) or file.names.is_defined(name)
        ):
            continue
        elif file.follows_missing_include(branch):
            yield Note(span, f"nothing supplies {name}, unless an include that was not read does")
        else:
            advice = "correct the name, remove the guard, or declare the macro in the settings"
            message = f"no kernel, host source, setting or compiler supplies {name}"
            yield Problem(span, message, advice, cause=name, subject=name)


def _set_apart(file: Analysis, name: str, span: Span) -> Problem | None:
    """A guard whose flag a change has dropped in the host, or renamed in the kernel."""
    if file.review is None or (before := file.before) is None:
        return None
    if name in file.new_names:
        old = _name_on_the_old_line(file, span)
        place = file.host.passes(old) if old and not file.host.evidence(name) else None
        if place is None or file.host.repository.is_anywhere(name, [file.source.identity]):
            return None
        message = f"nothing passes {name}; the host still passes {old}, which this guard tested"
        advice, note = "rename it in the host too", f"{old} is passed here"
    else:
        has_changed = file.review.has_other_options(lambda other: other == name)
        place = file.host.dropped(name, before.host) if has_changed else None
        if place is None:
            return None
        message = f"the host no longer passes {name}, which this guard tests"
        advice, note = "pass it again, or remove the guard", f"before the change, {name} was passed here"
    return Problem(span, message, advice, related=((place, note),), cause=name, subject=name)


def _name_on_the_old_line(file: Analysis, span: Span) -> str | None:
    """A name that the guard had in this place before the change, and that the file no longer has."""
    assert file.review is not None and file.before is not None
    guards = (it for it in file.before.source.directives if file.review.lines.comes_from(span, it.span))
    names = (name for guard in guards if guard.name in GUARDS for name in tokens.names(guard.text))
    return next((name for name in names if name.encode() not in file.source.words), None)
