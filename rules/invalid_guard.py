"""A guard that does not compile, in all builds or in some.

The preprocessor takes integer expressions only: no floats, strings, casts, `sizeof` or `=`, and not
an empty one. A macro that is defined with no value in some configuration leaves a hole in
`#if MACRO`; the witness names that configuration. A header's default for an undeclared macro is not
held against a kernel, whose host may always pass the macro. A definition that breaks several guards
is one finding, at the definition.

Bad:

```c
#if DEVICE == 4
#define ON_GPU
#endif
#if ON_GPU
#endif
```

Good:

```c
#if DEVICE == 4
#define ON_GPU
#endif
#ifdef ON_GPU
#endif
```

Not reported:

```c
#if HOST_SUPPLIED(DEVICE, 2.5)
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Branch, GuardFault
from cl_lint.expr.parser import syntax_error
from cl_lint.rule import Problem, quoted
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive

from ._cut_short import blaming_backslashes
from ._one_definition import by_definition

SEVERITY = "error"


def check(file: Analysis) -> Iterator[Problem]:
    return blaming_backslashes(by_definition(file, "invalid-guard", _faulty(file), "do not compile"))


def _faulty(file: Analysis) -> Iterator[tuple[Problem, Definition | None]]:
    """Each guard that fails, with the definition that makes it fail."""
    broken = set()
    for branch in file.branches:
        if problem := _as_written(file, branch):
            broken.add(branch.directive)
            yield problem, None
    for event, guard in file.hazards():
        for fault in guard.condition.faults if event.directive not in broken else ():
            is_placeholder = fault.culprit is not None and file.host.replaces(fault.culprit.body)
            witness = None if is_placeholder else file.failing(event, guard, fault)
            if witness is not None:
                broken.add(event.directive)
                problem = _once_expanded(event.directive, fault)
                yield problem._replace(witness=witness, via=event.via), fault.culprit
                break


def _as_written(file: Analysis, branch: Branch) -> Problem | None:
    """A guard that no definition mends."""
    directive, condition = branch.directive, branch.condition
    if branch.written or condition.compiles:
        return None
    error = syntax_error(directive.text) if directive.name in ("if", "elif") else None
    span = directive.part(error.start, error.end) if error and error.end > error.start else directive.body
    advice = "write an integer expression"
    if directive.name.endswith("def"):
        advice = "write one name, without parentheses"
    elif directive.name == "elif" and not directive.text:
        advice = "did you mean #else?"
    message = f"this #{directive.name} does not compile: {error or condition.faults[0].reason}"
    return Problem(directive.body, message, advice, file.reaching(branch), label=(span, ""), cause=directive)


def _once_expanded(directive: Directive, fault: GuardFault) -> Problem:
    culprit = fault.culprit
    reason, advice = fault.reason, "make every macro in it expand to an integer expression"
    if culprit and culprit.body:
        reason = f"{culprit.name} expands to {quoted(culprit.body)}, and {reason}"
    elif culprit:
        reason = f"{culprit.name} is defined with no value"
        advice = f"test it with defined({culprit.name}), or define it as 1"
    related = ((culprit.span, f"{culprit.name} is defined here"),) if culprit and culprit.span else ()
    message = f"this #{directive.name} does not compile: {reason}"
    return Problem(directive.body, message, advice, related=related, cause=directive)
