"""C, C++ and Rust as `Code`, by way of tree-sitter. The three grammars share most of their names.

A statement is read only if it may bear on a text: it has a string, a jump, or a variable that a statement
with a string has set. An `#if` is a branch like any other. A grammar cannot read a directive inside a
statement, so there `#include` is blanked, which leaves the file's name as a string, and of an `#if` one arm
is kept. What still does not parse is noted as an error.
"""

import importlib
import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

import tree_sitter
from tree_sitter import Node as Tree

from cl_lint.host import code, library
from cl_lint.host.code import (
    NOTHING,
    TRUE,
    UNKNOWN,
    Assign,
    BlockStmt,
    CallExpr,
    Jump,
    JumpStmt,
    Name,
    Node,
    Text,
    either,
)
from cl_lint.source.literals import Literal

_INCLUDE = re.compile(rb'#[ \t]*include(?=[ \t]*")')
_LATE_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*"[^"\n]*"(?:\s|//.*\n)*[;,)}]')
_INCLUDES = re.compile(
    rb'[=({,](?:\s|//.*\n|"[^"\n]*")*#(?:[ \t]*include|\s|//.*\n|"[^"\n]*"|[#,])+(?=[;)}])'
)
# A function with none of these can neither make a text nor build one.
_HAS_TEXT = re.compile(rb'"|uild|[sS]ource|[sS]rc|_(?:cl|code|h|hpp)(?:\b|_len)')
_BEARS_ON_TEXT = re.compile(
    _HAS_TEXT.pattern + rb"|tring|tream|char|return|break|continue|throw|goto|exit|const\w* \w+ \w+ = \d+;"
)
_OPTION_OR_FILE = re.compile(rb'-D|-cl-|[dD]efine|cl"')
_WORD = re.compile(rb"\w+")
_CHANGED = re.compile(rb"(\w+) ?(?:[-+*|&]?=[^=]|\+\+|--)")
_ARM = rb"(?:(?![ \t]*#[ \t]*(?:if|el|endif)).*\n)*"
_CONDITIONAL = re.compile(
    rb"#[ \t]*if(.*)\n(%s)(?:[ \t]*#[ \t]*el.*\n(%s))*[ \t]*#[ \t]*endif" % (_ARM, _ARM)
)
_PLAIN_NAME = re.compile(r"(?:this->)?([\w:.]+(?:->[\w.]+)*)")
_TEMPLATE_ARGUMENTS = re.compile(r"<.*>|\s", re.DOTALL)
_ARGUMENTS = ("argument_list", "arguments", "initializer_list")
_JUMPS = {
    "return_statement": Jump.RETURN,
    "return_expression": Jump.RETURN,
    "break_statement": Jump.BREAK,
    "break_expression": Jump.BREAK,
    "continue_statement": Jump.CONTINUE,
    "continue_expression": Jump.CONTINUE,
    "throw_statement": Jump.THROW,
    "goto_statement": Jump.THROW,
}
_CONSTANTS = {"true": "1", "false": "0", "NULL": "0", "nullptr": "0"}
_SKIPPED = {
    "comment",
    "line_comment",
    "block_comment",
    "preproc_include",
    "type_descriptor",
    "attribute_item",
}
_SKIPPED |= {"preproc_function_def", "preproc_call", "enum_specifier", "static_assert_declaration"}


@cache
def _language(grammar: str) -> tree_sitter.Language:
    return tree_sitter.Language(importlib.import_module(f"tree_sitter_{grammar}").language())


def parse(data: bytes, grammar: str, literals: Iterable[Literal]) -> code.Code:
    """`grammar` is c, cpp or rust. A macro that makes one of the `literals` is read as a string."""
    parser = tree_sitter.Parser(_language(grammar))
    reader = _Reader(data, parser)
    text = data.replace(b"\\\r\n", b"\\\n ")  # the grammars end a string there
    for _, start, end, _, is_stringized in literals:
        if is_stringized:
            text = text[:start] + b'"'.ljust(end - start - 1, b"x") + b'"' + text[end:]
    if _LATE_INCLUDE.search(text):
        text = _INCLUDES.sub(_without_includes, text)
    root = parser.parse(text).root_node
    cut: list[int] = []
    if root.has_error and (mended := _CONDITIONAL.sub(partial(_one_arm, root, cut), text)) != text:
        root = parser.parse(mended).root_node
    return code.Code(reader.read(root, 0), reader.strings, reader.errors + cut)


def _one_arm(root: Tree, cut: list[int], group: re.Match[bytes]) -> bytes:
    """An `#if` as it is if it has parsed, or else blanks around one arm. The place of any other is `cut`."""
    tree = root.descendant_for_byte_range(*group.span())
    if (
        tree
        and tree.type.startswith("preproc_if")
        and tree.start_byte == group.start()
        and not tree.has_error
    ):
        return group[0]
    kept = 3 if group[1].strip() == b"0" else 2
    if group[3] and kept == 2:
        cut.append(group.start(3))
    before = max(0, group.start(kept) - group.start())
    return (b" " * before + (group[kept] or b"")).ljust(len(group[0]))


def _without_includes(run: re.Match[bytes]) -> bytes:
    is_block = run[0].startswith(b"{") and b'.h"' in run[0]  # as in `extern "C" {`
    return run[0] if is_block else _INCLUDE.sub(lambda word: b" " * len(word[0]), run[0])


def _targets(nodes: Iterable[Node | None]) -> Iterator[bytes]:
    """The variables that some statements may put a text in."""
    for node in nodes:
        match node:
            case Name(name) | Assign(name):
                yield name.partition(".")[0].encode()
            case BlockStmt(body):
                yield from _targets(body)
            case code.IfStmt(arms):
                yield from _targets(body for _, body in arms)
            case CallExpr(name, arguments, receiver) if library.may_edit(name):
                yield from _targets([receiver] if receiver else arguments[:1])


class _Reader:
    def __init__(self, data: bytes, parser: tree_sitter.Parser) -> None:
        self.strings: list[Text] = []
        self.errors: list[int] = []
        self._data = data
        self._parser = parser
        self._base = 0  # where the text that is being read starts in the file
        self._texts: set[bytes] = set()  # the variables that may hold a text
        self._tested: set[bytes] = set()

    def read(self, root: Tree, start: int) -> Node:
        outer, self._base = self._base, start
        found = self._node(root)
        self._base = outer
        return found

    def _parsed(self, text: bytes, start: int) -> Node:
        return self.read(self._parser.parse(text).root_node, start)

    def _bytes(self, tree: Tree) -> bytes:
        return self._data[self._base + tree.start_byte : self._base + tree.end_byte]

    def _spelling(self, tree: Tree | None) -> str:
        return self._bytes(tree).decode(errors="replace") if tree else ""

    def _all(self, trees: Iterable[Tree | None]) -> tuple[Node, ...]:
        return tuple([self._node(tree) for tree in trees if tree is None or tree.type not in _SKIPPED])

    def _fields(self, tree: Tree, *names: str) -> tuple[Node, ...]:
        return tuple([self._node(tree.child_by_field_name(name)) for name in names])

    def _node(self, tree: Tree | None) -> Node:
        if tree is None:
            return NOTHING
        kind = tree.type
        if reader := _READERS.get(kind):
            return reader(self, tree)
        if kind in _JUMPS:
            return JumpStmt(_JUMPS[kind], BlockStmt(self._all(tree.named_children)))
        if kind == "ERROR":
            self.errors.append(self._base + tree.start_byte)
        # What only wraps something, such as a cast or parentheses, has the value of its last part.
        parts = self._all(tree.named_children)
        return parts[0] if len(parts) == 1 else BlockStmt(parts or (UNKNOWN,))

    def _block(self, tree: Tree) -> Node:
        body: list[Node] = []
        for statement in tree.named_children:
            data = self._bytes(statement)
            has_text = _HAS_TEXT.search(data) or not self._texts.isdisjoint(_WORD.findall(data))
            is_result = statement.type.endswith(("literal", "identifier", "expression"))  # of a block in Rust
            has_text = has_text or is_result
            if has_text or _BEARS_ON_TEXT.search(data) or not self._tested.isdisjoint(_CHANGED.findall(data)):
                known_errors = len(self.errors)
                body += self._all([statement])
                if statement.has_error and statement.type in ("expression_statement", "declaration"):
                    del self.errors[known_errors:]  # it hides no branch
                    self.errors += [self._base + statement.start_byte] if _OPTION_OR_FILE.search(data) else []
                if has_text:
                    self._texts.update(_targets(body[-1:]))
        if tree.children[-1].is_missing:
            self.errors.append(self._base + tree.end_byte)
        return BlockStmt(tuple(body), is_scope=True)

    def _name(self, tree: Tree) -> Node:
        spelling = self._spelling(tree)
        if spelling.isidentifier():
            return Name(spelling)
        if plain := _PLAIN_NAME.fullmatch(spelling):
            return Name(plain[1].replace("->", "."))
        return CallExpr(code.OPAQUE, self._all(tree.named_children[:1]))

    def _number(self, tree: Tree) -> Node:
        spelling = _CONSTANTS.get(self._spelling(tree), self._spelling(tree))
        return code.Number(spelling) if re.fullmatch(r"0|-?[1-9]\d{0,19}", spelling) else UNKNOWN

    def _character(self, tree: Tree) -> Node:
        return Text(code.unescaped(self._spelling(tree)[1:-1]), 0, 0)

    def _string(self, tree: Tree) -> Node:
        spelling, start = self._spelling(tree), self._base + tree.start_byte
        if tree.type == "string_literal":
            text = code.unescaped(spelling.partition('"')[2][:-1])
        else:
            text = "".join(self._spelling(part) for part in tree.children if part.type.endswith("content"))
        found = Text(text.replace("\r\n", "\n"), start, self._base + tree.end_byte)
        if self._data[max(0, start - 20) : start].rstrip(b" \t").endswith(b"include"):
            return CallExpr("include", (found,))
        self.strings.append(found)
        return found

    def _run(self, tree: Tree) -> Node:
        """Adjacent literals are one text. The grammar takes some macros among them for errors."""
        parts: list[Node] = []
        inner = (
            part for child in tree.named_children for part in (child.children if child.is_error else [child])
        )
        for part in self._all(inner):
            if isinstance(part, Text) and parts and isinstance(last := parts[-1], Text):
                parts[-1] = Text(last.text + part.text, last.start, part.end)
                self.strings[-2:] = [Text(last.text + part.text, last.start, part.end)]
            else:
                parts.append(part)
        return CallExpr("+", tuple(parts))

    def _list(self, tree: Tree) -> Node:
        """In a list of lists, `{"name", value}` is an entry of a map."""
        items = self._all(tree.named_children)
        is_inner = tree.parent is not None and tree.parent.type == "initializer_list"
        return CallExpr(code.PAIR if is_inner and len(items) == 2 else code.LIST, items)

    def _index(self, tree: Tree) -> Node:
        return CallExpr(code.INDEX, self._all(tree.named_children))

    def _operation(self, tree: Tree) -> Node:
        operator = (tree.child_by_field_name("operator") or tree.children[0]).type
        operands = self._all(tree.named_children)
        is_statement = tree.parent and tree.parent.type in ("expression_statement", "binary_expression")
        if operator == "<<" and is_statement:
            return CallExpr("<<", operands[1:], operands[0])
        return code.operation(operator, operands)

    def _call(self, tree: Tree) -> Node:
        field = tree.child_by_field_name
        function, receiver = field("function") or field("macro") or field("type") or field("name"), None
        if function and function.type == "field_expression":
            receiver = self._node(function.named_children[0])
            function = function.child_by_field_name("field")
        elif function and function.type.endswith("expression"):  # as in `make(options)(arguments)`
            receiver, function = self._node(function), None
        name = _TEMPLATE_ARGUMENTS.sub("", self._spelling(function))
        arguments = self._arguments(tree.named_children[-1])
        if tree.type == "macro_invocation":  # a field of its format may name a variable
            fields = re.findall(r"\{(\w+)\}", self._spelling(tree))
            arguments += tuple(CallExpr(code.PAIR, (Text(it, 0, 0), Name(it))) for it in fields)
        return CallExpr(name, arguments, receiver)

    def _arguments(self, tree: Tree) -> tuple[Node, ...]:
        if tree.type == "token_tree":  # a Rust macro's, which are read again as those of a call
            inside = self._spelling(tree)[1:-1].encode()
            call = self._parsed(b"f(" + inside + b");", self._base + tree.start_byte - 1)
            return call.arguments if isinstance(call, CallExpr) else (call,)
        return self._all(tree.named_children) if tree.type in _ARGUMENTS else (self._node(tree),)

    def _assignment(self, tree: Tree) -> Node:
        target, value = self._fields(tree, "left", "right")
        operator = tree.child_by_field_name("operator")
        if operator and operator.type == "+=":
            return CallExpr("append", (value,), target)
        match target:
            case Name(name):
                return Assign(name, UNKNOWN if operator and operator.type != "=" else value, may_change=True)
            case CallExpr(code.INDEX, (table, key)):
                return CallExpr("push", (CallExpr(code.PAIR, (key, value)),), table)
        return CallExpr(code.OPAQUE, (value,))

    def _update(self, tree: Tree) -> Node:
        return Assign(self._spelling(tree.child_by_field_name("argument")), UNKNOWN)

    def _declared(self, tree: Tree | None) -> str:
        """The name in a declarator or a pattern."""
        while tree and tree.named_child_count and tree.type != "qualified_identifier":
            tree = tree.child_by_field_name("declarator") or tree.named_children[-1]
        return self._spelling(tree).rpartition("::")[2]

    def _declaration(self, tree: Tree) -> Node:
        kind = tree.child_by_field_name("type")
        is_constant = any(
            self._spelling(it).startswith("const") for it in tree.children if it.type == "type_qualifier"
        )
        found = [self._node(kind)] if kind and kind.child_by_field_name("body") else []
        for declarator in tree.children_by_field_name("declarator"):
            given = declarator.child_by_field_name("value") or tree.child_by_field_name("default_value")
            value = self._node(given) if given else code.UNSET
            if (
                given
                and given.type in ("argument_list", "initializer_list")
                and "[" not in self._spelling(declarator)[:80].partition("=")[0]
            ):
                value = CallExpr(_TEMPLATE_ARGUMENTS.sub("", self._spelling(kind)), self._arguments(given))
            elif declarator.type == "function_declarator":  # as the grammar reads `Program program(text);`
                names = re.findall(r"[\w:]+", self._spelling(declarator))[1:]
                value = CallExpr(self._spelling(kind), tuple(map(Name, names)))
            if isinstance(value, Text):
                self._texts.add(self._declared(declarator).encode())
            found.append(Assign(self._declared(declarator), value, declares=True, may_change=not is_constant))
        return BlockStmt(tuple(found))

    def _let(self, tree: Tree) -> Node:
        name = self._spelling(tree.child_by_field_name("pattern") or tree.child_by_field_name("name"))
        is_mutable = any(child.type == "mutable_specifier" for child in tree.children)
        self._texts.add(name.encode())
        return Assign(
            name, self._node(tree.child_by_field_name("value")), declares=True, may_change=is_mutable
        )

    def _define(self, tree: Tree) -> Node:
        body = tree.child_by_field_name("value")
        text = self._spelling(body).encode()
        if body is None or not re.match(rb'[\s\\]*(?:R?"|\d)', text):
            return NOTHING
        known_errors = len(self.errors)
        value = self._parsed(text + b"\n;", self._base + body.start_byte)
        self._texts.add(self._bytes(tree.named_children[0]))
        del self.errors[known_errors:]  # a macro need not be an expression
        return Assign(self._spelling(tree.child_by_field_name("name")), value)

    def _if(self, tree: Tree) -> Node:
        self._tested.update(_WORD.findall(self._bytes(tree.named_children[0])))
        return either(*self._fields(tree, "condition", "consequence", "alternative"))

    def _conditional_directive(self, tree: Tree) -> Node:
        head, other = tree.named_children[0], tree.child_by_field_name("alternative")
        if self._spelling(head) == "0":
            return self._node(other)
        test = self._node(head) if tree.type != "preproc_ifdef" else Name(f"defined {self._spelling(head)}")
        if tree.children[0].type == "#ifndef":
            test = CallExpr("!", (test,))
        body = BlockStmt(self._all(child for child in tree.named_children[1:] if child != other))
        if other is None and tree.parent and tree.parent.type in ("translation_unit", "declaration_list"):
            return body  # a guard around whole functions says nothing of their options
        return either(test, body, self._node(other))

    def _switch(self, tree: Tree) -> Node:
        """Each case runs on into those after it, inside a loop of one turn that `break` leaves."""
        subject = self._node(tree.child_by_field_name("condition"))
        arms: list[tuple[Node, Node]] = []
        default: Node = NOTHING
        rest: tuple[Node, ...] = ()
        for case in reversed(tree.named_children[-1].named_children):
            label = case.child_by_field_name("value")
            rest = (*self._all(child for child in case.named_children if child != label), BlockStmt(rest))
            if label:
                arms.insert(0, (CallExpr("==", (subject, self._node(label))), BlockStmt(rest)))
            elif case.type == "case_statement":
                default = BlockStmt(rest)
        return code.Loop((), NOTHING, code.IfStmt((*arms, (TRUE, default))))

    def _match(self, tree: Tree) -> Node:
        subject = self._node(tree.child_by_field_name("value"))
        arms: list[tuple[Node, Node]] = []
        for arm in (child for child in tree.named_children[-1].named_children if child.type == "match_arm"):
            pattern = arm.named_children[0]
            is_plain = re.fullmatch(r'[\w:]+|"[^"]*"', self._spelling(pattern))
            test = CallExpr("==", (subject, self._node(pattern))) if is_plain else UNKNOWN
            arms.append((test, self._node(arm.child_by_field_name("value"))))
        return code.IfStmt((*arms[:-1], (TRUE, arms[-1][1]))) if arms else NOTHING

    def _loop(self, tree: Tree) -> Node:
        field = tree.child_by_field_name
        names = re.findall(r"\w+", self._spelling(field("declarator") or field("pattern")))
        self._texts.update(map(str.encode, names))
        start, test, step, body = self._fields(tree, "initializer", "condition", "update", "body")
        if items := field("right") or field("value"):
            return code.Loop(tuple(names), self._node(items), body)
        if tree.type == "do_statement":
            return code.Loop((), NOTHING, body)
        return BlockStmt((start, test, code.Loop((), UNKNOWN, BlockStmt((body, step)))), is_scope=True)

    def _try(self, tree: Tree) -> Node:
        body, *handlers = self._all(tree.named_children)
        return code.IfStmt((*((UNKNOWN, handler) for handler in handlers), (TRUE, body)))

    def _function(self, tree: Tree) -> Node:
        if not _HAS_TEXT.search(self._data, self._base + tree.start_byte, self._base + tree.end_byte):
            return NOTHING
        head: Tree | None = tree
        while head and not head.child_by_field_name("parameters"):
            head = head.child_by_field_name("declarator") or next(iter(head.named_children[-1:]), None)
        listed = head and head.child_by_field_name("parameters")
        parameters, outputs = [], set()
        around = self._texts, self._tested
        self._texts, self._tested = set(self._texts), set()
        for parameter in listed.named_children if listed else ():
            field = parameter.child_by_field_name
            if variable := field("declarator") or field("pattern"):
                parameters.append(self._declared(variable))
                if re.search(rb"(?i)str|char|map|defin|opt", self._bytes(parameter)):
                    self._texts.add(parameters[-1].encode())
                if re.match(r"(?!const)[^=]*[&*[]", self._spelling(parameter)):
                    outputs.add(parameters[-1])
        known_errors = len(self.errors)
        parts = (child for child in tree.named_children if child.type == "field_initializer_list")
        body = BlockStmt((*self._all(parts), *self._fields(tree, "body")))
        if tree.type in ("function_item", "closure_expression"):
            body = BlockStmt((JumpStmt(Jump.RETURN, body),))
        name = head and (head.child_by_field_name("name") or head.child_by_field_name("declarator"))
        self._texts, self._tested = around
        error = next(iter(self.errors[known_errors:]), None)
        return code.FunctionDef(self._declared(name), tuple(parameters), frozenset(outputs), body, error)

    def _member(self, tree: Tree) -> Node:
        return CallExpr(code.OPAQUE, self._arguments(tree.named_children[-1]))

    def _class(self, tree: Tree) -> Node:
        return code.FunctionDef("", (), frozenset(), BlockStmt(self._all(tree.named_children)))


_READERS = {
    kind: reader
    for reader, kinds in {
        _Reader._block: "compound_statement block",
        _Reader._name: "identifier qualified_identifier scoped_identifier field_expression this self",
        _Reader._number: "number_literal integer_literal boolean_literal true false null",
        _Reader._character: "char_literal",
        _Reader._string: "string_literal raw_string_literal",
        _Reader._run: "concatenated_string",
        _Reader._list: "initializer_list array_expression tuple_expression field_initializer_list",
        _Reader._index: "subscript_expression index_expression",
        _Reader._operation: "binary_expression unary_expression sizeof_expression let_condition",
        _Reader._call: "call_expression macro_invocation new_expression compound_literal_expression",
        _Reader._assignment: "assignment_expression compound_assignment_expr",
        _Reader._update: "update_expression",
        _Reader._declaration: "declaration field_declaration",
        _Reader._let: "let_declaration const_item static_item",
        _Reader._define: "preproc_def",
        _Reader._if: "if_statement if_expression conditional_expression",
        _Reader._conditional_directive: "preproc_if preproc_ifdef preproc_elif",
        _Reader._switch: "switch_statement",
        _Reader._match: "match_expression",
        _Reader._loop: "for_statement for_range_loop while_statement do_statement "
        "for_expression while_expression loop_expression",
        _Reader._try: "try_statement",
        _Reader._function: "function_definition lambda_expression function_item closure_expression",
        _Reader._member: "field_initializer",
        _Reader._class: "field_declaration_list",
    }.items()
    for kind in kinds.split()
}
