"""The kernel libraries of an operator. A variant is one column of its definition with one key."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .._ascendc.operator_kernel import NoKernelError, Variant
from ..errors import CompileError
from .definition import Definition
from .kernel_source import KernelSource, kernel_compiler
from .kernel_unit import unit_text
from .project import Project
from .tiling_structs import TilingClasses

__all__ = ["KernelLibrary", "NoKernelError", "build_all", "build_variant"]

# The compiler's time and memory grow faster than the count of a template's instances.
_MOST_INSTANCES = 64

_Reading = tuple[tuple[str, ...], tuple[Variant, ...]]


class KernelLibrary(NamedTuple):
    """A library, and each column and tiling key that it is for."""

    path: Path
    serves: tuple[tuple[int, int], ...]


def build_variant(
    project: Project, definition: Definition, column: int, key: int, classes: TilingClasses
) -> Path:
    """Return the cached library of one variant. Raise NoKernelError if CANN would build none."""
    source = KernelSource(kernel_compiler(project, definition), definition, column)
    return source.compiler.library(unit_text(source, [source.variant(key)], classes))


def build_all(
    project: Project, definition: Definition, classes: TilingClasses
) -> list[KernelLibrary]:
    """Return as few cached libraries as hold every variant."""
    compiler = kernel_compiler(project, definition)
    alike: dict[_Reading, list[KernelSource]] = defaultdict(list)
    for column in sorted(set(definition.kernel_columns)):
        source = KernelSource(compiler, definition, column)
        # A column must not find a key in its library that is tied to another's dtype.
        alike[tuple(source.tokens), tuple(source.variants())].append(source)

    libraries = []
    can_share = True
    for (_, variants), sources in alike.items():
        for batch in _batches(variants):
            if can_share and len(batch) > 1:
                try:
                    path = compiler.library(unit_text(sources[0], batch, classes))
                except CompileError:
                    can_share = False  # It needs its key as a constant, or it is wrong.
                else:
                    serves = tuple((each.column, v.key) for each in sources for v in batch)
                    libraries.append(KernelLibrary(path, serves))
                    continue
            for variant in batch:
                libraries += _with_constant_key(sources, variant, classes)
    return libraries


def _batches(variants: Sequence[Variant]) -> list[Sequence[Variant]]:
    is_template = any(each.template_arguments for each in variants)
    step = _MOST_INSTANCES if is_template else max(len(variants), 1)
    return [variants[start : start + step] for start in range(0, len(variants), step)]


def _with_constant_key(
    sources: Sequence[KernelSource], variant: Variant, classes: TilingClasses
) -> list[KernelLibrary]:
    """Build one key. An #if on it may uncover code in which the columns differ."""
    alike: dict[tuple[str, ...], list[KernelSource]] = defaultdict(list)
    for source in sources:
        text = unit_text(source, [variant], classes)
        tokens = source.compiler.preprocess(text).tokens if len(sources) > 1 else ()
        alike[tuple(tokens)].append(source)
    return [
        KernelLibrary(
            group[0].compiler.library(unit_text(group[0], [variant], classes)),
            tuple((each.column, variant.key) for each in group),
        )
        for group in alike.values()
    ]
