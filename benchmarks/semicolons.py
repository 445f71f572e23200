"""How often `--compile` catches a `;` that is dropped from a guarded statement.

    python benchmarks/semicolons.py FOLDER [--trials 100] [--seed 1] [--compiler PATH] [--strings]

Each trial removes one `;` at the end of a line, chosen at random from the branches of the folder's kernels
that some build takes. It is caught if that gives a new finding within three lines. Nothing is written.

With `--strings`, the `;` is any in the kernels of the host's strings, and it is caught if `--since HEAD`
gives a finding. FOLDER must then be a scratch checkout with no edits: each is made in it, and undone.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

from seeding import guarded_code, is_caught

from cl_lint import Options, lint_paths
from cl_lint.source.file import Source, Span
from cl_lint.source.files import Files
from cl_lint.source.literal_text import split_address

_NEAR_LINES = 3
# Not in the head of a `for`, nor after a brace, where it may be spare.
_LAST_ON_LINE = re.compile(r"^(?![ \t]*for\b).*[^\s{};][ \t]*;(?=[ \t]*$)", re.MULTILINE)


def semicolons(code: Span) -> Iterator[Span]:
    for found in _LAST_ON_LINE.finditer(code.text):
        yield Span(code.source, code.start + found.end() - 1, code.start + found.end())


def in_strings(folder: Path) -> Iterator[Span]:
    files = Files()
    for host in files.tree(str(folder.resolve())).files:
        for address, literal in files.literals(host).items():
            yield from semicolons(Span(source := Source(address, literal.text), 0, len(source.code)))


def is_stopped(span: Span, folder: Path, options: Options) -> bool:
    host = Path(split_address(span.source.path)[0])
    saved = host.read_bytes()
    line, column = span.source.position(span.start)
    lines = saved.decode().split("\n")
    lines[line - 1] = lines[line - 1][: column - 1] + lines[line - 1][column:]
    try:
        host.write_bytes("\n".join(lines).encode())
        return bool(lint_paths(folder, options, since="HEAD").findings)
    finally:
        host.write_bytes(saved)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--compiler")
    parser.add_argument("--strings", action="store_true")
    args = parser.parse_args()
    if args.strings:
        places = list(in_strings(args.folder))
    else:
        places = [span for code in guarded_code(args.folder, Options()) for span in semicolons(code)]
    chosen = random.Random(args.seed).sample(places, min(args.trials, len(places)))
    options = Options(compile=True, compiler=args.compiler)
    caught = 0
    for span in chosen:
        if (
            is_stopped(span, args.folder, options)
            if args.strings
            else is_caught(span, "", options, _NEAR_LINES)
        ):
            caught += 1
        else:
            print(f"missed {span.source.path}:{span.line}", flush=True)
    print(f"caught {caught} of {len(chosen)}, drawn from {len(places):,} statements")


if __name__ == "__main__":
    main()
