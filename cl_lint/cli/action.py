"""The GitHub Action's entry point: its inputs, from the environment, become arguments."""

import os
import re
import shlex
import sys

from cl_lint import api
from cl_lint.cli import arguments, console, flags, main, output
from cl_lint.errors import ClLintError
from cl_lint.report import changes

# A backslash escapes only what a shell would act on. Any other belongs to a Windows path or a macro.
_PLAIN_BACKSLASH = re.compile(r"""\\(?![ '"`$()<>;&|])""")
_STAND_IN = "\0"  # which no environment variable holds


def run() -> int:
    try:
        words = _arguments()
        status = main(words)
        if status != 2 and (args := arguments.parse(words)).since:
            kernels = api.altered_kernels(args.since, args.paths or ".", flags.options(args))
            output.append_step_summary(["## cl-lint changes", ""], changes.as_markdown(kernels))
        return status
    except ClLintError as error:
        console.note(str(error))
        return 2


def _arguments() -> list[str]:
    words = ["check", f"--fail-on={_input('FAIL_ON') or 'warning'}"]
    compiles = _input("COMPILE").strip().lower()
    if compiles == "true":
        words.append("--compile")
    elif compiles not in ("false", ""):
        raise ClLintError("the input `compile` must be true or false")
    if since := _input("SINCE").strip():
        words.append(f"--since={since}")
    paths = filter(None, map(str.strip, _input("PATH").split("\n")))
    return [*words, *_split(_input("ARGS")), "--", *paths]


def _input(name: str) -> str:
    return os.environ.get(f"CL_LINT_{name}", "")


def _split(text: str) -> list[str]:
    joined = re.sub(r"(?<=\s)\\\r?\n", "", text)
    try:
        return [
            word.replace(_STAND_IN, "\\") for word in shlex.split(_PLAIN_BACKSLASH.sub(_STAND_IN, joined))
        ]
    except ValueError as error:
        raise ClLintError(f"the input `args` is not valid: {str(error).lower()}") from None


if __name__ == "__main__":
    sys.exit(run())
