"""Annotate rewritten Ascend C, and keep its lines."""

from __future__ import annotations

from pathlib import Path

from ..editing import Tokens
from ..syntax import outline
from .atomics import note_dropped_results
from .local_arrays import note_local_arrays
from .narrow_parameters import Signatures
from .operations import count_operations
from .padding import has_long_padding, note_bit_field_stores
from .wraps import note_wraps


def annotate(text: str, include_dir: Path, signatures: Signatures | None) -> str:
    """Return the instrumented build's source. Without `signatures`, add only what must compile."""
    text = _turned_on("kIsInstrumented", text)
    tokens = Tokens(text, include_dir)
    note_dropped_results(tokens)
    if signatures is None:
        return tokens.render()
    found = outline(tokens)
    note_wraps(tokens, found, signatures)
    note_bit_field_stores(tokens)
    count_operations(tokens, found)
    if "threadIdx" in text:
        note_local_arrays(tokens, found)
    # An annotated constant is none for Clang any more. The plain build tests what narrows.
    text = tokens.render().replace('error "-Wnarrowing"', 'ignored "-Wnarrowing"')
    return _turned_on("kHasLongPadding", text) if has_long_padding(tokens) else text


def _turned_on(constant: str, text: str) -> str:
    return text.replace(f"bool {constant} = false;", f"bool {constant} = true;", 1)
