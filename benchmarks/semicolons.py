"""How often `--compile` catches a `;` that is dropped from a guarded statement.

    python benchmarks/semicolons.py FOLDER [--trials 100] [--seed 1] [--compiler PATH]

Each trial removes one `;` at the end of a line, chosen at random from the branches of the folder's kernels
that some build takes. It is caught if that gives a new finding within three lines. Nothing is written.
"""

import argparse
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from cl_lint import Options, lint_text
from cl_lint.analysis.builds.cover import Cover
from cl_lint.analysis.builds.regions import regions
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.source.file import Span

_NEAR_LINES = 3
# Not in the head of a `for`, nor after a brace, where it may be spare.
_LAST_ON_LINE = re.compile(r"^(?![ \t]*for\b).*[^\s{};][ \t]*;(?=[ \t]*$)", re.MULTILINE)


def guarded_semicolons(session: Session, path: Path) -> Iterator[Span]:
    file = session.analyse(session.outline(str(path.resolve())))
    cover = Cover(file)
    for region in regions(file.unit):
        is_own = region.span.source is file.source
        if is_own and region.branch and region.when.vars and cover.planner.possible(region.when):
            for code in (step for step in region.steps if isinstance(step, Span)):
                for found in _LAST_ON_LINE.finditer(code.text):
                    yield Span(file.source, code.start + found.end() - 1, code.start + found.end())


@cache
def findings(text: str, path: str, options: Options) -> set[tuple[str, int, str]]:
    return {(found.rule, found.line, found.message) for found in lint_text(text, path, options)}


def is_caught(semicolon: Span, options: Options) -> bool:
    source = semicolon.source
    line, column = source.position(semicolon.start)
    lines = list(source.lines)
    lines[line - 1] = lines[line - 1][: column - 1] + lines[line - 1][column:]
    near = {
        found
        for found in findings("\n".join(lines), source.path, options)
        if abs(found[1] - line) <= _NEAR_LINES
    }
    return bool(near and near - findings(source.text, source.path, options))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--compiler")
    args = parser.parse_args()
    session = Session(Options())
    with deep_recursion():
        places = [
            span for path in sorted(args.folder.rglob("*.cl")) for span in guarded_semicolons(session, path)
        ]
    chosen = random.Random(args.seed).sample(places, min(args.trials, len(places)))
    options = Options(compile=True, compiler=args.compiler)
    caught = 0
    for span in chosen:
        if is_caught(span, options):
            caught += 1
        else:
            print(f"missed {span.source.path}:{span.line}", flush=True)
    print(f"caught {caught} of {len(chosen)}, drawn from {len(places):,} guarded statements")


if __name__ == "__main__":
    main()
