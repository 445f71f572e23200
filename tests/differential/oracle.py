"""What gcc makes of a kernel under many configurations, from one run."""

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .generator import INPUTS, LOCALS


@dataclass
class Build:
    """Each set holds lines of kernel.cl."""

    values: dict
    taken: set = field(default_factory=set)
    errors: set = field(default_factory=set)
    redefined: set = field(default_factory=set)
    divides: set = field(default_factory=set)
    invalid: set = field(default_factory=set)
    paired: bool = True

    @property
    def evaluable(self):
        return not self.divides and not self.invalid

    def reaches(self, branch):
        inside = branch.parent is None or branch.parent.line in self.taken
        return inside and not any(other.line in self.taken for other in branch.earlier)


def run_gcc(configurations):
    text = []
    for values in configurations:
        text += [f"#undef {name}" for name in (*INPUTS, *LOCALS)]
        text += [f"#define {name} {value}" for name, value in values.items() if value is not None]
        text += ["#warning NEXT_BUILD", "NEXT_BUILD", '#include "kernel.cl"']
    Path("all.c").write_text("\n".join(text))
    command = [
        "gcc",
        "-E",
        "-P",
        "-undef",
        "-nostdinc",
        "-fno-diagnostics-show-caret",
        "-ftrack-macro-expansion=0",
    ]
    run = subprocess.run([*command, "all.c"], capture_output=True, text=True, check=False)
    outputs, logs = run.stdout.split("NEXT_BUILD")[1:], run.stderr.split("NEXT_BUILD")[1:]
    return [_read(*parts) for parts in zip(configurations, outputs, logs, strict=True)]


def _read(values, output, log):
    build = Build(values, {int(line) for line in re.findall(r"at_(\d+)", output)})
    for line, kind, message in re.findall(
        r"^kernel\.cl:(\d+):(?:\d+:)? (error|warning): (.*)", log, re.MULTILINE
    ):
        if "redefined" in message:
            build.redefined.add(int(line))
        elif kind == "error":
            found = (
                build.errors
                if "#error" in message
                else build.divides
                if "by zero" in message
                else build.invalid
            )
            found.add(int(line))
    left = re.sub(r"[^(){}\[\]]", "", output)
    while left != (left := re.sub(r"\(\)|\[\]|\{\}", "", left)):
        pass
    build.paired = not left
    return build
