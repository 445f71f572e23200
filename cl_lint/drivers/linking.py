"""Find what a driver's linker would miss, in the LLVM IR that clang makes of a build.

A driver drops the functions that no kernel reaches, so only the calls that lead from a kernel count.
"""

import re

from cl_lint.devices.builtins import is_builtin

# The IR before any pass has run. Above -O0, it has the bodies of `inline` functions, as a driver does.
EMIT = ("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes")
_DEFINITION = re.compile(r"^define [^@]*@([\w.$]+)(.*)\n((?s:.*?))^}", re.MULTILINE)
_CALL = re.compile(r"@([\w.$]+)\(")


def without_body(ir: str) -> list[str]:
    """The functions that a kernel calls, however indirectly, and that have no definition."""
    definitions = _DEFINITION.findall(ir)
    bodies = {name: body for name, _, body in definitions}
    reached = [name for name, head, _ in definitions if "!kernel_arg_addr_space" in head]
    for name in reached:
        reached += [
            called for called in dict.fromkeys(_CALL.findall(bodies.get(name, ""))) if called not in reached
        ]
    return [name for name in reached if name not in bodies and not _is_the_drivers(name)]


def _is_the_drivers(name: str) -> bool:
    """Whether the driver supplies a function. Most built-ins are overloaded, and so mangled."""
    return name.startswith(("_Z", "llvm.")) or is_builtin(name)
