"""What the commands that take one FILE share."""

from collections.abc import Sequence

from cl_lint.analysis.file import Analysis
from cl_lint.cli import console
from cl_lint.permute import space
from cl_lint.permute.kernel import Kernel
from cl_lint.source.paths import display


def permutation_options(kernel: Kernel) -> list[list[str]]:
    """The options of each permutation. Says which macros were chosen, if none is declared."""
    if kernel.inferred:
        chosen = (
            f"{name}={','.join('undefined' if value is None else str(value) for value in domain)}"
            for name, domain in kernel.inferred.items()
        )
        console.note(f"no macros are declared, so permuting {' '.join(chosen)}")
    elif kernel.inferred is not None:
        console.note(
            "no macros are declared and none could be inferred; declare them with --permute NAME=V,V"
        )
    return [space.options(kernel.declared, permutation) for permutation in kernel.permutations]


def note_optionless(builds: Sequence[Sequence[str]]) -> None:
    """Say so if a build's line is empty, since that looks like no output."""
    for number, options in enumerate(builds, 1):
        if not options:
            console.note(f"build {number:,} of {len(builds):,} needs no options, so its line is empty")


def note_unchecked(file: Analysis) -> None:
    for span, reason in file.unchecked.notes.items():
        console.note(f"{display(span.source.path)}:{span.line}: unchecked: {reason}")
