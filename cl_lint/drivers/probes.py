"""The contents of probes.toml, which says what each part is for."""

from cl_lint.devices.data import table_beside

_DATA = table_beside(__file__, "probes.toml")

MACROS: list[str] = _DATA["macros"].split()
BUILT_INS: list[str] = _DATA["built-ins"].split()
OPTIONS: list[str] = _DATA["options"].split()
LIMITS: dict[str, str] = _DATA["limits"]
FEATURES = _DATA["features"]
