"""The rules on the parts of C++ that device code lacks."""

from __future__ import annotations

import re
from pathlib import Path

from clang import cindex

from .._ascendc.preprocessed import Origin
from .body import Body
from .includes import check_device_library, check_overload
from .nodes import CASTS, DEPENDENT, VARIABLES, WRAPPERS, Node
from .numbers import check_narrow_scalar
from .spaces import GM, UB, Spaces, is_array, is_global, is_reference

_ABSENT = {
    "CXX_DELETE_EXPR": ("dynamic-memory", "delete"),
    "CXX_THROW_EXPR": ("exception", "throw"),
    "CXX_TRY_STMT": ("exception", "try"),
    "CXX_TYPEID_EXPR": ("rtti", "typeid"),
    "CXX_DYNAMIC_CAST_EXPR": ("rtti", "dynamic_cast"),
}
_ALLOCATORS = ("malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free")
# The device has its own functions of these headers' names, but not in std.
_MATH_HEADER = re.compile(r"c?math|std_abs|abs\.h")
_DEVICE_FUNCTION = re.compile(r"__\w+|printf|l*abs")
_TRAITS_HEADER = re.compile(r"type_traits|initializer_list")
# By their headers, the parts of the API that each kind of vector function cannot call.
_SCALAR_API = (
    r"simd/(builtins|advanced/\w+|c/(atomic|copy|sync|system)|basic/(atomic|block_sync|cast"
    r"|compare|copy|elementwise|pipe|queue|reduce|reorder|sort|sync|system))"
)
_OUT_OF_REACH = {
    "__simt_callee__": re.compile(rf"/({_SCALAR_API}|simd/(c/register|reg/)\w+)\.h$"),
    "__simd_callee__": re.compile(rf"/({_SCALAR_API}|simt/(atomics|cpp_api|sync|warp))\.h$"),
}
_DOUBLES = ("double", "long double")


def check_language(body: Body, node: Node) -> None:
    """Check one node."""
    if node.kind in _ABSENT:
        rule, word = _ABSENT[node.kind]
        body.report(node, rule, f"device code has no {word}")
    elif node.kind == "CXX_NEW_EXPR" and not _is_placement(node.words):
        body.report(node, "dynamic-memory", "device code has no new")
    elif node.kind == "VAR_DECL":
        _check_local(body, node)
    elif node.kind == "DECL_REF_EXPR" and node.target and is_global(node.target):
        _check_global(body, node, node.target)
    elif node.kind == "ARRAY_SUBSCRIPT_EXPR" and body.callee == "__simt_callee__":
        _check_table(body, node)
    _check_double(body, node)
    if body.arch == "dav-2201":
        _check_conversion(body, node)
        check_narrow_scalar(body, node)


def check_library_call(body: Body, use: Node, function: Node) -> None:
    """Check the use of a function that the user did not write."""
    name, header = function.name, Path(function.file)
    check_device_library(body, use, function)
    if function.origin is Origin.TOOLKIT:
        if use.kind != "CALL_EXPR":
            check_overload(body, use, function)
        if header.parent.name.startswith("acl") or header.parent.name == "platform":
            body.report(use, "host-call", f"'{name}' runs only on the host")
        elif body.in_vector_function and _OUT_OF_REACH[body.callee].search(function.file):
            body.report(use, "vf-call", f"'{name}' is not for this kind of function", body.callee)
        return
    if name in _ALLOCATORS:
        body.report(use, "dynamic-memory", f"device code has no {name}")
        return
    names = use.operands[0].unwrapped() if use.kind == "CALL_EXPR" and use.operands else use
    says_std = any(part.kind == "NAMESPACE_REF" and part.name == "std" for part in names.children)
    is_on_device = _MATH_HEADER.match(header.name) or _DEVICE_FUNCTION.fullmatch(name)
    if not _TRAITS_HEADER.search(function.file) and (says_std or not is_on_device):
        scopes = [each.name for each in function.scopes if each.kind != "TRANSLATION_UNIT"]
        owners = [each for each in reversed(scopes) if each and not each.startswith("_")]
        spelling = "::".join(dict.fromkeys([*["std"] * says_std, *owners, name]))
        body.report(use, "standard-library", f"device code has no {spelling}")


def _is_placement(words: list[str]) -> bool:
    return words[:2] == ["new", "("] and "nothrow" not in words


def _check_local(body: Body, variable: Node) -> None:
    cursor = variable.cursor
    if cursor.tls_kind != cindex.TLSKind.NONE:
        body.report(variable, "thread-local", f"'{variable.name}' is thread_local")
    elif (
        body.in_vector_function
        and cursor.storage_class == cindex.StorageClass.STATIC
        and Spaces().of_object(variable.type) != UB
        and not variable.is_constexpr
    ):
        body.report(variable, "static-local", f"'{variable.name}' is static in a vector function")
    elif (record := Node(variable.type.get_canonical().get_declaration())).kind != "ENUM_DECL":
        if record.origin is Origin.SYSTEM and any(each.name == "std" for each in record.scopes):
            if not _TRAITS_HEADER.search(record.file):
                body.report(variable, "standard-library", f"device code has no std::{record.name}")
        elif record.origin is Origin.USER:
            for part in record.children:
                if part.cursor.is_virtual_method():
                    body.report(part, "virtual", f"'{part.name}' is virtual")


def _check_global(body: Body, use: Node, variable: Node) -> None:
    name, plain = variable.name, variable.type.get_canonical()
    is_const = plain.is_const_qualified() or is_reference(plain) or variable.is_constexpr
    if variable.origin is Origin.SYSTEM and not is_const:
        body.report(use, "standard-library", f"device code has no {name}")
    if variable.origin is not Origin.USER:
        return
    first = variable.initializer
    if variable.cursor.tls_kind != cindex.TLSKind.NONE:
        body.report(variable, "thread-local", f"'{name}' is thread_local")
    elif Spaces().of_object(variable.type) in (GM, UB):
        return
    elif first and _is_text(first):
        if Spaces().behind(variable.type) != GM:
            body.report(variable, "global-string", f"device code uses the global string '{name}'")
    elif not is_const:
        body.report(variable, "global-variable", f"device code uses the writable global '{name}'")


def _is_text(value: Node) -> bool:
    if value.kind == "INIT_LIST_EXPR" and is_array(value.type):
        return any(map(_is_text, value.operands))
    return value.unwrapped().kind == "STRING_LITERAL"


def _check_table(body: Body, subscript: Node) -> None:
    table, index = subscript.operands
    table = table.unwrapped()
    while table.kind == "ARRAY_SUBSCRIPT_EXPR":
        table = table.operands[0].unwrapped()
    variable = table.target if table.kind == "DECL_REF_EXPR" else None
    if not (variable and is_global(variable) and is_array(variable.type) and variable.is_constexpr):
        return
    if not (index.is_dependent or index.is_constant or Spaces().of_object(variable.type) == GM):
        message = f"a SIMT vector function indexes the global table '{table.name}' at run time"
        body.report(subscript, "global-table", message)


def _check_double(body: Body, node: Node) -> None:
    if node.kind in VARIABLES:
        if node.plain_type.partition("[")[0] in _DOUBLES:
            body.report(node, "double", f"'{node.name}' is a double")
    elif node.kind == "COMPOUND_ASSIGNMENT_OPERATOR":
        if node.operands[-1].plain_type in _DOUBLES:
            body.report(node, "double", "this is computed in double")
    elif node.kind == "BINARY_OPERATOR" and node.plain_type == DEPENDENT:
        has_double = any(each.plain_type in _DOUBLES for each in node.operands)
        if has_double and node.symbol not in ("", "="):
            body.report(node, "double", "this is computed in double")
    # A constant is folded before it reaches the device, as in `float x = 0.5`.
    elif node.is_expression and node.plain_type in _DOUBLES and not node.is_constant:
        is_promotion = node.kind in WRAPPERS and node.unwrapped().plain_type not in _DOUBLES
        if not node.is_dependent and not (is_promotion and node in _printed(body.function)):
            body.report(node, "double", "this is computed in double")


def _printed(function: Node) -> list[Node]:
    """Return the arguments of printf. The device's does not promote them."""
    calls = (each for each in function.descendants() if each.kind == "CALL_EXPR")
    return [argument for call in calls if call.name == "printf" for argument in call.operands]


def _check_conversion(body: Body, node: Node) -> None:
    is_cast = (node.kind in CASTS or node.kind in WRAPPERS) and len(node.operands) == 1
    if not is_cast and node.kind != "COMPOUND_ASSIGNMENT_OPERATOR":
        return
    source, result = node.operands[-1].plain_type, node.plain_type
    # A float as a condition is a comparison.
    is_unsigned = source == "bool" or any(each.startswith("unsigned ") for each in (source, result))
    if is_unsigned and "float" in (source, result):
        message = f"scalar code on dav-2201 cannot convert {source} to {result}"
        body.report(node, "unsigned-float", message)
