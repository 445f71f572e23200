"""What `cl-lint changes` says of an altered kernel: a condition, a build that shows it, and what to test."""

from contextlib import suppress
from typing import NamedTuple

from cl_lint.builds.listed import listed_builds, model_of
from cl_lint.errors import ClLintError, LimitError
from cl_lint.explain.conditions import Wording
from cl_lint.explain.fewest import fewest_options
from cl_lint.permute import space
from cl_lint.program.alteration import Alteration
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation
from cl_lint.source import tokens
from cl_lint.source.paths import display
from cl_lint.symbolic.formula import ALWAYS, NEVER, Predicate, as_guard
from cl_lint.symbolic.on_options import on_options

_WITNESSES_TRIED = 8
_MOST_TOKENS = 100_000  # in a program that is preprocessed


class AlteredKernel(NamedTuple):
    """`condition` is a guard over the options. `witness` is None if no build was found that differs.

    Of so many `builds`, listed or else declared, `retest` holds the options of those that may differ.
    """

    path: str
    condition: str
    witness: Witness | None
    retest: tuple[Witness, ...] = ()
    builds: int = 0


def altered_kernel(before: Engine | None, after: Engine) -> AlteredKernel | None:
    """A kernel that is new, or whose conditionals do not pair, is altered in every build."""
    path = display(after.source.path)
    if before is None or before.outline.imbalances or after.outline.imbalances:
        return AlteredKernel(path, "1", (), *_retest(after, TRUE))
    alteration = Alteration(before.program, after.program, after.allowed)
    when = logic.Rewriter(alteration.when.vars, lambda atom: _if_writable(atom, after)).cond(alteration.when)
    wording = Wording(after)
    formula = wording.simplified(on_options(Predicate("", "", when), after.declared) or ALWAYS)
    if formula is NEVER:
        return None
    return AlteredKernel(path, as_guard(formula), _witness(before, after, alteration), *_retest(after, when))


def _if_writable(atom: Cond, file: Engine) -> Cond:
    """To take a test as true only widens a condition, since it is in negation normal form."""
    return TRUE if on_options(Predicate("", "", atom), file.declared) is None else atom


def _witness(before: Engine, after: Engine, alteration: Alteration) -> Witness | None:
    """Both revisions are preprocessed to confirm it, unless they are large or it is for an `#error`."""
    is_large = sum(len(piece.words) for piece in after.program.pieces) > _MOST_TOKENS
    rejects = [piece.when for piece in alteration.places if piece.words[:2] == ("#", "error")]
    # An `#undef` matters only where the macro was passed.
    passed = (
        logic.is_defined(after.declared.variable(edit.macro)) for edit in alteration.edits if edit.macro
    )
    ways = [TRUE, *(piece.when for piece in alteration.places), *passed]
    conds = dict.fromkeys(logic.both(alteration.when, way) for way in ways)
    for cond in [*list(conds)[:_WITNESSES_TRIED], *rejects]:
        options = fewest_options(after, cond)
        with suppress(ClLintError):
            if options is not None and (
                cond in rejects
                or is_large
                or tokens.split(before.preprocessed(options)) != tokens.split(after.preprocessed(options))
            ):
                return options
    return None


def _retest(file: Engine, when: Cond) -> tuple[tuple[Witness, ...], int]:
    if listed := listed_builds(file):
        affected = (build for build in listed if Evaluation(model_of(file, build)).truth(when))
        return tuple(tuple(build.options) for build in affected), len(listed)
    declared = file.declared
    read = [name for name in declared.domains if file.syntax.mentions(name)]
    try:
        every = space.permutations(declared, read) if read else []
    except LimitError:
        return (), 0
    found = (
        each for each in every if not file.allowed.refuted(logic.both(when, space.condition(declared, each)))
    )
    return tuple(tuple(space.options(declared, each)) for each in found), len(every)
