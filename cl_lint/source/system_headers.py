"""The headers that come with a compiler or an SDK. They change no macro of the project's."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

_C = """assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign
    stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar
    wctype alloca dlfcn endian fcntl malloc memory pthread strings unistd windows intrin omp"""
_CPP = """algorithm any array atomic bit bitset charconv chrono compare complex concepts
    condition_variable deque exception execution filesystem format forward_list fstream functional future
    initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory
    memory_resource mutex new numbers numeric optional ostream queue random ranges ratio regex set
    shared_mutex source_location span sstream stack stdexcept streambuf string string_view system_error
    thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector
    version metal_stdlib"""
_SDK = """opencl-c opencl-c-base cuda cuComplex cooperative_groups mma nvrtc device_launch_parameters
    device_functions math_constants math_functions vector_types vector_functions builtin_types driver_types"""
_NAMES = frozenset(
    [
        *(f"{name}.h" for name in _C.split() + _SDK.split()),
        *(f"c{name}" for name in _C.split()),
        *_CPP.split(),
    ]
)
_FAMILIES = re.compile(
    r"(sys|CL|OpenCL|hip|cuda|cooperative_groups)/"
    r"|cuda_(runtime|fp\d|bf\d|pipeline|awbarrier|device_runtime|occupancy|profiler)\w*\.h$|\w+intrin\.h$"
)


def is_standard(name: str) -> bool:
    """Whether an include names a header of C, C++, OpenCL, HIP, CUDA or Metal."""
    return name in _NAMES or _FAMILIES.match(name) is not None


def is_listed(name: str, patterns: Iterable[str]) -> bool:
    """Whether one of the `system-includes` globs matches an include."""
    return any(fnmatchcase(name, pattern) for pattern in patterns)
