"""The rules' API: `Analysis`, and in `results` the types that it gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cl_lint.devices import opencl
from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import Node
from cl_lint.judge.compiled import Compiled
from cl_lint.judge.names import Miscounted, NameJudge, Undeclared
from cl_lint.judge.remedies import assume_line
from cl_lint.proofs.brackets.faults import bracket_faults
from cl_lint.proofs.divisions import zero_definition
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.late_definitions import late_definitions
from cl_lint.proofs.misnamed_includes import LostInclude, lost_includes, misnamed_includes
from cl_lint.proofs.options import Witness
from cl_lint.proofs.plain_inlines import PlainInline, plain_inlines
from cl_lint.proofs.redefinitions import Redefinitions
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive, Span
from cl_lint.source.language import is_header
from cl_lint.source.outline import Outline
from cl_lint.source.suppressions import Suppression, suppressions
from cl_lint.symbolic.condition import GuardFault
from cl_lint.symbolic.guards import with_symbols
from cl_lint.symbolic.macro_table import Leaf, cases
from cl_lint.symbolic.unchecked import Note
from cl_lint.symbolic.unit import Branch, Event, Guard
from cl_lint.syntax.stream import looks_like_macro

if TYPE_CHECKING:  # few runs need these, and every run pays for an import
    from cl_lint.builds.untested import Untested


class Analysis(Engine):
    """All that a rule may know about one file. Each part is worked out on first use.

    `source` and `outline` are the file as written, `declared` is what the settings say of macros,
    `names` tells how names are used, and `host` which ones the host supplies.
    """

    # The questions that are asked of a file as a whole, each in a module of its own.
    bracket_faults = bracket_faults
    late_definitions = late_definitions
    misnamed_includes = misnamed_includes
    zero_divisor = staticmethod(zero_definition)

    @cached_property
    def suppressions(self) -> list[Suppression]:
        return suppressions(self.source)

    @property
    def branches(self) -> list[Branch]:
        """The file's own, in order, without those in code that a literal switch parks."""
        return self.unit.branches

    @property
    def directives(self) -> list[Directive]:
        return self.unit.directives

    @property
    def own_definitions(self) -> dict[Definition, Branch | None]:
        """The file's own `#define`s, each with its branch."""
        return self.unit.definitions

    @property
    def headers(self) -> dict[Outline, Directive]:
        """The file's headers, each with the `#include` that leads there."""
        return self.unit.headers

    def hazards(self) -> Iterator[tuple[Event, Guard]]:
        return self.unit.hazards()

    @cached_property
    def _name_judge(self) -> NameJudge:
        return NameJudge(self)

    @cached_property
    def written_guards(self) -> list[tuple[Branch, Node]]:
        """Each `#if` and `#elif` that parses before expansion, with its tree."""
        return [(branch, branch.written) for branch in self.branches if branch.written]

    @cached_property
    def tested_names(self) -> list[tuple[Branch, str, Span]]:
        """Each name that a guard tests, at each place."""
        found = []
        for branch in self.branches:
            directive = branch.directive
            for node in branch.written.walk() if branch.written else ():
                if node.op in ("name", "defined"):
                    end = node.end_of_name
                    found.append((branch, node.name, directive.part(end - len(node.name), end)))
            if directive.name.endswith("def") and (name := tokens.IDENTIFIER.match(directive.text)):
                found.append((branch, name[0], directive.part(*name.span())))
        return found

    def constant_part(self, branch: Branch, text: str) -> bool | None:
        """The value of a part of the guard, if that is constant."""
        return self.constant_guards.of_part(branch, with_symbols(text, self.unit.writes.get))

    def pinned(self, branch: Branch) -> tuple[bool, list[str]] | None:
        """The guard's value if knobs fix it, and those knobs."""
        value = self.constant_guards.pinned(branch)
        return None if value is None else (value, sorted(self.knobs.names(branch)))

    def unavoidable_errors(self) -> Iterator[tuple[Event, Witness | None, bool]]:
        """Each `#error` that no option avoids, its witness, and whether that rests on declared values."""
        for event, permutation, declared in self.error_directives.unavoidable:
            witness = self.witnesses.permutation(permutation, event.when)
            if witness is None:  # unknowns obscure the condition, but the permutation is proved to imply it
                witness = self.witnesses.permutation(permutation, TRUE)
            yield event, witness, declared

    def rests_on_device(self, event: Event) -> bool:
        """Whether a stated device, and no declared value, decides that builds get there."""
        return bool(self.devices) and not event.when.vars & self.declared.domain_vars

    def follows_missing_include(self, branch: Branch) -> bool:
        """Whether a build can pass an include that was not read on its way to the guard."""
        return self.unchecked.missing_include(0, branch.directive.start, branch.reach) is not None

    def is_free(self, branch: Branch, name: str) -> bool:
        """Whether neither the source nor a setting has said anything of a name that the guard reads."""
        reads = branch.condition.reads
        return name in reads and reads[name] is None and name not in self.declared.domains

    def takes_from_host(self, name: str) -> bool:
        """Whether a guard or the code reads a name that the source has not set, or gives only a default."""
        if name in self.declared.table or opencl.compiler_may_define(name):
            return False
        tests = (branch for branch, tested, _ in self.tested_names if tested == name)
        if any(self.is_free(branch, name) for branch in tests):
            return True
        if self.syntax.program.sieved:  # to scan it whole would double the run
            return looks_like_macro(name) and not (
                self.syntax.program.globals(name) or self.names.is_defined(name)
            )
        return name in self.syntax.free and not self.names.is_defined(name)

    def definitions(self, branch: Branch, name: str) -> list[Leaf]:
        """What a name that the guard reads can be in the builds that get there."""
        found = cases(branch.condition.reads.get(name))
        return [leaf for cond, leaf in found if not self.allowed.refuted(logic.both(branch.reach, cond))]

    def always_defined(self, branch: Branch, name: str) -> bool:
        missing = logic.negate(self.knobs.as_defined(branch, f"defined {name}"))
        return self.allowed.possible(logic.both(branch.reach, missing)) is False

    def where_zero(self, branch: Branch, name: str) -> Witness | None:
        """Options under which a build evaluates the guard while the macro is 0."""
        return self.reaching(branch, self.knobs.as_defined(branch, f"{name} == 0"))

    def includes_both(self, first: Outline, second: Outline) -> bool:
        """Whether one build can pass the `#include`s that lead to both headers."""
        offsets = [self.unit.headers[header].start for header in (first, second)]
        around = [b.when for b in self.branches if any(b.directive.start < at < b.arm.end for at in offsets)]
        return offsets[0] != offsets[1] and bool(self.witnesses.accepted.possible(logic.all_of(around)))

    def reaching(self, branch: Branch, when: Cond = TRUE) -> Witness | None:
        """Options under which a build evaluates the branch's guard `when` this holds, if there are any."""
        return self.witnesses.example(logic.both(branch.reach, when)) if branch.live else None

    def deciding(self, branch: Branch, part: Node) -> Witness | None:
        """Options under which this part of the guard decides whether the branch is taken."""
        text = with_symbols(branch.directive.text, self.unit.writes.get)
        off, on = (
            self.knobs.as_defined(branch, f"{text[: part.start]} {value} {text[part.end :]}")
            for value in "01"
        )
        return self.reaching(branch, logic.differ(on, off))

    def failing(self, event: Event, guard: Guard, fault: GuardFault) -> Witness | None:
        """Options for an accepted build in which a guard has this fault."""
        cond = logic.all_of([event.when, fault.when, self.witnesses.without_placeholders(guard)])
        return self._at_hazard(event, cond, "whether this guard compiles")

    def dividing_by_zero(self, event: Event, guard: Guard) -> Witness | None:
        cond = logic.both(event.when, self.witnesses.zero_division(guard))
        return self._at_hazard(event, cond, "whether this guard divides by zero")

    def lost_includes(self) -> Iterator[LostInclude]:
        """Each `#include` that a change leaves without its file."""
        return lost_includes(self, self.before)

    def _at_hazard(self, event: Event, cond: Cond, question: str) -> Witness | None:
        return self.witnesses.show(cond, event.directive.span, question, place=event.when)

    def divides_by_declared(self, guard: Guard) -> bool:
        """Whether a divisor of the guard depends on declared values."""
        return any(divisor.vars & self.declared.domain_vars for _, divisor in guard.condition.divisions)

    def redefinitions(self) -> Redefinitions:
        return Redefinitions(self)

    def undeclared_names(self) -> Iterator[Undeclared | Note]:
        """The names that a build lacks, whatever options the host combines."""
        return self._name_judge.undeclared_names()

    def maybe_undeclared_names(self) -> Iterator[Undeclared | Note]:
        """The names that only some combinations of options lack."""
        return self._name_judge.maybe_undeclared_names()

    def wrong_counts(self) -> Iterator[Miscounted | Note]:
        return self._name_judge.wrong_counts()

    def ruling_out(self, mix: Cond | None) -> str:
        """The start of a finding's help: the setting that rules out a mix of options, if it rests on one."""
        line = mix and assume_line(mix, self.declared)
        return f"if the host never passes this mix, put `{line}` in cl-lint.toml; otherwise " if line else ""

    def plain_inlines(self) -> Iterator[PlainInline]:
        return plain_inlines(self)

    def for_other_devices(self) -> list[Span]:
        """The code that some build takes, but none for the stated devices."""
        taken = (b for b in self.branches if self.devices and b.entered and self.allowed.possible(b.when))
        return [branch.arm.content for branch in taken if self.on_devices.possible(branch.when) is False]

    def is_header(self) -> bool:
        """Whether the file is meant only to be included, so that it has no builds of its own."""
        return is_header(self.source.path)

    def compile(self, reported: Sequence[Span]) -> Compiled:
        """What clang says of its builds, beside the errors that other rules have `reported`."""
        from cl_lint.judge.compiling import compile_program

        return compile_program(self, reported)

    def is_template(self) -> bool:
        if not self.declared.settings.builds:
            return False
        from cl_lint.builds.listed import is_template

        return is_template(self)

    def untested_branches(self) -> list[Untested]:
        from cl_lint.builds.untested import untested_branches

        return untested_branches(self)

    def varies(self, branch: Branch, text: str) -> bool:
        """Whether `text` is a valid guard that could go both ways in the branch's place."""
        text = with_symbols(text, self.unit.writes.get)
        return try_parse(text) is not None and self.constant_guards.varies(branch, text)
