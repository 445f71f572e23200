"""How many runs of clang a one-line edit takes under `--since HEAD --compile`. Needs POSIX.

    python benchmarks/one_line.py REPOSITORY [--compiler PATH] [--seed N]

In a scratch clone, one statement of each kernel in turn gets a second `;`. A wrapper counts every process of
the compiler, and each edit starts with an empty cache.
"""

import argparse
import os
import random
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import CL_LINT

_STATEMENT = re.compile(rb"^[ \t]+\w[^\n(#/]* [-+*]?= [^\n;/]*;(?=\r?$)", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository")
    parser.add_argument("--compiler", default="clang")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, runs = random.Random(args.seed), []
    with tempfile.TemporaryDirectory() as scratch:
        clone, wrapper, log = (Path(scratch, name) for name in ("clone", "clang", "log"))
        subprocess.run(["git", "clone", "--quiet", "--shared", args.repository, clone], check=True)
        compiler = shlex.quote(shutil.which(args.compiler) or args.compiler)
        wrapper.write_text(f'#!/bin/sh\necho >> {shlex.quote(str(log))}\nexec {compiler} "$@"\n')
        wrapper.chmod(0o755)
        for number, kernel in enumerate(sorted(clone.rglob("*.cl"))):
            text = kernel.read_bytes()
            if not (ends := [found.end() for found in _STATEMENT.finditer(text)]):
                continue
            end = rng.choice(ends)
            kernel.write_bytes(text[:end] + b";" + text[end:])
            log.write_text("")
            command = [*CL_LINT, "--since", "HEAD", "--compile", "--compiler", str(wrapper)]
            environment = {**os.environ, "XDG_CACHE_HOME": os.path.join(scratch, str(number))}
            output = subprocess.run(
                command, cwd=clone, env=environment, capture_output=True, text=True
            ).stdout
            kernel.write_bytes(text)
            runs.append(len(log.read_text()))
            print(f"{runs[-1]:4} {kernel.name}: {output.strip().rpartition(chr(10))[2]}", flush=True)
    print(
        f"{len(runs)} kernels: a median of {statistics.median(runs):g} runs of clang, and at most {max(runs)}"
    )


if __name__ == "__main__":
    main()
