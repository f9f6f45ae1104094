"""An operator of a repository such as ops-math, in that repository or copied out of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from .._toolchain import cache
from ..errors import CompileError

_DEPTH = 4
_PARTS = ("op_host", "op_kernel", "op_graph")
_SOURCES = (".h", ".hpp", ".cpp", ".cc", ".inc")
# Such as "math/abs/op_kernel/abs_struct.h", also after "../" or with fewer folders.
_ROOTED = re.compile(
    rb'^[ \t]*#\s*include\s*["<]((?:\.\./)*)((?:[\w-]+/)+?)(op_(?:host|kernel|graph)/[\w./-]+)',
    re.MULTILINE,
)
# GCC's words, and Clang's.
_MISSING = re.compile(r"fatal error: (?:(\S+): No such file|'(\S+)' file not found)")


def find_repository(root: Path, options: Sequence[str] = ()) -> Path | None:
    """Return the top of the repository that an operator lies in, or whose common/inc it names."""
    named = (Path(each[2:]) for each in options if each.startswith("-I"))
    tops = [each.parents[1] for each in named if each.parts[-2:] == ("common", "inc")]
    above = list(root.parents)[:_DEPTH]
    return next((each for each in (*above, *tops) if (each / "common/inc").is_dir()), None)


def own_folder_options(root: Path) -> list[str]:
    """Return the options by which host code finds a copied folder under its path in a repository.

    They come before the repository's, so that a copy does not read the headers of its original.
    """
    files = (each for part in _PARTS for each in (root / part).rglob("*"))
    texts = (each.read_bytes() for each in files if each.suffix in _SOURCES and each.is_file())
    found = {tuple(map(bytes.decode, each)) for text in texts for each in _ROOTED.findall(text)}
    own = [(up, Path(folder)) for up, folder, rest in found if (root / rest).is_file()]
    # Another operator may have a header of the same name, but our files have our name.
    own = [(up, folder) for up, folder in own if is_named(root, folder.name)]
    if repository := find_repository(root):
        own = [(up, folder) for up, folder in own if repository / folder != root]
    if not own:
        return []
    depths = sorted({"-/" * up.count("/") for up, _ in own})
    folders = sorted({*depths, *(str(folder.parent) for _, folder in own)})
    links = cache.keep_links(dict.fromkeys(sorted(str(each) for _, each in own), root), folders)
    return [f"-idirafter{links / each}" for each in depths]


def is_named(root: Path, name: str) -> bool:
    """Return whether `name` is that of the operator's folder, or was before it was copied."""
    return root.name == name or any((root / "op_host").glob(f"{name}_def.*"))


def explain_missing_header(error: CompileError, repository: Path | None) -> None:
    """Add the remedy to an error about a header that may have stayed in a repository."""
    if repository is None and (found := _MISSING.search(str(error))):
        error.args = (
            f"{error}\nIf this operator was copied out of a repository such as ops-math or ops-nn, "
            f"{found[1] or found[2]} may be there: add that repository's common/inc to "
            "include_dirs, or with -I",
        )
