"""Measure how often a damaged conditional is blamed on the right line.

    python benchmarks/blame.py FOLDER... [--trials 30] [--seed 0] [--misses]

Each trial damages one directive of a healthy file: it drops an `#endif`, or types an `#elif` as `#if`.
It is a hit if the only `unbalanced-conditional` finding stands at the `#if` that lost its `#endif`, or
at the mistyped line. A file is drawn first and then a directive in it, so no large file dominates.
"""

import argparse
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from cl_lint import ClLintError, Options, lint_text
from cl_lint.source.files import Files
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.source.loader import Loader
from cl_lint.source.outline import Conditional, Item, Outline

RULE = "unbalanced-conditional"


class Damage(NamedTuple):
    """The line to change, what it becomes, and the line that should then be blamed."""

    line: int
    replacement: list[str]
    blamed: int


def groups(items: list[Item]) -> Iterator[Conditional]:
    for item in items:
        if isinstance(item, Conditional):
            yield item
            for arm in item.arms:
                yield from groups(arm.items)


def dropped_endifs(outline: Outline) -> list[Damage]:
    return [
        Damage(group.endif.line, [], group.arms[0].directive.line)
        for group in groups(outline.items)
        if group.endif
    ]


def mistyped_elifs(outline: Outline) -> list[Damage]:
    lines = [
        arm.directive.line for group in groups(outline.items) for arm in group.arms if arm.kind == "elif"
    ]
    return [Damage(line, [outline.source.lines[line - 1].replace("elif", "if", 1)], line) for line in lines]


def healthy_files(folder: Path) -> Iterator[Outline]:
    for path in sorted(folder.rglob("*")):
        if path.name.endswith(KERNEL_SUFFIXES + HEADER_SUFFIXES):
            try:
                outline = Loader((), Files()).root(str(path))
            except ClLintError:
                continue
            if not outline.imbalances and not outline.source.conflicts:
                yield outline


def damaged(outline: Outline, damage: Damage) -> str:
    lines = outline.source.lines
    return "\n".join([*lines[: damage.line - 1], *damage.replacement, *lines[damage.line :]])


def measure(
    files: list[Outline], damages: Callable[[Outline], list[Damage]], args: argparse.Namespace
) -> str:
    generator = random.Random(args.seed)
    candidates = [(outline, found) for outline in files if (found := damages(outline))]
    if not candidates:
        return "no such directive"
    hits = 0
    for outline, found in generator.choices(candidates, k=args.trials):
        damage = generator.choice(found)
        blamed = [
            finding.line for finding in lint_text(damaged(outline, damage), options=Options(select=[RULE]))
        ]
        hits += blamed == [damage.blamed]
        if args.misses and blamed != [damage.blamed]:
            print(f"  {outline.source.path}:{damage.line}: blamed {blamed}, not {damage.blamed}")
    return f"{hits} of {args.trials} ({hits / args.trials:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--trials", type=int, default=30, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="list the trials that were blamed wrongly")
    args = parser.parse_args()
    if args.trials < 1:
        parser.error("--trials must be at least 1")
    files = [outline for folder in args.folders for outline in healthy_files(folder)]
    if not files:
        sys.exit("the folders hold no kernels or headers")
    print(f"dropped #endif:     {measure(files, dropped_endifs, args)}")
    print(f"#elif typed as #if: {measure(files, mistyped_elifs, args)}")


if __name__ == "__main__":
    main()
