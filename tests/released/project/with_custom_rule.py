"""The command line, with the rule beside this file added to the package's."""

import shutil
import sys
import tempfile
from pathlib import Path

import cl_lint.rules

from cl_lint.cli import main

with tempfile.TemporaryDirectory() as folder:
    shutil.copytree(cl_lint.rules.__path__[0], folder, dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("custom_rule.py"), folder)
    cl_lint.rules.__path__ = [folder]
    sys.exit(main(["--format", "json", "--select", "custom-rule", "kernels"]))
