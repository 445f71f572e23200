"""Show what a change does to real kernels: findings by rule, and the difference from a saved run.

    python benchmarks/ecosystem.py FOLDER... --save before.json
    python benchmarks/ecosystem.py FOLDER... --against before.json

Each folder is checked under its own cl-lint.toml, if it has one. Exits 1 if the findings differ.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from cl_lint import ClLintError, Options, lint_paths
from cl_lint.report import plain


def findings(folders: list[str], options: Options) -> list[tuple[str, str]]:
    """Each finding as its rule and one line of text."""
    found = []
    for folder in folders:
        report = lint_paths(folder, options, jobs=None)
        print(plain.line(f"{folder}: {plain.summary(report)}"))
        found += [(item.rule, f"{item.path}:{item.line}: {item.message}") for item in report]
        found += [("(not checked)", f"{path}: {reason}") for path, reason in report.failures]
    return found


def saved(path: Path) -> Counter[tuple[str, str]]:
    try:
        return Counter((rule, text) for rule, text in json.loads(path.read_text("utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise ClLintError(f"{path}: is not a saved run: {error}") from None


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", metavar="FOLDER")
    parser.add_argument("--save", type=Path, metavar="FILE")
    parser.add_argument("--against", type=Path, metavar="FILE")
    parser.add_argument("-I", dest="include_dirs", action="append", default=[], metavar="DIR")
    parser.add_argument("-D", dest="defines", action="append", default=[], metavar="NAME=VALUE")
    args = parser.parse_args()

    earlier = saved(args.against) if args.against else None
    now = Counter(findings(args.folders, Options(defines=args.defines, include_dirs=args.include_dirs)))
    before = now if earlier is None else earlier
    added, gone = now - before, before - now
    print()
    for rule in sorted({rule for rule, _ in now + before}):
        total, plus, minus = (
            sum(n for (name, _), n in group.items() if name == rule) for group in (now, added, gone)
        )
        print(f"{total:6}  {rule}" + (f"  (+{plus} -{minus})" if plus or minus else ""))
    for sign, group in (("+", added), ("-", gone)):
        for rule, text in sorted(group.elements()):
            print(plain.line(f"{sign} {text} [{rule}]"))
    if args.save:
        args.save.write_text(json.dumps(sorted(now.elements()), indent=1), "utf-8")
    return int(bool(added or gone))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ClLintError as error:
        print(plain.line(str(error)), file=sys.stderr)
        sys.exit(2)
