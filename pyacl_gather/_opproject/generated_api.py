"""The two-stage API of an operator project, with the names and types that CANN generates."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ..errors import CompileError
from .definition import Attribute, Definition, Parameter
from .table import Row, table_source

_ARRAYS = {"int": "aclIntArray", "float": "aclFloatArray", "bool": "aclBoolArray"}
_SCALARS = {"scalar": "aclScalar", "scalar_list": "aclScalarList"}
_ATTRIBUTE_TYPES = {
    "bool": "bool ",
    "int": "int64_t ",
    "float": "double ",
    "str": "char *",
    **{f"list_{element}": f"const {array} *" for element, array in _ARRAYS.items()},
}
_STAGE_ONE_END = ["uint64_t *workspaceSize", "aclOpExecutor **executor"]
_STAGE_TWO = [
    *("void *workspace", "uint64_t workspaceSize"),
    *("aclOpExecutor *executor", "aclrtStream stream"),
]
_RESERVED = """
    workspaceSize executor alignas alignof and asm auto bitand bitor bool break case catch char
    class compl const constexpr continue decltype default delete do double else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not nullptr
    operator or private protected public register return short signed sizeof static struct switch
    template this throw true try typedef typeid typename union unsigned using virtual void volatile
    while xor
"""


@dataclass(frozen=True)
class CParameter:
    """A parameter of stage one, and what it stands for. An in-place one is input and output."""

    name: str
    #: As it stands before the name, such as ``"const aclTensor *"`` or ``"double "``.
    type: str
    #: Positions in the definition's inputs, outputs and attributes.
    input: int | None = None
    output: int | None = None
    attribute: int | None = None


def versions(definition: Definition) -> list[int]:
    """Return the versions that have an API, from 0 up. The last has every parameter."""
    numbered = [each.version for each in definition.inputs]
    return sorted({0, *numbered, *(each.version for each in definition.attributes)})


def api_name(definition: Definition, version: int = 0, *, prefix: str = "aclnn") -> str:
    """Return the name of stage two, such as ``aclnnAddCustom`` or ``aclnnAddCustomV2``."""
    return f"{prefix}{definition.type}{f'V{version}' if version else ''}"


def header_name(definition: Definition, version: int = 0, *, prefix: str = "aclnn") -> str:
    """Return the name of a version's header, such as ``aclnn_add_custom.h``."""
    name = re.sub(r"(?<=[^A-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", definition.type).lower()
    return f"{prefix}_{name}{f'_v{version}' if version else ''}.h"


def has_tensor_form(definition: Definition) -> bool:
    """Return whether ``aclnnNameTensorGetWorkspaceSize`` takes tensors in place of host arrays."""
    return any(each.host_array for each in definition.inputs)


def parameters(
    definition: Definition, version: int = 0, *, tensor_form: bool = False
) -> list[CParameter]:
    """Return the parameters of stage one in their order, without its two results."""
    taken, found = set(_RESERVED.split()), []
    for each in _as_cann_names_them(definition, tensor_form):
        # CANN's source would not compile, but an operator with its own API may have such names.
        name = each.name
        while name in taken:
            name += "_"
        taken.add(name)
        if _version_of(each, definition) <= version:
            found.append(replace(each, name=name))
    return found


def check(definition: Definition) -> None:
    """Refuse a definition for which CANN can generate no API.

    An operator whose build asks for none, as it has its own, need not pass. Ours serves it too.
    """
    problem = definition.api_problem
    ours = parameters(definition, versions(definition)[-1])
    for each, named in zip(ours, _as_cann_names_them(definition, False), strict=True):
        if each.name != named.name:
            problem = f"its API would have a parameter `{named.name}`, a name that is taken"
        if each.input is not None and each.output is not None and not named.name.endswith("Ref"):
            name = definition.inputs[each.input].name
            problem = f"{name} is both an input and an output, and so cannot be OPTIONAL"
    if problem:
        raise CompileError(f"CANN generates no API for {definition.type}: {problem}")


def headers(definition: Definition, *, prefix: str = "aclnn") -> dict[str, str]:
    """Return the name and text of each version's header."""
    return {
        header_name(definition, each, prefix=prefix): header(definition, each, prefix=prefix)
        for each in versions(definition)
    }


def header(definition: Definition, version: int = 0, *, prefix: str = "aclnn") -> str:
    """Return the text of a version's header."""
    name = api_name(definition, version, prefix=prefix)
    guard = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", f"{prefix}_{definition.type}").upper()
    guard += f"_V{version}_H_" if version else "_H_"
    prototypes = [_stage_one(name, parameters(definition, version))]
    if has_tensor_form(definition):
        listed = parameters(definition, version, tensor_form=True)
        prototypes.append(_stage_one(f"{name}Tensor", listed))
    prototypes.append(_prototype(name, _STAGE_TWO))
    return "\n".join(
        [
            f"/* Generated from the definition of {definition.type}. Change that, not this. */",
            f"#ifndef {guard}\n#define {guard}\n",
            '#include "aclnn/acl_meta.h"\n',
            '#ifdef __cplusplus\nextern "C" {\n#endif\n',
            *(f'__attribute__((visibility("default")))\n{each};\n' for each in prototypes),
            "#ifdef __cplusplus\n}\n#endif\n\n#endif\n",
        ]
    )


def source(
    definitions: Iterable[Definition],
    table: Mapping[str, Iterable[Row]] | None = None,
    *,
    embed: bool = False,
    prefix: str = "aclnn",
) -> str:
    """Return the C++ of an API library. It includes none of the generated headers.

    `table` has a package's libraries by operator type. With `embed` the API library holds them.
    """
    parts = ['#include "pyacl/op/executor.h"\n']
    for definition in definitions:
        parts.append(f"PYACL_OPERATOR({definition.type})\n")
        for version in versions(definition):
            parts += _functions(definition, version, api_name(definition, version, prefix=prefix))
        if table is not None:
            parts.append(table_source(definition.type, table[definition.type], embed=embed))
    return "\n".join(parts)


def _functions(definition: Definition, version: int, name: str) -> list[str]:
    forms = {name: parameters(definition, version)}
    # CANN declares the Tensor form for every version, and defines it only for the last.
    if has_tensor_form(definition) and version == versions(definition)[-1]:
        forms[f"{name}Tensor"] = parameters(definition, version, tensor_form=True)
    start = f"pyacl_{definition.type}, __func__"
    calls = {}
    for function, listed in forms.items():
        lists = [
            _arguments({each.input: each.name for each in listed}, len(definition.inputs)),
            _arguments({each.output: each.name for each in listed}, len(definition.outputs)),
            _arguments({each.attribute: each.name for each in listed}, len(definition.attributes)),
        ]
        arguments = ",\n      ".join([start, *lists, "workspaceSize, executor"])
        calls[_stage_one(function, listed)] = f"plan({arguments})"
    calls[_prototype(name, _STAGE_TWO)] = (
        f"run({start}, workspace, workspaceSize, executor, stream)"
    )
    return [
        f'extern "C" [[gnu::visibility("default")]] {head} {{\n  return ::pyacl::op::{call};\n}}\n'
        for head, call in calls.items()
    ]


def _arguments(names: Mapping[int | None, str], count: int) -> str:
    entries = [f'{{"{names[i]}", {names[i]}}}' if i in names else "{}" for i in range(count)]
    return f"{{{', '.join(entries)}}}"


def _stage_one(name: str, listed: list[CParameter]) -> str:
    declared = [each.type + each.name for each in listed]
    return _prototype(f"{name}GetWorkspaceSize", declared + _STAGE_ONE_END)


def _prototype(name: str, declared: list[str]) -> str:
    return f"aclnnStatus {name}(\n    " + ",\n    ".join(declared) + ")"


def _version_of(parameter: CParameter, definition: Definition) -> int:
    if parameter.attribute is not None:
        return definition.attributes[parameter.attribute].version
    if parameter.output is None and parameter.input is not None:
        return definition.inputs[parameter.input].version
    return 0


def _as_cann_names_them(definition: Definition, tensor_form: bool) -> list[CParameter]:
    """Return the parameters of the last version: inputs, attributes, and then outputs."""
    # Stage two sets the shapes of such outputs. CANN then drops the const of every tensor.
    is_reshaped = any(each.shape_depends_on_compute for each in definition.outputs)
    found = []
    for number, each in enumerate(definition.inputs):
        name = _tensor_name(each, _camel_case(each.name))
        output = each.in_place
        # An optional output stays a parameter beside the required input of its name.
        if output is not None and definition.outputs[output].kind == "optional" != each.kind:
            output = None
        kind = _tensor_type(each, name, is_reshaped)
        if each.host_array and not tensor_form:
            kind = f"const {_ARRAYS[each.host_array]} *"
        found.append(CParameter(name, kind, input=number, output=output))
    in_place = {each.output for each in found}
    found += [_for_attribute(each, number) for number, each in enumerate(definition.attributes)]
    for number, each in enumerate(definition.outputs):
        name = _camel_case(each.name)
        if each.in_place is None:
            name = "out" if len(definition.outputs) == 1 else f"{name}Out"
        name = _tensor_name(each, name)
        if number not in in_place:
            found.append(CParameter(name, _tensor_type(each, name, is_reshaped), output=number))
    return found


def _for_attribute(attribute: Attribute, number: int) -> CParameter:
    kind = _ATTRIBUTE_TYPES[attribute.type]
    # Only a pointer can be left out.
    suffix = "Optional" if kind.endswith("*") and not attribute.is_required else ""
    return CParameter(_camel_case(attribute.name) + suffix, kind, attribute=number)


def _tensor_name(parameter: Parameter, stem: str) -> str:
    is_optional = parameter.kind == "optional"
    return stem + "Ref" * (parameter.in_place is not None) + "Optional" * is_optional


def _tensor_type(parameter: Parameter, name: str, is_reshaped: bool) -> str:
    if parameter.form in _SCALARS:
        return f"const {_SCALARS[parameter.form]} *"
    if parameter.kind == "dynamic":
        return "aclTensorList *" if name.endswith("Ref") else "const aclTensorList *"
    return "aclTensor *" if name.endswith("Ref") or is_reshaped else "const aclTensor *"


def _camel_case(name: str) -> str:
    return name[0].lower() + re.sub(r"_(.?)", lambda found: found[1].upper(), name[1:])
