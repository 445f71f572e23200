"""How often the default rules catch a local that is renamed at one use in a guarded statement.

    python benchmarks/renames.py FOLDER... [--trials 100] [--seed 1] [-D NAME[=VALUE]] [-I DIR]

The folders take turns. Each trial renames one use, chosen at random from the branches of the folder's
kernels that some build takes. It is caught if that gives a new finding on its line. Nothing is written.
Patterns find the locals, so the choice does not depend on what the name rules can follow.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

from seeding import guarded_code, is_caught

from cl_lint import Options
from cl_lint.source.file import Span

# Like no declared name, so that the search for slips gives no help.
_NEW_NAME = "quokka"
_DECLARATION = re.compile(
    r"^[ \t]+(?:for ?\()?(?!return|else|goto|case|do\b)(?:\w+[ \t*]+){1,6}([a-z]\w*)[ \t]*[=;\[]",
    re.MULTILINE,
)
# After an operator, a bracket or a statement: not a member, and not after a type.
_OPERAND = re.compile(r"(?:^|[-+/%&|^~!=<(\[?:;{}]|(?<!-)>|[)\]]\s*[*,])\s*([a-z]\w*)\b(?!\s*[(\w])")


def uses_of_locals(code: Span) -> Iterator[Span]:
    text = code.source.code
    at = text.rfind("\n}", 0, code.start) + 1
    declared: set[str] = set()
    for use in _OPERAND.finditer(code.text):
        start = code.start + use.start(1)
        if (function := text.rfind("\n}", at, start)) >= 0:
            at, declared = function, set()
        declared.update(_DECLARATION.findall(text, at, start))
        at = max(at, text.rfind("\n", 0, start) + 1)
        if use[1] in declared:
            yield Span(code.source, start, start + len(use[1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-D", dest="defines", action="append", default=[])
    parser.add_argument("-I", dest="include_dirs", action="append", default=[])
    args = parser.parse_args()
    options = Options(defines=tuple(args.defines), include_dirs=tuple(args.include_dirs))
    rng = random.Random(args.seed)
    total = caught = 0
    for turn, folder in enumerate(args.folders):
        places = [use for code in guarded_code(folder, options) for use in uses_of_locals(code)]
        chosen = rng.sample(places, min(len(range(turn, args.trials, len(args.folders))), len(places)))
        missed = [use for use in chosen if not is_caught(use, _NEW_NAME, options, within_lines=0)]
        for use in missed:
            print(f"missed {use.text} at {use.source.path}:{use.line}")
        print(f"{folder}: {len(chosen) - len(missed)} of {len(chosen)} ({len(places):,} uses)", flush=True)
        total += len(chosen)
        caught += len(chosen) - len(missed)
    print(f"caught {caught} of {total}")


if __name__ == "__main__":
    main()
