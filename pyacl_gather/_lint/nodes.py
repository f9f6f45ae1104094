"""The syntax tree, with what libclang's own Python classes leave out."""

from __future__ import annotations

import ctypes
import functools
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from clang import cindex

from .._ascendc.preprocessed import Origin
from ..errors import ToolkitError
from .origins import origin

VECTOR_FUNCTIONS = frozenset({"__simt_vf__", "__simd_vf__"})
CALLEES = frozenset({"__callee__", "__simt_callee__", "__simd_callee__"})
ON_DEVICE = VECTOR_FUNCTIONS | CALLEES | {"__global__", "__aicore__", "__host_aicore__"}
QUALIFIERS = ON_DEVICE | {"__aicpu__"}

FUNCTIONS = frozenset(
    {"FUNCTION_DECL", "FUNCTION_TEMPLATE", "CXX_METHOD"}
    | {"CONSTRUCTOR", "DESTRUCTOR", "CONVERSION_FUNCTION"}
)
VARIABLES = frozenset({"VAR_DECL", "PARM_DECL"})
CASTS = frozenset(
    {"CSTYLE_CAST_EXPR", "CXX_FUNCTIONAL_CAST_EXPR", "CXX_STATIC_CAST_EXPR"}
    | {"CXX_REINTERPRET_CAST_EXPR", "CXX_CONST_CAST_EXPR"}
)
#: Implicit conversions are among the expressions that libclang does not expose.
WRAPPERS = frozenset({"UNEXPOSED_EXPR", "PAREN_EXPR"})

#: The type of an expression that waits for a template's arguments.
DEPENDENT = "<dependent type>"

_BUILT_INS = ("__builtin_", "__atomic_", "__sync_")
_EXPRESSIONS = range(100, 200)
_UNARY = {5: "&", 6: "*"}
_BINARY = {
    3: "*",
    4: "/",
    6: "+",
    7: "-",
    11: "<",
    12: ">",
    13: "<=",
    14: ">=",
    15: "==",
    16: "!=",
    22: "=",
}


@functools.cache
def native(name: str, result: Any, *parameters: Any) -> Any:
    """Return a function of libclang's C interface."""
    try:
        return ctypes.CFUNCTYPE(result, *parameters)((f"clang_{name}", cindex.conf.lib))
    except AttributeError:
        raise ToolkitError("this libclang is too old. Install libclang 18 or later.") from None


class Node:
    """A declaration, statement or expression."""

    def __init__(self, cursor: cindex.Cursor) -> None:
        self.cursor = cursor
        try:
            self.kind: str = cursor.kind.name
        except ValueError:  # The library knows more kinds than its Python classes.
            self.kind = "UNKNOWN"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and bool(self.cursor == other.cursor)

    def __hash__(self) -> int:
        return int(self.cursor.hash)

    @property
    def name(self) -> str:
        """The name that is declared or used."""
        return str(self.cursor.spelling)

    @cached_property
    def type(self) -> cindex.Type:
        """The type as it was written."""
        return self.cursor.type

    @cached_property
    def plain_type(self) -> str:
        """The type without aliases, const and volatile."""
        spelling = str(self.type.get_canonical().spelling)
        return spelling.removeprefix("const ").removeprefix("volatile ")

    @cached_property
    def file(self) -> str:
        """Where it is, or for a part of a macro where that is used."""
        file = self.cursor.location.file
        return str(file.name) if file else ""

    @property
    def place(self) -> tuple[str, int, int]:
        """Its file, line and column."""
        return self.file, self.cursor.location.line, self.cursor.location.column

    @property
    def origin(self) -> Origin:
        """Who wrote it."""
        # The compiler declares a built-in function where it is first used.
        is_built_in = self.kind == "FUNCTION_DECL" and self.name.startswith(_BUILT_INS)
        return Origin.SYSTEM if is_built_in else origin(self.file)

    @cached_property
    def children(self) -> list[Node]:
        """Its parts."""
        return [Node(child) for child in self.cursor.get_children()]

    @property
    def is_expression(self) -> bool:
        """Whether it is one."""
        return self.cursor._kind_id in _EXPRESSIONS

    @cached_property
    def operands(self) -> list[Node]:
        """The parts that are expressions."""
        return [child for child in self.children if child.is_expression]

    @property
    def member_name(self) -> str:
        """The name after ``.`` or ``->``, which libclang does not give in a template."""
        names = re.findall(r"(?:\.|->) (?:template )?(\w+)", " ".join(self.words))
        return str(names[-1]) if names else ""

    @property
    def arguments(self) -> list[Node]:
        """The arguments of a call."""
        return [Node(each) for each in self.cursor.get_arguments() if each is not None]

    @property
    def parameters(self) -> list[Node]:
        """The parameters of a function."""
        return self.arguments or [child for child in self.children if child.kind == "PARM_DECL"]

    @cached_property
    def target(self) -> Node | None:
        """What it refers to: the definition, if the file has one."""
        if (found := self.cursor.referenced) is None:
            return None
        return Node(found.get_definition() or found)

    @property
    def candidates(self) -> list[Node]:
        """The functions that a name in a template may come to mean."""
        library = cindex.conf.lib
        count = library.clang_getNumOverloadedDecls(self.cursor)
        found = (library.clang_getOverloadedDecl(self.cursor, at) for at in range(count))
        return [Node(each.get_definition() or each) for each in found]

    @property
    def scopes(self) -> Iterator[Node]:
        """The functions, classes and namespaces around a declaration, from the innermost."""
        cursor = self.cursor
        while (cursor := cursor.semantic_parent) is not None:
            yield Node(cursor)

    @property
    def initializer(self) -> Node | None:
        """A variable's first value."""
        if self.kind not in VARIABLES:  # libclang would take any cursor for a declaration.
            return None
        found = native("Cursor_getVarDeclInitializer", cindex.Cursor, cindex.Cursor)(self.cursor)
        found._tu = self.cursor._tu
        node = Node(found)
        return node if node.is_expression else None

    @cached_property
    def qualifiers(self) -> frozenset[str]:
        """A function's, such as ``__aicore__``."""
        parts = (*self.children, *Node(self.cursor.canonical).children)
        return QUALIFIERS & {part.name for part in parts if part.kind == "ANNOTATE_ATTR"}

    @property
    def template(self) -> Node:
        """The template that it is an instance of, or else itself."""
        found = cindex.conf.lib.clang_getSpecializedCursorTemplate(self.cursor)
        return self if found is None else Node(found)

    @property
    def is_lambda(self) -> bool:
        """Whether a function is a lambda's."""
        return next(self.scopes).name.startswith("(lambda at ")

    @property
    def is_implicit(self) -> bool:
        """Whether the compiler wrote a method."""
        is_inherited = self.kind == "CONSTRUCTOR" and len(self.words) == 1
        return bool(self.cursor.is_default_method() or is_inherited)

    @property
    def symbol(self) -> str:
        """A built-in operator's, if any rule needs it."""
        if self.kind == "UNARY_OPERATOR":
            number = native("getCursorUnaryOperatorKind", ctypes.c_int, cindex.Cursor)(self.cursor)
            return _UNARY.get(number, "")
        number = native("getCursorBinaryOperatorKind", ctypes.c_int, cindex.Cursor)(self.cursor)
        return _BINARY.get(number, "")

    @property
    def words(self) -> list[str]:
        """Its tokens, before macros are expanded."""
        return [token.spelling for token in self.cursor.get_tokens()]

    @cached_property
    def is_constexpr(self) -> bool:
        """Whether a declaration says so."""
        for token in self.cursor.get_tokens():
            if token.spelling in ("constexpr", "{", ";", self.name):
                return bool(token.spelling == "constexpr")
        return False

    @property
    def is_constant(self) -> bool:
        """Whether the compiler knows an expression's value."""
        if self.is_dependent:
            return False
        result = native("Cursor_Evaluate", ctypes.c_void_p, cindex.Cursor)(self.cursor)
        if result:
            native("EvalResult_dispose", None, ctypes.c_void_p)(result)
        return bool(result)

    @cached_property
    def is_dependent(self) -> bool:
        """Whether it waits for a template's arguments."""
        return any(part._is_unknown for part in self.descendants())

    @cached_property
    def _is_unknown(self) -> bool:
        return (
            "type-parameter" in self.plain_type
            or self.plain_type == DEPENDENT
            or (
                self.kind == "DECL_REF_EXPR"
                and (self.target is None or self.target.kind == "TEMPLATE_NON_TYPE_PARAMETER")
            )
        )

    def unwrapped(self) -> Node:
        """Return an expression without its parentheses and implicit conversions."""
        node = self
        while node.kind in WRAPPERS and len(node.operands) == 1:
            node = node.operands[0]
        return node

    def descendants(self) -> Iterator[Node]:
        """Yield it and all its parts."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)
