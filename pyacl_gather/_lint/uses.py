"""Which code runs, and which functions it uses."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from .._ascendc.preprocessed import Origin
from .nodes import FUNCTIONS, VARIABLES, Node
from .spaces import element_type, is_pointer

_VF_CALLS = ("asc_vf_call", "VF_CALL")
# CXX_UNARY_EXPR is sizeof, alignof and noexcept.
_NEVER_RUN = FUNCTIONS | {
    *("CXX_UNARY_EXPR", "STATIC_ASSERT", "TYPE_ALIAS_DECL", "TYPEDEF_DECL", "ENUM_DECL"),
    *("STRUCT_DECL", "CLASS_DECL", "UNION_DECL", "TEMPLATE_NON_TYPE_PARAMETER"),
}


def evaluated(declaration: Node) -> Iterator[Node]:
    """Yield the parts of a function or variable, but for those that only the compiler evaluates.

    A lambda's body is a function of its own.
    """
    pending = [declaration]
    while pending:
        node = pending.pop()
        if node is not declaration and node.kind in _NEVER_RUN:
            continue
        if node.kind == "VAR_DECL" and node.is_constexpr:
            continue
        yield node
        parts = node.children
        if node.kind in VARIABLES:  # The others are in its type.
            parts = [first] if (first := node.initializer) else []
        elif node.kind == "LAMBDA_EXPR":
            parts = node.operands
        elif node.kind == "DECL_REF_EXPR":  # The others are template arguments.
            parts = []
        elif node.kind == "IF_STMT" and parts[0].is_dependent and node.words[1:2] == ["constexpr"]:
            parts = parts[1:]
        pending += reversed(parts)


def functions_used(node: Node) -> list[Node]:
    """Return the function that a node calls or names. A template may leave several candidates."""
    if node.kind == "LAMBDA_EXPR":
        return _members(node, "operator()")
    if node.kind == "VAR_DECL":
        return _members(node, "") if node.is_dependent else []
    if node.kind not in ("CALL_EXPR", "DECL_REF_EXPR", "MEMBER_REF_EXPR"):
        return []
    target = node.target
    if target and target.kind == "OVERLOADED_DECL_REF":
        found = [each for each in target.candidates if each.kind in FUNCTIONS]
        # An operator may turn out to be the built-in one.
        return [each for each in found if not re.match(r"operator\W", each.name)]
    if target is None and node.kind == "MEMBER_REF_EXPR" and node.operands:
        return _members(node.operands[0], node.member_name) if node.member_name else []
    return [target] if target and target.kind in FUNCTIONS else []


def _members(value: Node, name: str) -> list[Node]:
    """Return the methods of a value's class: "" names the constructors, and "~" the destructor."""
    type_ = element_type(value.type)
    if name not in ("", "~") and is_pointer(type_):
        type_ = type_.get_pointee()
    record = Node(type_.get_declaration())
    if record.origin is not Origin.USER:
        return []
    kind = {"": "CONSTRUCTOR", "~": "DESTRUCTOR"}.get(name)
    parts = record.children or record.template.children
    found = (part for part in parts if part.kind in FUNCTIONS)
    chosen = (part for part in found if (part.kind == kind if kind else part.name == name))
    return [part.target or part for part in chosen]


def implied_constructors(record: Node, initialised: Collection[str] = ()) -> Iterator[Node]:
    """Yield the default constructors of members and bases, which nobody has written a call of."""
    for part, inner in _subobjects(record):
        if default_value(part) or {part.name, inner.name} & set(initialised):
            continue
        if constructors := _members(part, ""):
            yield from (each for each in constructors if each.cursor.is_default_constructor())
        elif inner.template != record.template:
            yield from implied_constructors(inner)


def implied_destructors(value: Node) -> Iterator[Node]:
    """Yield the destructors of a variable or temporary, and of its members and bases."""
    is_made = value.kind == "CALL_EXPR" and value.target and value.target.kind == "CONSTRUCTOR"
    if value.kind != "VAR_DECL" and not is_made:
        return
    pending, seen = [(value, _class_of(value))], set()
    for owner, record in pending:
        if record.origin is Origin.USER and record not in seen:
            seen.add(record)
            yield from _members(owner, "~")
            pending += _subobjects(record)


def default_value(field: Node) -> Node | None:
    """Return what a class gives a field that the constructor does not name."""
    has_value = field.kind == "FIELD_DECL" and field.operands and {"=", "{"} & set(field.words)
    return field.operands[-1] if has_value else None


def _class_of(value: Node) -> Node:
    return Node(element_type(value.type).get_declaration())


def _subobjects(record: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each field and base whose class is the user's, and that class."""
    for part in record.children or record.template.children:
        is_part = part.kind in ("FIELD_DECL", "CXX_BASE_SPECIFIER")
        if is_part and (inner := _class_of(part)).origin is Origin.USER:
            yield part, inner


def vector_function(call: Node) -> Node | None:
    """Return `f`, if this is ``asc_vf_call<f>(...)``."""
    if call.name not in _VF_CALLS or call.target is None:
        return None
    for node in call.target.descendants():
        if node.kind == "CALL_EXPR" and node.target != call.target:
            if found := vector_function(node):
                return found
        elif node.kind == "DECL_REF_EXPR":
            for function in functions_used(node):
                if function.origin is Origin.USER:
                    return function
    return None
