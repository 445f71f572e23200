"""`cl-lint devices`."""

from argparse import ArgumentParser, Namespace

from cl_lint.cli import console
from cl_lint.devices.profiles import BUILT_IN

EXAMPLE = "cl-lint devices"


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> int:
    console.show(f"{device.name:15}{device.description}" for device in BUILT_IN.values())
    console.show(
        ["", "For any other, run `clinfo --json > device.json` there, and pass --device device.json."]
    )
    return 0
