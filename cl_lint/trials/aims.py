"""Which builds of a program to compile: for all of it, or for what a change does to it.

For a change, the builds cover the changed lines and the altered places first. Then come each definition and
declaration that their code rests on, taken and left out, and then the other code that uses a name of theirs.
Edits inside functions need only one of the host's groups for each way of passing what those functions rest
on.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from cl_lint.builds.planner import Build, surely
from cl_lint.devices.builtins import is_builtin
from cl_lint.host.facts import OptionGroup
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation
from cl_lint.solve.unknowns import regardless
from cl_lint.source import tokens
from cl_lint.source.file import Span
from cl_lint.trials.compilation import Compilation

# Of builds besides those that the altered places need: clang takes a second for a large program.
_MOST_BUILDS = 32
_FEWEST_BUILDS = 6
_CHARACTERS = 12_000_000
_MOST_TARGETS = 300
_MOST_SOURCES = 16  # a name with more declarations is some common local one
_END = re.compile("[;{}]")

_Groups = list[tuple[OptionGroup, Cond]]  # each with the builds that suit it


class Aims(NamedTuple):
    """The `listed` builds to compile, the `targets` that builds must meet, and the host's `groups` to try.

    The `needed` targets are tried again, alone, if their builds fail. At most `spare` more builds go to
    `wishes`.
    """

    listed: list[Build]
    targets: list[Cond]
    needed: list[Cond]
    groups: _Groups
    wishes: list[Cond]
    spare: int = 0


def for_program(compilation: Compilation) -> Aims:
    cover, listed = compilation.cover, compilation.planner.listed
    branches = {surely(when, cover.answers) for when in cover.branches.values()}
    needed = [target for target in cover.targets if target in branches]
    return Aims(listed, cover.targets, needed, [] if listed else compilation.host.groups(tied=True), [])


def for_change(compilation: Compilation, before: Engine, has_other_options: bool) -> Aims:
    file, host, edited = compilation.file, compilation.host, compilation.slice.edited
    if _compilers(file) != _compilers(before):
        return for_program(compilation)
    alteration = file.alteration
    lines = (surely(file.program.presence(line), compilation.cover.answers) for line in file.changed_lines)
    needed = list(dict.fromkeys(lines))
    altered = logic.any_of([TRUE if has_other_options else alteration.when, *needed])
    # A build with an option that both the kernel and the host have dropped has ended on purpose.
    current = logic.negate(logic.any_of(map(logic.is_defined, filter(file.is_retired, altered.variables()))))
    places = [piece.when for piece in alteration.places + alteration.edits]
    targets = [*needed, *_targets(places, current), *([TRUE] if has_other_options else [])]
    # A joined text may hold more than the program's own files.
    listed = [
        build
        for build in compilation.planner.listed
        if Evaluation(build.model).truth(altered) or (build.seed and build.seed.joined)
    ]
    # An option that is not surely this program's counts too, if the build compiled with it before.
    groups = [] if listed else [*host.groups(tied=True), *host.groups(tied=False)]
    if edited:
        groups = _distinct_in(_rested_on(file, edited), groups)
    groups = [(group, logic.all_of([when, regardless(altered), current])) for group, when in groups]
    wishes = _targets(_around(file, edited), current)
    return Aims(listed, list(dict.fromkeys(targets)), needed, groups, wishes, _spare_builds(file))


def _spare_builds(file: Engine) -> int:
    if file.review and file.review.is_brief:
        return _FEWEST_BUILDS
    return min(_MOST_BUILDS, max(_FEWEST_BUILDS, _CHARACTERS // (1 + file.program.size)))


def _distinct_in(names: set[str], groups: _Groups) -> _Groups:
    """The first group for each way of passing some macros."""
    first: dict[object, tuple[OptionGroup, Cond]] = {}
    for group, when in groups:
        options = (macro.option if macro else name for name, macro in group.macros.items() if name in names)
        first.setdefault((frozenset(options), group.flags), (group, when))
    return list(first.values())


def _rested_on(file: Engine, bodies: Sequence[Span]) -> set[str]:
    """The names in some functions, in the macros and declarations that those lead to, and in their guards."""
    program, scanned = file.program, file.syntax.whole
    texts = [_statement(body._replace(end=body.start, start=body.start - 1)) + body.text for body in bodies]
    conds = [program.presence(body) for body in bodies]
    found: set[str] = set()
    while names := program.brought_in(frozenset(tokens.names(" ".join(texts)))) - found:
        found |= names
        declarations = [each for name in names for each in scanned.globals(name) + scanned.tags(name)]
        declarations += [member for each in declarations for member in scanned.members.get(each.start, ())]
        texts = [_statement(each.site.span) for each in declarations]
        conds += (each.when for each in declarations)
    conds += (region.when for name in found for region in program.providers.get(name, ()))
    conds += (region.when for region in program.regions if any(body.holds(region.span) for body in bodies))
    return found | {var.name for cond in conds for var in cond.variables()}


def _compilers(file: Engine) -> object:
    """The settings that bear on every branch."""
    settings = file.declared.settings
    return settings.devices, [flag for flag, _ in settings.compile_flags]


def _around(file: Engine, edited: Sequence[Span]) -> Iterator[Cond]:
    """The builds that vary what the altered code rests on, and that take the other users of its names."""
    program = file.program
    used: dict[Cond, set[str]] = {}
    for piece in file.alteration.places:
        used.setdefault(piece.when, set()).update(tokens.names(_statement(piece.span)))
    choices = {when: _choices(file, frozenset(words)) for when, words in used.items()}
    for when, ways in choices.items():
        yield from (logic.both(when, way) for alternatives in ways for way in alternatives)
    code = [each for each in program.pieces if each.is_code]
    if edited:
        code = [each for each in code if any(body.holds(each.span) for body in edited)]
    for when, words in used.items():
        names = frozenset(word for word in words if not is_builtin(word))
        users = (each for each in code if names & program.brought_in(each.uses))
        yield from (logic.both(when, piece.when) for piece in users)
    for when, ways in choices.items():
        yield from (logic.all_of([when, *pair]) for two in combinations(ways, 2) for pair in product(*two))


def _choices(file: Engine, words: frozenset[str]) -> list[tuple[Cond, ...]]:
    """For each name that some code rests on, when it has each of its meanings, and when it has none."""
    program, declarations = file.program, file.syntax.declarations
    names = program.brought_in(words)
    types = [word for name in names for each in declarations.get(name, ()) for word in each.specifiers or ()]
    found = []
    for name in sorted(program.brought_in(names.union(types))):
        ways = {each.when: None for each in (*program.providers.get(name, ()), *declarations.get(name, ()))}
        if ways.keys() - {TRUE} and len(ways) <= _MOST_SOURCES:
            found.append((*ways, logic.negate(logic.any_of(ways))))
    return list(dict.fromkeys(found))


def _targets(conds: Iterable[Cond], within: Cond) -> list[Cond]:
    distinct = list(dict.fromkeys(islice(conds, 100_000)))[:_MOST_TARGETS]
    return [logic.both(regardless(cond), within) for cond in distinct]


def _statement(span: Span) -> str:
    """From the `;` or brace before a place, to the one after it."""
    code = span.source.code
    end = _END.search(code, max(span.start, span.end - 1))
    return code[max(code.rfind(mark, 0, span.start) for mark in ";{}") + 1 : end.end() if end else len(code)]
