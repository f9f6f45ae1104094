"""Definitions of kernels and of SIMT vector functions. launch.h shows what they become."""

from __future__ import annotations

from collections.abc import Iterator

from ..editing import Tokens
from ..syntax import Function, inside, refusal, split_list
from ..target import Target
from .kernel_types import cores_of, problem_with_cores

#: The type by which a kernel's body knows its kernel.
KERNEL_TAG = "pyacl_kernel"

# What pyacl/op/kernel.h makes of __global__.
_CALLED_KERNEL = "pyacl_called_kernel"
_POINTER_QUALIFIERS = ("const", "volatile", "__restrict", "__restrict__")


def is_core_kernel(tokens: Tokens, function: Function) -> bool:
    """Whether the function is a kernel, and not one for the AI CPU."""
    qualifiers = {tokens[at] for at in function.head}
    return "__global__" in qualifiers and "__aicpu__" not in qualifiers


def rewrite_kernels(tokens: Tokens, functions: list[Function], target: Target) -> None:
    """Make each kernel submit its own body, and each vector function check its thread count."""
    declared_bounds: dict[str, str] = {}
    for function in functions:
        bound = _launch_bound(tokens, function)
        if function.body is None:
            declared_bounds[function.name] = bound
            continue
        bound = bound or declared_bounds.pop(function.name, "") or "::pyacl::kDefaultLaunchBound"
        opener = function.body.start - 1
        if problem := _problem(tokens, function, target):
            tokens.append(opener, refusal(f"{function.name}: {problem}"))
        elif tokens.find("__simt_vf__", within=function.head):
            tokens.append(opener, f' ::pyacl::enter_vector_function("{function.name}", {bound});')
        elif target.arch and is_core_kernel(tokens, function):
            _submit_body(tokens, function, function.body, bound, target)


def inline_called_kernels(tokens: Tokens, functions: list[Function]) -> None:
    """Make the kernels of an operator project plain functions, which its entries call.

    They lose C linkage, so that one named ``abs`` is only an overload of the C library's.
    """
    marks = tokens.find(_CALLED_KERNEL)
    for at in marks:
        tokens.replace(at, "")
    for function in functions if marks else ():
        if not (own := tokens.find(_CALLED_KERNEL, within=function.head)):
            continue
        is_instance = tokens[function.head.start] == "template" and function.body is None
        if not is_instance and not tokens.find("inline", "__inline__", within=function.head):
            tokens.replace(own[0], "inline")
        for at in tokens.find('"C"', within=function.head):
            tokens.replace(at, '"C++"')
        if function.scope.has_c_linkage:
            tokens.prepend(function.head.start, 'extern "C++" ')


def mark_simd_functions(tokens: Tokens, functions: list[Function]) -> None:
    """Tell observers where each SIMD vector function runs, also if it is called directly."""
    for function in functions:
        if function.body is not None and tokens.find("__simd_vf__", within=function.head):
            tokens.append(function.body.start - 1, " const ::pyacl::simd::VectorScope pyacl_vf;")


def _launch_bound(tokens: Tokens, function: Function) -> str:
    for at in tokens.find("__launch_bounds__", within=function.head):
        threads = next(split_list(tokens, inside(tokens, at + 1)))
        return f"::pyacl::launch_bound<({tokens.text(threads.start, threads.stop)})>()"
    return ""


def _problem(tokens: Tokens, function: Function, target: Target) -> str | None:
    words = {tokens[at] for at in function.head}
    if "__simt_vf__" in words and target.arch != 3510:
        place = f"dav-{target.arch}" if target.arch else "the AI CPU"
        return f"{place} has no SIMT; __simt_vf__ needs dav-3510"
    if {"__launch_bounds__", "__maxnreg__"} <= words:
        return "__launch_bounds__ and __maxnreg__ cannot be used together"
    if "__aicpu__" in words and target.arch:
        return "define an AI CPU kernel in an .aicpu file, and only declare it here"
    specifiers = range(function.head.start, function.parameters.start)
    returns_void = tokens.find("void", "auto", within=specifiers)
    if "__aicpu__" in words and any(
        tokens[at] == "void" and tokens.is_name(at + 1) for at in specifiers
    ):
        return "an AI CPU kernel must return a status, as int32_t or uint32_t"
    if target.arch and "__global__" in words and not returns_void:
        return "a kernel must return void"
    if target.arch and "__global__" in words:
        return problem_with_cores(tokens, function, target.has_cube_code)
    return None


def _submit_body(
    tokens: Tokens, function: Function, body: range, bound: str, target: Target
) -> None:
    style = f"::pyacl::Style::k{target.style}"
    info = f'"{function.name}", {style}, {target.arch}, {bound}, '
    info += f"::pyacl::file_ub_bytes, ::pyacl::kernel_ub_bytes<{KERNEL_TAG}>"
    if (cores := cores_of(tokens, function)).cube:
        info += f", {cores.cube}, {cores.vector}"
    used = {tokens[at] for at in body}
    names = (name for name in _pointer_parameters(tokens, function) if name in used)
    pointers = ", ".join(f'{{"{name}", {name}}}' for name in names)
    tokens.append(
        body.start - 1,
        f" struct {KERNEL_TAG} {{ char unused; }}; "
        f"::pyacl::launch<{style}>({{{info}}}, {{{pointers}}}, [=]() mutable {{",
    )
    tokens.append(body.stop, "); }")
    for at in tokens.find("__func__", "__FUNCTION__", within=body):
        tokens.replace(at, f'"{function.name}"')


def _pointer_parameters(tokens: Tokens, function: Function) -> Iterator[str]:
    for parameter in split_list(tokens, function.parameters):
        name = next(iter(tokens.find("=", within=parameter)), parameter.stop) - 1
        star = name - 1
        while tokens[star] in _POINTER_QUALIFIERS:
            star -= 1
        if tokens[star] == "*" and tokens.is_name(name) and tokens[name] not in _POINTER_QUALIFIERS:
            yield tokens[name]
