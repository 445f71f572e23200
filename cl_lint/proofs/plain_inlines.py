"""The functions that have only an inline definition, in C99's sense: each declaration is plain `inline`."""

from collections.abc import Iterator
from typing import NamedTuple

from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.source import tokens
from cl_lint.source.file import Span
from cl_lint.syntax.facts import NameKind
from cl_lint.syntax.queries import head_of

_INLINE = frozenset(("inline", "__inline", "__inline__"))
_GIVES_A_BODY = frozenset(("static", "extern"))
_KERNEL = frozenset(("kernel", "__kernel"))
_ATTRIBUTES = {"always_inline", "__always_inline__", "gnu_inline", "__gnu_inline__"}


class PlainInline(NamedTuple):
    """`heads` start each of its declarations. There are none if some cannot be edited in this file."""

    name: str
    span: Span
    heads: list[Span]
    witness: Witness
    is_kernel: bool


def plain_inlines(file: Engine) -> Iterator[PlainInline]:
    """A declaration's specifiers are those of all builds together, so one `static` anywhere excuses it."""
    syntax = file.syntax
    # The parser skips attributes, so the macros that hold one count as words too.
    excusing = file.unit.with_users(_ATTRIBUTES) | _GIVES_A_BODY
    for function in syntax.functions:
        if function.site.code.source is not file.source:
            continue
        found = [each for _, facts in syntax.whole.files for each in facts.globals.get(function.name, ())]
        heads = list(dict.fromkeys(map(head_of, found)))
        words = [{*(each.specifiers or ()), *tokens.names(head_of(each).text)} for each in found]
        is_plain = all(_INLINE.intersection(each.specifiers or ()) for each in found)
        # The host calls a kernel, so it needs a body even if every call in the source is inlined.
        is_kernel = any(own & _KERNEL for own in words)
        excuses = _GIVES_A_BODY if is_kernel else excusing
        if not is_plain or any(own & excuses or _may_hold_static(file, own) for own in words):
            continue
        if (witness := file.witnesses.example(function.when)) is not None:
            can_edit = all(each.site.code.source is file.source for each in found) and all(
                not _INLINE.isdisjoint(tokens.names(head.text)) for head in heads
            )
            yield PlainInline(
                function.name, function.site.span, heads if can_edit else [], witness, is_kernel
            )


def _may_hold_static(file: Engine, words: set[str]) -> bool:
    """Whether a macro of the host's stands there as a qualifier."""
    free = file.syntax.free
    return any(word in free and free[word].role is NameKind.FILLER for word in words)
