import hashlib
import json
import os
from pathlib import Path

import pytest

from cl_lint.builds.recorded import Checkout
from cl_lint.cli.record import keep
from cl_lint.record.log import CallLog
from cl_lint.source.files import Files


@pytest.fixture
def record(tmp_path_factory):
    """Record builds with no driver, from a log as the layer writes it. Gives the file's records.

    A build is its source, or a dict with `source` and any of `options`, `verdict`, `device` and `headers`.
    """

    def run(*builds):
        folder = tmp_path_factory.mktemp("log")

        def saved(text):
            name = hashlib.sha256(text.encode()).hexdigest()
            (folder / name).write_bytes(text.encode())
            return name if text else ""

        with open(folder / "log", "w", newline="") as log:
            for build in builds:
                build = {"source": build} if isinstance(build, str) else build
                fields = [build.get("verdict", "built"), build.get("device", "cpu"), os.getcwd()]
                fields += [build.get("options", ""), saved(build["source"])]
                for name, text in build.get("headers", {}).items():
                    fields += [name, saved(text)]
                log.write("\x1e" + "\0".join([*fields, "\n"]))
        path = Path("cl-lint-builds.jsonl").absolute()
        keep(CallLog(str(folder)), str(path), Checkout(os.getcwd(), Files()), False)
        return [json.loads(line) for line in path.read_text().splitlines()[1:]] if path.exists() else []

    return run
