"""What a trace makes of the core's labels and operands: names, categories and details."""

from __future__ import annotations

import re
from typing import Any

from .._toolkit.extension import decode, ffi
from ..runtime.dtypes import ACL_CODES

#: Other code's launches. One submission opens such a scope, and one closes it.
SCOPES = ("launch under Stream.using", "the producer of a DLPack tensor")
#: With these a pipeline's launch begins: on its AI CPU stream, or else on its core stream.
SLOT_ZEROING, TILING_COPY = "zeroing a tiling slot", "tiling's copy to the device"

_GRAPH = "graph captured at "
_DTYPE_NAMES = {code: name for name, code in ACL_CODES.items()}


def split_label(address: int) -> tuple[str, dict[str, str]]:
    """Return the name in a label, and the details that it gives."""
    name, _, place = decode(ffi.cast("char*", address)).partition(", queued at ")
    details = {"queued at": place} if place else {}
    if name.startswith(_GRAPH):
        return "graph", {"captured at": name.removeprefix(_GRAPH), **details}
    return name.removeprefix("a "), details


def category_of(name: str) -> str:
    """Return the category of a stream's work."""
    if name == "graph":
        return name
    if re.search(r"^zeros$|^zeroing |copy (to|on) the ", name):
        return "copy"
    return "operator" if name.startswith("aclnn") else "other" if name in SCOPES else "kernel"


def describe(name: str, operands: list[Any]) -> dict[str, Any]:
    """Return details such as ``{"reads": ["float32[4, 2]"], "shapes": [[4, 2]]}``."""
    # The host's end of a copy has no shape here. A queued copy lists its destination first.
    if name == "copy to the device":
        operands = operands[:1]
    elif name == "copy to the host":
        operands = [["reads", *operands[-1][1:]]]
    details: dict[str, Any] = {}
    shapes = []
    for use, nbytes, dtype, rank, shape in operands:
        text = f"{nbytes} bytes"
        if rank >= 0 and dtype in _DTYPE_NAMES and use != "workspace":
            sizes = [*map(str, shape), *["..."] * (rank > len(shape))]
            text = f"{_DTYPE_NAMES[dtype]}[{', '.join(sizes)}]"
            shapes.append(shape)
        details.setdefault(use, []).append(text)
    return details | ({"shapes": shapes} if shapes else {})
