"""How often `--compile` catches a `;` that is dropped from a guarded statement.

    python benchmarks/semicolons.py FOLDER [--trials 100] [--seed 1] [--compiler PATH]

Each trial removes one `;` at the end of a line, chosen at random from the branches of the folder's kernels
that some build takes. It is caught if that gives a new finding within three lines. Nothing is written.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

from seeding import guarded_code, is_caught

from cl_lint import Options
from cl_lint.source.file import Span

_NEAR_LINES = 3
# Not in the head of a `for`, nor after a brace, where it may be spare.
_LAST_ON_LINE = re.compile(r"^(?![ \t]*for\b).*[^\s{};][ \t]*;(?=[ \t]*$)", re.MULTILINE)


def semicolons(code: Span) -> Iterator[Span]:
    for found in _LAST_ON_LINE.finditer(code.text):
        yield Span(code.source, code.start + found.end() - 1, code.start + found.end())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--compiler")
    args = parser.parse_args()
    places = [span for code in guarded_code(args.folder, Options()) for span in semicolons(code)]
    chosen = random.Random(args.seed).sample(places, min(args.trials, len(places)))
    options = Options(compile=True, compiler=args.compiler)
    caught = 0
    for span in chosen:
        if is_caught(span, "", options, _NEAR_LINES):
            caught += 1
        else:
            print(f"missed {span.source.path}:{span.line}", flush=True)
    print(f"caught {caught} of {len(chosen)}, drawn from {len(places):,} guarded statements")


if __name__ == "__main__":
    main()
