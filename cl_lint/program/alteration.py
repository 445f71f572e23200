"""The builds in which two revisions of a program differ, by a diff that knows presence conditions.

Each revision is flattened to its pieces, code and directives, each with the condition under which it is
compiled. The two lists are aligned by their tokens: piece by piece, then by line, then by token.

    before              after               differs when
    #if A               #if A && B
    x = N;              x = N;              A && !B     its conditions disagree
    #endif              #endif
                        y = 1;              always      it has no partner

A `#define` that differs does not count itself. It taints its name until the next one, and code differs where
it uses a tainted name, itself or through other macros. Outside the sum of these conditions both revisions
expand to the same tokens, whichever alignment was found. So it may be too wide, and is never too narrow.
"""

import re
from collections.abc import Iterator

from cl_lint.groups import grouped
from cl_lint.program.flat import FlatProgram
from cl_lint.program.hunks import hunks
from cl_lint.program.pieces import Piece
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.terms import FALSE, Cond
from cl_lint.source import tokens
from cl_lint.source.file import Span

_SPLITS = (re.compile(r"[^\n]+"), tokens.TOKEN)


class Alteration:
    """Two revisions of a program, which must share their formulas.

    `edits` are the pieces, of either revision, that some builds have on one side alone. `places` are those
    that are no `#define`, and the code that expands differently. In both, `when` is where that is so.
    `spans` has all pieces in order, each with whether it is in either list.
    """

    def __init__(self, before: FlatProgram, after: FlatProgram, allowed: Assumptions) -> None:
        aligned = [
            (piece, differs if differs is FALSE or not allowed.refuted(differs) else FALSE)
            for piece, differs in _aligned(before.pieces, after.pieces, 0)
        ]
        self.edits = [piece._replace(when=differs) for piece, differs in aligned if differs is not FALSE]
        self.places: list[Piece] = []
        self.spans: list[tuple[Span, bool]] = []
        taint = _Taint(after, {piece.macro for piece in self.edits if piece.macro})
        for piece, differs in aligned:
            if piece.macro:
                taint.note(piece, differs)
            elif (differs := logic.either(differs, taint.of(piece))) is not FALSE:
                self.places.append(piece._replace(when=differs))
            self.spans.append((piece.span, differs is not FALSE))
        self.when = logic.any_of(piece.when for piece in self.places)


class _Taint:
    """The builds in which each macro expands differently, at one point of the program."""

    def __init__(self, program: FlatProgram, edited: set[str]) -> None:
        self._program = program
        self._edited: dict[str, Cond] = {}
        self._definitions: dict[str, list[Piece]] = {}
        self._known: dict[str, Cond] = {}
        self._suspects: dict[str, set[str]] = {}  # the macros that lead to an edited one, and their ends
        setting = grouped((piece.macro, piece) for piece in program.pieces if piece.macro)
        while edited:
            self._suspects.update((name, _ends(name)) for name in edited)
            others = setting.keys() - self._suspects.keys()
            edited = {name for name in others if any(map(self._suspects_in, setting[name]))}

    def note(self, piece: Piece, differs: Cond) -> None:
        """A `#define` that both revisions have puts an end to the difference."""
        if piece.macro in self._suspects:
            earlier = logic.both(self._edited.get(piece.macro, FALSE), logic.negate(piece.when))
            self._edited[piece.macro] = logic.either(earlier, differs)
            self._definitions.setdefault(piece.macro, []).append(piece)
            self._known.clear()

    def of(self, piece: Piece) -> Cond:
        names = sorted(self._suspects_in(piece)) if self._suspects else []
        return logic.both(piece.when, logic.any_of(map(self._of_macro, names)))

    def _of_macro(self, name: str) -> Cond:
        if name not in self._known:
            self._known[name] = logic.any_of(self._edited.values())  # the most that a circle can add
            through = map(self.of, self._definitions.get(name, ()))
            self._known[name] = logic.any_of([self._edited.get(name, FALSE), *through])
        return self._known[name]

    def _suspects_in(self, piece: Piece) -> set[str]:
        names = self._suspects.keys() & piece.uses
        if "##" in (words := self._program.brought_in(piece.uses)):
            # A pasted name starts or ends with one of the words at hand.
            names.update(name for name, ends in self._suspects.items() if not ends.isdisjoint(words))
        return names - {piece.macro}


def _ends(name: str) -> set[str]:
    return {end for cut in range(1, len(name)) for end in (name[:cut], name[cut:])}


def _aligned(old: list[Piece], new: list[Piece], depth: int) -> Iterator[tuple[Piece, Cond]]:
    """Each piece, the new one of a pair, with the builds that have it on one side alone."""
    first, second = ([piece.words for piece in side] for side in (old, new))
    for kind, old_start, old_end, new_start, new_end in hunks(first, second):
        were, are = old[old_start:old_end], new[new_start:new_end]
        if kind == "equal":
            for was, piece in zip(were, are, strict=True):
                yield piece, FALSE if was.when is piece.when else logic.differ(was.when, piece.when)
        elif kind == "replace" and depth < len(_SPLITS):
            yield from _aligned(_split(were, depth), _split(are, depth), depth + 1)
        else:
            yield from ((piece, piece.when) for piece in were + are)


def _split(pieces: list[Piece], depth: int) -> list[Piece]:
    parts = []
    for piece in pieces:
        source, start, end = piece.span
        for found in _SPLITS[depth].finditer(source.code, start, end) if piece.is_code else ():
            if words := tuple(tokens.split(found[0])):
                parts.append(Piece(Span(source, *found.span()), piece.when, words, frozenset(words), True))
        if not piece.is_code:
            parts.append(piece)
    return parts
