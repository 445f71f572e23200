"""The symbol table: declare names, resolve uses against the scopes, and keep what is left as facts."""

import re
from collections.abc import Sequence

from cl_lint.devices.builtins import is_builtin, is_builtin_value
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.symbolic.macro_table import Table
from cl_lint.syntax.facts import Call, Count, Declaration, Facts, NameKind, Signature, Site, Use
from cl_lint.syntax.parser.cursor import ANY_NAME, ANY_VARIABLE, FILE, MEMBERS, Cursor, add_name
from cl_lint.syntax.stream import Guessed, Item, Numbered, looks_like_macro

_LONE_WORD = re.compile(r"\n[ \t]*([A-Z_]\w*)[ \t]*(?=\n)")


class Symbols:
    """The recorder of one file's facts.

    The stream being read is from `code`, whose presence condition is `place`. `origins` has the token of
    `code` that each of its items comes from. The `settled` items would add nothing as operands here.
    """

    def __init__(self, table: Table, code: Span) -> None:
        self.facts = Facts(code.source)
        self.table = table
        self.code = code
        self.place = TRUE
        self.origins: Sequence[int] = ()
        self.settled: set[Item] = set()
        self._lone_words: dict[Span, list[str]] = {}

    def site(self, at: int) -> Site:
        return Site(self.code, self.origins[at])

    def stands_alone(self, name: str) -> bool:
        """Whether the code has the name on a line of its own, as a macro that is whole statements."""
        if self.code not in self._lone_words:
            source, start, end = self.code
            self._lone_words[self.code] = _LONE_WORD.findall(source.code, max(0, start - 1), end + 1)
        return name in self._lone_words[self.code]

    def declare(self, cursor: Cursor, name: str, when: Cond, at: int, is_guess: bool = False) -> None:
        kind = cursor.frame.kind
        found = self.facts.globals
        if kind is MEMBERS:
            found = self.facts.members
        elif cursor.scopes and kind is not FILE:
            name = ANY_NAME if isinstance(name, Guessed) else name
            add_name(cursor.scopes[-1], name, when)
            found = self.facts.locals
        if name not in (ANY_NAME, ANY_VARIABLE):
            specifiers = None if is_guess else cursor.specifiers
            found.setdefault(name, []).append(Declaration(when, self.site(at), cursor.start, specifiers))

    def tag(self, cursor: Cursor, name: str, at: int) -> None:
        self.facts.tags.setdefault(name, []).append(Declaration(cursor.when, self.site(at), cursor.start, ()))

    def hint(self, cursor: Cursor, name: str, role: NameKind) -> None:
        """Note what a name is, if it is the host's macro."""
        self.facts.hints[name, role] = logic.either(self.facts.hints.get((name, role), FALSE), cursor.when)

    def guess(self, cursor: Cursor, name: str, at: int) -> None:
        """Note that a name may be declared here. That excuses its uses, and is no evidence against any."""
        if not cursor.scopes or cursor.frame.kind is FILE:
            self.declare(cursor, name, TRUE, at, is_guess=True)
        elif cursor.frame.kind is not MEMBERS:
            add_name(cursor.scopes[-1], name, cursor.when)

    def doubt(self, cursor: Cursor, macro: str, at: int) -> None:
        """Note that a macro whose definition is not known may declare something here."""
        self.declare(cursor, ANY_NAME if isinstance(macro, Guessed) else ANY_VARIABLE, cursor.when, at)

    def is_resolved(self, cursor: Cursor, name: str) -> bool:
        """Whether a declaration plainly serves every build that is here."""
        implied = cursor.implied
        for scope in cursor.scopes:
            if name in scope and scope[name] in implied:
                return True
        found = self.facts.globals.get(name)
        return found is not None and found[-1].when in implied

    def is_typedef(self, name: str) -> bool:
        return name in self.facts.globals and "typedef" in (self.facts.globals[name][-1].specifiers or ())

    def resolve(self, cursor: Cursor, name: str, role: NameKind, at: int) -> bool:
        """Whether the name is plainly resolved. If it is not, its use is recorded."""
        resolved = self.is_resolved(cursor, name)
        if not resolved:
            self.use(cursor, name, role, at)
        return resolved

    def use(self, cursor: Cursor, name: str, role: NameKind, at: int, inner: Use | None = None) -> None:
        """Record a use that is not plainly resolved. `inner` is what a macro's expansion left open of it."""
        is_value = role is NameKind.VALUE
        if type(name) is Guessed or (is_builtin_value if is_value else is_builtin)(name):
            return
        when = missing = cursor.when
        unknown = doubted = FALSE
        if inner:
            when, missing = logic.both(when, inner.when), logic.both(when, inner.missing)
            unknown, doubted = inner.unknown, inner.doubted
        for scope in cursor.scopes:
            if name in scope:
                missing = logic.both(missing, logic.negate(scope[name]))
            if ANY_NAME in scope:
                unknown = logic.either(unknown, scope[ANY_NAME])
            if ANY_VARIABLE in scope:
                doubted = logic.either(doubted, scope[ANY_VARIABLE])
        macro = self.table.get(name)
        function = cursor.start if is_value and not looks_like_macro(name) else None
        key = (name, role, when, missing, unknown, doubted, macro, function)
        if missing is not FALSE and key not in self.facts.uses:
            name = name if isinstance(name, Numbered) else str(name)
            self.facts.uses[key] = Use(
                name, role, when, missing, unknown, doubted, self.place, self.site(at), cursor.start, macro
            )

    def call(
        self, cursor: Cursor, name: str, count: Count, when: Cond, site: Site, macro: Definition | None = None
    ) -> None:
        key = (name, count, when, macro)
        if when is not FALSE and key not in self.facts.calls:
            self.facts.calls[key] = Call(name, count, when, self.place, site, cursor.start, macro)

    def sign(self, cursor: Cursor, name: str, count: Count, site: Site) -> None:
        """Record a function's parameters. One that has parentheses of its own leaves a further scope open."""
        doubts = (ANY_NAME, ANY_VARIABLE)
        unknown = logic.any_of(scope[key] for scope in cursor.scopes for key in doubts if key in scope)
        signature = Signature(cursor.when, site, cursor.start, count, unknown)
        self.facts.signatures.setdefault(name, []).append(signature)

    def give_up(self, cursor: Cursor, at: int) -> None:
        """Note that the cursor's builds are not the C that can be followed."""
        self.facts.unread.setdefault(cursor.when, self.site(at))
