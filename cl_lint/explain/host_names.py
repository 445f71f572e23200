"""Which of the names that a kernel leaves open are macros from outside."""

import re

from cl_lint import opencl
from cl_lint.analysis.engine import Engine
from cl_lint.source import tokens

_NOT_TYPES = frozenset("return else case goto do sizeof const volatile global local constant private".split())
# A name in capitals after a type, as in `int N =`, `T* A,` and `void F(`. A `*` with even spacing multiplies.
_DECLARATOR = re.compile(
    r"(?<!define )\b(\w+)(?:\s+\**|\*+\s+)(?:const\s+|_*restrict_*\s+)*([A-Z_][A-Z0-9_]*)\s*(?=[=;,\[()])"
)
_ENUM = re.compile(r"\benum\b[^{};]*\{([^}]*)\}")


class HostNameJudge:
    """A guess from spelling and declarations, for one program."""

    def __init__(self, file: Engine) -> None:
        self._declared = file.declared
        self._in_code: set[str] = set()
        for unit in (file.unit, *file.unit.units):
            code = unit.source.code
            self._in_code.update(
                name for before, name in _DECLARATOR.findall(code) if before not in _NOT_TYPES
            )
            for body in _ENUM.findall(code):
                self._in_code.update(name for item in body.split(",") for name in tokens.names(item)[:1])

    def is_input(self, name: str, is_tested: bool) -> bool:
        if name in self._declared.pins or name in self._declared.domains:
            return True
        if is_tested:
            return name not in opencl.TYPE_NAMES and name not in ("true", "false", *opencl.OPERATOR_NAMES)
        return name.isupper() and name not in self._in_code and not opencl.compiler_may_define(name)
