"""Leave out those of our headers that a source does not need, since parsing them all is slow.

The package's build writes an index of what each header declares. A source needs the headers that
declare a name which it mentions, and the headers that those include.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from .editing import Tokens
from .preprocessed import Origin, Origins, pieces
from .syntax import declared_names, outline

#: In the folder of our headers.
INDEX = "pyacl/index.json"
_PRELUDE = "pyacl/prelude.h"
# Their names are also those of AscendC itself, and count only beside one of these words.
_INNER_NAMESPACES = {"Reg": ("Reg", "MicroAPI"), "Simt": ("Simt",)}
_INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)


class Header(TypedDict):
    """An entry of the index."""

    #: By the inner namespace that they are in, or else the empty name.
    names: dict[str, list[str]]
    namespaces: list[str]
    includes: list[str]


def add_to_index(index: dict[str, Header], text: str, include_dir: Path) -> None:
    """Enter what our headers declare in a preprocessed text."""
    by_header: dict[str, str] = defaultdict(str)
    for name, piece in named_pieces(text, include_dir):
        by_header[name] += piece
    for name, content in by_header.items():
        if (include_dir / name).is_file():
            includes = _INCLUDE.findall((include_dir / name).read_text())
            header = index.setdefault(name, Header(names={}, namespaces=[], includes=includes))
            _add_declarations(header, Tokens(content))


def _add_declarations(header: Header, tokens: Tokens) -> None:
    for namespaces, statement in outline(tokens).statements:
        inner = next((each for each in namespaces if each in _INNER_NAMESPACES), "")
        known = header["names"].setdefault(inner, [])
        known += sorted({tokens[at] for at in declared_names(tokens, statement)}.difference(known))
        if namespaces and (whole := "::".join(namespaces)) not in header["namespaces"]:
            header["namespaces"].append(whole)


def pruned(text: str, index: dict[str, Header], include_dir: Path) -> str:
    """Return a preprocessed text that has only the line markers of the needless headers."""
    parts = list(named_pieces(text, include_dir))
    written = "".join(piece for name, piece in parts if name not in index and name != "/")
    # Nothing mentions an operator by name.
    words = {"operator", *re.findall(r"\w+", written)}
    scopes = {"", *(name for name, ways in _INNER_NAMESPACES.items() if words.intersection(ways))}
    wanted = [_PRELUDE]
    for name in {name for name, _ in parts} & index.keys():
        names = index[name]["names"]
        wanted += [name] * any(not words.isdisjoint(names[each]) for each in scopes & names.keys())
    needed: set[str] = set()
    while wanted:
        if (name := wanted.pop()) in index and name not in needed:
            needed.add(name)
            wanted += index[name]["includes"]

    kept = []
    for name, piece in parts:
        if name in index and name not in needed:
            # A source may open a namespace and use nothing of it.
            empty = "".join(f"namespace {each} {{}}" for each in index[name]["namespaces"])
            marker = piece.partition("\n")[0]
            kept.append(f"{marker}\n{empty}\n")
        else:
            kept.append(piece)
    return "".join(kept)


def named_pieces(text: str, include_dir: Path) -> Iterator[tuple[str, str]]:
    """Yield the pieces, each after its header's name if that is ours, and / if the system's."""
    origins = Origins(toolkit=[include_dir])
    for piece in pieces(text, origins):
        if piece.header and piece.origin is Origin.TOOLKIT:
            yield origins.name_in_toolkit(piece.header), piece.text
        else:
            yield "/" * str(piece.header).startswith("/usr/include/"), piece.text
