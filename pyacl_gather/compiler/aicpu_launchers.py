"""The code that launches AI CPU kernels, or runs them on the host.

A launch must stand in an .asc file, which the user may not have. So one is generated, which
declares the kernels again. Both kinds of pg_launch_N take the stream, the bytes and their count.
"""

from __future__ import annotations

from collections.abc import Sequence

from .._ascendc.lexer import tokenize
from .._ascendc.outline import inside, outline
from .._ascendc.scanning import Declaration
from .._ascendc.source import Source
from .._ascendc.tokens import Tokens, closing, spell
from . import launchers
from .launchers import EXPORTED, Addition, Instance
from .templates import parse_name

_join = " ".join
_SPECIFIERS = frozenset({"extern", '"C"', "inline", "__global__", "__aicpu__"})


def launching_source(source: Source, instances: Sequence[Instance]) -> str:
    """Return an .asc file that defines pg_launch_N for each of a source's instances."""
    # The source's macros are unknown there.
    instances = [
        each._replace(arguments=spell(source.expand(each.arguments))) for each in instances
    ]
    code = "".join(_launcher(each, number) for number, each in enumerate(instances))
    roots = [token for each in instances for token in each.declaration.head]
    needed = outline(source.tokens, [*roots, *tokenize(" ".join(i.arguments for i in instances))])
    headers = {"cstddef", "cstdint"}
    if "std ::" in needed + _join(roots):
        headers |= {name for name in source.system_headers if name.isidentifier()}
    return "".join(f"#include <{name}>\n" for name in sorted(headers)) + needed + code


def for_host(source: Source, instances: Sequence[Instance]) -> Addition:
    """Return the code that defines pg_launch_N, and pg_describe_N for the struct that it takes."""
    parts = []
    for number, instance in enumerate(instances):
        kernel = f"&{instance.declaration.name}{instance.arguments}"
        code = (
            f"{EXPORTED}\nint pg_launch_{number}(void*, char* pg_bytes) {{\n"
            f"  return ::pyacl_host::run({kernel}, pg_bytes);\n}}\n"
        )
        code += launchers.describer(number, [f"decltype(::pyacl_host::argument_of({kernel}))"])
        parts.append(inside(instance.declaration.namespaces, code))
    return launchers.addition(source, parts)


def instantiation(instance: Instance) -> str:
    """Return the instance as its explicit instantiation declares it: ``int32_t f<float>(T*)``."""
    _, result, _ = _parts(instance.declaration)
    return f"{spell(result)} {instance.name}({_parameter_type(instance)})"


def _parts(declaration: Declaration) -> tuple[Tokens, Tokens, Tokens]:
    """Return the template parameters with their keyword, the result and the parameter's type."""
    head = list(declaration.head)
    start = closing(head, head.index("template") + 1) + 1 if "template" in head else 0
    name = next(
        at for at in range(start, len(head)) if head[at : at + 2] == [declaration.name, "("]
    )
    parameter = head[name + 2 : closing(head, name + 1)]
    if declaration.parameters[0].name:
        parameter = parameter[
            : len(parameter) - parameter[::-1].index(declaration.parameters[0].name) - 1
        ]
    while head[name - 1] == "::":
        name -= 2
    return head[:start], [each for each in head[start:name] if each not in _SPECIFIERS], parameter


def _parameter_type(instance: Instance) -> str:
    given = parse_name(instance.name, "")[1] or []
    values: dict[str, str] = {}
    for place, each in enumerate(instance.declaration.template or ()):
        default = spell([values.get(token, token) for token in each.default])
        values[each.name] = given[place] if place < len(given) else default
    return spell([values.get(token, token) for token in _parts(instance.declaration)[2]])


def _launcher(instance: Instance, number: int) -> str:
    declaration = instance.declaration
    template, result, parameter = _parts(declaration)
    extern = 'extern "C"' if declaration.has_c_linkage else "extern"
    kernel, pointer = declaration.name + instance.arguments, _parameter_type(instance)
    qualified = f"__global__ __aicpu__ {_join(result)}"
    lines = [
        f"{_join(template)} {extern} {qualified} {declaration.name}({_join(parameter)});",
        *[f"extern template {qualified} {kernel}({pointer});"] * bool(template),
        EXPORTED,
        f"void pg_launch_{number}(void* pg_stream, char* pg_bytes, unsigned long pg_size) {{",
        f"  {kernel}<<<1, nullptr, pg_stream>>>(({pointer})pg_bytes, pg_size);",
        "}",
    ]
    return inside(declaration.namespaces, "\n".join(lines))
