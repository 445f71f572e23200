"""The time of `--compile`, against an earlier release and against a repeated run. Needs POSIX.

    python benchmarks/compiling.py --release OLD_CL_LINT PATH [FLAG ...]

Run it in the project's root. The flags go to both versions. Each round starts with an empty cache, and the
runs take turns. The outputs for one job, for several and from the cache are compared too.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time

from measure import CL_LINT


def timed(command: list[str], cache: str) -> tuple[float, str]:
    start = time.perf_counter()
    environment = os.environ | {"XDG_CACHE_HOME": cache}
    output = subprocess.run(command, capture_output=True, text=True, env=environment, check=False).stdout
    return time.perf_counter() - start, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--release", required=True, help="the earlier cl-lint")
    parser.add_argument("--rounds", type=int, default=3)
    args, rest = parser.parse_known_args()
    check = ["check", "--compile", "--format", "json", *rest]
    commands = {
        "the release": [args.release, *check],
        "--no-cache": [*CL_LINT, *check, "--no-cache"],
        "a first run": [*CL_LINT, *check],
        "repeated": [*CL_LINT, *check],
        "--no-cache -j1": [*CL_LINT, *check, "--no-cache", "-j1"],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    outputs = {}
    for _ in range(args.rounds):
        with tempfile.TemporaryDirectory() as cache:
            for name, command in commands.items():
                took, outputs[name] = timed(command, cache)
                seconds[name].append(took)
    median = {name: statistics.median(each) for name, each in seconds.items()}
    for name in commands:
        base = "a first run" if name == "repeated" else "the release"
        summary = json.loads(outputs[name])["summary"]
        compiled = f"{summary.get('compiled', 0)} of {summary.get('branches', 0)} branches"
        print(f"{name:16}{median[name]:8.2f} s{median[name] / median[base]:7.3f} of {base:13}{compiled}")
    del outputs["the release"]
    print("the outputs are the same" if len(set(outputs.values())) == 1 else "THE OUTPUTS DIFFER")


if __name__ == "__main__":
    main()
