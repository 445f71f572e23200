"""Read the package's own TOML files."""

import sys
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def table_beside(module: str, name: str) -> dict[str, Any]:
    return tomllib.loads(Path(module).with_name(name).read_text("utf-8"))
