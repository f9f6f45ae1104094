"""The rules on address spaces. Pure SIMT has none."""

from __future__ import annotations

from itertools import pairwise

from clang import cindex

from .._ascendc.preprocessed import Origin
from .body import Body
from .nodes import CASTS, VECTOR_FUNCTIONS, Node
from .spaces import GM, PRIVATE, UB, Spaces, is_array, is_pointer, is_record, is_reference

_COMPARISONS = ("<", ">", "<=", ">=", "==", "!=", "-")
# The emulator declares these without qualifiers. By the start of a name: its first parameters'.
_API = {
    "SetGlobalBuffer": (GM,),
    "asc_copy_gm2ub": (UB, GM),
    "asc_copy_ub2gm": (GM, UB),
    "asc_copy_ub2ub": (UB, UB),
    "asc_loadalign": (None, UB),
    "asc_storealign": (UB,),
    "asc_gather": (None, UB),
}


def check_parameters(body: Body) -> None:
    """Nothing that a kernel or a vector function is given lies on its stack."""
    qualifiers = body.function.qualifiers
    if "__global__" in qualifiers:
        allowed, owner = [GM], "a kernel"
    elif qualifiers & VECTOR_FUNCTIONS:
        allowed, owner = [GM, UB] if "__simt_vf__" in qualifiers else [UB], "a vector function"
    else:
        return
    for parameter in body.function.parameters:
        space = body.spaces.behind(parameter.type)
        if space and space not in allowed and not is_reference(parameter.type):
            message = f"parameter '{parameter.name}' of {owner} is {_a(space)} pointer"
            body.report(parameter, "address-space", message, f"Mark it {' or '.join(allowed)}")


def check_memory(body: Body, node: Node) -> None:
    """Check one node."""
    kind, spaces = node.kind, body.spaces
    if kind == "VAR_DECL" and (first := node.initializer) and not is_array(node.type):
        _check_binding(body, spaces, node.type, first, f"'{node.name}'", node)
    elif kind in CASTS and node.operands:
        _check_binding(body, spaces, node.type, node.operands[-1], "the cast's type", node)
    elif kind == "RETURN_STMT" and node.operands:
        result = body.function.cursor.result_type
        _check_binding(body, spaces, result, node.operands[0], "the function's result", node)
    elif kind == "BINARY_OPERATOR" and node.symbol == "=":
        left, right = node.operands
        _compare(body, node, spaces.pointee(left), spaces.pointee(right), "the left side")
    elif kind == "CONDITIONAL_OPERATOR" or (
        kind == "BINARY_OPERATOR" and node.symbol in _COMPARISONS
    ):
        one, other = map(spaces.pointee, node.operands[-2:])
        if one and other and one != other:
            message = f"{_a(one)} pointer meets {_a(other)} one"
            body.report(node, "address-space", message, "Give both the same qualifier")
    elif kind == "CALL_EXPR" and node.target:
        _check_call(body, node, node.target)
    elif kind == "MEMBER_REF_EXPR" and node.operands and spaces.pointee(node) == PRIVATE:
        _check_field(body, node)
    elif kind == "INIT_LIST_EXPR" and is_record(node.type):
        fields = map(Node, node.type.get_canonical().get_fields())
        for field, value in zip(fields, node.operands, strict=False):
            if is_record(field.type) or is_array(field.type):
                break  # Its braces may be left out.
            _check_binding(body, Spaces(), field.type, value, f"'{field.name}'", value)


def check_initializers(body: Body) -> None:
    """Check a constructor's ``: member(value)``."""
    parts = body.function.children
    for member, value in pairwise(parts):
        if member.kind == "MEMBER_REF" and member.target and not is_array(member.target.type):
            _check_binding(body, body.spaces, member.target.type, value, f"'{member.name}'", member)


def check_arguments(body: Body, function: Node, arguments: list[Node]) -> None:
    """Check what one of the user's functions is given."""
    for parameter, argument in zip(function.parameters, arguments, strict=False):
        role = f"parameter '{parameter.name}' of '{function.name}'"
        _check_binding(body, Spaces(), parameter.type, argument, role, argument)


def _check_call(body: Body, call: Node, function: Node) -> None:
    cursor, arguments = function.cursor, call.arguments
    is_copy = cursor.is_copy_constructor() or cursor.is_move_constructor()
    if (is_copy or function.name == "operator=") and is_record(call.type):
        if space := next((s for s in map(body.spaces.storage, arguments) if s in (GM, UB)), None):
            body.report(call, "struct-copy", f"a whole struct is copied from or to {space} memory")
    elif function.origin is Origin.USER:
        # An operator that is a member has its object among the arguments.
        check_arguments(body, function, arguments[len(arguments) > len(function.parameters) :])
    elif function.origin is Origin.TOOLKIT:
        wanted = next((each for name, each in _API.items() if function.name.startswith(name)), ())
        for space, argument in zip(wanted, arguments, strict=False):
            if (given := body.spaces.pointee(argument)) and space and given != space:
                message = f"{function.name} takes {_a(space)} pointer here, not {_a(given)} one"
                body.report(argument, "address-space", message, f"Pass {space} memory")


def _check_field(body: Body, member: Node) -> None:
    owner = member
    while owner.kind == "MEMBER_REF_EXPR" and owner.operands:
        owner = owner.operands[0].unwrapped()
    is_argument = "__global__" in body.function.qualifiers and owner.kind == "DECL_REF_EXPR"
    if is_argument and is_pointer(member.type) and owner.target in body.function.parameters:
        message = f"field '{member.name}' of a kernel's argument is an unqualified pointer"
        body.report(member.target, "address-space", message, f"Mark it {GM}")


def _check_binding(
    body: Body, spaces: Spaces, type_: cindex.Type, value: Node, role: str, place: Node
) -> None:
    if value.kind == "INIT_LIST_EXPR" and len(value.operands) == 1:
        value = value.operands[0]
    if not is_reference(type_):
        _compare(body, place, spaces.behind(type_), body.spaces.pointee(value), role)
        return
    referent = type_.get_canonical().get_pointee()
    if is_record(referent) or not referent.is_const_qualified():  # Else it may bind to a copy.
        _compare(body, place, spaces.behind(type_), body.spaces.storage(value), role)


def _compare(body: Body, place: Node, wanted: str | None, given: str | None, role: str) -> None:
    if wanted and given and wanted != given:
        remedy = f"Mark it {given}" if wanted == PRIVATE else "Give both the same qualifier"
        message = f"{role} is {wanted}, but its value is {given}"
        body.report(place, "address-space", message, remedy)


def _a(space: str) -> str:
    return f"an {space}" if space == PRIVATE else f"a {space}"
