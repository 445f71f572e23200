"""Which of the names that a kernel leaves open are macros from outside."""

from cl_lint.devices import opencl
from cl_lint.proofs.engine import Engine


def is_input(file: Engine, name: str, is_tested: bool) -> bool:
    if name in file.declared.pins or name in file.declared.domains:
        return True
    if is_tested:
        return name not in opencl.TYPE_NAMES and name not in ("true", "false", *opencl.OPERATOR_NAMES)
    if file.syntax.declares(name) or opencl.compiler_may_define(name):
        return False
    return (name.isupper() or name in file.syntax.free) and file.host.supplies(name)
