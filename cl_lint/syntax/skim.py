"""Read a file or a branch as it is written: with no macros, no headers and no conditions.

Each arm of a group is read from the same state, and the first arm's state goes on. The `place` of a use
is TRUE outside all groups but an include guard, and FALSE inside one. Of a large file, no bodies are read.
"""

from contextlib import suppress

from cl_lint.errors import LimitError
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.file import Span
from cl_lint.source.outline import Arm, Conditional, Item, Outline
from cl_lint.syntax import limits, stream
from cl_lint.syntax.facts import Facts, Site
from cl_lint.syntax.parser import grammar
from cl_lint.syntax.parser.cursor import Cursor, first_cursor
from cl_lint.syntax.parser.symbols import Symbols
from cl_lint.syntax.sieve import Sieve


def skim(part: Outline | Arm) -> Facts:
    top = Span(part.source if isinstance(part, Outline) else part.directive.source, 0, 0)
    symbols = Symbols({}, top)
    is_large = isinstance(part, Outline) and len(top.source.code) > limits.SKIMMED_CHARACTERS
    sieve = Sieve(top.source) if is_large else None

    def read(cursor: Cursor, items: list[Item], place: Cond, inside: Cond = FALSE) -> Cursor:
        for item in items:
            if isinstance(item, Conditional):
                cursor, *_ = (read(cursor.narrowed(TRUE), arm.items, inside) for arm in item.arms)
            elif isinstance(item, Span):
                for code in sieve.pieces(item) if sieve else (item,):
                    _read_code(symbols, cursor, code, place)
        return cursor

    is_wrapped = isinstance(part, Outline) and part.include_guard is not None
    with suppress(LimitError):  # what was read up to there still holds
        read(first_cursor(Site(top, 0)), part.items, TRUE, TRUE if is_wrapped else FALSE)
    return symbols.facts


def _read_code(symbols: Symbols, cursor: Cursor, code: Span, place: Cond) -> None:
    tokens = [*stream.TOKEN.findall(code.source.code, code.start, code.end), stream.END]
    symbols.code, symbols.place, symbols.origins, cursor.at = code, place, range(len(tokens)), 0
    symbols.settled.clear()
    grammar.read(symbols, cursor, tokens, len(tokens) - 1)
