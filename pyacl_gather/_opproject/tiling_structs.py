"""The structs that CANN generates for a kernel from its host code's ``BEGIN_TILING_DATA_DEF``."""

from __future__ import annotations

import re
from collections.abc import Mapping

from .host import TilingClass

#: By the names that they are registered for.
TilingClasses = Mapping[str, TilingClass]


def declarations(op_type: str, classes: TilingClasses) -> str:
    """Return the C++ of an operator's classes, for any key, after those that they contain."""
    texts: dict[str, str] = {}
    for name, tiling in classes.items():
        if re.fullmatch(rf"{re.escape(op_type)}(_\d+)?", name):
            _declare(tiling, classes, texts, is_nested=False)
    return '#line 1 "<tiling structs>"\n' + "".join(texts.values())


def _declare(
    tiling: TilingClass, classes: TilingClasses, texts: dict[str, str], *, is_nested: bool
) -> None:
    lines, follows_struct = [], False
    for field in tiling.fields:
        kind = field.type
        if field.struct and f"{kind}Op" in classes:
            _declare(classes[f"{kind}Op"], classes, texts, is_nested=True)
            kind = classes[f"{kind}Op"].name
        elif field.struct and kind.endswith("TCubeTiling"):  # Keys for vector cores can still run.
            _declare(field.struct, classes, texts, is_nested=True)
            kind = field.struct.name
        elif field.struct:
            kind = kind.rpartition("::")[2].strip()
            # Else it has to be one of the high-level API's.
            texts[kind] = (
                f"#ifndef PYACL_FIELDS_{kind}\n#error {tiling.name} has a {kind}, so the host code "
                f"needs REGISTER_TILING_DATA_CLASS({kind}Op, {kind})\n#endif\n"
            )
        # The host pads every struct to 8 bytes, and the high-level API's are not.
        alignment = "alignas(8) " * bool(field.struct or follows_struct)
        length = "" if field.length is None else f"[{field.length}]"
        lines.append(f"  {alignment}{kind} {field.name}{length}{'{}' * is_nested};\n")
        follows_struct = field.struct is not None
    texts.setdefault(tiling.name, f"class {tiling.name} {{\n public:\n{''.join(lines)}}};\n")
