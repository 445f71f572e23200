"""Conditionals that do not pair: which of the symptoms share a cause."""

from bisect import bisect_left

from cl_lint.source.file import Directive
from cl_lint.source.outline import Conditional, Imbalance, ImbalanceKind, Item, Outline

_ITEMS_BACK = 200


def causes(outline: Outline) -> list[tuple[Imbalance, Imbalance | None]]:
    """The first symptom of each slip, with the unclosed or stray directive that it accounts for."""
    found: list[tuple[Imbalance, Imbalance | None]] = []
    waiting: list[int] = []  # those that a stray #endif or an unclosed #if would follow from
    groups = set()
    for item in outline.imbalances:
        if item.kind is ImbalanceKind.AFTER_ELSE and item.group in groups:
            continue
        if item.kind is ImbalanceKind.AFTER_ELSE or not (waiting and _follows(item, found[waiting[-1]][0])):
            groups.add(item.group)
            if item.kind is not ImbalanceKind.UNCLOSED and item.directive.name != "endif":
                waiting.append(len(found))
            found.append((item, None))
        elif item.kind is ImbalanceKind.UNCLOSED or item.directive.name == "endif":
            index = waiting.pop()
            found[index] = (found[index][0], item)
    return found


def _follows(item: Imbalance, earlier: Imbalance) -> bool:
    if item.kind is ImbalanceKind.UNCLOSED:
        return earlier.kind is ImbalanceKind.AFTER_ELSE and item.directive.start < earlier.directive.start
    return earlier.kind is ImbalanceKind.STRAY or item.directive.name == "endif"


def early_endif(outline: Outline, stray: Directive) -> Directive | None:
    """The `#endif` of the nearest conditional above that a stray directive could have belonged to."""
    index = bisect_left(outline.items, stray.start, key=_start)
    for item in reversed(outline.items[max(0, index - _ITEMS_BACK) : index]):
        if isinstance(item, Conditional) and (stray.name == "endif" or item.arms[-1].kind != "else"):
            return item.endif
    return None


def _start(item: Item) -> int:
    return item.arms[0].directive.start if isinstance(item, Conditional) else item.start
