"""Turn preprocessed Ascend C into C++ with the same lines."""

from __future__ import annotations

from pathlib import Path

from ..editing import Tokens
from ..syntax import Outline, inside, outline, split_list
from ..target import Target
from .address_registers import pass_loop_indices
from .in_step import run_loops_in_step
from .kernels import inline_called_kernels, mark_simd_functions, rewrite_kernels
from .launches import rewrite_launches
from .lookup import declare_called_templates
from .notes import template_notes
from .polls import count_rounds, find_polls
from .specializations import rewrite_member_specializations
from .specifiers import mend_specifiers
from .static_configs import defer_calls_with_static_configs
from .ub_arrays import rewrite_ub_arrays
from .warps import track_progress


def rewrite(
    text: str, target: Target, include_dir: Path, file: str = "", *, in_step: bool = True
) -> str:
    """Rewrite what comes from the user's files. `text` has one character for each byte.

    With `in_step`, some SIMT loops run faster, but a correct source may fail to compile.
    """
    tokens = Tokens(text, include_dir)
    found = outline(tokens)
    _redirect_diagnostics(tokens, found)
    defer_calls_with_static_configs(tokens, found, text)
    inline_called_kernels(tokens, found.functions)
    rewrite_kernels(tokens, found.functions, target)
    if target.arch == 3510:
        if "struct VectorScope" in text:
            mark_simd_functions(tokens, found.functions)
        pass_loop_indices(tokens, found.functions)
        if in_step:
            run_loops_in_step(tokens, found, target)
        track_progress(tokens, found.functions)
    elif target.arch == 2201:
        for loops in find_polls(tokens, found.functions).values():
            count_rounds(tokens, loops)
    rewrite_ub_arrays(tokens, found)
    rewrite_launches(tokens, found.functions, target)
    _remove_qualifiers(tokens)
    mend_specifiers(tokens, found.functions)
    rewrite_member_specializations(tokens, found)
    if target.arch:
        declare_called_templates(tokens, text)
    return tokens.render() + template_notes(tokens, found.functions, file)


def _redirect_diagnostics(tokens: Tokens, found: Outline) -> None:
    """Send libc's printf and assert to ours, which also serve host code."""
    for at in tokens.find("__assert_fail"):
        if not tokens.is_name(at - 1):
            tokens.replace(at, "::pyacl::assert_failed")
    if any(function.name == "printf" for function in found.functions):
        return  # The user has their own.
    for at in tokens.find("printf"):
        start = at
        if tokens[at - 1] == "::":
            start -= 2 if tokens[at - 2] == "std" else 1
            start -= tokens[start - 1] == "::"
        is_libcs = not tokens.is_name(start - 1) and tokens[start - 1] not in (".", "->")
        if is_libcs and tokens[at + 1] == "(":
            tokens.erase(start, at)
            tokens.replace(at, " ::pyacl::printf")


def _remove_qualifiers(tokens: Tokens) -> None:
    for at in tokens.find(
        "__global__", "__aicpu__", "__simt_vf__", "__simd_vf__", "__ubuf__", "__cube__"
    ):
        tokens.replace(at, " " * len(tokens[at]))
    for at in tokens.find("__launch_bounds__", "__maxnreg__", "__mix__"):
        tokens.erase(at, min(tokens.partner(at + 1) + 1, len(tokens)))
    for at in tokens.find("__attribute__"):
        for attribute in split_list(tokens, inside(tokens, at + 2)):
            if len(attribute) == 1 and tokens[attribute.start] == "aiv":
                tokens.erase(attribute.start, attribute.stop)
    for at in tokens.find("template"):
        if tokens[at + 1] == "extern":  # The device compiler takes either order.
            tokens.replace(at, "extern")
            tokens.replace(at + 1, "template")
