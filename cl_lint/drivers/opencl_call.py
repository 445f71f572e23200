"""A script that makes one call to this machine's OpenCL drivers. A driver may crash, so it has a process.

    opencl_call.py                                    prints a JSON line that describes each device
    opencl_call.py INDEX -file FILE -options OPTIONS  builds the file for that device, and prints the log

It imports nothing of cl-lint, and so starts quickly. A build's arguments and last line are those of `ocloc`.
"""

import ctypes
import json
import os
import sys
from collections.abc import Callable
from ctypes import byref, c_char_p, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path

_LIBRARIES = {"win32": "OpenCL.dll", "darwin": "/System/Library/Frameworks/OpenCL.framework/OpenCL"}
_ANY_TYPE = c_uint64(0xFFFFFFFF)
_BUILD_LOG = 0x1183
_PROPERTIES = (0x102B, 0x102D, 0x102F, 0x1030)  # its name, its driver's version, its own, and its extensions


def _handles(call: Callable[..., int], *arguments: object) -> list[c_void_p]:
    found, count = (c_void_p * 64)(), c_uint()
    call(*arguments, len(found), found, byref(count))
    return [c_void_p(handle) for handle in found[: count.value]]


def _text(call: Callable[..., int], *arguments: object) -> str:
    size = c_size_t()
    call(*arguments, c_size_t(), None, byref(size))
    text = ctypes.create_string_buffer(size.value + 1)
    call(*arguments, size, text, None)
    return text.value.decode(errors="replace").strip()


def _build(cl: ctypes.CDLL, device: c_void_p, path: str, options: str) -> None:
    cl.clCreateContext.restype = cl.clCreateProgramWithSource.restype = c_void_p
    context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
    source = c_char_p(Path(path).read_bytes())
    program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(source), None, None))
    status = cl.clBuildProgram(program, 1, byref(device), os.fsencode(options), None, None)
    print(_text(cl.clGetProgramBuildInfo, program, device, _BUILD_LOG))
    if status:
        sys.exit(f"Build failed with error code: {status}")


def main(arguments: list[str]) -> None:
    cl = ctypes.CDLL(_LIBRARIES.get(sys.platform, "libOpenCL.so.1"))
    platforms = _handles(cl.clGetPlatformIDs)
    devices = [device for each in platforms for device in _handles(cl.clGetDeviceIDs, each, _ANY_TYPE)]
    if arguments:
        index, _, path, _, options = arguments
        _build(cl, devices[int(index)], path, options)
    else:
        for device in devices:
            print(json.dumps([_text(cl.clGetDeviceInfo, device, code) for code in _PROPERTIES]))


if __name__ == "__main__":
    main(sys.argv[1:])
