"""What gcc makes of a kernel under many configurations, from one run."""

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from support import write

from .generator import INPUTS, LOCALS

KINDS = {"redefined": "redefined", "#error": "errors", "by zero": "divides"}


@dataclass
class Build:
    """What gcc says of one configuration. Each set holds lines of kernel.cl, and `places` those of any file."""

    values: dict
    taken: set = field(default_factory=set)
    errors: set = field(default_factory=set)
    redefined: set = field(default_factory=set)
    divides: set = field(default_factory=set)
    invalid: set = field(default_factory=set)
    paired: bool = True
    places: set = field(default_factory=set)

    @property
    def evaluable(self):
        return not any(kind in ("divides", "invalid") for kind, _, _ in self.places)

    def reaches(self, branch):
        inside = branch.parent is None or branch.parent.line in self.taken
        return inside and not any(other.line in self.taken for other in branch.earlier)


def run_gcc(configurations, kernel=None):
    """A wide `kernel` gets a folder for each build that needs one, so that `#pragma once` starts afresh."""
    text = []
    names = {*INPUTS, *LOCALS, "ODD", *(name for values in configurations for name in values)}
    apart = kernel is not None and '#include "once.h"' in kernel.lines
    for number, values in enumerate(configurations):
        if kernel and kernel.wide:
            text += [
                f'#pragma pop_macro("{name}")'
                for name in "KM"
                for line in kernel.lines
                if "push_macro" in line
            ]
        text += [f"#undef {name}" for name in sorted(names)]
        text += [f"#define {name} {value}" for name, value in values.items() if value is not None]
        path = f"{number}/kernel.cl" if apart else "kernel.cl"
        if apart:
            # gcc takes files with the same content for one.
            write(
                {
                    path: kernel.files()["kernel.cl"],
                    f"{number}/once.h": kernel.files()["once.h"] + f"// {number}\n",
                }
            )
        text += ["#warning NEXT_BUILD", "NEXT_BUILD", f'#include "{path}"']
    Path("all.c").write_text("\n".join(text))
    command = [
        "gcc",
        "-E",
        "-P",
        "-undef",
        "-nostdinc",
        "-I.",
        "-fno-diagnostics-show-caret",
        "-ftrack-macro-expansion=0",
    ]
    run = subprocess.run([*command, "all.c"], capture_output=True, text=True, check=False)
    outputs, logs = run.stdout.split("NEXT_BUILD")[1:], run.stderr.split("NEXT_BUILD")[1:]
    return [_read(*parts) for parts in zip(configurations, outputs, logs, strict=True)]


def _read(values, output, log):
    build = Build(values, {int(line) for line in re.findall(r"at_(\d+)", output)})
    for file, line, level, message in re.findall(
        r"^(?:\S*/)?([\w.]+):(\d+):(?:\d+:)? (error|warning): (.*)", log, re.MULTILINE
    ):
        if level == "error" or "redefined" in message:
            kind = next((kind for text, kind in KINDS.items() if text in message), "invalid")
            build.places.add((kind, file, int(line)))
            if file == "kernel.cl":
                getattr(build, kind).add(int(line))
    for digraph, bracket in (("<%", "{"), ("%>", "}"), ("<:", "["), (":>", "]")):
        output = output.replace(digraph, bracket)
    left = re.sub(r"[^(){}\[\]]", "", output)
    while left != (left := re.sub(r"\(\)|\[\]|\{\}", "", left)):
        pass
    build.paired = not left
    return build
