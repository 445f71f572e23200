"""Python as `Code`, by way of `ast`."""

import ast
import re
import warnings
from collections.abc import Iterable
from itertools import accumulate

from cl_lint.host import code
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

_OPERATORS = dict(
    zip(
        "Add Not And Or Eq Is NotEq IsNot Lt Gt LtE GtE".split(),
        "+ ! && || == == != != < > <= >=".split(),
        strict=True,
    )
)
_JUMPS = {ast.Return: Jump.RETURN, ast.Break: Jump.BREAK, ast.Continue: Jump.CONTINUE, ast.Raise: Jump.THROW}
_TAKES_NAMES = re.compile(r"(?i)build|compil|kernel|program|render|format|substit|dict")


def parse(data: bytes) -> code.Code:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(data.decode())
    except (SyntaxError, ValueError, MemoryError) as error:
        lines_before = (getattr(error, "lineno", None) or 1) - 1
        return code.Code(NOTHING, [], [sum(map(len, data.splitlines(keepends=True)[:lines_before]))])
    reader = _Reader(data)
    return code.Code(reader.block(tree.body), reader.strings, [])


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.strings: list[Text] = []
        self._lines = [0, 0, *accumulate(map(len, data.splitlines(keepends=True)))]

    def block(self, nodes: Iterable[ast.AST]) -> BlockStmt:
        return BlockStmt(self._all(nodes))

    def _all(self, nodes: Iterable[ast.AST | None]) -> tuple[Node, ...]:
        return tuple(map(self._node, nodes))

    def _node(self, node: ast.AST | None) -> Node:
        return self._statement(node) if isinstance(node, ast.stmt) else self._expression(node)

    def _statement(self, node: ast.stmt) -> Node:
        match node:
            case ast.Expr(value):
                return NOTHING if isinstance(value, ast.Constant) else self._node(value)
            case ast.Assign(targets, value):
                return self._assign(targets[-1], self._node(value))
            case ast.AnnAssign(target, _, value):
                return self._assign(target, self._node(value))
            case ast.AugAssign(target, operator, value):
                return self._assign(target, self._operation(operator, [target, value]))
            case ast.Delete(targets):
                return BlockStmt(
                    tuple(CallExpr("erase", (), self._node(getattr(it, "value", it))) for it in targets)
                )
            case ast.If(test, body, otherwise):
                return either(self._node(test), self.block(body), self.block(otherwise))
            case ast.Match(subject, cases):
                arms = [(self._case(subject, case), self.block(case.body)) for case in cases]
                return code.IfStmt((*arms, (TRUE, NOTHING)))
            case ast.For(target, items, body):
                return code.Loop(_stored(target), self._node(items), self.block(body))
            case ast.While(test, body):
                return code.Loop((), UNKNOWN, either(self._node(test), self.block(body)))
            case ast.With(items, body):
                opened = [self._assign(it.optional_vars, self._node(it.context_expr)) for it in items]
                return BlockStmt((*opened, self.block(body)))
            case ast.Try(body, handlers, otherwise, last):
                arms = [(UNKNOWN, self.block(handler.body)) for handler in handlers]
                return BlockStmt(
                    (code.IfStmt((*arms, (TRUE, self.block(body + otherwise)))), self.block(last))
                )
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return self._function(node.name, node.args, node.body)
            case ast.ClassDef():
                return code.FunctionDef("", (), frozenset(), self.block(node.body))
            case ast.Return() | ast.Break() | ast.Continue() | ast.Raise():
                return JumpStmt(_JUMPS[type(node)], self.block(ast.iter_child_nodes(node)))
        return self.block(ast.iter_child_nodes(node))

    def _expression(self, node: ast.AST | None) -> Node:
        match node:
            case ast.Constant(str(text)):
                return self._text(text, node)
            case ast.Constant(bytes(data)):
                return self._text(data.decode("latin-1"), node)
            case ast.Constant(int(number)) if number.bit_length() <= 64:
                return code.Number(str(int(number)))
            case ast.Constant(None):
                return code.FALSE
            case ast.JoinedStr(parts):
                return CallExpr("+", tuple(self._field(part, node) for part in parts))
            case ast.Name(name):
                return Name(name)
            case ast.Attribute(owner, attribute):
                inner = self._node(owner)
                return (
                    Name(f"{inner.name}.{attribute}")
                    if isinstance(inner, Name)
                    else CallExpr(attribute, (), inner)
                )
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return self._operation(operator, [left, right])
            case ast.BoolOp(operator, operands):
                return self._operation(operator, operands)
            case ast.UnaryOp(operator, operand):
                return self._operation(operator, [operand])
            case ast.IfExp(test, then, otherwise):
                return either(*self._all([test, then, otherwise]))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return CallExpr(code.LIST, self._all(items))
            case ast.Dict(keys, values):
                return CallExpr(
                    code.LIST,
                    tuple(CallExpr(code.PAIR, self._all(it)) for it in zip(keys, values, strict=True)),
                )
            case ast.Subscript(table, key):
                return CallExpr(code.INDEX, self._all([table, key]))
            case ast.Starred(value):
                return self._node(value)
            case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]):
                step: Node = CallExpr("push", (self._node(item),), Name("<list>"))
                for test in loop.ifs:
                    step = either(self._node(test), step)
                filled = code.Loop(_stored(loop.target), self._node(loop.iter), step)
                return BlockStmt((Assign("<list>", CallExpr(code.LIST), True), filled, Name("<list>")), True)
            case ast.Lambda(parameters, body):
                return self._function("", parameters, [ast.Return(body)])
            case ast.Call():
                return self._call(node)
        return CallExpr(code.OPAQUE, self._all(ast.iter_child_nodes(node))) if node else UNKNOWN

    def _text(self, text: str, node: ast.expr, is_word: bool = True) -> Text:
        end = self._lines[node.end_lineno or 0] + (node.end_col_offset or 0)
        found = Text(text, self._lines[node.lineno] + node.col_offset, end)
        if is_word:
            self.strings.append(found)
        return found

    def _field(self, part: ast.expr, whole: ast.expr) -> Node:
        """A part of an f-string. Each has the place of the whole, since Python 3.11 knows no other."""
        if isinstance(part, ast.FormattedValue):
            is_plain = part.conversion == -1 and part.format_spec is None
            return CallExpr("str" if is_plain else code.OPAQUE, (self._node(part.value),))
        return self._text(ast.literal_eval(part), whole)

    def _operation(self, operator: ast.AST, operands: list[ast.expr]) -> Node:
        if isinstance(operator, ast.Mod):
            return CallExpr("%", self._all(operands))
        return code.operation(_OPERATORS.get(type(operator).__name__, ""), self._all(operands))

    def _call(self, node: ast.Call) -> Node:
        name, receiver = getattr(node.func, "id", code.OPAQUE), None
        if isinstance(node.func, ast.Attribute):
            name, receiver = node.func.attr, self._node(node.func.value)
        elif not isinstance(node.func, ast.Name):
            receiver = self._node(node.func)
        arguments = list(self._all(node.args))
        for keyword in node.keywords:
            key = self._text(keyword.arg or "", keyword.value, is_word=bool(_TAKES_NAMES.search(name)))
            value = self._node(keyword.value)
            arguments.append(CallExpr(code.PAIR, (key, value)) if keyword.arg else value)
        return CallExpr("push" if name == "append" else name, tuple(arguments), receiver)

    def _assign(self, target: ast.expr | None, value: Node) -> Node:
        match self._node(target):
            case Name(name):
                return Assign(name, value)
            case CallExpr(code.INDEX, (table, key)):
                return CallExpr("push", (CallExpr(code.PAIR, (key, value)),), table)
        return BlockStmt(
            (CallExpr(code.OPAQUE, (value,)), *(Assign(name, UNKNOWN) for name in _stored(target)))
        )

    def _case(self, subject: ast.expr, case: ast.match_case) -> Node:
        match case.pattern, case.guard:
            case ast.MatchValue(value), None:
                return CallExpr("==", self._all([subject, value]))
            case ast.MatchAs(None), None:
                return TRUE
        return UNKNOWN

    def _function(self, name: str, signature: ast.arguments, body: list[ast.stmt]) -> Node:
        named = [*signature.posonlyargs, *signature.args, *signature.kwonlyargs]
        parameters = [each.arg for each in named if each.arg not in ("self", "cls")]
        stored = {variable for statement in body for variable in _stored(statement)}
        shared = {variable for each in body if isinstance(each, ast.Global) for variable in each.names}
        start = [Assign(variable, UNKNOWN, True) for variable in sorted(stored - shared - {*parameters})]
        if signature.kwarg:
            parameters.append("**")
            start.append(Assign(signature.kwarg.arg, Name("**"), True))
        defaults = CallExpr(code.OPAQUE, self._all([*signature.defaults, *signature.kw_defaults]))
        steps = BlockStmt((defaults, *start, self.block(body), NOTHING))
        return code.FunctionDef(name, tuple(parameters), frozenset(parameters) - stored, steps)


def _stored(node: ast.AST | None) -> tuple[str, ...]:
    """The variables that a statement or a target assigns."""
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name)) if node else ()
    return tuple(each.id for each in names if isinstance(each.ctx, ast.Store))
