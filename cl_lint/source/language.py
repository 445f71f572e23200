"""What a file's suffix says of its language and its part in a program."""

import os
from enum import Enum

KERNEL_SUFFIXES = (".cl", ".clh", ".opencl")
HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx", ".cuh", ".inc", ".inl")
_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".hip", ".cu", ".cuh", ".clcpp")


class Language(Enum):
    """A kernel's language. A header is read in that of the kernel that includes it."""

    OPENCL_C = "OpenCL C"
    CPP = "C++"  # HIP and CUDA too


def is_header(path: str) -> bool:
    """Whether it is named as a file that is only included."""
    return path.lower().endswith((*HEADER_SUFFIXES, ".clh", ".hcl", ".def"))


def language_of(path: str) -> Language:
    return Language.CPP if os.path.splitext(path)[1].lower() in _CPP_SUFFIXES else Language.OPENCL_C
