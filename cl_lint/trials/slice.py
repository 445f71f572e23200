"""The slice of a program that a change can break: all but the function bodies that do not rest on it.

C is read in one pass, and what a body declares ends with it. So an edit inside a body bears on that body
alone, and an edit at file scope on all that follows it. Clang gets the other bodies empty.

    int one(int i) { return i; }        emptied
    int two(int i) { return 2 * i; }    edited, so it stays
    int six(int i) { return 6; }        emptied
    typedef float real;                 edited
    real ten(void) { return 10; }       it follows that, so it stays
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import OF_AN_EXPRESSION, Kind
from cl_lint.groups import grouped
from cl_lint.proofs.engine import Engine
from cl_lint.source.directives import MIDDLES, OPENERS
from cl_lint.source.file import Span
from cl_lint.source.tokens import QUOTE
from cl_lint.syntax.facts import Facts

_MARK = re.compile(rf"[{{}}]|{QUOTE}|^[^\S\n]*#[^\S\n]*(?P<directive>\w*).*", re.MULTILINE)

_Bodies = dict[str, list[Span]]  # by path, and in order


class Slice(NamedTuple):
    """The bodies that are `emptied`. If all edits lie in bodies: those, and the code `after` the last."""

    emptied: Sequence[Span] = ()
    edited: Sequence[Span] = ()
    after: Sequence[Span] = ()

    def is_beside(self, error: Diagnostic) -> bool:
        """Whether an error can hide no fault in the edited bodies, so that it needs no mending."""
        span = error.span
        if not self.edited or span is None or any(body.holds(span) for body in self.edited):
            return False
        if error.kind is Kind.REJECTED:
            return False
        return error.kind in OF_AN_EXPRESSION or any(code.holds(span) for code in self.after)


WHOLE = Slice()


def slice_of(file: Engine) -> Slice:
    """The slice of a program under review. It is `WHOLE` if the builds have changed too."""
    review, before = file.review, file.before
    if not (review and before) or file.devices or review.has_other_options(file.syntax.mentions):
        return WHOLE
    bodies, old_bodies = _bodies(file), _bodies(before)
    kept = [line for each in review.lines.in_program(file) for line in each.changed + each.deletions]
    is_past_file_scope_edit = False
    sources = set(file.program.sources)
    for span, differs in file.alteration.spans:
        if differs and not _is_inside(span, bodies if span.source in sources else old_bodies):
            is_past_file_scope_edit = True
        if span.source in sources and (differs or is_past_file_scope_edit):
            kept.append(span)
    touched = dict.fromkeys(body for span in kept for body in _overlapping(span, bodies))
    emptied = [body for found in bodies.values() for body in found if body not in touched]
    if is_past_file_scope_edit:
        return WHOLE if _has_local_prototype(file) else Slice(emptied)
    return Slice(emptied, list(touched), _after(touched, [span for span, _ in file.alteration.spans]))


def _has_local_prototype(file: Engine) -> bool:
    """Whether some body may declare a function of the program's, which an edit could then clash with."""
    scans = (facts for _, facts in file.syntax.whole.files)
    signatures = file.syntax.whole.signatures
    return any(
        each.site.span.source.code.startswith("(", each.site.span.end)
        for facts in scans
        for name, found in facts.locals.items()
        if signatures(name)
        for each in found
    )


def _after(bodies: Collection[Span], spans: list[Span]) -> list[Span]:
    """The spans that a compiler meets only once it has been in all of some bodies."""
    inside = (at for at, span in enumerate(spans) if any(body.holds(span) for body in bodies))
    last = max(inside, default=len(spans))
    return list({*spans[last:]} - {*spans[:last]})


def same_bodies(file: Engine, others: Iterable[Span]) -> list[Span]:
    """A program's bodies that read as some of another revision's do."""
    texts = {body.text for body in others}
    return [body for found in _bodies(file).values() for body in found if body.text in texts] if texts else []


def _is_inside(span: Span, bodies: _Bodies) -> bool:
    return any(body.start <= span.start and span.end <= body.end for body in _overlapping(span, bodies))


def _overlapping(span: Span, bodies: _Bodies) -> list[Span]:
    found = bodies.get(span.source.path, [])
    first = bisect_left(found, span.start, key=lambda body: body.end)
    return found[first : bisect_right(found, span.end, key=lambda body: body.start)]


def _bodies(file: Engine) -> _Bodies:
    scanned = (facts for _, facts in file.syntax.program.files)
    found = {body for facts in scanned for body in file.context.remembered(_bodies_in, facts)}
    return grouped((body.source.path, body) for body in sorted(found, key=lambda body: body.start))


def _bodies_in(facts: Facts) -> list[Span]:
    """What lies between the braces of each function, where that can be emptied."""
    braces = (site.span for site in facts.bodies.values())
    bodies = (_body_after(brace) for brace in braces if brace.text == "{")
    return [body for body in bodies if body and "EXTENSION" not in body.text]  # a `_Pragma` outlasts it


def _body_after(brace: Span) -> Span | None:
    """The body that a brace opens, if its braces pair in each branch and no directive outlasts it."""
    depth = 0
    depths_at_guards: list[int] = []
    for mark in _MARK.finditer(brace.source.code, brace.end):
        directive = mark["directive"]
        if directive in OPENERS:
            depths_at_guards.append(depth)
        elif directive in (*MIDDLES, "endif") and depths_at_guards[-1:] == [depth]:
            if directive == "endif":
                depths_at_guards.pop()
        elif directive is not None and (directive != "pragma" or "unroll" not in mark[0]):
            return None
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth < 0:
            return None if depths_at_guards else Span(brace.source, brace.end, mark.start())
    return None
