"""What a compile needs to know about our headers. The package's build writes it."""

from __future__ import annotations

import functools
import json
from collections.abc import Sequence
from pathlib import Path

from ..._ascendc.annotate.narrow_parameters import SIGNATURES, Signatures, read_signatures
from ..._ascendc.pruning import INDEX, Header, add_to_index, named_pieces
from ..._ascendc.target import Target
from .commands import run_command

_ONLY_ON_3510 = "pyacl/only_on_3510.txt"


def write_index(compiler: Sequence[str], include_dir: Path, generated_dir: Path) -> None:
    """Index the headers that kernels include. `generated_dir` has the stamp, and gets the index."""
    simt = [f"simt_api/{path.name}" for path in sorted(include_dir.glob("simt_api/*.h"))]
    both = ["kernel_operator.h", "c_api/asc_simd.h", "tiling/tiling_api.h"]
    index: dict[str, Header] = {}
    names = {}
    declarations = ""
    for arch, headers in (2201, both), (3510, [*both, *simt]):
        lines = "".join(f"#include <{name}>\n" for name in ["pyacl/prelude.h", *headers])
        options = [
            *Target(arch, pure_simt=False).defines(),
            f"-I{include_dir}",
            f"-I{generated_dir}",
        ]
        command = [*compiler, "-std=gnu++17", *options, "-E", "-x", "c++", "-"]
        result = run_command(command, lines.encode(), folder=None, variables=None)
        text = result.stdout.decode("latin-1")
        add_to_index(index, text, include_dir)
        declarations += "".join(
            piece for name, piece in named_pieces(text, include_dir) if name in index
        )
        names[arch] = _names(index)
    (generated_dir / INDEX).write_text(json.dumps(index))
    (generated_dir / SIGNATURES).write_text(json.dumps(read_signatures(declarations)))
    (generated_dir / _ONLY_ON_3510).write_text("\n".join(sorted(names[3510] - names[2201])))


def _names(index: dict[str, Header]) -> set[str]:
    groups = (group for header in index.values() for group in header["names"].items())
    return {name for namespace, names in groups for name in (namespace, *names) if name}


def only_on_3510(include_dir: Path) -> list[str]:
    """Return the names that our headers do not declare for dav-2201."""
    path = include_dir / _ONLY_ON_3510
    return path.read_text().split() if path.exists() else []


@functools.cache
def read_index(include_dir: Path) -> dict[str, Header]:
    """Return an empty one for the headers of a source tree."""
    path = include_dir / INDEX
    return json.loads(path.read_bytes()) if path.exists() else {}


@functools.cache
def read_narrow_parameters(include_dir: Path) -> Signatures:
    """Return none for the headers of a source tree."""
    path = include_dir / SIGNATURES
    found: Signatures = json.loads(path.read_bytes()) if path.exists() else read_signatures("")
    return found
