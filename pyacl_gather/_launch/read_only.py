"""``Module.kernel(inputs=...)``: pointers that count as ``const``, though the source lacks it."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..errors import ArgumentTypeError, InvalidArgumentError
from .types import Array, CType, Pointer, Struct, leaves

#: Parameters or fields, each with its type.
Named = Sequence[tuple[str, CType]]


def as_inputs(inputs: Iterable[str]) -> frozenset[str]:
    """Return the argument `inputs`, checked."""
    if isinstance(inputs, str):
        raise ArgumentTypeError(f"inputs is {inputs!r}; pass a list, even for one: [{inputs!r}]")
    names = list(inputs) if isinstance(inputs, Iterable) else [None]
    if not all(isinstance(name, str) for name in names):
        raise ArgumentTypeError(
            f"inputs is {reprlib.repr(inputs)}; pass the names of pointers, such as ('x', 'index')"
        )
    return frozenset(map(str, names))


def require_parameters(kernel: str, inputs: frozenset[str], names: Sequence[str]) -> None:
    """Refuse a name that starts with none of the parameters. That needs no compiler."""
    for name in sorted(inputs):
        if not name or re.split(r"[.\[]", name)[0] not in names:
            raise InvalidArgumentError(
                f"inputs holds {name!r}, but {kernel} has no such parameter; it has "
                + (", ".join(filter(None, names)) or "none")
            )


def with_inputs(kernel: str, inputs: frozenset[str], parameters: Named) -> Named:
    """Return the parameters with those pointers const that `inputs` names, or a holder of."""
    pointers = [
        leaf.name
        for name, ctype in parameters
        for leaf in leaves(ctype, name)
        if isinstance(leaf.type, Pointer)
    ]
    chosen: set[str] = set()
    for name in sorted(inputs):
        named = {each for each in pointers if f"{each}.".startswith((f"{name}.", f"{name}["))}
        if not named:
            raise InvalidArgumentError(
                f"inputs holds {name!r}, which is no pointer of {kernel}; its pointers are "
                + (", ".join(pointers) or "none")
            )
        chosen |= named

    def marked(ctype: CType, name: str) -> CType:
        if isinstance(ctype, Pointer):
            return replace(ctype, is_const=ctype.is_const or name in chosen)
        if isinstance(ctype, Struct) and ctype.fields:
            fields = (f._replace(type=marked(f.type, f"{name}.{f.name}")) for f in ctype.fields)
            return replace(ctype, fields=tuple(fields))
        if isinstance(ctype, Array):
            item, *others = {marked(ctype.item, f"{name}[{i}]") for i in range(ctype.length)}
            if others:
                raise InvalidArgumentError(
                    f"inputs names some items of {name} in {kernel}; name the whole array or none"
                )
            return replace(ctype, item=item)
        return ctype

    return [(name, marked(ctype, name) if chosen else ctype) for name, ctype in parameters]


def with_input_fields(kernel: str, inputs: frozenset[str], struct: Struct) -> Struct:
    """Do the same for the one struct of an AI CPU kernel, whose fields `inputs` names."""
    fields = struct.fields or ()
    marked = dict(with_inputs(kernel, inputs, [(each.name, each.type) for each in fields]))
    changed = tuple(each._replace(type=marked[each.name]) for each in fields)
    return replace(struct, fields=changed) if fields else struct
