"""Which of the names that a kernel leaves open are macros from outside."""

from cl_lint.analysis.engine import Engine
from cl_lint.devices import opencl


def is_input(file: Engine, name: str, is_tested: bool) -> bool:
    if name in file.declared.pins or name in file.declared.domains:
        return True
    if is_tested:
        return name not in opencl.TYPE_NAMES and name not in ("true", "false", *opencl.OPERATOR_NAMES)
    return name.isupper() and not file.syntax.declares(name) and not opencl.compiler_may_define(name)
