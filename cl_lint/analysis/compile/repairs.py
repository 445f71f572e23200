"""What to try instead, when an error points at a stand-in or at a flag. The likeliest comes first."""

import re
from collections.abc import Iterator
from itertools import chain, zip_longest

from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.roles import Role
from cl_lint.analysis.compile.stand_ins import StandIn, for_role

Repair = tuple[StandIn, ...]

VERSION_2 = ("-cl-std=CL2.0",)
_AMD = ("--target=amdgcn-amd-amdhsa", "-nogpulib")
_NVIDIA = ("--target=nvptx64-nvidia-nvcl",)
_NEEDS_VERSION_2 = re.compile(
    r"""address\ space | program\ scope | OpenCL\ C\ version | blocks\ support | read_write
    | '(work_group_ | sub_group_ | get_sub_group | get_\w*num_sub_groups | get_max_sub_group | atomic_
        | memory_(order|scope) | to_(global|local|private) | pipe | queue_t | get_\w+_linear_id | get_enqueued
        | enqueue_ | ndrange | clk_event | ctz | generic | __generic | ATOMIC_ | CLK_IMAGE_MEM)""",
    re.VERBOSE,
)
_BAD_NUMBER = re.compile(
    r"negative|zero|excess elements|duplicate case|constant|range|too large|positive|power of"
)
_QUOTED_TYPE = re.compile(
    r"(?<!aka )(?<!of \d )'(?:\w+ )*(u?(?:char|short|int|long)|half|float|double)(\d*)\b"
)


def flags_for(error: Diagnostic) -> list[tuple[str, ...]]:
    """Flags that the host may pass, and that would explain the error."""
    if error.kind is ErrorKind.ASSEMBLY:
        return [_AMD, _NVIDIA]
    return [VERSION_2] if _NEEDS_VERSION_2.search(error.message) else []


def other_stand_ins(error: Diagnostic, suspects: list[StandIn]) -> Iterator[Repair]:
    if error.message.startswith("called object"):
        yield from ((for_role(each.name, Role.FUNCTION),) for each in suspects if each.role is None)
    elif error.kind is ErrorKind.SEMANTIC:
        yield from _for_types(error, suspects)
    else:
        yield from _for_syntax(error, suspects)


def _for_syntax(error: Diagnostic, suspects: list[StandIn]) -> Iterator[Repair]:
    for each in suspects:
        if each.role is Role.TYPE:
            yield (each._replace(text="=", role=Role.FILLER),)
        elif each.role is None:
            yield from zip(each.others)


def _for_types(error: Diagnostic, suspects: list[StandIn]) -> Iterator[Repair]:
    """The types that clang quotes are the best hint. After those, each suspect's choices take turns."""
    types = [each for each in suspects if each.role is Role.TYPE]
    for scalar, width in dict.fromkeys(_QUOTED_TYPE.findall(" ".join(error.messages))):
        for text in dict.fromkeys((f"={scalar}", f"={scalar}{width}")):
            yield from ((each._replace(text=text),) for each in types if each.text != text)
    if "is ambiguous" in error.message:
        numbers = [each for each in suspects if each.role in (Role.VALUE, None) and each.number]
        for suffix in ("u", "l", ".0f"):
            yield tuple(each._replace(text=f"={each.number}{suffix}") for each in numbers)
    is_about_numbers = _BAD_NUMBER.search(error.message) is not None
    choices = [
        each.others for each in suspects if (each.role is Role.VALUE) == is_about_numbers or not each.role
    ]
    yield from zip(filter(None, chain(*zip_longest(*choices))))
