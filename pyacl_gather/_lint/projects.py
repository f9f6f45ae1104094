"""Lints an operator project's kernels, with the macros and structs that CANN's build gives them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .._ascendc.operator_kernel import Variant
from .._opproject.cube import build_host_with_cube
from .._opproject.definition import read_definitions
from .._opproject.host import tiling_classes
from .._opproject.kernel_source import KernelSource, kernel_compiler
from .._opproject.kernel_unit import structs_text
from .._opproject.package import soc_for
from .._opproject.project import find_project
from .._opproject.tiling_structs import TilingClasses
from .._toolchain import cache
from .._toolchain.preprocessor import quoted
from .._toolkit.chip_table import FAMILIES
from .._toolkit.chips import known_architecture
from ..errors import CompileError, InvalidArgumentError
from .files import lint
from .findings import Finding, finding_at

# Where one key hides the code of the others.
_KEY_AT_COMPILE_TIME = re.compile(rb"(#\s*(el)?if\b|\bif\s+constexpr\b)(.|\\\n)*TILING_KEY_")
_FIRST_ERROR = re.compile(r"error: (.*)")


class _Kernel(NamedTuple):
    source: KernelSource
    classes: TilingClasses
    #: Its own file and its headers.
    files: set[Path]


def lint_project(
    root: Path, path: Path, architectures: Sequence[str], options: Sequence[str]
) -> list[Finding]:
    """Return the findings in the kernels that read `path`, a file or a folder of the project.

    They are those of the first architecture that has such a kernel.
    """
    wanted, failures = path.resolve(), []
    for arch in architectures:
        try:
            kernels = [
                each
                for each in _kernels(root, arch, options)
                if any(file.is_relative_to(wanted) for file in each.files)
            ]
            if kernels:
                return sorted({finding for each in kernels for finding in _lint(each)})
        except CompileError as error:  # The host code may be meant for the other architecture.
            failures.append(error)
    if failures:
        return [_as_finding(failures[0], root)]
    raise InvalidArgumentError(
        f"no operator of {root} has a kernel for {' or '.join(architectures)} that reads {path}. "
        "Lint the project's folder, for a chip that its AddConfig names."
    )


def _kernels(root: Path, arch: str, options: Sequence[str]) -> Iterator[_Kernel]:
    """Yield each kernel once for each way in which it reads, on the chips of an architecture."""
    usual = next(each.default for each in FAMILIES.values() if each.arch == arch)
    project = find_project(root, usual, options)
    library = build_host_with_cube(project)
    named = {chip for each in read_definitions(library, project.chip) for chip in each.chips}
    seen = set()
    for chip in sorted(named):
        if known_architecture(soc := soc_for(chip) or "") != arch:
            continue
        project = find_project(root, soc, options)
        for definition in read_definitions(library, chip):
            if chip not in definition.chips:
                continue
            compiler = kernel_compiler(project, definition)
            for column in range(definition.columns):
                source = KernelSource(compiler, definition, column)
                if (reading := (tuple(source.tokens), *source.variants())) not in seen:
                    seen.add(reading)
                    headers = compiler.preprocess(source.text("0UL")).headers
                    files = {each.resolve() for each in (compiler.path, *map(Path, headers))}
                    yield _Kernel(source, tiling_classes(library), files)


def _lint(kernel: _Kernel) -> Iterator[Finding]:
    source, variants = kernel.source, kernel.source.variants()
    depends_on_key = any(_KEY_AT_COMPILE_TIME.search(each.read_bytes()) for each in kernel.files)
    compiler = source.compiler
    for group in [[each] for each in variants] if depends_on_key else [variants] * bool(variants):
        # The build makes a function of the kernel, but the rules have to see its qualifier.
        text = source.text(
            f"{group[0].key}UL",
            '#pragma push_macro("__global__")\n',
            f'{structs_text(source, kernel.classes)}#pragma pop_macro("__global__")\n',
        )
        start = text.partition(f"#line 1 {quoted(compiler.path)}\n")[0]
        options = [*compiler.options, "-DPYACL_OPERATOR_KERNEL"]
        options += ["-include", str(cache.keep_text(start, "source.asc"))]
        yield from lint(compiler.path, compiler.arch, options, False, _launches(source, group))


def _launches(source: KernelSource, variants: Sequence[Variant]) -> str:
    """Return a host function that instantiates the kernel for each variant."""
    arguments = ", ".join(["pyacl_x"] * (len(source.tensor_names) + 2))
    calls = "".join(
        f"  {source.declaration.name}<{', '.join(each.template_arguments)}>({arguments});\n"
        for each in variants
        if each.template_arguments
    )
    return f"\n\nvoid pyacl_launches(__gm__ uint8_t* pyacl_x) {{\n{calls}}}\n" if calls else ""


def _as_finding(error: CompileError, root: Path) -> Finding:
    first = _FIRST_ERROR.search(str(error))
    place = (error.file or str(root), error.line or 1, 1)
    return finding_at(place, "syntax", first[1] if first else " ".join(str(error).split()))
