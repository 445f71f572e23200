"""Time cl-lint on each hostile file of the tests, under a 2 GB cap."""

import resource
import runpy
import tempfile
from pathlib import Path

from measure import CL_LINT, run, table

CASES = Path(__file__).resolve().parent.parent / "tests" / "bad_inputs.py"


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def main() -> None:
    costs = {}
    for name, (source, others, _) in runpy.run_path(str(CASES))["CASES"].items():
        with tempfile.TemporaryDirectory() as scratch:
            for file, content in {"bad.cl": source, **others}.items():
                path = Path(scratch, file)
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
            costs[name[:21]] = run([*CL_LINT, str(Path(scratch, "bad.cl"))], 60, cap_memory)
    table("Slowest first", dict(sorted(costs.items(), key=lambda item: -item[1].seconds)))


if __name__ == "__main__":
    main()
