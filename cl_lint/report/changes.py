"""The output of `cl-lint changes`."""

import re
import shlex

from cl_lint.changes.kernels import AlteredKernel
from cl_lint.report import json_report, markdown, plain

_BUILDS_SHOWN = 10


def as_json(kernels: list[AlteredKernel]) -> list[str]:
    return [json_report.dumps({"version": 1, "kernels": [kernel._asdict() for kernel in kernels]})]


def as_text(kernels: list[AlteredKernel]) -> list[str]:
    lines = []
    for kernel in kernels:
        lines += [f"{kernel.path}: {_when(kernel)}", f"  {_shown_by(kernel)}"]
        if kernel.builds:
            lines.append(f"  test again: {_share(kernel)}")
        lines += [f"    {shlex.join(options) or '(no options)'}" for options in kernel.retest]
    return [*map(plain.line, lines), _total(kernels)]


def as_markdown(kernels: list[AlteredKernel]) -> list[str]:
    lines = [_total(kernels), "", "| Kernel | Differs | Example | Test again |", "|---|---|---|---|"]
    for kernel in kernels:
        builds = list(map(shlex.join, kernel.retest))
        if len(builds) > _BUILDS_SHOWN:
            builds[_BUILDS_SHOWN:] = ["..."]
        retest = f"{_share(kernel)}: {'; '.join(builds)}".removesuffix(": ") if kernel.builds else ""
        lines.append(markdown.row([kernel.path, _when(kernel).replace("`", ""), _shown_by(kernel), retest]))
    return lines if kernels else lines[:1]


def _total(kernels: list[AlteredKernel]) -> str:
    return f"{plain.counted(len(kernels), 'kernel')} altered"


def _when(kernel: AlteredKernel) -> str:
    if alone := re.fullmatch(r"(!?)defined\((\w+)\)", kernel.condition):
        return f"only when `{alone[2]}` is {'not defined' if alone[1] else 'defined'}"
    return "in any build" if kernel.condition == "1" else f"only when `{kernel.condition}`"


def _shown_by(kernel: AlteredKernel) -> str:
    if kernel.witness is None:
        return "no build was found that shows it"
    return f"shown by {shlex.join(kernel.witness)}" if kernel.witness else "shown with no further options"


def _share(kernel: AlteredKernel) -> str:
    return f"{len(kernel.retest):,} of {plain.counted(kernel.builds, 'build')}"
