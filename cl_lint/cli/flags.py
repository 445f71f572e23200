"""The flags that several commands share, and the `Options` that they stand for."""

import re
from argparse import ArgumentParser, Namespace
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
    parser.set_defaults(macros=[], include_dirs=[], permute=[], devices=[])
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
        action="store_true",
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
    add("--no-cache", action="store_true", help="neither read nor keep clang's answers")
    add("--compiler", metavar="PATH", help="the clang to use (default: CL_LINT_COMPILER, or the one on PATH)")


def options(args: Namespace) -> Options:
    """The options that the flags give. Of the three groups, only `add_settings` is needed."""
    # As with a compiler, the last -D or -U of a name wins.
    last = {re.split("[=(]", text)[0]: (flag, text) for flag, text in args.macros}
    return Options(
        defines=[text for flag, text in last.values() if flag == "-D"],
        undefines=[text for flag, text in last.values() if flag == "-U"],
        include_dirs=args.include_dirs,
        permute=args.permute,
        config=args.config,
        select=getattr(args, "select", None),
        extend_select=getattr(args, "extend_select", None) or (),
        ignore=getattr(args, "ignore", None) or (),
        compile=getattr(args, "compile", False),
        compiler=getattr(args, "compiler", None),
        builds=args.builds,
        devices=args.devices,
        host=not args.no_host,
        cache=not getattr(args, "no_cache", False),
    )


def _flagged(flag: str, text: str) -> tuple[str, str]:
    return flag, text


def _rule_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
