"""What a file's name says of its language and its part in a program."""

import os
import re
from enum import Enum

from cl_lint.errors import ClLintError

KERNEL_SUFFIXES = (".cl", ".clh", ".opencl")
HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx", ".cuh", ".inc", ".inl")
_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".hip", ".cu", ".cuh", ".clcpp")
HOST_ONLY_SUFFIXES = (".py", ".rs")  # only their strings are checked
STDIN_NAME = "<stdin>"
# Sources that may hold kernels or host code, which only `extend-suffixes` can tell apart.
PROGRAM_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".hip", ".clcpp", ".ocl")
SOURCE_SUFFIXES = (*PROGRAM_SUFFIXES, *HEADER_SUFFIXES)
_ENTRY_POINT = re.compile(
    r"\b(?:__)?kernel\s+(?:__attr[^;{}#]*?\s)?void\s+(?:__attr[^;{}]*?\)\)\s*)?([\w$]+)\s*\("
)


class Language(Enum):
    """A kernel's language. A header is read in that of the kernel that includes it."""

    OPENCL_C = "OpenCL C"
    CPP = "C++"  # HIP and CUDA too


def is_header(path: str) -> bool:
    """Whether a file's suffix says that it is only ever included."""
    return path.lower().endswith((*HEADER_SUFFIXES, ".clh", ".hcl", ".def"))


def language_of(path: str) -> Language:
    return Language.CPP if os.path.splitext(path)[1].lower() in _CPP_SUFFIXES else Language.OPENCL_C


def entry_points(code: str) -> dict[str, int]:
    """The name of each kernel function, with its offset."""
    return {found[1]: found.start(1) for found in _ENTRY_POINT.finditer(code)}


def is_host_code(path: str, code: str) -> bool:
    """Whether a C file calls OpenCL's API, or has a `main`."""
    return path.endswith(".c") and bool(
        re.search(r"\b(?:cl(?:Build|Create|Enqueue|Get|Set)\w+|int\s+main)\s*\(", code)
    )


def check_suffix(text: str) -> str:
    if not re.fullmatch(r"(\.[\w+-]+)+", text):
        raise ClLintError(f'`{text}` is not a suffix; write it as in ".cpp"')
    return text


def is_c_like(path: str, text: str = "") -> bool:
    """Whether `#` starts a directive in the file. It is taken to, unless the file is of another language."""
    name = os.path.basename(path)
    if name == STDIN_NAME or name.lower().endswith((*KERNEL_SUFFIXES, *SOURCE_SUFFIXES)):
        return True
    if not os.path.splitext(name)[1] or text.startswith("#!"):  # a script or a dotfile
        return False
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.lexers.c_cpp import CFamilyLexer

    lexer = find_lexer_class_for_filename(name)
    if lexer is None and name.count(".") > 1:  # a template, such as setup.py.in
        return is_c_like(os.path.splitext(name)[0])
    return lexer is None or issubclass(lexer, CFamilyLexer)
