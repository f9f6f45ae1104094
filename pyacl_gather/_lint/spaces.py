"""Which memory a pointer points to, and an object lies in.

Clang's real address spaces would keep the emulator's headers from compiling. So a qualifier becomes
copies of an attribute that changes no type but stays visible on it; their number tells the space.
None stands for a space that cannot be told, and matches any.
"""

from __future__ import annotations

import re

from clang import cindex

from .._ascendc.preprocessed import Origin
from .nodes import CASTS, FUNCTIONS, VECTOR_FUNCTIONS, WRAPPERS, Node, native

GM, UB, PRIVATE = "__gm__", "__ubuf__", "unqualified"

# A macro that is a single attribute hides it from libclang. GM's stays GM's when it is repeated.
_MARKS = {GM: 2, UB: 5}
SPACE_MACROS = {space: "__attribute__((noderef)) " * count for space, count in _MARKS.items()}

_SPELLED_MARKS = re.compile(r"__attribute__\(\(noderef\)\)( __attribute__\(\(noderef\)\))*")

# Numbers of CXTypeKind, which the Python classes know only in part.
_UNEXPOSED, _POINTER, _RECORD, _TYPEDEF = 1, 101, 105, 107
_NUMBERS = range(3, 24)
_AUTO, _ELABORATED, _ATTRIBUTED = 118, 119, 163
_REFERENCES, _ARRAYS, _PROTOTYPES = (103, 104), (112, 114, 115, 116), (110, 111)


def with_qualifiers(message: str) -> str:
    """Return one of clang's messages with the qualifiers that the user wrote."""
    return _SPELLED_MARKS.sub(
        lambda marks: UB if marks[0].count("noderef") >= _MARKS[UB] else GM, message
    )


def is_pointer(type_: cindex.Type) -> bool:
    """Whether it points to data."""
    plain = type_.get_canonical()
    return bool(plain._kind_id == _POINTER and plain.get_pointee()._kind_id not in _PROTOTYPES)


def is_reference(type_: cindex.Type) -> bool:
    """Whether it is one of either kind."""
    return type_.get_canonical()._kind_id in _REFERENCES


def is_array(type_: cindex.Type) -> bool:
    """Whether it is one of any kind."""
    return type_.get_canonical()._kind_id in _ARRAYS


def element_type(type_: cindex.Type) -> cindex.Type:
    """Return the type itself, or that of an array's innermost elements, without aliases."""
    type_ = type_.get_canonical()
    while is_array(type_):
        type_ = type_.get_array_element_type()
    return type_


def is_record(type_: cindex.Type) -> bool:
    """Whether it is a struct, class or union. The emulator's half and bfloat16_t are numbers."""
    plain = type_.get_canonical()
    return bool(plain._kind_id == _RECORD and "pyacl::narrow::Float<" not in plain.spelling[:36])


def _peel(type_: cindex.Type) -> tuple[cindex.Type, int]:
    """Return a type without its aliases and attributes, and the number of attributes."""
    marks = 0
    while True:
        if type_._kind_id == _ATTRIBUTED:
            inner = native("Type_getModifiedType", cindex.Type, cindex.Type)(type_)
            inner._tu = type_._tu
            type_, marks = inner, marks + 1
        elif type_._kind_id == _ELABORATED:
            type_ = type_.get_named_type()
        elif type_._kind_id == _TYPEDEF:
            type_ = type_.get_declaration().underlying_typedef_type
        else:
            return type_, marks


class Spaces:
    """The address spaces in one function."""

    def __init__(self, function: Node | None = None) -> None:
        # From `T* p`, a call may deduce T with a qualifier. A launch and asc_vf_call cannot.
        self._deduced: set[str] | None = None
        if function is not None:
            is_entry = function.qualifiers & {"__global__", *VECTOR_FUNCTIONS}
            types = [] if is_entry else function.parameters
            self._deduced = {
                each.plain_type.strip("*& ") for each in types if self.behind(each.type) is None
            }

    def of_object(self, type_: cindex.Type) -> str | None:
        """Return the space that a type's own qualifier names."""
        type_, marks = _peel(type_)
        if marks:
            return UB if marks >= _MARKS[UB] else GM
        if type_._kind_id in _ARRAYS:
            return self.of_object(type_.get_array_element_type())
        if type_._kind_id not in (_UNEXPOSED, _AUTO):
            return PRIVATE
        name = type_.get_canonical().spelling.removeprefix("const ").removeprefix("volatile ")
        is_fixed = self._deduced is not None and name not in self._deduced
        return PRIVATE if is_fixed and name.startswith("type-parameter") else None

    def behind(self, type_: cindex.Type) -> str | None:
        """Return the space that a pointer, a reference or an array parameter leads to."""
        type_, _ = _peel(type_)
        if type_._kind_id in _ARRAYS:
            return self.of_object(type_)
        if type_._kind_id in _REFERENCES or (type_._kind_id == _POINTER and is_pointer(type_)):
            return self.of_object(type_.get_pointee())
        return None

    def pointee(self, node: Node) -> str | None:
        """Return the space that an expression points to."""
        kind, operands = node.kind, node.operands
        if node.type.get_canonical()._kind_id in _NUMBERS:
            return None
        if kind in WRAPPERS:
            return self.pointee(operands[0]) if len(operands) == 1 else None
        if kind in ("DECL_REF_EXPR", "MEMBER_REF_EXPR"):
            return self._pointee_of_name(node)
        if kind == "UNARY_OPERATOR" and node.symbol != "*":
            return (self.storage if node.symbol == "&" else self.pointee)(operands[0])
        if kind == "BINARY_OPERATOR" and node.symbol in ("+", "-", "="):
            spaces = [space for each in operands if (space := self.pointee(each))]
            is_distance = node.symbol == "-" and len(spaces) == 2
            return spaces[0] if spaces and not is_distance else None
        if kind == "CONDITIONAL_OPERATOR":
            return self.pointee(operands[-2]) or self.pointee(operands[-1])
        if kind == "CALL_EXPR":
            if node.target is None or node.target.origin is not Origin.USER:
                return GM if _is_tensors_address(node) else None
            return Spaces().behind(node.type) if is_pointer(node.type) else None
        if kind in ("ARRAY_SUBSCRIPT_EXPR", "UNARY_OPERATOR") and is_array(node.type):
            return self.storage(node)
        is_typed = kind in CASTS or kind in ("ARRAY_SUBSCRIPT_EXPR", "UNARY_OPERATOR")
        return self.behind(node.type) if is_typed and is_pointer(node.type) else None

    def _pointee_of_name(self, node: Node) -> str | None:
        named = node.target
        if named is None or named.origin is not Origin.USER:
            return None
        if named.kind == "PARM_DECL" and is_array(named.type):
            return self.behind(named.type)
        if is_array(node.type):
            return self.storage(node)
        if is_reference(named.type):
            return self.behind(_peel(named.type)[0].get_pointee())
        if space := self.behind(named.type):
            return space
        first = _first_value(named)
        is_deduced = _peel(named.type)[0]._kind_id == _AUTO or is_pointer(named.type)
        return self.pointee(first) if first and is_deduced else None

    def storage(self, node: Node) -> str | None:
        """Return the space of the object that an expression names."""
        node = node.unwrapped()
        if node.kind == "ARRAY_SUBSCRIPT_EXPR" or (
            node.kind == "UNARY_OPERATOR" and node.symbol == "*"
        ):
            return self.pointee(node.operands[0])
        named = node.target if node.kind in ("DECL_REF_EXPR", "MEMBER_REF_EXPR") else None
        if named is None or named.kind not in ("VAR_DECL", "PARM_DECL", "FIELD_DECL"):
            return None
        if is_reference(named.type):
            first = _first_value(named)
            return self.behind(named.type) or (self.storage(first) if first else None)
        if named.kind == "FIELD_DECL":
            if not node.operands:  # A member of `this`.
                return None
            owner = node.operands[0]
            return self.pointee(owner) if is_pointer(owner.type) else self.storage(owner)
        space = Spaces().of_object(named.type)
        # `auto x = gm[i]` is a copy, whatever mark its type has taken along.
        return space if space in (GM, UB) else None if is_global(named) else PRIVATE


def _is_tensors_address(call: Node) -> bool:
    member = call.operands[0] if call.operands else call
    if member.kind != "MEMBER_REF_EXPR" or not member.operands:
        return False
    is_tensor = "GlobalTensor<" in member.operands[0].plain_type
    return is_tensor and (member.name or member.member_name) == "GetPhyAddr"


def is_global(variable: Node) -> bool:
    """Whether it is declared outside all functions."""
    scope = next(variable.scopes, None)
    return variable.kind == "VAR_DECL" and scope is not None and scope.kind not in FUNCTIONS


def _first_value(variable: Node) -> Node | None:
    first = variable.initializer
    is_circular = first is not None and any(
        each.kind == "DECL_REF_EXPR" and each.target == variable for each in first.descendants()
    )
    return None if is_circular else first
