"""The code that follows an operator's kernel: an entry for each tiling key, and their table."""

from __future__ import annotations

from collections.abc import Sequence

from .._ascendc.operator_kernel import Variant
from .kernel_source import KernelSource
from .tiling_structs import TilingClasses, declarations

_NO_CUBE_UNIT = ("KERNEL_TYPE_AIC_ONLY", "KERNEL_TYPE_MIX_AIC_1_0")
_QUALIFIERS = {
    "KERNEL_TYPE_MIX_AIC_1_1": "__mix__(1, 1)",
    "KERNEL_TYPE_MIX_AIC_1_2": "__mix__(1, 2)",
}
# With this as TILING_KEY_VAR, a kernel that needs the key as a constant fails to compile.
_KEY_AT_RUN_TIME = "::pyacl::op::tiling_key()"

_ENTRY = """\
namespace pyacl_entry_{number} {{
__global__ {qualifier} void {name}({parameters}, ::pyacl::op::KernelCall pyacl_call) {{
  ::{name}{template}(
      {tensors}::pyacl::op::start_block(pyacl_call, {workspace}, {tiling}), {tiling});
}}
static uint32_t pyacl_launch(uint64_t pyacl_key, const ::pyacl::op::KernelArguments& pyacl_a) {{
  pyacl_entry_{number}::{name}<<<pyacl_a.blocks, pyacl_a.dynamic_ub_bytes, pyacl_a.stream>>>(
      {arguments}(GM_ADDR)pyacl_a.workspace, (GM_ADDR)pyacl_a.tiling,
      {{pyacl_key, pyacl_a.tiling_bytes, {has_own_struct}}});
  return ::pyacl::last_launch_status();
}}
}}
"""
_TABLE = """\
static const ::pyacl::op::KernelEntry pyacl_entries[] = {{{entries}}};
extern "C" const ::pyacl::op::KernelLibrary pyacl_kernel_library = {{
    PYACL_ABI_STAMP, {tensor_count}, {entry_count}, pyacl_entries}};
"""


def runs_on_vector_cores(variant: Variant) -> bool:
    """Return whether the emulator can run it."""
    return variant.task_type not in _NO_CUBE_UNIT


def unit_text(
    source: KernelSource, variants: Sequence[Variant], classes: TilingClasses, before: str = ""
) -> str:
    """Return the source of a library. For several variants, the key is not a constant."""
    key = f"{variants[0].key}UL" if len(variants) == 1 else _KEY_AT_RUN_TIME
    # Keys that differ in nothing else share an entry.
    numbers: dict[tuple[tuple[str, ...], str, bool], int] = {}
    rows = []
    for variant in variants:
        has_own = (
            bool(variant.tiling_struct) or f"{source.definition.type}_{variant.key}" in classes
        )
        kind = variant.template_arguments, _qualifier(source, variant), has_own
        number = numbers.setdefault(kind, len(numbers))
        rows.append(f"\n  {{{variant.key}UL, pyacl_entry_{number}::pyacl_launch}},")
    entries = "".join(_entry(source, number, *kind) for kind, number in numbers.items())
    table = _TABLE.format(
        entries="".join(rows), tensor_count=len(source.tensor_names), entry_count=len(rows)
    )
    return (
        f"{source.text(key, before, structs_text(source, classes))}"
        '#line 1 "<generated entries>"\n#undef __global__\n#define __global__ __global__\n'
        f"{entries}{table}"
    )


def structs_text(source: KernelSource, classes: TilingClasses) -> str:
    """Return the generated structs, and the macro that names GET_TILING_DATA's."""
    facts, op_type = source.facts, source.definition.type
    if facts.has_plain_structs:
        text, default = "", facts.default_struct
        remedy = "which REGISTER_NONE_TILING does not give. Use GET_TILING_DATA_WITH_STRUCT"
    else:
        text = declarations(op_type, classes)
        default = classes[op_type].name if op_type in classes else ""
        remedy = (
            "so add REGISTER_TILING_DEFAULT(Struct) to the kernel, or "
            f"REGISTER_TILING_DATA_CLASS({op_type}, Class) to the host code"
        )
    if facts.reads_default_struct and not default:
        raise source.error(f"GET_TILING_DATA needs a default tiling struct, {remedy}")
    return f"{text}#define PYACL_TILING_STRUCT {default}\n"


def _qualifier(source: KernelSource, variant: Variant) -> str:
    if not runs_on_vector_cores(variant) or "__cube__" in source.declaration.head:
        return "__cube__"
    return _QUALIFIERS.get(variant.task_type, "")


def _entry(
    source: KernelSource, number: int, arguments: Sequence[str], qualifier: str, has_own: bool
) -> str:
    count = len(source.tensor_names) + 2
    # Messages about a pointer use these names.
    written = [each.name for each in source.declaration.parameters] + [""] * count
    *tensors, workspace, tiling = names = [written[at] or f"pyacl_{at}" for at in range(count)]
    return _ENTRY.format(
        number=number,
        qualifier=qualifier,
        name=source.declaration.name,
        parameters=", ".join(f"GM_ADDR {name}" for name in names),
        template=f"<{', '.join(arguments)}>" if arguments else "",
        tensors="".join(f"{name}, " for name in tensors),
        workspace=workspace,
        tiling=tiling,
        arguments="".join(f"(GM_ADDR)pyacl_a.tensors[{at}], " for at in range(len(tensors))),
        has_own_struct=str(has_own).lower(),
    )
