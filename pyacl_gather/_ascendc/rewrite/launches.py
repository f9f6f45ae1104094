"""``kernel<<<slots>>>(arguments)``. launch.h shows what it becomes."""

from __future__ import annotations

from ..editing import Tokens
from ..syntax import (
    Function,
    before_template_arguments,
    inside,
    refusal,
    split_list,
    start_of_callee,
)
from ..target import Target


def rewrite_launches(tokens: Tokens, functions: list[Function], target: Target) -> None:
    """Rewrite every launch."""
    on_aicpu = {f.name for f in functions if tokens.find("__aicpu__", within=f.head)}
    for opener in tokens.find("<<"):
        if tokens[opener + 1] != "<" or tokens[opener - 1] == "operator":
            continue
        if (closer := _closer(tokens, opener + 2)) is None:
            continue
        start = start_of_callee(tokens, opener - 1)
        name = tokens[before_template_arguments(tokens, opener - 1)]
        style = "Aicpu" if name in on_aicpu else target.style
        slots = _slot_counts(tokens, range(opener + 2, closer))
        callee = tokens.text(start, opener)
        arguments = closer + 3
        tokens.erase(start, opener + 2)
        tokens.erase(closer, arguments)

        if problem := _problem(style, slots, target):
            tokens.erase(opener, tokens.partner(arguments) + 1)
            tokens.replace(opener, f"[] {{{refusal(problem)} }}()")
        elif style == "Aicpu":
            call = f"[](auto... pyacl_arguments) {{ return {callee}(pyacl_arguments...); }}"
            comma = "" if tokens[arguments + 1] == ")" else ","
            tokens.replace(opener, "::pyacl::AicpuLaunch(")
            tokens.replace(arguments, f').call("{name}", {call}{comma}')
        elif target.has_stubs and style == "Simd":
            tokens.replace(opener, "(::pyacl::StubLaunch(")
            tokens.replace(closer, f"), {callee}")
            _convert_arguments(tokens, inside(tokens, arguments))
            tokens.append(tokens.partner(arguments), ", ::pyacl::last_launch_status())")
        else:
            tokens.replace(opener, f"(::pyacl::{style}Launch(")
            tokens.replace(closer, f"), {callee}")
            tokens.append(tokens.partner(arguments), ")")


def _convert_arguments(tokens: Tokens, arguments: range) -> None:
    for each in split_list(tokens, arguments):
        # A call would keep these from being a null pointer, or a list.
        if each and tokens[each.start] not in ("0", "__null", "{"):
            is_pack = tokens[each[-1]] == "..."
            tokens.prepend(each.start, "::pyacl::stub_argument(")
            tokens.append(each[-1] - is_pack, ")")


def _closer(tokens: Tokens, start: int) -> int | None:
    """Return the place of the ``>>>`` that the arguments follow. One may end ``f<A<B<int>>>()``."""
    doubtful, angles = None, 0
    for at in tokens.outermost(start, len(tokens)):
        if tokens[at] == ";" or (tokens[at], tokens[at + 1]) == ("<<", "<"):
            break
        if [tokens[at + offset] for offset in range(4)] == [">", ">", ">", "("]:
            if angles < 3:
                return at
            doubtful = at
        opens = tokens[at] == "<" and tokens.is_name(at - 1)
        angles = max(angles + opens - (tokens[at] == ">"), 0)
    return doubtful  # The angles were comparisons.


def _slot_counts(tokens: Tokens, slots: range) -> tuple[int, int]:
    """Return the least and the most: only the compiler can tell what ``a < b, c > d`` is."""
    commas = sum(tokens[at] == "," for at in tokens.outermost(slots.start, slots.stop))
    return len(list(split_list(tokens, slots))), commas + 1


def _problem(style: str, slots: tuple[int, int], target: Target) -> str | None:
    least, most = slots
    if style == "Simt":
        form = "<<<blocks, threads, dynamic UB bytes, stream>>>"
        return None if most >= 2 and least <= 4 else f"under --enable-simt, a launch is {form}"
    if least <= 3:
        return None
    if style == "Aicpu":
        return "an AI CPU launch is <<<1, nullptr, stream>>>"
    simt = "needs --enable-simt" if target.arch == 3510 else "needs SIMT, which dav-2201 lacks"
    return f"this launch is <<<blocks, dynamic UB bytes, stream>>>; one with threads {simt}"
