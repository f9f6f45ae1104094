"""The rules on what scalar code on dav-2201 cannot do with half and bfloat16_t."""

from __future__ import annotations

import re

from .body import Body
from .nodes import Node

HALF = "pyacl::narrow::Float<pyacl::narrow::Half>"
BFLOAT16 = "pyacl::narrow::Float<pyacl::narrow::BFloat16>"

_OPERATOR = re.compile(r"operator([-+*/<>]=?|[=!]=|\+\+|--)")


def check_narrow_scalar(body: Body, node: Node) -> None:
    """Check one node. The two types are classes here, so all that they do is a call."""
    function = node.target if node.kind == "CALL_EXPR" else None
    if function is None or not function.file.endswith("pyacl/half.h"):
        return
    is_conversion = function.kind == "CONVERSION_FUNCTION"
    values = node.operands[0].operands if is_conversion else node.arguments
    if all(map(_is_folded, values)):
        return
    types = {each.plain_type.replace("volatile ", "") for each in values}
    if _OPERATOR.fullmatch(function.name):
        if BFLOAT16 in types:
            body.report(
                node, "bfloat16-cast", "scalar code on dav-2201 has no bfloat16_t operators"
            )
        elif not types & {"float", "double"}:  # With one of these it is computed in that type.
            body.report(node, "scalar-half", "scalar code on dav-2201 cannot compute in half")
    elif is_conversion or function.kind == "CONSTRUCTOR":
        types.add(node.plain_type)
        if BFLOAT16 in types and len(types) > 1:
            body.report(node, "bfloat16-cast", "scalar code on dav-2201 cannot cast a bfloat16_t")


def _is_folded(value: Node) -> bool:
    """Return whether the compiler knows it. libclang evaluates no objects of classes."""
    value = value.unwrapped()
    if value.plain_type not in (HALF, BFLOAT16):
        return value.is_constant
    if value.kind == "DECL_REF_EXPR":
        return bool(value.target and value.target.is_constexpr)
    if value.kind == "CALL_EXPR":
        is_ours = bool(value.target and value.target.file.endswith("pyacl/half.h"))
        return is_ours and all(map(_is_folded, value.arguments))
    return value.kind.endswith("CAST_EXPR") and all(map(_is_folded, value.operands))
