"""The symbol table: declare names, resolve uses against the scopes, and keep what is left as facts."""

from collections.abc import Sequence

from cl_lint.analysis.names.builtins import is_builtin
from cl_lint.analysis.names.cursor import ANY_NAME, Bracket, Cursor, add_name
from cl_lint.analysis.names.facts import Call, Count, Declaration, Facts, Role, Signature, Site, Use
from cl_lint.analysis.names.stream import Guessed
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.symbolic.macro_table import Table


class Symbols:
    """The recorder of one file's facts.

    The stream being read is from `code`, whose presence condition is `place`. `origins` has the token of
    `code` that each of its items comes from.
    """

    def __init__(self, table: Table, code: Span) -> None:
        self.facts = Facts()
        self.table = table
        self.code = code
        self.place = TRUE
        self.origins: Sequence[int] = ()

    def site(self, at: int) -> Site:
        return Site(self.code, self.origins[at])

    def declare(self, cursor: Cursor, name: str, when: Cond, at: int) -> None:
        kind = cursor.frame.kind
        if kind is Bracket.MEMBERS:
            self.facts.members.add(name)
            return
        found = self.facts.globals
        if cursor.scopes and kind is not Bracket.FILE:
            name = ANY_NAME if isinstance(name, Guessed) else name
            add_name(cursor.scopes[-1], name, when)
            found = self.facts.locals
        if name != ANY_NAME:
            found.setdefault(name, []).append(Declaration(when, self.site(at), cursor.start))

    def guess(self, cursor: Cursor, name: str, at: int) -> None:
        """Note that a name may be declared here. That excuses its uses, and is no evidence against any."""
        if not cursor.scopes or cursor.frame.kind is Bracket.FILE:
            self.declare(cursor, name, TRUE, at)
        elif cursor.frame.kind is not Bracket.MEMBERS:
            add_name(cursor.scopes[-1], name, cursor.when)

    def doubt(self, cursor: Cursor, at: int) -> None:
        """Note that one of the host's macros may declare anything here."""
        self.declare(cursor, ANY_NAME, cursor.when, at)

    def is_resolved(self, cursor: Cursor, name: str) -> bool:
        """Whether a declaration plainly serves every build that is here."""
        implied = cursor.implied
        for scope in reversed(cursor.scopes):
            if name in scope and scope[name] in implied:
                return True
        found = self.facts.globals.get(name)
        return found is not None and found[-1].when in implied

    def use(self, cursor: Cursor, name: str, role: Role, at: int, inner: Use | None = None) -> None:
        """Record a use that is not plainly resolved. `inner` is what a macro's expansion left open of it."""
        if isinstance(name, Guessed) or is_builtin(name):
            return
        when = missing = cursor.when
        unknown = FALSE
        if inner:
            when, missing = logic.both(when, inner.when), logic.both(when, inner.missing)
            unknown = inner.unknown
        for scope in cursor.scopes:
            if name in scope:
                missing = logic.both(missing, logic.negate(scope[name]))
            if ANY_NAME in scope:
                unknown = scope[ANY_NAME] if unknown is FALSE else logic.either(unknown, scope[ANY_NAME])
        macro = self.table.get(name)
        key = (name, role, when, missing, unknown, macro)
        if missing is not FALSE and key not in self.facts.uses:
            self.facts.uses[key] = Use(
                str(name), role, when, missing, unknown, self.place, self.site(at), cursor.start, macro
            )

    def call(
        self, cursor: Cursor, name: str, count: Count, when: Cond, site: Site, macro: Definition | None = None
    ) -> None:
        key = (name, count, when, macro)
        if when is not FALSE and key not in self.facts.calls:
            self.facts.calls[key] = Call(name, count, when, self.place, site, cursor.start, macro)

    def sign(self, cursor: Cursor, name: str, count: Count, site: Site) -> None:
        """Record a function's parameters, whose scope is the innermost."""
        unknown = cursor.scopes[-1].get(ANY_NAME, FALSE)
        self.facts.signatures.setdefault(name, []).append(Signature(cursor.when, site, count, unknown))

    def give_up(self, cursor: Cursor, at: int) -> None:
        """Note that the cursor's builds are not the C that can be followed."""
        self.facts.unread.setdefault(cursor.when, self.site(at))
