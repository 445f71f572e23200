"""Which language a file is in, going by its suffix."""

import os
from enum import Enum

_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".hip", ".cu", ".cuh", ".clcpp")


class Language(Enum):
    """A kernel's language. A header is read in that of the kernel that includes it."""

    OPENCL_C = "OpenCL C"
    CPP = "C++"  # HIP and CUDA too


def language_of(path: str) -> Language:
    return Language.CPP if os.path.splitext(path)[1].lower() in _CPP_SUFFIXES else Language.OPENCL_C
