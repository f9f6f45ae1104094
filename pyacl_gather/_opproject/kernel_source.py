"""An operator's kernel, as it reads for one column of the definition."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from .._ascendc.data_types import CONSTANTS, cpp_type
from .._ascendc.operator_kernel import (
    UNKNOWN_KEY,
    KernelFacts,
    NoKernelError,
    Variant,
    spellings,
    tested_keys,
)
from .._ascendc.scanning import Declaration, find_kernels
from .._ascendc.template_keys import INPUT_BIAS, OUTPUT_BIAS, Field
from .._ascendc.tokens import spell
from .._text import source_text
from .._toolchain.operator_kernel import KEY_OPTIONS, KernelCompiler
from .._toolchain.preprocessor import quoted
from .._warnings import warn
from ..errors import CompileError
from .definition import Definition
from .kernel_files import find_kernel_file, include_options
from .project import Project

_KEY_IN_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(?:el)?if\b.*TILING_KEY_.*", re.MULTILINE)
_KEY_TEST = re.compile(r"TILING_KEY_(?:IS|LIST)\s*\([\w\s,]*\)|TILING_KEY_VAR\s*==\s*(\w+)")
_NUMBER_TYPE = re.compile(r"u?int(16|32|64)_t|int8_t|int|float|half|bfloat16_t|double|bool")


def kernel_compiler(project: Project, definition: Definition) -> KernelCompiler:
    """Return the compiler for all of an operator's variants."""
    options = [*project.kernel_options(definition.type), *include_options(project)]
    path = find_kernel_file(project, definition)
    return KernelCompiler(path, project.arch, options, project.environment)


class KernelSource:
    """Raises CompileError for a kernel that does not fit its definition."""

    def __init__(self, compiler: KernelCompiler, definition: Definition, column: int) -> None:
        self.compiler, self.definition, self.column = compiler, definition, column
        self._text = source_text(compiler.path.read_bytes())
        self._survey = self.text(UNKNOWN_KEY, "#define ASCENDC_TPL_PRE\n")
        read = compiler.preprocess(self._survey)
        self.tokens = read.tokens
        with self._as_compile_error():
            self.declaration = self._find_function()
            self.facts = KernelFacts(self.tokens)
            self._require_parameters()
            self._require_template()
        if not self.facts.listed_keys and not self.facts.template:
            self._add_keys_of_directives(read.headers)

    @property
    def tensor_names(self) -> list[str]:
        """The kernel's parameters before `workspace`, as the definition has them."""
        definition = self.definition
        has_shapes = any(each.shape_depends_on_compute for each in definition.outputs)
        names = [each.name for each in (*definition.inputs, *definition.outputs)]
        return [*names, *["output_shapes"] * has_shapes]

    def text(self, key: str, before: str = "", structs: str = "") -> str:
        """Return the kernel's file, after its macros, `before`, our header and `structs`."""
        macros = {
            **CONSTANTS,
            **self._column_macros(),
            "TILING_KEY_VAR": key,
            "ASCENDC_TPL_KERNEL": 1,
        }
        lines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        return (
            f'#line 1 "<operator macros>"\n{lines}'
            "#ifndef DETERMINISTIC_MODE\n#define DETERMINISTIC_MODE 0\n#endif\n"
            f"{before}#include <pyacl/op/kernel.h>\n{structs}"
            f"#line 1 {quoted(self.compiler.path)}\n{self._text}\n\n"
        )

    def variants(self) -> list[Variant]:
        """Return all that CANN would build for this column."""
        with self._as_compile_error():
            keys = [key for key in self.facts.all_keys() if not self._misfit(key)]
        return list(map(self.variant, keys))

    def variant(self, key: int) -> Variant:
        """Return how the kernel runs for a key, or raise NoKernelError."""
        try:
            with self._as_compile_error():
                variant = self.facts.variant(key)
                if misfit := self._misfit(key):
                    raise NoKernelError(misfit)
        except NoKernelError as error:
            name = self.declaration.name
            raise NoKernelError(f"the kernel {name} in {self.compiler.path} {error}") from None
        return variant

    def error(self, text: str) -> CompileError:
        """Return an error about the kernel's file."""
        error = CompileError(f"{self.compiler.path}: error: {text}")
        error.file = str(self.compiler.path)
        return error

    @contextlib.contextmanager
    def _as_compile_error(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, NoKernelError) as error:
            # A header that is missing would be the true cause.
            self.compiler.require_preprocessable(self._survey)
            if isinstance(error, NoKernelError):
                raise
            raise self.error(str(error)) from None

    def _column_macros(self) -> dict[str, object]:
        macros: dict[str, object] = {}
        for each in (*self.definition.inputs, *self.definition.outputs):
            name, dtype = each.name.upper(), each.dtypes[self.column]
            name += "_REF" * (f"DTYPE_{name}" in macros)
            macros[f"DTYPE_{name}"] = cpp_type(dtype)
            macros[f"ORIG_DTYPE_{name}"] = dtype
            macros[f"FORMAT_{name}"] = each.formats[self.column]
        return {name: value for name, value in macros.items() if name.isidentifier()}

    def _find_function(self) -> Declaration:
        wanted = self.definition.kernel_function
        kernels = [each for each in find_kernels(self.tokens).values() if each.is_defined]
        if found := next((each for each in kernels if each.name == wanted), None):
            return found
        if "__global__" in self.tokens and not kernels:
            # A stray bracket may hide it, which the compiler says better.
            self.compiler.library(self.text("0UL"))
        others = f", only {', '.join(each.name for each in kernels)}" if kernels else ""
        raise ValueError(
            f"it defines no __global__ function {wanted} for the operator {self.definition.type}"
            f"{others}. Rename the kernel, or name it in the definition with "
            'ExtendCfgInfo("opInterface.value", ...)'
        )

    def _require_parameters(self) -> None:
        kernel, wanted = self.declaration, [*self.tensor_names, "workspace", "tiling"]
        spare = len(kernel.parameters) - len(wanted)
        may_have_defaults = spare > 0 and "=" in kernel.head
        if spare and not may_have_defaults and "..." not in kernel.head:
            names = ", ".join(each.name or "?" for each in kernel.parameters)
            raise ValueError(
                f"the kernel {kernel.name} has {len(kernel.parameters)} parameters ({names}), but "
                f"the definition of {self.definition.type} calls for {len(wanted)}: "
                f"{', '.join(wanted)}"
            )
        for each in kernel.parameters[: len(wanted)]:
            if each.type and _NUMBER_TYPE.fullmatch(each.type[0]):
                raise ValueError(
                    f"the parameter {each.name} of the kernel {kernel.name} is {spell(each.type)}, "
                    "but an operator's kernel gets only GM_ADDR. Cast a pointer in the body, and "
                    "pass a value in the tiling data"
                )

    def _require_template(self) -> None:
        kernel, template = self.declaration, self.facts.template
        fields, parameters = template.fields if template else [], kernel.template or ()
        needed = sum(not each.default for each in parameters)
        if not needed <= len(fields) <= len(parameters) and "..." not in kernel.head:
            given = f"ASCENDC_TPL_ARGS_DECL has {len(fields)}"
            missing = "it includes no ASCENDC_TPL_ARGS_DECL with an ASCENDC_TPL_SEL"
            raise ValueError(
                f"the kernel {kernel.name} has {len(parameters)} template parameters, but "
                f"{given if template else missing}"
            )
        for field in fields:
            self._tied_value(field)

    def _tied_value(self, field: Field) -> tuple[str, int] | None:
        """Return the parameter whose dtype or format a field must be, and its value here."""
        if field.tie is None or field.kind not in ("DATATYPE", "FORMAT"):
            return None
        is_output = field.tie >= OUTPUT_BIAS
        side = self.definition.outputs if is_output else self.definition.inputs
        if (index := field.tie - (OUTPUT_BIAS if is_output else INPUT_BIAS)) >= len(side):
            raise ValueError(
                f"{field.name} has ASCENDC_TPL_{'OUTPUT' if is_output else 'INPUT'}({index}), but "
                f"{self.definition.type} has only {len(side)}"
            )
        values = side[index].dtypes if field.kind == "DATATYPE" else side[index].formats
        return side[index].name, values[self.column]

    def _misfit(self, key: int) -> str:
        """Say why a key of the kernel's is not built for this column, if it is not."""
        template = self.facts.template
        pairs = (
            list(zip(template.fields, template.decode(key) or (), strict=False)) if template else []
        )
        for option in self.compiler.options:
            if option.startswith(KEY_OPTIONS) and not _allows(option, key, pairs):
                return f"is not built for tiling key {key}, because of the option {option}"
        for field, value in pairs:
            if (tied := self._tied_value(field)) and tied[1] != value:
                return (
                    f"has no instance for tiling key {key} here: the key has {field.name}="
                    f"{field.spell(value)}, but ASCENDC_TPL_ARGS_DECL ties that to {tied[0]}, "
                    f"which has {field.spell(tied[1])}"
                )
        return ""

    def _add_keys_of_directives(self, headers: Sequence[str]) -> None:
        """Take the keys of a kernel that tests them only in #if."""
        texts = [self._text, *(source_text(Path(each).read_bytes()) for each in headers)]
        lines = "\n".join(_KEY_IN_DIRECTIVE.findall("\n".join(texts).replace("\\\n", "")))
        tests = [f"TILING_KEY_IS({m[1]})" if m[1] else m[0] for m in _KEY_TEST.finditer(lines)]
        after = self.compiler.preprocess(self._survey, " ".join(tests)).after if tests else []
        if keys := [key for key in tested_keys(after)[0] if key]:
            self.facts.listed_keys = [0, *keys]
            warn(
                f"{self.compiler.path} tests its tiling keys only in #if, where CANN's build does "
                f"not find them. Also write each as a statement: TILING_KEY_IS({keys[0]});"
            )


def _allows(option: str, key: int, arguments: Sequence[tuple[Field, int]]) -> bool:
    """Read ``--tiling_key=1,2`` or ``--kernel-template-input=T=float;N=1,8``."""
    name, _, text = option.partition("=")
    if name == "--tiling_key":
        return str(key) in re.findall(r"\d+", text)
    parts = (each.partition("=") for each in text.strip("'\"").split(";"))
    allowed = {name.strip(): re.findall(r"\w+", values) for name, _, values in parts if name}
    if unknown := allowed.keys() - {field.name for field, _ in arguments}:
        raise ValueError(f"{option} names {min(unknown)}, which ASCENDC_TPL_ARGS_DECL lacks")
    return all(
        not spellings(value).isdisjoint(allowed[field.name])
        for field, value in arguments
        if field.name in allowed
    )
