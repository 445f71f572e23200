"""A host file as statements, each with the conditions that it runs under and the variable that it sets.

Comments are dropped, and each string gives way to its number. Then the text is cut at `;` and braces, or in
a script by lines and indents. Each branch, `case` and arm of a `?:` gets a number of its own:

    options = "-DN=4";                          options  =   "0"     {}
    if (wide) options += fast ? "-DA" : "-DB";  options  +=  "1"     {1, 2}
                                                options  +=  "2"     {1, 3}

So a statement runs whenever another does, if its conditions are a subset of the other's. A few patterns
serve all languages, since pygments takes longer to load its C++ lexer than a kernel takes to check.
"""

import re
from collections.abc import Iterator
from itertools import count

from cl_lint.host.facts import LITERAL, Statement
from cl_lint.source.tokens import CHARACTER

Conditions = frozenset[int]
SCRIPT_SUFFIXES = (".py", ".pyx", ".jl", ".rb", ".sh", ".cmake", ".txt")

_STRING = r'"[^"\\\n]*(?:\\(?s:.)[^"\\\n]*)*"'
_LONG = r'"""(?s:.*?)(?:"""|\Z)'
_RAW = r'"(?<=R")(?P<mark>\w{0,16})\((?s:(?P<raw>.*?))(?:\)(?P=mark)"|\Z)'
# A quote with no partner takes the rest of its line, which keeps scanning linear.
_C_TEXT = re.compile(rf"""//.*|/\*(?s:.*?)(?:\*/|\Z)|{_RAW}|{_LONG}|{_STRING}|".*|'\\?.'""")
_SCRIPT_TEXT = re.compile(rf"""#.*|{_LONG}|'''(?s:.*?)(?:'''|\Z)|{_STRING}|{CHARACTER}|["'].*""")
_ESCAPE = re.compile(r"\\((?s:.))|[\0-\x08]")
_ESCAPED = {"n": "\n", "\n": "", '"': '"', "'": "'"}

_PARENTHESES = r"\((?:[^(){}]|\((?:[^(){}]|\((?:[^(){}]|\([^(){}]*\))*\))*\))*\)"
_C_MARK = re.compile(
    r"(?=[;{}#ifwscde])(?:[;{}]|#[ \t]*(?:if|el|endif|define|pragma|include[ \t]*<)(?:.*\\\n)*.*"
    rf"|\b(?:(?:if|for|while|switch|catch)\b(?:\s*{_PARENTHESES})?"
    r"|else\b|(?:case\b[^;\n]{1,99}?|default):(?!:)))"
)
_OPENS_A_LIST = re.compile(r"(?:[=(,\]]|\breturn)\s*\Z|\A[^()]*(?:=|\w[\s>&*]+\w+\s*\Z)")
_OPENS_A_SCOPE = re.compile(r"\b(?:namespace|class|struct|impl|mod|public|private)\b")
_SCOPE_AFTER_A_MACRO = re.compile(r"\)\s*(?:namespace|class|struct|extern)\b[^()]*\Z")
_SCRIPT_HEAD = re.compile(r"(?:async )?(def|if|elif|else|for|while|except|case)\b(?:[^:]*:)?")
_OPERATOR = re.compile(r"\+=|<<|=(?!=)|[({]")
_VARIABLE = re.compile(r'([\w.]+)\s*(?:\[("?)[^]]*\]\s*|:[^:]+)?\Z')
_METHOD = re.compile(r"(\w+)(?:\.|->)(?:append|push|emplace|insert|add|extend|define)")
_BUFFER = re.compile(r"(?:printf|strn?cat)\w*\s*\(\s*&?([\w.>-]+)")
_NAMED = re.compile(r"\s*(?:#define|for|with\b.*\bas)\s+(\w+)")
_FUNCTION = re.compile(r"(\w+)\s*\(")
_CHOICE = re.compile(r"[][(){},?=]|(?<!:):(?!:)|\b(?:if|else)\b")
_NESTING = 32


class HostFile:
    """The `statements` of a host file, and the `strings` that their numbers stand for."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.strings: list[str] = []
        self.statements: list[Statement] = []
        self.functions: dict[str, int] = {}
        self._numbers = count(1)
        self._is_script = path.endswith(SCRIPT_SUFFIXES)
        self._counted, self._line = 0, 1
        text = text.replace("\r\n", "\n").replace("\v", " ")
        self._code = (_SCRIPT_TEXT if self._is_script else _C_TEXT).sub(self._numbered, text)
        # Backwards, a search can start at the bracket.
        self._indexed = set(re.findall(r"\[(?<=[A-Za-z_]\[)(\w+)", self._code[::-1]))
        if self._is_script:
            self._cut_by_indents()
        else:
            self._cut_by_braces()

    def _numbered(self, match: re.Match[str]) -> str:
        """The line ends that it held are kept as vertical tabs, which end no statement."""
        text, ends = match[0], "\v" * match[0].count("\n")
        if text[0] != '"' and not (self._is_script and text[0] == "'"):
            return f" {ends}"
        raw, quotes = match.groupdict().get("raw"), 3 if text[:3] in ('"""', "'''") else 1
        self.strings.append(raw or _ESCAPE.sub(lambda it: _ESCAPED.get(it[1], " "), text[quotes:-quotes]))
        return f'"{len(self.strings) - 1}"{ends}'

    def _cut_by_braces(self) -> None:
        blocks: list[tuple[int, Conditions]] = [(0, frozenset())]
        pending: Conditions = frozenset()  # from an `if` whose body is yet to come
        arms: list[int] = []  # from the `#if`s that the function has opened
        start = lists = 0
        goes_on = False
        for mark in _C_MARK.finditer(self._code):
            word, (function, around) = mark[0], blocks[-1]
            head = self._code[max(start, mark.start() - 200) : mark.start()] if word == "{" else ""
            is_list = bool(head and (lists or _OPENS_A_LIST.search(head)) and not pending)
            if (is_list and not _OPENS_A_SCOPE.search(head)) or (word == "}" and lists):
                lists += 1 if word == "{" else -1
                continue
            here = around.union(pending, arms[:_NESTING])
            end = mark.end() if word[0] in "ifws" else mark.start()  # a condition may hold the build call
            is_open = self._add(start, end, function, here, goes_on)
            start, goes_on = mark.end(), word[0] == "#" and (goes_on or is_open)
            if word[0] == "#":
                name = word[1:].lstrip()
                del arms[len(arms) - name.startswith(("el", "endif")) :]
                arms += [next(self._numbers)] if function and name.startswith(("if", "el")) else []
                if name.startswith("define"):
                    self._add(mark.start(), mark.end(), function, here | {next(self._numbers)})
            elif word[-1] == ":":
                blocks[-1] = function, blocks[-2:][0][1] | {next(self._numbers)}
            elif word not in ";{}":
                pending = frozenset([next(self._numbers)])
            else:
                if word == "{":
                    blocks.append(
                        (function or self._function(head), pending | frozenset(sorted(around)[:_NESTING]))
                    )
                elif word == "}" and len(blocks) > 1:
                    blocks.pop()
                pending, lists, arms = frozenset(), 0, arms if function else []
        self._add(start, len(self._code), *blocks[-1])

    def _cut_by_indents(self) -> None:
        blocks: list[tuple[int, int, Conditions]] = [(-1, 0, frozenset())]
        start = depth = 0
        for mark in re.finditer(r"[][(){}]|(?<!\\)\n|\Z", self._code):
            depth = max(0, depth + (mark[0] in ("(", "[", "{")) - (mark[0] in (")", "]", "}")))
            if mark[0].strip() or (depth and mark[0]):
                continue
            line = self._code[start : mark.start()]
            indent = len(line) - len(line.lstrip())
            while line.strip() and blocks[-1][0] >= indent:
                blocks.pop()
            _, function, around = blocks[-1]
            if head := _SCRIPT_HEAD.match(line, indent):
                self._add(start + indent, start + head.end(), function, around)
                start, number = start + head.end(), next(self._numbers)
                around = frozenset() if head[1] == "def" else around | {number}
                function = self._function(head[0]) if head[1] == "def" else function
                blocks.append((indent, function, around))
            self._add(start, mark.start(), function, around)
            start = mark.end()

    def _function(self, head: str) -> int:
        """A number for the function that a block is, or 0 for a namespace or a class."""
        if ")" not in head or _SCOPE_AFTER_A_MACRO.search(head):
            return 0
        name = _FUNCTION.search(head)
        number = self.functions[name[1] if name else ""] = next(self._numbers)
        return number

    def _add(self, start: int, end: int, function: int, around: Conditions, goes_on: bool = False) -> bool:
        """Whether there was a statement. One that `goes_on` is the rest of one that a directive has cut."""
        code = self._code[start:end]
        if not code or code.isspace():
            return False
        serial = next(self._numbers)
        target, appends = _target(code) or (f"#{serial}", False)
        if goes_on and function:
            target, appends = self.statements[-1].target, True
        # Of a table's entries, the host takes one at a time.
        is_table = (target[::-1] in self._indexed and not appends) or code.startswith("for")
        is_table = is_table and any("-" in self.strings[int(it)][:2] for it in LITERAL.findall(code))
        has_choice = is_table or "?" in code or "else" in code or (not function and ")," in code)
        cuts = list(self._choices(code, is_table)) if has_choice else []
        for (at, arms), (to, _) in zip([(0, ()), *cuts], [*cuts, (len(code), ())], strict=True):
            line = self._line_at(start + to - len(code[at:to].lstrip()))
            conditions = around.union(arms) if arms else around
            self.statements += [Statement(code[at:to], line, serial, function, conditions, target, appends)]
            appends = True
        return True

    def _choices(self, code: str, is_table: bool) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Each place where the conditions change inside a statement, with the arms that it then lies in."""
        arms, operands, last = [0], [0], 0  # for each open bracket: its arm, and where its operand starts
        for mark in _CHOICE.finditer(code):
            word, at, before = mark[0], mark.end(), arms[-1]
            if word in "([{":
                arms.append(before := 0)
                operands.append(at)
            is_entry = word in ("([{," if is_table else ",") and len(arms) == 1 + is_table
            if word in ")]}" and len(arms) > 1:
                del arms[-1], operands[-1]
                before = -1 if before else arms[-1]
            elif word in ("?", "else") or (word == ":" and before) or is_entry:
                arms[-1] = next(self._numbers)
            elif word == "if" and mark.start():  # Python's first arm comes before it
                arms[-1], at = next(self._numbers), max(last, operands[-1])
            elif word in ",=":
                arms[-1], operands[-1] = 0 if word == "," else before, at
            if arms[-1] != before:
                yield (last := at), tuple(filter(None, arms[:_NESTING]))

    def _line_at(self, offset: int) -> int:
        passed = self._code[self._counted : offset]
        self._line += passed.count("\n") + passed.count("\v")
        self._counted = max(offset, self._counted)
        return self._line

    def line_of(self, statement: Statement, word: str) -> int:
        """The line of the statement's first string that holds a word, or else its own."""
        code = statement.code.lstrip()
        found = (it.start() for it in LITERAL.finditer(code) if word in self.strings[int(it[1])])
        before = code[: next(found, 0)]
        return statement.line + before.count("\n") + before.count("\v")


def _target(code: str) -> tuple[str, bool] | None:
    """The variable that a statement writes to, and whether it appends."""
    if found := _NAMED.match(code):
        return found[1], False
    if ("printf" in code or "cat" in code) and (found := _BUFFER.search(code)):
        return found[1], True
    operator = _OPERATOR.search(code)
    if operator is None:
        return None
    before = code[max(0, operator.start() - 60) : operator.start()]
    if operator[0] == "(":
        return (found[1], True) if (found := _METHOD.search(before)) else None
    found = _VARIABLE.search(before.replace("::", "  "))
    return found and (found[1], operator[0] in ("+=", "<<") or bool(found[2]))
