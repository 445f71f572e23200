"""The calls of macros and functions that some build gives the wrong number of arguments.

With `#if` inside a list, its length is a sum of conditions. Those that the call and the function share
cancel out, and dynamic programming over the rest gives the condition for each difference.
"""

from collections import Counter
from collections.abc import Iterator
from operator import contains
from typing import NamedTuple

from cl_lint.devices.builtins import is_builtin
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.suspects import limits
from cl_lint.suspects.formula import FailingBuild, Fault
from cl_lint.suspects.scan import NameScan
from cl_lint.syntax import stream
from cl_lint.syntax.facts import Call, Count, Signature
from cl_lint.syntax.stream import Item


class WrongCount(NamedTuple):
    """A call that has `given` arguments for the `wanted` parameters of what `declaration` declares."""

    name: str
    span: Span
    given: int
    wanted: int
    macro: Definition | None  # None for a function
    declaration: Span | None
    left_out: Span | None  # the parameter that seems to have no argument


def miscounted_calls(scan: NameScan) -> Iterator[tuple[Call, Fault]]:
    for included, call in scan.program.calls():
        fault = _fault(scan, included, call)
        if fault and scan.prover.may_be_certain(fault):
            yield call, fault.excusing(scan.after_missing_include(call.site))


def _fault(scan: NameScan, included: Cond, call: Call) -> Fault | None:
    place, when = logic.both(included, call.place), logic.both(included, call.when)
    if call.macro:  # its other definitions may fit
        return Fault(place, place, when)
    signatures = scan.program.signatures(call.name)
    if all(found.parameters == call.arguments for found in signatures) or is_builtin(call.name):
        return None
    fits = logic.any_of(logic.both(each.when, _equal(each.parameters, call.arguments)) for each in signatures)
    declared = logic.any_of(found.when for found in signatures)
    failing = logic.all_of([when, declared, logic.negate(fits)])
    unknown = logic.any_of(logic.both(found.when, found.unknown) for found in signatures)
    return Fault(place, logic.both(when if fits is FALSE else place, declared), failing, unknown)


def _equal(first: Count, second: Count) -> Cond:
    """When two lists have the same length. TRUE if there are too many conditions to tell."""
    weights = Counter(first.varying)
    weights.subtract(second.varying)
    terms = [(cond, weight) for cond, weight in weights.items() if weight]
    if len(terms) > limits.VARYING_COMMAS:
        return TRUE
    sums = {first.fixed - second.fixed: TRUE}
    for cond, weight in terms:
        before, sums = sums, {}
        for total, when in before.items():
            for step, side in ((weight, cond), (0, logic.negate(cond))):
                if (here := logic.both(when, side)) is not FALSE:
                    sums[total + step] = logic.either(sums.get(total + step, FALSE), here)
    return sums.get(0, FALSE)


def _length(count: Count, build: FailingBuild) -> int:
    return count.fixed + sum(map(build.has, count.varying))


def wrong_count(scan: NameScan, call: Call, build: FailingBuild) -> WrongCount | None:
    """The counts in one build, with its function read again. None if the call may be right after all."""
    given = _length(call.arguments, build)
    reader = scan.function(call.start, call.site, build.model)
    calls = reader.facts.calls.values()
    again = [c for c in calls if c[:2] == (call.name, Count(given)) and c.macro is call.macro]
    if not again:
        return None
    left_out = None
    if macro := call.macro:
        named = [name for name in macro.parameters or () if not name.endswith("...")]
        wanted, declaration = len(named), macro.span
    else:
        signatures = [found for found in scan.program.signatures(call.name) if build.has(found.when)]
        signature = min(signatures, key=lambda found: abs(_length(found.parameters, build) - given))
        wanted, declaration = _length(signature.parameters, build), signature.site.find(call.name)
        if _may_be_overloaded(scan, call.name, signature, build) or scan.program.is_own_local(call.name):
            return None
        arguments = _list_after(reader.items, again[0].site.token)
        if given < wanted and _may_carry_commas(scan, arguments):
            return None
        left_out = _left_out(scan, call.name, signature, build, arguments) if given + 1 == wanted else None
    return WrongCount(call.name, call.site.find(call.name), given, wanted, macro, declaration, left_out)


def _list_after(items: list[Item], at: int) -> list[list[str]]:
    """The words of each argument or parameter of the name at an index."""
    inside = items[at + 2 : (stream.group_end(items, at + 1) or at + 1) - 1]
    return [list(map(stream.head, part)) for part in stream.split_at_commas(inside)]


def _left_out(
    scan: NameScan, name: str, signature: Signature, build: FailingBuild, arguments: list[list[str]]
) -> Span | None:
    """The one parameter without which the most are named like their arguments."""
    items = scan.function(signature.start, signature.site, build.model).items
    names = [words[-1] for words in _list_after(items, items.index(name)) if words] if name in items else []
    scores = [sum(map(contains, arguments, names[:at] + names[at + 1 :])) for at in range(len(names))]
    best = [each for each, score in zip(names, scores, strict=True) if score == max(scores)]
    found = scan.program.locals(best[0]) if len(best) == 1 else []
    return next((each.site.find(best[0]) for each in found if each.start == signature.start), None)


def _may_be_overloaded(scan: NameScan, name: str, signature: Signature, build: FailingBuild) -> bool:
    """Whether the function is one of a set, whose other members may be in other fragments or the compiler."""
    directives = signature.site.code.source.directives
    if any(directive.name == "pragma" and "overloadable" in directive.text for directive in directives):
        return True
    reader = scan.function(signature.start, signature.site, build.model)
    words = [stream.head(item) for item in reader.items]
    at = words.index(name) if name in words else len(words)
    end = next((end for end in range(at, len(words)) if words[end] in ("{", ";")), len(words))
    return any("overload" in word.lower() for word in words[:end])


def _may_carry_commas(scan: NameScan, arguments: list[list[str]]) -> bool:
    """Whether an argument starts or ends with a list that the host may define."""
    for words in arguments:
        for word, beside in zip(words[:1] + words[-1:], (words[1:2], words[-2:-1]), strict=False):
            stands_apart = all(stream.is_name(other) or other in "()]" or other.isdigit() for other in beside)
            is_unknown = scan.program.declared(word) is FALSE and not scan.program.locals(word)
            is_hosts = stream.is_name(word) and stream.looks_like_macro(word) and not is_builtin(word)
            if is_hosts and stands_apart and is_unknown and word not in scan.tested:
                return True
    return False
