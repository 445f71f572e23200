"""The flags that several commands share, and the `Options` that they stand for."""

import re
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from functools import partial

from cl_lint.settings.model import Options


def add_settings(parser: ArgumentParser) -> None:
    """Add `-v`, and the flags for macros and settings that `options` reads."""
    parser.add_argument(
        "-v",
        "--verbose",
        action="store_true",
        help="list what was left unchecked, and show an internal error's traceback",
    )
    parser.set_defaults(macros=[])
    add = parser.add_argument_group("macros and settings").add_argument
    for flag, form, text in (("-D", "NAME[=VALUE]", "define a macro"), ("-U", "NAME", "undefine a macro")):
        add(flag, dest="macros", action="append", type=partial(_flagged, flag), metavar=form, help=text)
    add("-I", dest="include_dirs", action="append", metavar="DIR", help="search a folder for includes")
    add(
        "--permute",
        action="append",
        metavar="NAME=V,V",
        help="declare a macro's values: numbers, tokens, undefined, or MIN..MAX",
    )
    add("--builds", metavar="FILE", help="the options that the host really passes, one build a line")
    add(
        "--device",
        dest="devices",
        action="append",
        metavar="NAME|FILE",
        help="a device to build for: one of `cl-lint devices`, a profile, the output of `clinfo --json`, "
        "or a real compiler: `local` or `ocloc:NAME`",
    )
    add(
        "--no-host",
        dest="host",
        action="store_false",
        help="infer no includes, joined files or options from the repository",
    )
    add("--config", metavar="FILE", help="use this settings file instead of the nearest one")


def add_rules(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("rules").add_argument
    for flag, text in (
        ("--select", "run only these"),
        ("--extend-select", "run these too"),
        ("--ignore", "do not run these"),
    ):
        add(flag, action="extend", type=_rule_names, metavar="RULE,RULE", help=text)


def add_compiling(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("compiling").add_argument
    add("--compile", action="store_true", help="also put every branch through clang")
    add("--no-cache", dest="cache", action="store_false", help="neither read nor keep clang's answers")
    add("--compiler", metavar="PATH", help="the clang to use (default: CL_LINT_COMPILER, or the one on PATH)")


def options(args: Namespace) -> Options:
    """The options that the flags give. A flag's `dest` is the name of its field."""
    given = {field.name: getattr(args, field.name, None) for field in fields(Options)}
    # As with a compiler, the last -D or -U of a name wins.
    last = {re.split("[=(]", text)[0]: (flag, text) for flag, text in args.macros}
    given["defines"] = [text for flag, text in last.values() if flag == "-D"]
    given["undefines"] = [text for flag, text in last.values() if flag == "-U"]
    return Options(**{name: value for name, value in given.items() if value is not None})


def _flagged(flag: str, text: str) -> tuple[str, str]:
    return flag, text


def _rule_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
