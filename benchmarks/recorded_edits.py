"""What a record adds: random edits of recorded lines, judged with the record and without it.

    python benchmarks/recorded_edits.py REPOSITORY [--trials 100] [--seed 1]

The repository must have its cl-lint-builds.jsonl committed. The breaking edits are those of breaks.py. One
counts only if plain clang refuses a recorded build that it accepted before. Only the kernels that their
host builds as they are, with options alone, are edited.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from breaks import EDITS, REPLACEMENTS, places
from measure import CL_LINT
from seeding import edited

from cl_lint import Options
from cl_lint.builds.builds_file import ListedBuild
from cl_lint.builds.listed import listed_builds, model_of
from cl_lint.program.regions import regions
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.model import RECORD_NAME
from cl_lint.settings.records import read_records
from cl_lint.solve.terms import holds
from cl_lint.source.file import Span
from cl_lint.source.files import Files

# Each finds the text to replace, as its first group, and changes what no build can refuse.
_HARMLESS = {
    r"[^=!<>]= *([a-z]\w*(?: *[-+*] *\w+)+);": "({0})",
    r"\b([a-z]\w*)\+\+\)": "{0} += 0, {0}",
    r"^ +(?:const )?int \w+ *=[^;\n]*(;)(?= *$)": "; int spare_count = 0; (void)spare_count;",
    r"^ +(?:const )?int \w+ *= *(get_\w+_id\(\d\))": "(int){0}",
    r"\w *[+*] *([1-9])\b(?=[ ;)\]])": "({0} + 1)",
    r"\b(if) *\([a-z]\w* < \w+\)": "{0} (get_work_dim() > 3) {{}} else {0}",
}

Edit = tuple[Span, str]


def recorded_code(root: Path) -> Iterator[tuple[Span, list[ListedBuild]]]:
    """Each stretch of code that recorded builds have, with those builds."""
    records = read_records(str(root / RECORD_NAME), Files()).values()
    session = Session(Options(host=False))
    for kernel in sorted({record.kernel for record in records if len(record.parts) == 1}):
        with deep_recursion():
            file = session.analyse(session.outline(str(root / kernel)))
            models = [
                (build, model_of(file, build))
                for build in listed_builds(file)
                if compiles(build, file.source.path)
            ]
            for region in regions(file.unit):
                builds = [build for build, model in models if holds(region.when, model)]
                if builds and region.span.source is file.source:
                    yield from ((code, builds) for code in region.code)


def compiles(build: ListedBuild, path: str, text: str | None = None) -> bool:
    command = ["clang", "-x", "cl", "-fsyntax-only", "-w", "--target=spir64", *build.options]
    command += [*(f"-I{folder}" for folder in build.include_dirs), path if text is None else "-"]
    return subprocess.run(command, input=text, text=True, capture_output=True, check=False).returncode == 0


def chosen(
    code: list[tuple[Span, list[ListedBuild]]],
    kinds: dict[str, str],
    breaks: bool,
    count: int,
    rng: random.Random,
) -> list[Edit]:
    """The kinds take turns, until there are enough edits that clang agrees with."""
    left = {kind: [(it, builds) for span, builds in code for it in places(kind, [span])] for kind in kinds}
    found: list[Edit] = []
    while len(found) < count and any(left.values()):
        for kind in filter(left.get, kinds):
            place, builds = left[kind].pop(rng.randrange(len(left[kind])))
            text = edited(place, kinds[kind].format(place.text))
            if all(compiles(build, place.source.path, text) for build in builds) != breaks:
                found.append((place, text))
    return found[:count]


def lint(root: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [*CL_LINT, "--compile", "--format", "concise", "-j1", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)


def judge(root: Path, title: str, edits: list[Edit], wanted: int) -> None:
    right = 0
    for place, text in edits:
        path = Path(place.source.path)
        saved = path.read_bytes()
        path.write_text(text, "utf-8")
        run = lint(root, "--since", "HEAD")
        path.write_bytes(saved)
        if run.returncode == wanted:
            right += 1
        else:
            line = text.split("\n")[place.line - 1].strip()
            print(
                f"  {path.relative_to(root)}:{place.line}: {line} (was {place.text}): status {run.returncode}"
            )
    kernels = len({place.source.path for place, _ in edits})
    print(f"{title}: {right} of {len(edits)}, in {kernels} kernels", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=["with", "without"], help="one half of the comparison")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    with tempfile.TemporaryDirectory() as clone:
        root = Path(clone).resolve()
        subprocess.run(["git", "clone", "--quiet", "--shared", args.repository, root], check=True)
        code = list(recorded_code(root))
        kinds = {pattern: REPLACEMENTS.get(kind, "") for kind, pattern in EDITS.items()}
        breaking = chosen(code, kinds, True, args.trials, rng)
        harmless = chosen(code, _HARMLESS, False, args.trials, rng)
        for side in [args.only] if args.only else ["with", "without"]:
            if side == "without":
                git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
                (root / RECORD_NAME).unlink()
                subprocess.run([*git, "commit", "--quiet", "--all", "-m", "Drop it"], cwd=root, check=True)
            judge(root, f"{side} the record, breaking edits stopped", breaking, 1)
            judge(root, f"{side} the record, harmless edits passed", harmless, 0)
            whole = lint(root, *{span.source.path for span, _ in code})
            print(f"{side} the record:", *re.findall(r".* branches compiled.*", whole.stdout + whole.stderr))


if __name__ == "__main__":
    main()
