"""Which of the names that a kernel leaves open are macros from outside."""

from cl_lint.devices import opencl
from cl_lint.project.origins import Supplier
from cl_lint.proofs.engine import Engine
from cl_lint.syntax.stream import looks_like_macro


def is_input(file: Engine, name: str, is_tested: bool) -> bool:
    if name in file.declared.pins or name in file.declared.domains:
        return True
    if is_tested:
        return name not in opencl.TYPE_NAMES and name not in ("true", "false", *opencl.OPERATOR_NAMES)
    if file.syntax.declares(name) or opencl.compiler_may_define(name):
        return False
    return looks_like_macro(name) or (name in file.syntax.free and file.origins.origin(name) is Supplier.HOST)
