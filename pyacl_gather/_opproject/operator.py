"""`compile_operator`, and the operator that it returns."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._opcall import compiled
from .._toolchain.settings import Defines, PathLike, as_path, define_options, include_options
from .._toolkit.extension import fast_path
from ..compiler.build import require_kernels
from ..compiler.kernel import LoadedFunction
from ..errors import UnsupportedError
from ..runtime.lifecycle import running
from ..runtime.streams import StreamLike
from ..runtime.tensors import takes_tensors
from . import host
from .arguments import keyword_of
from .calls import Caller
from .fields import read_fields
from .loading import KernelFiles, load_api
from .project import Project, find_project
from .selection import require_chip, select

_repeat = fast_path.repeat


@dataclass(frozen=True)
class OperatorTiling:
    """What an operator's tiling function has decided for one call."""

    #: The tiling key, which selects the kernel.
    key: int
    #: How many blocks the kernel is launched with.
    blocks: int
    #: The bytes of workspace that it asked for, which include the system's part.
    workspace_size: int
    #: The tiling data, as the kernel gets it.
    data: bytes = field(repr=False)
    _read_fields: Callable[[], dict[str, Any]] = field(repr=False, compare=False)

    @functools.cached_property
    def fields(self) -> dict[str, Any]:
        """The tiling data by name, with arrays as lists and structs as dicts."""
        return self._read_fields()

    def __reduce__(self) -> tuple[Any, ...]:
        # Only this process can read the fields, so a copy takes them along.
        fields = self.fields.copy
        return OperatorTiling, (self.key, self.blocks, self.workspace_size, self.data, fields)


class Operator(LoadedFunction):
    """An operator of a project. `compile_operator` makes one."""

    _SOURCE = "compile_operator()"

    def __init__(self, project: Project, name: str | None) -> None:
        self._files = KernelFiles(project)
        self._project, self._library, (definition,) = select(project, name, only_one=True)
        require_chip(definition, project.soc)
        self._definition = definition
        forms = load_api(self._project, definition, self._library, self._files)
        self._caller = Caller(self._library, definition, forms, project.soc)
        for each in forms.values():
            compiled.register(each)

    @property
    def name(self) -> str:
        """The operator's type, such as "AddCustom". Its API is this with "aclnn" before it."""
        return self._definition.type

    @property
    def path(self) -> Path:
        """The project's folder."""
        return self._project.root

    def __call__(
        self, /, *inputs: Any, out: Any = None, stream: StreamLike = None, **attributes: Any
    ) -> Any:
        """Queue the operator, and return its output, or a tuple of them.

        The inputs are in the definition's order: an array for each, None for an optional one, and
        a list for a dynamic one. Without `out`, the project's inference gives the outputs' shapes.
        With several outputs `out` is a tuple. The first call that needs a kernel compiles it.
        """
        # As in `Caller._remember`.
        done = _repeat(
            self._caller, stream, inputs, (*attributes.items(),) if attributes else (), out
        )
        if done is None:
            self._require_same_chip()
            return self._caller.call(inputs, out, stream, attributes)
        if out is None:
            return done[0] if len(done) == 1 else done
        return out

    @takes_tensors
    def tiling(self, /, *inputs: Any, out: Any = None, **attributes: Any) -> OperatorTiling:
        """Return the tiling of a call with these arguments, and launch nothing.

        NumPy arrays serve as well as device arrays.
        """
        self._require_same_chip()
        column, found = self._caller.tile(inputs, out, attributes)

        def fields() -> dict[str, Any]:
            self._files.require_unchanged()
            classes = host.tiling_classes(self._library)
            own = self._definition.kernel_columns[column]
            return read_fields(self._project, self._definition, own, found.key, classes, found.data)

        return OperatorTiling(found.key, found.blocks, found.workspace_size, found.data, fields)

    def __repr__(self) -> str:
        definition = self._definition
        words = [each.name + "=None" * (each.kind == "optional") for each in definition.inputs]
        words += "*" * bool(definition.attributes)
        words += (
            keyword_of(each) + f"={each.default!r}" * (not each.is_required)
            for each in definition.attributes
        )
        outputs = ", ".join(each.name for each in definition.outputs)
        return f"<Operator: {definition.type}({', '.join(words)}) -> {outputs}>"

    def _require_same_chip(self) -> None:
        if (soc := running().backend.soc) != self._project.soc:
            raise UnsupportedError(
                f"{self.name} was compiled for {self._project.soc}, but the chip is now {soc}; "
                "call compile_operator again"
            )


def compile_operator(
    path: PathLike,
    *,
    name: str | None = None,
    defines: Defines = None,
    include_dirs: Iterable[PathLike] = (),
) -> Operator:
    """Compile an operator project: a folder with ``op_host`` and ``op_kernel``.

    `name` chooses among several operators, by the type that ``OP_ADD`` gives. `defines` and
    `include_dirs` are as in `compile`, and serve both the host's code and the kernel. Nothing is
    written into the project. From now on, `aclnn.call` and `aclnn.plan` find the generated API.
    """
    root = as_path(path, "path")
    options = [*define_options(defines), *include_options(include_dirs)]
    backend = running().backend
    require_kernels(backend.arch, backend.soc)
    return Operator(find_project(root, backend.soc, options), name)
