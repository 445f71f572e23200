"""The rules' manual pages, from their docstrings."""

from cl_lint.rule import Rule, all_rules

_WIDEST = 100


def status(rule: Rule) -> str:
    return rule.severity if rule.default else "off"


def listing() -> list[str]:
    width = max(map(len, all_rules()))
    return [f"{rule.name:{width}}  {status(rule):7}  {rule.summary}" for rule in all_rules().values()]


def page(rule: Rule) -> str:
    default = "" if rule.default else ", off by default"
    return f"## {rule.name}\n\nSeverity: {rule.severity}{default}.\n\n{rule.doc}\n"


def for_terminal(markdown: str, colour: bool) -> list[str]:
    """A page wrapped to the terminal's width, with its markup drawn."""
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console(color_system="standard" if colour else None)
    console.width = min(console.width, _WIDEST)
    with console.capture() as drawn:
        console.print(
            Markdown(markdown, code_theme="ansi_dark", inline_code_theme="ansi_dark", hyperlinks=False)
        )
    return [line.rstrip() for line in drawn.get().splitlines()]


def reference() -> str:
    """The text of docs/rules.md."""
    rows = []
    for rule in all_rules().values():
        summary = rule.summary.replace("|", "\\|")
        rows.append(f"| [`{rule.name}`](#{rule.name}) | {status(rule)} | {summary} |")
    head = "# Rules\n\nGenerated from the docstrings in `rules/` by `python scripts/update_docs.py`.\n"
    return "\n".join(
        [head, "| Rule | Default | Reports |", "|---|---|---|", *rows, "", *map(page, all_rules().values())]
    )
