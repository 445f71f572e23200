"""Choose the command, and parse its arguments.

A command is a module of this package with `EXAMPLE`, `add_arguments(parser)` and `run(args)`. Only the
chosen one is imported, so that no command slows another's start.
"""

import importlib
import os
import re
import textwrap
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from typing import NoReturn

from cl_lint.errors import ClLintError
from cl_lint.spelling import nearest
from cl_lint.version import VERSION

DEFAULT_COMMAND = "check"
_EVERYDAY = {
    "check": "check kernels (the default command)",
    "record": "run a command, such as the tests, and keep the OpenCL builds that it makes",
    "explain": "show a kernel's inputs, when a line is compiled, or what a macro changes",
    "changes": "say in which builds each kernel differs from a git revision",
    "rule": "list the rules, or explain one",
}
_OTHERS = {
    "init": "write a settings file with the values that can be inferred",
    "devices": "list the built-in devices, or measure a real one",
    "permutations": "print one line of -D options for each permutation",
    "expand": "preprocess a kernel under each permutation",
    "unwrap": "print kernels as a compiler needs them: in UTF-8, without a raw-string wrapper",
    "matrix": "draw a kernel's guards against its permutations",
    "lsp": "serve an editor over the Language Server Protocol",
}
COMMANDS = _EVERYDAY | _OTHERS
_BARE_FLAG = re.compile(r"-[\w-]*")


class _CommandParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ClLintError(f"{message} (see {self.prog} --help)")


def parse(argv: list[str]) -> Namespace:
    """The arguments, with the command's own function as `run`."""
    if argv and argv[0] in COMMANDS:
        name, *rest = argv
        parser = _parser(name)
        return _parse_paths(parser, rest) if name == DEFAULT_COMMAND else parser.parse_args(rest)
    _refuse_mistyped_command(argv)
    parser = _parser(DEFAULT_COMMAND)
    parser.prog = "cl-lint"
    parser.usage = "cl-lint [COMMAND] [OPTION ...] [PATH ...]"
    parser.description = (
        f"Lint the preprocessor guards of OpenCL kernels.\n\ncommands:\n{_listing(_EVERYDAY)}"
    )
    parser.epilog = f"other commands:\n{_listing(_OTHERS)}\n\n{parser.epilog}"
    return _parse_paths(parser, argv)


def _listing(commands: dict[str, str]) -> str:
    return "\n".join(f"  {command:14}{text}" for command, text in commands.items())


def _parser(name: str) -> ArgumentParser:
    command = importlib.import_module(f"cl_lint.cli.{name}")
    parser = _CommandParser(
        prog=f"cl-lint {name}",
        description=COMMANDS[name],
        epilog="example:\n" + textwrap.indent(command.EXAMPLE, "  "),
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"cl-lint {VERSION}")
    parser.set_defaults(run=command.run, verbose=False)
    command.add_arguments(parser)
    return parser


def _refuse_mistyped_command(argv: list[str]) -> None:
    if argv and argv[0].isalpha() and not os.path.lexists(argv[0]):
        meant = nearest(argv[0].lower(), COMMANDS, cutoff=0.65)
        if meant:
            raise ClLintError(f"{argv[0]}: no such file, folder or command; did you mean {meant}?")


def _parse_paths(parser: ArgumentParser, words: list[str]) -> Namespace:
    """Paths and flags may alternate, and all that follows `--` is a path."""
    cut = words.index("--") if "--" in words else len(words)
    args = parser.parse_intermixed_args([_shield(word) for word in words[:cut]])
    args.paths += words[cut + 1 :]
    return args


def _shield(word: str) -> str:
    """Keep a file such as `-bad.cl` from being read as a flag: pre-commit passes names with no `--`."""
    is_file = word.startswith("-") and not _BARE_FLAG.fullmatch(word) and os.path.isfile(word)
    return os.path.join(os.curdir, word) if is_file else word
