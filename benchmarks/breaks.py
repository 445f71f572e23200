"""How often `--since HEAD --compile` stops a random edit that breaks a kernel.

    python benchmarks/breaks.py REPOSITORY FOLDER [--trials 10] [--seed 1]

In a scratch clone, each kind of edit is made so many times, at random places that some build takes. No build
of the project's own confirms the break, so read the misses: an edit may happen to be harmless.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import CL_LINT
from seeding import edited, guarded_code

from cl_lint import Options
from cl_lint.source.file import Span

# Each finds the text to replace, as its first group. Unless it is among the replacements, it is dropped.
EDITS = {
    "a letter of a variable": r"[=+*\[(,] ?[a-z]\w{2,}([a-z])\w+\b(?!\s*[\w(*])",
    "a letter of a function": r"\b(?<=[=+*] )(?!sizeof)[a-z]\w{2,}([a-z])\w+\(",
    "a letter of a macro": r"\b[A-Z]\w{2,}([A-Z])[A-Z]\w*\b",
    "a semicolon": r"[\w)\]](;)(?= *$)",
    "a bracket": r"\w([)\]])(?=[ ;,])",
    "an argument": r"= *(?!printf)[a-zA-Z]\w+\([^(),;\n]+(, *\w+)[,)]",
    "a declaration": r"^\s*((?:const )?(?:u?int|float) +(\w+) *=[^;\n]*;)(?=[^{}]*\b\2\b)",
    "an index": r"= *[a-z]\w*(\[[^][\n]+\]) *[*/]",
    "a letter of a member": r"\w(?:\.|->)[a-z]\w{2,}([a-z])\w",
    "an added const": r"^\s*()(?!const)\w+ +(\w+) *=[^;\n]*;(?=[^{}]*\n\s*\2 *[-+*]?= )",
    "a declaration made twice": r"^\s+(?:const )?\w+ +(\w+) *=[^;\n]*;(?=[ ]*$)",
    "a float for an index": r"\w\[[a-z]\w*()\]",
}
REPLACEMENTS = {
    "an added const": "const ",
    "a declaration made twice": "{0} = 0, {0}",
    "a float for an index": " + 0.5f",
}


def places(pattern: str, code: list[Span]) -> Iterator[Span]:
    for span in code:
        for found in re.finditer(pattern, span.text, re.MULTILINE):
            yield Span(span.source, span.start + found.start(1), span.start + found.end(1))


def is_stopped(place: Span, replacement: str, clone: str) -> bool:
    path = Path(place.source.path)
    saved = path.read_bytes()
    path.write_text(edited(place, replacement.format(place.text)), "utf-8")
    command = [*CL_LINT, "--since", "HEAD", "--compile", "--no-cache"]
    status = subprocess.run(command, cwd=clone, capture_output=True, check=False).returncode
    path.write_bytes(saved)
    return status == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository")
    parser.add_argument("folder")
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kind", default="", help="only the edits with this text in their name")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "--quiet", "--shared", args.repository, clone], check=True)
        code = list(guarded_code(Path(clone, args.folder), Options(), unguarded=True))
        for kind, pattern in EDITS.items():
            found = list(places(pattern, code)) if args.kind in kind else []
            chosen = rng.sample(found, min(args.trials, len(found)))
            missed = [place for place in chosen if not is_stopped(place, REPLACEMENTS.get(kind, ""), clone)]
            print(f"{kind}: {len(chosen) - len(missed)} of {len(chosen)}", flush=True)
            for place in missed:
                line = edited(place, "«»").split("\n")[place.line - 1].strip()
                print(
                    f"  {Path(place.source.path).relative_to(clone)}:{place.line}: {line} (was {place.text})"
                )


if __name__ == "__main__":
    main()
