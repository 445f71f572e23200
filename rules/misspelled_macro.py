"""A tested name that is rare, defined nowhere and one slip from a name in use.

An undefined name is 0 in a guard, so a typo silently switches a branch off. The right name is
sought in the file, its includes, the other kernels and headers of its folder, the settings, and the
names that OpenCL and its compilers define. Members of a family (FP16 and FP32, S8 and U8, `_H` and
`_W`, SUB and RSUB, NHWC and NCHW, `__SPIR__` and `__SPIRV__`) are not slips, though NHCW is. Nor is
a second spelling that a guard accepts beside the first, or maps to it. After an include that was not
read, the name is unchecked. This is a judgement, not a proof: a name in the host's strings is
left alone, and any other can be declared in the settings. `--unsafe-fixes` applies the suggestion.

Bad:

```c
#define WITH_DROPOUT 1
#if WITH_DROPUOT
#endif
```

Good:

```c
#define WITH_DROPOUT 1
#if WITH_DROPOUT
#endif
```

Not reported:

```c
#define STRIDE_H 1
#if STRIDE_W
#endif
```
"""

from collections.abc import Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Branch, Note
from cl_lint.devices import opencl
from cl_lint.expr.tree import CHAINS
from cl_lint.finding import Fix
from cl_lint.groups import grouped
from cl_lint.heuristics.typos import could_be_sibling, could_be_vendor_sibling, is_typo, stem
from cl_lint.rule import Problem, replace
from cl_lint.source import tokens
from cl_lint.source.file import Directive

SEVERITY = "warning"

_LENGTHS = range(5, 100)
_RARE = 3


def check(file: Analysis) -> Iterator[Problem | Note]:
    places = grouped((name, (branch, span)) for branch, name, span in file.tested_names)
    for name, tests in places.items():
        right = _meant(file, tests[0][0], name)
        if right is None or any(_accepts_both(branch, name, right) for branch, _ in tests):
            continue
        for branch, span in tests:
            if file.follows_missing_include(branch):
                reason = f"{name} is one slip from {right}, unless an include that was not read defines it"
                yield Note(span, reason)
                continue
            yield Problem(
                span,
                f"{name} is defined nowhere, and is one slip from {right}",
                f"did you mean {right}?",
                fix=Fix(f"replace {name} with {right}", (replace(span, right),), safe=False),
                cause=name,
            )


def _accepts_both(branch: Branch, name: str, right: str) -> bool:
    """Whether the guard knows of both spellings: it tests them alike, or defines one given the other."""
    if _plain(branch.text) in ([name], ["defined", name]):
        changes = [item for item in branch.arm.items if isinstance(item, Directive)]
        if [item.name for item in changes if item.macro == right] == ["define"]:
            return True
    for chain in branch.written.walk() if branch.written else ():
        if chain.op in CHAINS:
            operands = [_plain(branch.directive.text[node.start : node.end]) for node in chain.args]
            odd = (operand for operand in operands if name in operand)
            if any([right if word == name else word for word in operand] in operands for operand in odd):
                return True
    return False


def _plain(text: str) -> list[str]:
    return [token for token in tokens.split(text) if token not in "()"]


def _meant(file: Analysis, branch: Branch, name: str) -> str | None:
    is_known = name in opencl.KNOWN_NAMES or name in opencl.TYPE_NAMES
    if len(name) not in _LENGTHS or is_known or not file.is_free(branch, name):
        return None
    here = file.names.local_usage(name)
    if here.other or here.tested > _RARE:
        return None
    given = {*file.declared.domains, *file.declared.pins}
    close = [other for other in sorted(file.names.near(name) | given) if is_typo(name, other)]
    close = [other for other in close if not _is_another_name(file, branch, name, other)]
    if not close or ((evidence := file.host.evidence(name)) and evidence.whole):
        return None
    usage = file.names.usage(name)
    # A slip is seldom made in two files, and a plural is often a name of its own.
    if usage != here:
        return None
    close = [other for other in close if usage.tested == 1 or name.rstrip("Ss") != other.rstrip("Ss")]
    scores = {other: _standing(file, other, other in given, usage.tested) for other in close}
    return max((other for other in close if scores[other]), key=scores.__getitem__, default=None)


def _is_another_name(file: Analysis, branch: Branch, name: str, other: str) -> bool:
    # Names that are tested side by side may be alternatives.
    is_beside = any(other in tokens.names(each.directive.text) for each in branch.group.branches)
    if (is_beside and could_be_sibling(name, other)) or file.names.has_word(stem(name, other), name):
        return True
    return could_be_vendor_sibling(name, other) and not file.names.is_defined(other)


def _standing(file: Analysis, name: str, given: bool, to_beat: int) -> int:
    """How well established a macro's name is; 0 if no better than the suspect."""
    usage = file.names.usage(name)
    uses = usage.tested + usage.other
    if given or usage.defined or name in opencl.KNOWN_NAMES:
        return uses + 1
    return uses if uses > to_beat and (usage.tested or name.isupper()) else 0
