"""The code that is added to a source: ``extern "C"`` launchers, and descriptions of their types.

It is the same for both toolkits. The launchers are plain functions with a plain ``<<<>>>``, which
is the form that the vendor documents.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .._ascendc.outline import inside
from .._ascendc.scanning import Declaration
from .._ascendc.source import Source, Style

#: What the compiler's messages call the added code.
FILE_NAME = "<generated launchers>"
EXPORTED = 'extern "C" __attribute__((visibility("default")))'

_Fields = Mapping[str, Mapping[str, bool]]


class Instance(NamedTuple):
    """A kernel, with its template arguments if it has any."""

    declaration: Declaration
    #: With the angle brackets.
    arguments: str = ""

    @property
    def name(self) -> str:
        """The name as C++ spells it."""
        return self.declaration.full_name + self.arguments


class Addition(NamedTuple):
    """What goes around a source."""

    before: str = ""
    after: str = ""


def for_kernels(source: Source, instances: Sequence[Instance], first_number: int = 0) -> Addition:
    """Return the code that defines pg_launch_N and pg_describe_N for each instance."""
    numbered = enumerate(instances, first_number)
    return addition(source, [_launcher(source.style, each, number) for number, each in numbered])


def for_type(source: Source, name: str) -> Addition:
    """Return the code that defines pg_describe_0 for a type."""
    return addition(source, [describer(0, [name])])


@functools.cache
def _support() -> str:
    return Path(__file__).with_name("describe.inc").read_text()


def addition(source: Source, parts: list[str]) -> Addition:
    """Return `parts` with the code that their describers need."""
    return with_describers(source.fields, parts)


def with_describers(fields: _Fields, parts: list[str]) -> Addition:
    """Return `parts` with the code that describes the structs that `find_fields` has found."""
    place = f'#line 1 "{FILE_NAME}"\n'
    return Addition(place + _support(), place + _field_probes(fields) + "".join(parts))


def _field_probes(fields: _Fields) -> str:
    """Try the names on a struct. The compiler keeps those that are its data members.

    A struct is tried only with the names in its own definition, in its bases' and in nameless ones.
    """
    may_be_bits: dict[str, bool] = {}
    for names in fields.values():
        may_be_bits |= {name: bits or may_be_bits.get(name, False) for name, bits in names.items()}
    numbers = {name: number for number, name in enumerate(may_be_bits)}
    code = [_probe(name, number, may_be_bits[name]) for name, number in numbers.items()]
    calls = []
    for group, (struct, names) in enumerate(fields.items()):
        # A class has its own name, and those of its bases, as members.
        test = f"#ifndef {struct}\n, int pg_S::{struct}::* = nullptr\n#endif\n" if struct else ""
        probes = "".join(
            _unless_macro(name, f"  pg_probe_{numbers[name]}(pg_out, pg_s, 0, 0);\n")
            for name in names
        )
        code.append(
            f"template <class pg_S> static void pg_group_{group}(pg_rows& pg_out, pg_S* pg_s\n"
            f"{test}) {{\n  (void)pg_out, (void)pg_s;\n{probes}}}\n"
            f"inline void pg_group_{group}(pg_rows&, const volatile void*) {{}}\n"
        )
        calls.append(f"  pg_group_{group}(pg_out, (pg_T*)0);\n")
    return (
        f"{''.join(code)}template <class pg_T> static void pg_add_fields(pg_rows& pg_out) {{\n"
        f"{''.join(calls)}}}\n"
    )


def _probe(name: str, number: int, may_be_bits: bool) -> str:
    head = f"template <class pg_S> static auto pg_probe_{number}(pg_rows& pg_out, pg_S*,"
    add = f'pg_add_field<pg_S>(pg_out, "{name}", &pg_S::{name})'
    probe = f"{head} int, int) -> decltype({add}) {{ {add}; }}\n"
    if may_be_bits:
        test = f"decltype(void(((pg_S*)0)->{name} = ((pg_S*)0)->{name}))"
        probe += f'{head} int, long) -> {test} {{ pg_add(pg_out, "bits"); }}\n'
    probe += f"inline void pg_probe_{number}(pg_rows&, const volatile void*, long, long) {{}}\n"
    return _unless_macro(name, probe)


def _unless_macro(name: str, lines: str) -> str:
    # The toolkit's headers may have made the name a macro.
    return f"#ifndef {name}\n{lines}#endif\n"


def describer(number: int, types: Sequence[str]) -> str:
    """Return the definition of pg_describe_N."""
    lines = "".join(f"  pg_describe<{each} >::pg_into(pg_out);\n" for each in types)
    return (
        f"{EXPORTED}\n"
        f"unsigned long pg_describe_{number}(pg_row* pg_data, unsigned long pg_room) {{\n"
        f"  pg_rows pg_out = {{pg_data, pg_room, 0}};\n{lines}  return pg_out.pg_count;\n}}\n"
    )


def _launcher(style: Style, instance: Instance, number: int) -> str:
    places = range(len(instance.declaration.parameters))
    types = [f"pg_at<{place}, pg_list_{number}>::pg_type" for place in places]
    slots = "pg_shape[0], pg_shape[6], pg_stream"
    if style is Style.SIMT:
        slots = "pg_blocks, pg_threads, pg_shape[6], pg_stream"
    lines = [
        f"typedef decltype(pg_parameters_of(&::{instance.name})) pg_list_{number};",
        EXPORTED,
        f"void pg_launch_{number}(const unsigned* pg_shape, void* pg_stream, char* pg_bytes) {{",
        "  (void)pg_bytes;",
        *[
            "  dim3 pg_blocks(pg_shape[0], pg_shape[1], pg_shape[2]);",
            "  dim3 pg_threads(pg_shape[3], pg_shape[4], pg_shape[5]);",
        ]
        * (style is Style.SIMT),
        *(f"  auto* pg_{place} = pg_next<{types[place]}>(pg_bytes);" for place in places),
        f"  {instance.declaration.name}{instance.arguments}<<<{slots}>>>"
        f"({', '.join(f'*pg_{place}' for place in places)});",
        "}",
    ]
    # Inside the kernel's namespaces, its default template arguments mean what they did.
    return inside(instance.declaration.namespaces, "\n".join([*lines, describer(number, types)]))
