"""Where a host file's texts go. Each function is run once on unknown arguments, down all its branches.

The states of the branches are merged where they meet again, so a variable holds one `Value` with choices in
it. A call of a function in the same file is run in place, and a loop over a written list is unrolled. A text
that leaves, by another call, a `return` or a variable that outlasts the function, is a `TextUse`.

    std::string o = "-DN=4";
    if (wide) { build(o + " -DWIDE"); return; }         "-DN=4 -DWIDE", if wide
    build(o + " -DNARROW");                             "-DN=4 -DNARROW", if not
"""

from itertools import count
from typing import NamedTuple
from zlib import crc32

from cl_lint.host import code, library
from cl_lint.host.code import CallExpr, FunctionDef, Jump, Name, Node, Number, Text
from cl_lint.host.conditions import Constraint, Outcomes, When, all_of, any_of, conflict, either_way
from cl_lint.host.facts import BUILD_CALL, SAYS_SOURCE
from cl_lint.host.values import (
    COMMA,
    UNSET,
    Hole,
    KeyValue,
    Piece,
    TextChoice,
    Value,
    compared,
    constant,
    has_number,
    identity,
    items,
    leaves,
    may_be_text,
    merged,
    says_text,
)

_MOST_NESTED_CALLS = 3
_MOST_TURNS = 32
_MOST_PIECES = 2000
_MOST_STEPS_OF_A_CALL = 600  # a function that took more is not entered again
_MOST_STEPS = 5000  # of one function, past which no call is entered and no loop unrolled
_ALTERS = (code.ARITHMETIC, "<", ">", "||", "&&", code.INDEX, "replace", "sub")  # a text may not get past
_RESULT = "@result"  # a variable that no host can name
_SELF = (None, Name("self"), Name("this"))


class TextUse(NamedTuple):
    """Values that leave a function together, by the call or the variable that `name` spells.

    One that `is_sure` happens in some run, as far as the code shows. It then `is_parsed`: so is its function.
    """

    name: str
    values: tuple[Value, ...]
    when: When
    function: int
    builds: bool
    is_sure: bool
    is_parsed: bool


class Flow(NamedTuple):
    """A file's `uses`, and the values that its functions and outer variables give to other files."""

    uses: list[TextUse]
    exports: dict[str, list[Value]]


class _State(NamedTuple):
    values: dict[str, Value]
    when: When


def follow(file: code.Code, data: bytes) -> Flow:
    return _Interpreter(data).file(file.body, bool(file.errors))


class _Interpreter:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._uses: list[TextUse] = []
        self._exports: dict[str, list[Value]] = {}
        self._serials = count((crc32(data) + 1) << 24)  # no two files share one
        self._state = _State({}, frozenset())
        self._is_live = True  # whether any run gets here
        self._scope = 0
        self._keys: dict[str, str] = {}  # of the local variables in `_state.values`
        self._exits: dict[Jump, list[_State]] = {jump: [] for jump in Jump}
        self._functions: dict[str, list[FunctionDef]] = {}
        self._pending: list[tuple[FunctionDef, dict[str, str], dict[str, Value]]] = []
        self._entered: list[FunctionDef] = []
        self._called: set[int] = set()
        self._read: set[str] = set()
        self._members: dict[str, dict[str, None]] = {}  # those that are assigned, of each object
        self._function = self._steps = 0

    def file(self, body: Node, has_errors: bool) -> Flow:
        self._declare(body)
        self._run(body)
        outer, owners = self._state.values, {}
        for function, keys, values in self._pending:  # it grows by the inner functions
            self._function += 1
            owners[self._function] = function
            self._alone(function, keys, {**outer, **values} if keys else outer)
        self._function, self._state = 0, _State({}, frozenset())
        self._leave(outer, {})
        uses = []
        for use in self._uses:
            owner = owners.get(use.function)
            is_called = id(owner) in self._called
            if not (is_called and use.name == _RESULT):
                # What seems to be outside all functions may be the rest of one that did not parse.
                if has_errors and owner is None:
                    use = use._replace(is_sure=False, is_parsed=False)
                uses.append(use._replace(is_sure=False) if is_called else use)
        return Flow(uses, self._exports)

    def _declare(self, node: Node) -> None:
        """Note the functions of the file, which may be called above their definitions."""
        if isinstance(node, FunctionDef) and node.name:
            self._functions.setdefault(node.name, []).append(node)
        elif isinstance(node, FunctionDef):
            self._declare(node.body)
        elif isinstance(node, code.BlockStmt | code.IfStmt):
            for inner in node.body if isinstance(node, code.BlockStmt) else (arm for _, arm in node.arms):
                self._declare(inner)

    def _alone(self, function: FunctionDef, keys: dict[str, str], outer: dict[str, Value]) -> None:
        self._state, self._is_live, self._steps = _State(dict(outer), frozenset()), True, 0
        result = self._enter(function, keys, [], [])
        if may_be_text(result):
            self._exports.setdefault(function.name, []).append(result)
            self._use(_RESULT, [result], is_sure=function.error is None)
        self._entered.append(function)
        self._leave(self._state.values, outer)
        self._entered.pop()

    def _leave(self, values: dict[str, Value], before: dict[str, Value]) -> None:
        """Other code may read the variables that are not local."""
        for key, value in values.items():
            if ("@" not in key or "." in key) and value is not before.get(key) and may_be_text(value):
                self._exports.setdefault(key.rpartition(".")[2], []).append(value)
                # Other files may take the items of an outer list one at a time.
                is_table = not self._function and COMMA in value
                if (self._function or key not in self._read) and not library.IGNORES.search(key):
                    self._use(key, [value], is_sure=not is_table)

    def _enter(
        self, function: FunctionDef, keys: dict[str, str], nodes: list[Node], given: list[Value]
    ) -> Value:
        """Run a function's body, and give what it returns."""
        around = self._keys, self._scope, self._exits
        scope = next(self._serials)
        self._keys = keys | self._bind(function, scope, nodes, given)
        self._scope = scope if function.name or keys else 0  # a class's variables outlast its body
        self._exits = {jump: [] for jump in Jump}
        self._entered.append(function)
        self._state.values[_RESULT] = ()
        self._run(function.body)
        self._entered.pop()
        self._meet(self._exits[Jump.RETURN])
        self._keys, self._scope, self._exits = around
        result, self._state.values[_RESULT] = self._state.values[_RESULT], ()
        return result

    def _bind(
        self, function: FunctionDef, scope: int, nodes: list[Node], given: list[Value]
    ) -> dict[str, str]:
        """Set the parameters, and give their keys. With no `nodes`, the caller is not known."""
        named = library.keywords([value for value in given if value[:1] != (COMMA,)])
        keys = {}
        for at, name in enumerate(function.parameters):
            node = nodes[at] if at < len(nodes) else None
            if name in function.outputs and isinstance(node, Name):
                keys[name] = self._key(node.name)
                continue
            is_placed = at < len(given) and not (isinstance(node, CallExpr) and node.name == code.PAIR)
            value = given[at] if is_placed else named.pop(name, None)
            if name == "**" and nodes:
                entries = (KeyValue((Text(key or "", 0, 0),), rest) for key, rest in named.items())
                value = tuple(piece for entry in entries for piece in (COMMA, entry))
            outlasts = name in function.outputs and not nodes
            keys[name] = f"{name}.{name}" if outlasts else f"{name}@{scope}"
            self._state.values[keys[name]] = self._hole(name) if value is None else value
        return keys

    def _hole(self, name: str, inner: Value = ()) -> Value:
        return (Hole(name, next(self._serials), inner),)

    def _key(self, name: str) -> str:
        head, dot, rest = name.partition(".")
        return self._keys.get(head, head) + dot + rest

    def _use(self, name: str, values: list[Value], builds: bool = False, is_sure: bool = True) -> None:
        if builds or any(map(may_be_text, values)):
            is_parsed = all(function.error is None for function in self._entered)
            is_sure, when = is_sure and is_parsed, self._state.when
            self._uses.append(TextUse(name, tuple(values), when, self._function, builds, is_sure, is_parsed))

    def _run(self, node: Node) -> Value:
        self._steps += 1
        match node:
            case Name(name):
                key = self._key(name)
                key = key if key in self._state.values else key.rpartition("::")[2]
                self._read.add(key)
                return self._state.values.get(key, (Hole(name),))
            case CallExpr("||", (*_, Text())):  # a default, in Python
                return self._call(node)
            case CallExpr("!" | "==" | "&&" | "||" | "<" | ">"):
                return self._branch(code.either(node, code.TRUE, code.FALSE))
            case CallExpr():
                return self._call(node)
            case Text() | Number():
                return (node,) if node.text else ()
            case code.BlockStmt():
                return self._block(node)
            case code.Assign():
                return self._assign(node)
            case code.IfStmt():
                return self._branch(node)
            case code.Loop():
                self._loop(node)
            case code.JumpStmt(jump, value):
                self._state.values[_RESULT] = self._run(value)
                if self._is_live:
                    self._exits[jump].append(self._state)
                self._is_live = False
            case FunctionDef() if len(self._entered) <= 1:
                seen = {
                    key: self._state.values[key] for key in self._keys.values() if key in self._state.values
                }
                self._pending.append((node, dict(self._keys), seen))
        return ()

    def _block(self, block: code.BlockStmt) -> Value:
        around = self._keys, self._scope
        if block.is_scope:
            self._keys, self._scope = dict(self._keys), next(self._serials)
        value: Value = ()
        for statement in block.body:
            if self._is_live or isinstance(statement, FunctionDef):
                value = self._run(statement)
        if block.is_scope:
            for key in {*self._keys.values()} - {*around[0].values()}:
                self._state.values.pop(key, None)
        self._keys, self._scope = around
        return value

    def _assign(self, node: code.Assign) -> Value:
        value = library.with_macros(self._run(node.value), node.name)
        if (node.may_change and has_number(value) and not isinstance(node.value, CallExpr)) or _is_nameless(
            value, node.name
        ):
            value = self._hole(node.name)
        if "." in node.name:
            self._members.setdefault(node.name.partition(".")[0], {})[node.name] = None
        if node.declares and self._scope:
            self._keys[node.name] = f"{node.name}@{self._scope}"
        self._store(self._key(node.name), value)
        return value

    def _store(self, key: str, value: Value) -> None:
        self._state.values[key] = value[:_MOST_PIECES]
        if not self._function:
            self._read.discard(key)

    def _branch(self, branch: code.IfStmt) -> Value:
        ends: list[_State] = []
        start, exits = self._state, self._count_exits()
        for test, body in branch.arms:
            self._state, self._is_live = start, True
            then, otherwise = self._outcomes(test)
            start = self._state
            if then is not None and not conflict(then, start.when):
                self._state = _State(dict(start.values), start.when | then)
                value = self._run(body)
                if self._is_live:
                    self._state.values["@arm"] = value
                    ends.append(self._state)
            if otherwise is None or conflict(otherwise, start.when):
                break
            start = _State(start.values, start.when | otherwise)
        self._is_live = False
        self._meet(ends, exits)
        return self._state.values.pop("@arm", ())

    def _outcomes(self, test: Node) -> Outcomes:
        """What surely holds if a test is true, and if it is false. None if it cannot be so."""
        match test:
            case CallExpr("!", (operand,)):
                return self._outcomes(operand)[::-1]
            case CallExpr("&&" | "||" as operator, operands) if operands:
                thens, otherwises = zip(*map(self._outcomes, operands), strict=True)
                if operator == "&&":
                    return all_of(thens), any_of(otherwises)
                return any_of(thens), all_of(otherwises)
            case CallExpr("<" | ">" as operator, (Name() as left, Number(limit))):
                below = range(-(1 << 64), int(limit) + 1 if operator == ">" else int(limit))
                value = self._run(left)
                if len(value) == 1 and isinstance(value[0], Hole):
                    inside, outside = either_way(identity(value), below, self._variables(test))
                    return (inside, outside) if operator == "<" else (outside, inside)
            case CallExpr("==", (left, right)):
                return compared(self._run(left), self._run(right), self._variables(test))
        value = self._call(test) if isinstance(test, CallExpr) else self._run(test)
        return compared(value, (code.FALSE,), self._variables(test))[::-1]

    def _variables(self, node: Node) -> frozenset[object]:
        """The identities of the variables that a sum or a comparison reads."""
        if isinstance(node, CallExpr) and node.name in (code.ARITHMETIC, "<", ">", "==", "+", "%"):
            return frozenset().union(*map(self._variables, node.arguments))
        return frozenset([identity(self._run(node))] if isinstance(node, Name) else [])

    def _count_exits(self) -> int:
        return sum(map(len, self._exits.values()))

    def _meet(self, others: list[_State], earlier_exits: int | None = None) -> None:
        """Go on from any of some states, or from the present one."""
        states = [*others, self._state] if self._is_live else others
        self._is_live = bool(states)
        if len(states) < 2:
            self._state = states[0] if states else _State(dict(self._state.values), self._state.when)
            return
        serial = next(self._serials)
        common = frozenset.intersection(*(state.when for state in states))
        whens = [state.when - common | {Constraint(serial, at, True)} for at, state in enumerate(states)]
        values = dict(states[0].values)
        changed = {
            key for state in states[1:] for key, it in state.values.items() if it is not values.get(key)
        }
        visible = {*self._keys.values(), _RESULT, "@arm"}
        for key in sorted(changed.union(*(values.keys() - state.values.keys() for state in states))):
            if "@" in key and key not in visible and any(key not in state.values for state in states):
                values.pop(key, None)
                continue
            arms = [state.values.get(key, (Hole(key),)) for state in states]
            if any(may_be_text(arm) or constant(arm) or arm in ((), (UNSET,)) for arm in arms):
                values[key] = merged(list(zip(whens, arms, strict=True)), next(self._serials))
            else:
                values[key] = self._hole("")
        if earlier_exits not in (None, self._count_exits()):  # some runs have left on the way
            common = any_of(state.when for state in states) or common
        self._state = _State(values, common)

    def _loop(self, loop: code.Loop) -> None:
        listed = self._run(loop.items)
        turns, body = items(listed) if COMMA in leaves(listed) else [], loop.body
        is_once = loop.items == code.NOTHING  # as a `switch`, whose `continue` is the outer loop's
        if is_once:
            turns = [()]
        elif not 0 < len(turns) <= _MOST_TURNS or self._steps > _MOST_STEPS:
            self._use("", turns, is_sure=False)
            turns, body = [self._result("", [listed])], code.either(code.UNKNOWN, body)
        around, exits = self._exits, self._count_exits()
        self._exits = {**around, Jump.BREAK: []}
        self._keys.update({name: f"{name}@{self._scope}" for name in loop.names})
        for item in turns:
            self._set_item(loop.names, item)
            if not is_once:
                self._exits[Jump.CONTINUE] = []
            if self._is_live:
                self._run(body)
            if not is_once:
                self._meet(self._exits[Jump.CONTINUE])
        left, self._exits = self._exits[Jump.BREAK], around
        self._meet(left, exits)

    def _set_item(self, names: tuple[str, ...], item: Value) -> None:
        """Set a loop's variables. An entry has two parts, which C++ calls `first` and `second`."""
        parts = [item[0].key, item[0].value] if len(item) == 1 and isinstance(item[0], KeyValue) else []
        if len(names) == 1:
            names, parts = (names[0], f"{names[0]}.first", f"{names[0]}.second"), [item, *parts]
        else:
            parts += map(self._hole, names)
        for name, value in zip(names, parts, strict=False):
            self._state.values[self._key(name)] = value

    def _call(self, call: CallExpr) -> Value:
        name = call.name.rpartition("::")[2]
        receiver = () if call.receiver is None else self._run(call.receiver)
        given = [self._run(argument) for argument in call.arguments]
        if (value := library.result(name, receiver, given, next(self._serials))) is not None:
            return value
        target = call.receiver
        while isinstance(target, CallExpr) and target.receiver:  # as in `text << a << b`
            target = target.receiver
        holder = target.name if isinstance(target, Name | CallExpr) else ""
        if name in library.ENDS_THE_RUN and holder in ("", "sys"):
            self._is_live = False
        if library.IGNORES.search(f"{holder.partition('.')[0]} {name}") or not self._is_live:
            return self._hole("")
        if call.receiver in _SELF and (function := self._callee(name, len(given))):
            return self._call_here(function, call, given)
        names = [argument.name for argument in call.arguments if isinstance(argument, Name)]
        members = [self._run(Name(member)) for each in names for member in self._members.get(each, ())]
        if edit := library.edit(name, call, target, given):
            self._use(name, members)
            return self._edit(edit, receiver)
        values = [library.with_macros(value, name) for value in (receiver, *given)]
        builds = bool(BUILD_CALL.search(f"{name}(".encode()))
        self._use(" ".join([holder, *names, call.name]), values + members, builds, name not in _ALTERS)
        return self._result(name, values)

    def _result(self, name: str, given: list[Value]) -> Value:
        """The hole that an unknown call gives. It may be the text of a file that its arguments name."""
        inner = (piece for value in given if may_be_text(value) for piece in (COMMA, *value))
        return self._hole(f"{name}()", tuple(inner)[:_MOST_PIECES])

    def _edit(self, edit: library.Mutation, receiver: Value) -> Value:
        """Change a variable, and give what the call does: the variable, if it is the receiver."""
        if not isinstance(edit.target, Name):
            self._use("", [receiver + edit.added])
            return receiver + edit.added
        key = self._key(edit.target.name)
        earlier = self._state.values.get(key, ())
        earlier = () if earlier == (UNSET,) else earlier
        if edit.replaces and not may_be_text(edit.added):
            self._use(key, [earlier], is_sure=False)  # some of it may be left
        added = self._hole("") if has_number(edit.added) else library.with_macros(edit.added, key)
        self._store(key, added if edit.replaces else earlier + added)
        return self._state.values[key] if receiver else self._hole("")

    def _callee(self, name: str, arguments: int) -> FunctionDef | None:
        """The one function of this file that a call can mean, if it is to be run in place."""
        if len(self._entered) > _MOST_NESTED_CALLS or self._steps > _MOST_STEPS or name == "clBuildProgram":
            return None
        known = self._functions.get(name, [])
        known = [each for each in known if len(each.parameters) >= arguments or "**" in each.parameters]
        return known[0] if len(known) == 1 and id(known[0]) not in map(id, self._entered) else None

    def _call_here(self, function: FunctionDef, call: CallExpr, given: list[Value]) -> Value:
        """Run a function of this file in place."""
        self._called.add(id(function))
        known_uses, first_serial, first_step = len(self._uses), next(self._serials), self._steps
        result = self._enter(function, {}, [*call.arguments, code.NOTHING], given)
        if self._steps - first_step > _MOST_STEPS_OF_A_CALL:
            self._functions[function.name] = []
        if self._is_live and len(self._uses) > known_uses:
            self._use(call.name, given, is_sure=False)
        if not any(map(_is_written, leaves(result))):  # as where it reads a file into a buffer
            return self._result(function.name, given)
        if self._data.count(function.name.encode() + b"(") <= 2:  # its definition, and this call
            return result
        return tuple(
            piece._replace(is_shared=True)
            if isinstance(piece, TextChoice) and piece.serial > first_serial
            else piece
            for piece in result
        )


def _is_nameless(value: Value, variable: str) -> bool:
    """Whether a variable's name says more than the hole that it is given."""
    match value:
        case (Hole(name, serial),) if serial and not may_be_text(value):
            return says_text(variable) or not name.endswith("()")
    return False


def _is_written(piece: Piece) -> bool:
    """Whether a piece is a literal, or an outer variable that holds a source."""
    if isinstance(piece, Hole):
        return not piece.serial and bool(SAYS_SOURCE.search(piece.name))
    return isinstance(piece, Text) and not piece.text.isspace()
