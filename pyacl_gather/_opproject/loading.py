"""Bring an operator's generated API into this process, and give it kernels as it needs them."""

from __future__ import annotations

import os
import shutil
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._opcall import catalog
from .._opcall.compiled import CompiledOperator
from .._opcall.prototypes import STAGE_ONE, read_prototypes
from .._opcall.roles import READ, TENSOR, TENSOR_LIST, UNKNOWN, WRITTEN
from .._toolchain.dependencies import file_digest
from .._toolkit import active_toolkit
from .._toolkit.extension import lib
from ..errors import AclError, CompileError
from . import cann, generated_api, host, variants
from .definition import Definition
from .host_build import build_api
from .project import Project
from .table import Table, Variant, missing_kernel

_ND = 2


class KernelFiles:
    """A project's kernel files as they were at first, so that no call mixes two versions."""

    def __init__(self, project: Project) -> None:
        self._folder = project.kernel_folder
        self._digests = self._read()

    def require_unchanged(self) -> None:
        """Refuse to compile from files that have changed."""
        now = self._read()
        if changed := [path for path, old in self._digests.items() if now.get(path) != old]:
            raise CompileError(
                f"{changed[0]} has changed since the operator was compiled; call compile_operator "
                "again"
            )

    def _read(self) -> dict[Path, str | None]:
        sources = (*self._folder.rglob("*.[ch]"), *self._folder.rglob("*.[ch][pxc]*"))
        return {path: file_digest(path) for path in sources if not path.name.startswith(".")}


def load_api(
    project: Project, definition: Definition, host_library: Path, files: KernelFiles
) -> dict[str, CompiledOperator]:
    """Return each version and form of the API, by the name that `aclnn.call` takes."""
    toolkit = active_toolkit()
    if toolkit.install.is_emulator:
        library, table = _open_copy(build_api([definition], project), definition)
        table.add_host(project.chip, host_library)
        supply = _Kernels(project, definition, host_library, table, files).supply

        def functions(*names: str) -> list[Any]:
            return [lib.pg_dlsym(library, name.encode()) for name in names]

        return _operators(definition, functions, supply)
    package = cann.load_package(cann.build_package(project, [definition]), [definition.type])
    return _operators(
        definition, lambda *names: package.functions(toolkit, *names), lambda _: False
    )


def _open_copy(api_library: Path, definition: Definition) -> tuple[Any, Table]:
    """Load a library afresh. It holds the table of kernels, which differ with the same API."""
    beside = api_library.parent if os.access(api_library.parent, os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="copy-", dir=beside) as folder:
        copy = Path(shutil.copy(api_library, folder))
        return active_toolkit().open_kernels(str(copy)), Table(copy, definition.type)


class _Kernels:
    """Compiles the variant for want of which stage one has failed."""

    def __init__(
        self,
        project: Project,
        definition: Definition,
        host_library: Path,
        table: Table,
        files: KernelFiles,
    ) -> None:
        self._project, self._definition, self._table = project, definition, table
        self._host_library, self._files = host_library, files
        # By thread, since another may have failed just before the kernel was added.
        self._supplied: set[tuple[int, Variant]] = set()

    def supply(self, error: AclError) -> bool:
        variant = missing_kernel(error)
        if variant is None or (threading.get_ident(), variant) in self._supplied:
            return False
        self._files.require_unchanged()
        classes = host.tiling_classes(self._host_library)
        try:
            library = variants.build_variant(
                self._project, self._definition, variant.column, variant.key, classes
            )
        except variants.NoKernelError as reason:
            error.args = (f"{error.call} failed with {error.code}: {reason}",)
            return False
        except CompileError as failure:
            raise failure from None
        self._table.add_kernels(variant.chip, variant.column, library)
        self._supplied.add((threading.get_ident(), variant))
        return True


def _operators(
    definition: Definition,
    functions: Callable[..., list[Any]],
    supply: Callable[[AclError], bool],
) -> dict[str, CompiledOperator]:
    tensors = (*definition.inputs, *definition.outputs)
    # aclSetTensorAddr also counts what is no array to us, and what a version leaves out.
    is_repeatable = all(
        each.form == "tensor" and not (each.host_array or each.shape_depends_on_compute)
        for each in tensors
    )
    operators, versions = {}, generated_api.versions(definition)
    for version in versions:
        name = generated_api.api_name(definition, version)
        prototypes = read_prototypes(generated_api.header(definition, version).encode())
        is_last = version == versions[-1]
        for form, prototype in prototypes.items():
            if form != name and not is_last:
                continue
            listed = generated_api.parameters(definition, version, tensor_form=form != name)
            roles = {
                each.name: READ
                if each.output is None
                else WRITTEN
                if each.input is None
                else UNKNOWN
                for each, declared in zip(listed, prototype.parameters, strict=True)
                if declared.type in (TENSOR, TENSOR_LIST)
            }
            operators[form] = CompiledOperator(
                catalog.Found(prototype, functions(form + STAGE_ONE, name)),
                roles,
                supply,
                has_formats=not all(_ND in each.formats for each in tensors),
                is_repeatable=is_repeatable and is_last,
            )
    return operators
