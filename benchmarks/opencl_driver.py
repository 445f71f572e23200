"""Build a program with `clBuildProgram` on the first OpenCL device, and print the log.

    python benchmarks/opencl_driver.py [OPTION...] < program.cl

The exit status is 0 if it builds, and 1 if it does not. A driver may crash, so it has a process to itself.
"""

import ctypes
import ctypes.util
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p

_ANY_DEVICE = 0xFFFFFFFF
_BUILD_LOG = 0x1183
_BUILD_FAILURE = -11


def build(source: bytes, options: str) -> tuple[int, str]:
    """OpenCL's status, and the log."""
    cl = ctypes.CDLL(ctypes.util.find_library("OpenCL"))
    cl.clCreateContext.restype = cl.clCreateProgramWithSource.restype = c_void_p
    platform, device = c_void_p(), c_void_p()
    cl.clGetPlatformIDs(1, byref(platform), None)
    cl.clGetDeviceIDs(platform, c_uint64(_ANY_DEVICE), 1, byref(device), None)
    context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
    program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(c_char_p(source)), None, None))
    status = cl.clBuildProgram(program, 1, byref(device), options.encode(), None, None)
    log = ctypes.create_string_buffer(1 << 22)
    cl.clGetProgramBuildInfo(program, device, _BUILD_LOG, c_size_t(len(log)), log, None)
    return status, log.value.decode(errors="replace")


def main() -> int:
    status, log = build(sys.stdin.buffer.read(), " ".join(sys.argv[1:]))
    print(log)
    if status not in (0, _BUILD_FAILURE):
        print(f"error: the driver gave status {status}")
        return 2
    return int(status != 0)


if __name__ == "__main__":
    sys.exit(main())
