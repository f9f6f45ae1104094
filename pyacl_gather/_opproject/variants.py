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
    alike: dict[tuple[str, ...], list[KernelSource]] = defaultdict(list)
    for column in sorted(set(definition.kernel_columns)):
        source = KernelSource(compiler, definition, column)
        alike[tuple(source.tokens)].append(source)

    libraries = []
    can_share = True
    for sources in alike.values():
        users: dict[Variant, list[KernelSource]] = defaultdict(list)
        for source in sources:
            for variant in source.variants():
                users[variant].append(source)
        for batch in _batches(list(users)):
            if can_share and len(batch) > 1:
                try:
                    path = compiler.library(unit_text(sources[0], batch, classes))
                except CompileError:
                    can_share = False  # It needs its key as a constant, or it is wrong.
                else:
                    serves = tuple((each.column, v.key) for v in batch for each in users[v])
                    libraries.append(KernelLibrary(path, serves))
                    continue
            for variant in batch:
                libraries += _with_constant_key(users[variant], variant, classes)
    return libraries


def _batches(variants: list[Variant]) -> list[list[Variant]]:
    if not any(each.template_arguments for each in variants):
        return [variants] if variants else []
    starts = range(0, len(variants), _MOST_INSTANCES)
    return [variants[start : start + _MOST_INSTANCES] for start in starts]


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
