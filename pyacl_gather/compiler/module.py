"""`compile`, and the modules that it returns."""

from __future__ import annotations

import functools
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .._ascendc.scanning import Declaration
from .._ascendc.source import Source, Style
from .._launch.descriptions import read_types
from .._launch.read_only import as_inputs, require_parameters
from .._launch.submission import Launcher, open_library
from .._launch.types import DType, Struct
from .._toolchain import cache
from .._toolchain.kernel_compiler import KERNEL_SUFFIXES
from .._toolchain.settings import Defines, PathLike
from .._toolkit.extension import lib
from ..errors import ArgumentTypeError, CompileError, InvalidArgumentError, UnsupportedError
from ..runtime import core
from ..runtime.lifecycle import Runtime, running
from . import launchers
from .aicpu import AicpuKernel
from .aicpu_builds import AicpuBuilds
from .build import Project, require_architecture
from .kernel import CoreKernel, Kernel, generated_launcher
from .launchers import Addition, Instance
from .templates import Template, parse_name
from .variables import Variables


def compile(
    *paths: PathLike,
    defines: Defines = None,
    include_dirs: Iterable[PathLike] = (),
    options: Iterable[str] = (),
    debug: bool = False,
) -> Module:
    """Compile .asc, .aicpu and host C++ files for the chip in use, or take them from the cache.

    `defines` maps macro names to numbers or C text, and `options` go to the compiler. Relative
    paths start in the working folder of this call. With `debug` the code is not optimised, and a
    debugger knows its lines.
    """
    return Module(Project(paths, defines, include_dirs, options, debug))


def compile_source(
    text: str,
    suffix: str = ".asc",
    *,
    defines: Defines = None,
    include_dirs: Iterable[PathLike] = (),
    options: Iterable[str] = (),
    debug: bool = False,
) -> Module:
    """Compile a text as `compile` would a file with this suffix."""
    if not isinstance(text, str):
        raise ArgumentTypeError(f"text is {reprlib.repr(text)}; pass a str, or a path to compile()")
    if suffix not in KERNEL_SUFFIXES:
        raise InvalidArgumentError(f"suffix is {suffix!r}; pass '.asc' or '.aicpu'")
    path = cache.keep_text(text, f"source{suffix}")
    return compile(path, defines=defines, include_dirs=include_dirs, options=options, debug=debug)


class Module(core.Closeable):
    """Compiled sources. It holds nothing of a device, so it outlasts a ``with init()`` block."""

    _INSTEAD_OF_COPY = "share this one, or call compile() again, which the cache makes quick"

    def __init__(self, project: Project) -> None:
        if not isinstance(project, Project):
            raise ArgumentTypeError("make a Module with compile() or compile_source()")
        self._project = project
        self._is_closed = False
        self._checked_runtime: Runtime | None = None
        self._kernels: dict[tuple[str, str | None, frozenset[str]], Kernel] = {}
        self._aicpu = AicpuBuilds(project)
        self._launchers: dict[tuple[str, frozenset[str]], Launcher] = {}
        self._variables = Variables()
        self._structs: dict[str, Struct] = {}
        #: For each kernel that is built, its library and its number there.
        self._built: dict[str, tuple[Any, int]] = {}
        self._declared: dict[str, tuple[Source, Declaration]] = {}
        for source in project.sources:
            for name, declaration in source.kernels.items():
                if declaration.is_defined or name not in self._declared:
                    self._declared[name] = source, declaration
        self._build_plain_kernels()

    @property
    def kernel_names(self) -> tuple[str, ...]:
        """The kernels that the sources define, templates without their arguments."""
        return tuple(name for name, (_, each) in self._declared.items() if each.is_defined)

    @property
    def is_closed(self) -> bool:
        """Whether `close` has been called."""
        return self._is_closed

    def kernel(self, name: str, *, args: str | None = None, inputs: Iterable[str] = ()) -> Kernel:
        """Return a kernel, such as ``"copy"``, ``"ops::copy"`` or ``"copy<float, 4, true>"``.

        Template type arguments that are left out are deduced at each launch, from the dtypes of
        the arrays. Each new set of template arguments is compiled once.

        An AI CPU kernel takes one struct. If its parameter is ``void*``, `args` names that struct.

        `inputs` names pointers that the kernel only reads, which then count as ``const``:
        parameters, a struct parameter's fields as ``"tables.keys"``, or the fields of an AI CPU
        kernel's struct.
        """
        self._require_usable()
        if not isinstance(args, str | None):
            raise ArgumentTypeError(f"args is {reprlib.repr(args)}; pass the name of a struct")
        key = name, args, as_inputs(inputs)
        known = self._kernels.get(key) if isinstance(name, str) else None
        if known is None:
            known = self._kernels[key] = self._new_kernel(*key)
        return known

    def struct(self, name: str) -> DType:
        """Return the NumPy dtype of a struct, as the compiler laid it out. Pointers are uint64."""
        self._require_usable()
        # Where a struct is shared, the host's view of it is the one in an .asc file.
        return self._struct(name, ".asc").dtype

    def close(self) -> None:
        """Refuse further launches. Those that are queued still run. Safe to repeat."""
        self._is_closed = True
        self._kernels.clear()

    def __repr__(self) -> str:
        closed = ", closed" if self._is_closed else ""
        return f"<Module: {self._file_names()} for {self._project.arch}{closed}>"

    def _file_names(self) -> str:
        return ", ".join(source.path.name for source in self._project.sources)

    def _require_usable(self) -> None:
        if self._is_closed:
            raise self._closed_error()
        if (runtime := running()) is not self._checked_runtime:
            require_architecture(self._project.arch, f"the module of {self._file_names()}")
            self._checked_runtime = runtime

    def _new_kernel(self, name: str, args: str | None, inputs: frozenset[str]) -> Kernel:
        base, given = parse_name(name, "copy<float>")
        source, declaration = self._find(base)
        for parameter in declaration.parameters:
            if "..." in parameter.type or parameter.type[-1:] in (("&",), ("&&",)):
                raise UnsupportedError(
                    f"{base} takes {parameter.name} as a pack or a reference; from Python, a "
                    "kernel takes only numbers, pointers and plain structs"
                )
        if declaration.template is None and given is not None:
            raise InvalidArgumentError(f"{base} is no template; name it without <...>")
        template = None if declaration.template is None else Template(declaration, given or ())
        if declaration.is_aicpu:
            # No array is there to deduce from.
            arguments = template.arguments([None] * len(declaration.parameters)) if template else ""
            named = self._struct(args, ".aicpu") if args else None
            instance = Instance(declaration, arguments)
            return AicpuKernel(self._aicpu, source, instance, named, inputs, self._require_usable)
        if args is not None:
            raise InvalidArgumentError(f"args is {args!r}, but {base} is no AI CPU kernel; omit it")
        require_parameters(base, inputs, [each.name for each in declaration.parameters])
        return CoreKernel(
            declaration,
            template,
            has_threads=source.style is Style.SIMT,
            instantiate=functools.partial(self._launcher, source, declaration, inputs),
            module=self,
        )

    def _find(self, name: str) -> tuple[Source, Declaration]:
        names = [name] if name in self._declared else []
        names = names or [each for each in self._declared if each.endswith(f"::{name}")]
        if len(names) == 1:
            return self._declared[names[0]]
        if names:
            raise InvalidArgumentError(f"{name} may be {' or '.join(names)}; give the whole name")
        raise InvalidArgumentError(
            f"there is no __global__ function {name} in {self._file_names()}; the kernels are: "
            + (", ".join(self.kernel_names) or "none")
        )

    def _struct(self, name: str, preferred_suffix: str) -> Struct:
        base, _ = parse_name(name, "Tiling")
        if name not in self._structs:
            sources = [each for each in self._project.sources if base.split("::")[-1] in each.words]
            if not sources:
                raise InvalidArgumentError(f"there is no struct {base} in {self._file_names()}")
            source = min(sources, key=lambda each: each.language != preferred_suffix)
            if source.style is Style.AICPU:
                found = self._aicpu.describe(source, name)
            else:
                library = self._build({source: launchers.for_type(source, name)}, f"struct {name}")
                [found] = read_types(library, 0, name)
            if not isinstance(found, Struct):
                raise InvalidArgumentError(f"{name} is a type, but no struct")
            self._structs[name] = found
        return self._structs[name]

    def _build_plain_kernels(self) -> None:
        """One run of the compiler serves all kernels that are no templates."""
        plain: dict[Source, list[Instance]] = {}
        for source, each in self._declared.values():
            if each.is_defined and each.template is None and not each.is_aicpu:
                plain.setdefault(source, []).append(Instance(each))
        # A kernel may be overloaded, or hidden by a condition. Then each is built when it is named,
        # and a build without launchers, which the cache remembers, shows that the source is sound.
        singly = dict.fromkeys(plain, Addition(after="// Launchers are built one by one.\n"))
        if plain and self._project.is_built(singly):
            return
        try:
            self._build_kernels(plain, None)
        except CompileError as error:
            if not plain or error.file not in (None, launchers.FILE_NAME):
                raise
            self._project.build(singly)

    def _build_kernels(self, wanted: Mapping[Source, Sequence[Instance]], what: str | None) -> None:
        additions, names = {}, list[str]()
        for source, instances in wanted.items():
            additions[source] = launchers.for_kernels(source, instances, len(names))
            names += [each.name for each in instances]
        library = self._build(additions, what)
        self._built |= {name: (library, number) for number, name in enumerate(names)}

    def _build(self, additions: Mapping[Source, Addition], what: str | None) -> Any:
        try:
            return open_library(self._project.build(additions))
        except CompileError as error:
            if what:
                text = str(error)
                if error.file == launchers.FILE_NAME:  # Its other errors follow from the first.
                    text = text[: text.find("\n", text.index("error")) + 1 or None].rstrip()
                error.args = (f"{what} of {self._file_names()} does not compile:\n{text}",)
            raise

    def _launcher(
        self, source: Source, declaration: Declaration, inputs: frozenset[str], arguments: str
    ) -> Launcher:
        instance = Instance(declaration, arguments)
        name = instance.name
        if (key := (name, inputs)) not in self._launchers:
            if name not in self._built:
                self._build_kernels({source: [instance]}, f"kernel {name}")
            library, number = self._built[name]
            self._variables.admit(source, instance, library)
            types = read_types(library, number, name)
            self._structs |= {each.name: each for each in types if isinstance(each, Struct)}
            function = lib.pg_dlsym(library, f"pg_launch_{number}".encode())
            self._launchers[key] = generated_launcher(name, function, declaration, types, inputs)
        return self._launchers[key]
