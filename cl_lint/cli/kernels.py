"""What the commands that take one FILE share."""

from cl_lint.analysis.file import Analysis
from cl_lint.cli import console
from cl_lint.permute import space
from cl_lint.permute.kernel import Kernel
from cl_lint.source.paths import display


def permutation_options(kernel: Kernel) -> list[list[str]]:
    """The options of each permutation. Says which macros were chosen, if any were."""
    chosen = " ".join(
        f"{name}={','.join('undefined' if value is None else str(value) for value in domain)}"
        for name, domain in kernel.inferred.items()
    )
    lack = "it reads none of the declared macros" if kernel.declares_macros else "no macros are declared"
    if kernel.read and chosen:
        console.note(f"also permuting {chosen}, which its layout depends on")
    elif chosen:
        console.note(f"{lack}, so permuting {chosen}")
    elif not kernel.read and not kernel.required:
        console.note(f"{lack} and none could be inferred; declare them with --permute NAME=V,V")
    if needed := " ".join(f"{name}={domain[0]}" for name, domain in kernel.required.items()):
        console.note(f"setting {needed}, which it cannot do without; declare other values in the settings")
    return [space.options(kernel.declared, permutation) for permutation in kernel.permutations]


def note_unchecked(file: Analysis) -> None:
    for span, reason, _ in file.unchecked.notes.values():
        console.note(f"{display(span.source.path)}:{span.line}: unchecked: {reason}")
