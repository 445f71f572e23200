"""Which code an editor fades."""

import pytest
from support import lines

from cl_lint import Options, explain_kernel


@pytest.mark.parametrize(
    ("text", "faded"),
    [
        ("#if A / a / #elif B / b / #else / c / #endif", []),
        ("#if A / #if !A / a / #if B / b / #endif / #endif / #endif", [(3, 6)]),
        ("#define DEBUG 0 / #if DEBUG \\ / && A / a / #else / b / #endif", [(4, 4)]),
        ("#if V == 3 / a / #endif", [(2, 2)]),
        ("#if N > 4 / #error big / #endif", []),
        ("#ifdef __cplusplus / a / #endif", []),
        ('#define D 0 / #include "gone.h" / #if D / a / #endif / #if 0 / b / #endif', [(7, 7)]),
        ("#if 0 / a", []),
    ],
)
def test_only_what_is_proved_dead(text, faded):
    kernel = explain_kernel("kernel.cl", Options(permute=["V=1,2"]), text=lines(text))
    assert [(run.first, run.last) for run in kernel.never_compiled()] == faded
