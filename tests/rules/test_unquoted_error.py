import pytest
from support import lint


@pytest.mark.parametrize(
    ("message", "severity"),
    [
        ("plain", "warning"),
        ("can't", "error"),
        ('say "x', "error"),
        ("'x'", "warning"),
        ("can't // c", "error"),
    ],
)
def test_unquoted_error_severity(message, severity):
    assert [found.severity for found in lint(f"#if A\n#error {message}\n#endif\n")] == [severity]
