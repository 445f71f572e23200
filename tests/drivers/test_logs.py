import pytest

from cl_lint.drivers.logs import LoggedError, errors_in

SHARED = "ptxas error   : Entry function 'k' uses too much shared data (0x40004 bytes, 0x38c00 max)"


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ("1 error generated.\n<kernel>:3:6: error: no\nint a = ;\n", LoggedError("no", "<kernel>", 3, 6)),
        ("C:\\k.cl:1:2: warning: hm\nC:\\k.cl:3:6: fatal error: no", LoggedError("no", "C:\\k.cl", 3, 6)),
        ("error: a b.cl:5:16 <Spelling=h.h:4:1>: no", LoggedError("no", "a b.cl", 5, 16)),
        (f"1 warning generated.\n(): Warning: an error-prone thing\n{SHARED}", LoggedError(" ".join(SHARED.split()))),
        ("ptxas input, line 45; error : Unknown", LoggedError("ptxas input error : Unknown")),
        ("Invalid build option: -O3\nBuild failed with error code: -43", LoggedError("Invalid build option: -O3")),
        ("", LoggedError("it gave no reason")),
    ],
)  # fmt: skip
def test_an_error(log, expected):
    assert errors_in(log) == [expected]


@pytest.mark.parametrize(
    "log",
    [
        "ptxas fatal   : Unresolved extern function 'one'",
        "Error(s) while linking: \nCannot find symbol _Z7_cl_oneDv4_f in kernel library",
        "error: undefined reference to `one'",
        "lld: error: undefined hidden symbol: _Z3onei",
    ],
)
def test_a_missing_body(log):
    assert [error.symbol for error in errors_in(log)] == ["one"]
