"""What the repository says of a kernel, for `explain FILE`."""

import shlex
from collections.abc import Collection, Iterator, Sequence

from cl_lint.explain.results import HostFact
from cl_lint.host.facts import Inferred
from cl_lint.host.kernel import Host
from cl_lint.source.paths import display


def host_facts(settings: Sequence[Inferred], host: Host, inputs: Collection[str]) -> Iterator[HostFact]:
    """The inferred settings, and each option for an input where it first appears."""
    for key, value, path, line in settings:
        yield HostFact(key, value if key == "defines" else display(value), display(path), line)
    shown = {f"-D{each.value}" for each in settings}
    for group in host.groups:
        options = [
            macro.option if macro else f"-D{name}=..."
            for name, macro in group.macros.items()
            if name in inputs
        ]
        if new := [option for option in (*options, *group.flags) if option not in shown]:
            shown.update(new)
            yield HostFact(
                "options" if group.tied else "maybe-options", shlex.join(new), display(group.path), group.line
            )
