"""Slips that a change brings in, and that the parser takes on trust: for a built-in, or for a filler."""

from collections.abc import Iterator
from typing import NamedTuple

from cl_lint.devices.builtins import QUALIFIERS, is_builtin, is_standard_name
from cl_lint.project.origins import Supplier
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE
from cl_lint.source.file import Span
from cl_lint.source.tokens import find_word
from cl_lint.spelling import slips_of
from cl_lint.suspects.formula import Fault
from cl_lint.suspects.scan import NameScan
from cl_lint.suspects.slips import Slips
from cl_lint.syntax.facts import NameKind
from cl_lint.syntax.stream import looks_like_macro

_LENGTHS = range(5, 50)  # a shorter name is one slip from some built-in by chance


class TrustedSlip(NamedTuple):
    """A new name at its first place, and the name that was `meant`."""

    span: Span
    meant: str
    fault: Fault


def trusted_slips(scan: NameScan, slips: Slips, names: list[str]) -> Iterator[TrustedSlip]:
    file = scan.file
    if any(event.is_unread_include for event in file.unit.events):
        return
    for name in names:
        meant = _meant(scan, slips, name)
        if meant is None:
            continue
        written = [
            (region.when, Span(code.source, at, at + len(name)))
            for region in file.program.regions
            for code in region.own_text
            if (at := find_word(code.source.code, name, code.start, code.end)) >= 0
        ]
        # The parser takes any `native_` name for the compiler's, and so does not list it.
        free = file.syntax.free.get(name)
        when = free.when if free else logic.any_of(cond for cond, _ in written if is_builtin(name))
        if (
            when is not FALSE
            and written
            and file.origins.origin(name) not in (Supplier.HOST, Supplier.FRAGMENT)
        ):
            yield TrustedSlip(written[0][1], meant, Fault(when, when, when))


def _meant(scan: NameScan, slips: Slips, name: str) -> str | None:
    file, builtin = scan.file, _builtin_near(name)
    meant = builtin or (slips.of_new_name(name) if looks_like_macro(name) else None)
    if meant is None or file.syntax.declares(name) or scan.is_option(name):
        return None
    free = file.syntax.free.get(name)
    if builtin is None:
        return meant if free and free.role is NameKind.FILLER else None
    if name[-1].isdigit() and file.origins.has_vendor_extension():  # it may have wider vectors
        return None
    # With no host to ask, a type or a value may well be its own, as `floatn` is.
    if free and not (file.host.found or free.role is NameKind.FUNCTION or builtin in QUALIFIERS):
        return None
    return builtin


def _builtin_near(name: str) -> str | None:
    if len(name) not in _LENGTHS or not name.islower() or is_standard_name(name):
        return None
    if is_builtin(name) and not name.startswith(("native_", "get_")):
        return None
    return next(filter(is_standard_name, sorted(map(bytes.decode, slips_of(name)))), None)
