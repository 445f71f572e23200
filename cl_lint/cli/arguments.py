"""The command line's grammar."""

import argparse
import re
from typing import NoReturn

from cl_lint.errors import ClLintError
from cl_lint.settings.model import Options
from cl_lint.version import VERSION

COMMANDS = {
    "check": "check kernels (the default command)",
    "permutations": "print one line of -D options for each permutation",
    "expand": "preprocess a kernel under each permutation",
    "matrix": "draw a kernel's guards against its permutations",
    "init": "write a settings file with the values that can be inferred",
    "rule": "list the rules, or explain one",
}


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ClLintError(f"{message} (see {self.prog} --help)")


def parse(argv: list[str]) -> tuple[str, argparse.Namespace]:
    command, rest = (argv[0], argv[1:]) if argv[:1] and argv[0] in COMMANDS else ("check", argv)
    named = rest is not argv
    parser = _ArgumentParser(
        prog=f"cl-lint {command}" if named else "cl-lint",
        description=COMMANDS[command] if named else "Lint the preprocessor guards of OpenCL kernels.",
        epilog=None
        if named
        else "commands:\n" + "\n".join(f"  {name:14}{text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"cl-lint {VERSION}")
    if command == "rule":
        parser.add_argument("name", nargs="?", metavar="NAME")
        return command, parser.parse_args(rest)
    {"check": _check, "permutations": _permutations, "expand": _expand, "matrix": _matrix, "init": _init}[
        command
    ](parser)
    parser.add_argument(
        "-v",
        "--verbose",
        action="store_true",
        help="list what was left unchecked, and show an internal error's traceback",
    )
    _macros(parser)
    if command == "check":
        # Paths and flags may alternate, and all that follows `--` is a path.
        cut = rest.index("--") if "--" in rest else len(rest)
        args = parser.parse_intermixed_args(rest[:cut])
        args.paths += rest[cut + 1 :]
        return command, args
    return command, parser.parse_args(rest)


def options(args: argparse.Namespace) -> Options:
    # As with a compiler, the last -D or -U of a name wins.
    last = {re.split("[=(]", text)[0]: (flag, text) for flag, text in args.macros}
    return Options(
        defines=[text for flag, text in last.values() if flag == "D"],
        undefines=[text for flag, text in last.values() if flag == "U"],
        include_dirs=args.include_dirs,
        permute=args.permute,
        config=args.config,
        select=getattr(args, "select", None),
        extend_select=getattr(args, "extend_select", None) or (),
        ignore=getattr(args, "ignore", None) or (),
        compile=getattr(args, "compile", False),
        compiler=getattr(args, "compiler", None),
        builds=args.builds,
    )


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _count(text: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,3}", text):
        raise argparse.ArgumentTypeError("must be a whole number from 1")
    return int(text)


def _macros(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("macros and settings").add_argument
    parser.set_defaults(macros=[], include_dirs=[], permute=[])
    add(
        "-D",
        dest="macros",
        action="append",
        type=lambda text: ("D", text),
        metavar="NAME[=VALUE]",
        help="define a macro",
    )
    add(
        "-U",
        dest="macros",
        action="append",
        type=lambda text: ("U", text),
        metavar="NAME",
        help="undefine a macro",
    )
    add("-I", dest="include_dirs", action="append", metavar="DIR", help="search a folder for includes")
    add(
        "--permute",
        action="append",
        metavar="NAME=V,V",
        help="declare a macro's values: numbers, tokens, undefined, or MIN..MAX",
    )
    add("--builds", metavar="FILE", help="the options that the host really passes, one build a line")
    add("--config", metavar="FILE", help="use this settings file instead of the nearest one")


def _check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders (default: .); - reads stdin"
    )
    parser.add_argument("--stdin-filename", metavar="NAME", help="the path that stdin stands for")
    parser.add_argument(
        "-j", "--jobs", type=_count, metavar="N", help="worker processes (default: by the size of the work)"
    )
    add = parser.add_argument_group("rules").add_argument
    for flag, text in (
        ("--select", "run only these"),
        ("--extend-select", "run these too"),
        ("--ignore", "do not run these"),
    ):
        add(flag, action="extend", type=_names, metavar="RULE,RULE", help=text)
    add = parser.add_argument_group("compiling").add_argument
    add("--compile", action="store_true", help="also put every branch through clang")
    add("--compiler", metavar="PATH", help="the clang to use (default: CL_LINT_COMPILER, or the one on PATH)")
    add = parser.add_argument_group("output").add_argument
    add(
        "--format",
        choices=("text", "concise", "json", "github", "sarif"),
        help="default: text, with annotations in GitHub Actions",
    )
    add(
        "--fail-on",
        choices=("warning", "error", "never"),
        default="warning",
        help="the least severity that gives exit status 1",
    )
    add("--statistics", action="store_true", help="count the findings by rule")
    add = parser.add_argument_group("fixes and baselines").add_argument
    add("--fix", action="store_true", help="apply the fixes that keep meaning")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff, also those that change it")
    add("--diff", action="store_true", help="print the fixes as a diff, and write nothing")
    add("--baseline", metavar="FILE", help="hide the findings recorded in this file")
    add("--write-baseline", metavar="FILE", help="record today's findings in this file")


def _permutations(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--cover", action="store_true", help="a few builds that together reach every branch")


def _expand(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--permutation", type=int, metavar="N", help="only the Nth permutation, from 1")
    parser.add_argument("--out", metavar="DIR", help="write a file for each permutation here")
    parser.add_argument("--no-builtins", action="store_true", help="leave out OpenCL's predefined macros")


def _matrix(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--format", choices=("text", "markdown", "json"), default="text")


def _init(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", default=".", metavar="PATH", help="the kernels to learn from (default: .)"
    )
