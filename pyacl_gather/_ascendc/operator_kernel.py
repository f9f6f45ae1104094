"""What an operator's kernel says of its tiling keys, task types and tiling structs.

CANN learns this from the preprocessed text, before it knows a key, and so do we. The tokens are
those that pyacl/op/kernel.h leaves under ASCENDC_TPL_PRE.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .data_types import cpp_type
from .lexer import tokenize
from .template_keys import TemplateKeys
from .tokens import Tokens, closing, evaluate, spell, split

#: What TILING_KEY_VAR is while the keys are not known.
UNKNOWN_KEY = "g_tilingKey"

_DECIMAL = re.compile(r"(0|[1-9]\d*)[uUlL]*")
# By their numbers in ASCENDC_TPL_KERNEL_TYPE_SEL.
_TASK_TYPES = {
    0: "KERNEL_TYPE_AIV_ONLY",
    1: "KERNEL_TYPE_AIC_ONLY",
    4: "KERNEL_TYPE_MIX_AIV_1_0",
    5: "KERNEL_TYPE_MIX_AIC_1_0",
    6: "KERNEL_TYPE_MIX_AIC_1_1",
    7: "KERNEL_TYPE_MIX_AIC_1_2",
}
_MACROS = (
    *("KERNEL_TASK_TYPE_DEFAULT", "KERNEL_TASK_TYPE", "ASCENDC_TPL_ARGS_DECL", "ASCENDC_TPL_SEL"),
    *("REGISTER_TILING_DEFAULT", "REGISTER_TILING_FOR_TILINGKEY", "GET_TILING_DATA"),
)
_INVALID_KEY = 2**64 - 1


class NoKernelError(LookupError):
    """A kernel has no code for a tiling key."""


class Variant(NamedTuple):
    """How the kernel runs for one tiling key."""

    key: int
    template_arguments: tuple[str, ...]
    #: Empty unless the kernel names one.
    task_type: str
    #: Empty unless another than the default is registered for the key.
    tiling_struct: str


class KernelFacts:
    """Raises ValueError for what CANN's build refuses."""

    def __init__(self, tokens: Tokens) -> None:
        calls: dict[str, list[Tokens]] = {name: [] for name in _MACROS}
        for at, token in enumerate(tokens):
            if token in calls and tokens[at + 1 : at + 2] == ["("]:
                calls[token].append(tokens[at + 2 : closing(tokens, at + 1)])
        self.listed_keys, self._unreadable_keys = tested_keys(tokens)
        declared, selected = calls["ASCENDC_TPL_ARGS_DECL"], calls["ASCENDC_TPL_SEL"]
        self.template = TemplateKeys(declared[0], selected[0]) if declared and selected else None
        self.reads_default_struct = bool(calls["GET_TILING_DATA"])

        defaults = list(dict.fromkeys(map(spell, calls["REGISTER_TILING_DEFAULT"])))
        if len(defaults) > 1:
            raise ValueError(f"REGISTER_TILING_DEFAULT names {' and '.join(defaults)}; keep one")
        self.default_struct = defaults[0] if defaults else ""
        #: Whether its tiling data is plain C++, and not made from BEGIN_TILING_DATA_DEF.
        self.has_plain_structs = bool(defaults) or "REGISTER_NONE_TILING" in tokens
        self._structs = list(map(_condition_and_struct, calls["REGISTER_TILING_FOR_TILINGKEY"]))
        selections = self.template.selections if self.template else []
        if not defaults and (self._structs or any(each.tiling_struct for each in selections)):
            raise ValueError("a struct for some tiling keys needs a REGISTER_TILING_DEFAULT too")

        # CANN passes over the types of other chips, so one file can serve several.
        types = (each[0] for each in calls["KERNEL_TASK_TYPE_DEFAULT"] if _is_task_type(each))
        self._default_type = ["", *types][-1]
        pairs = (split(each) for each in calls["KERNEL_TASK_TYPE"])
        self._types = {evaluate(key, {}): name[0] for key, name in pairs if _is_task_type(name)}

    def all_keys(self) -> Sequence[int]:
        """Return all that CANN would build."""
        return list(self.template.keys()) if self.template else self.listed_keys or [0]

    def variant(self, key: int) -> Variant:
        """Raise NoKernelError, which completes "the kernel ...", for a key that CANN leaves out."""
        if self.template:
            return self._template_variant(self.template, key)
        if key not in self.all_keys():
            raise NoKernelError(self._why_not(key))
        return Variant(key, (), self._task_type(key), self.struct_of(key))

    def struct_of(self, key: int) -> str:
        """Return what REGISTER_TILING_FOR_TILINGKEY gives a key, unless that is the default."""
        found = [name for test, name in self._structs if evaluate(test, {"TILING_KEY_VAR": key})]
        if len(names := dict.fromkeys(found)) > 1:
            raise ValueError(
                f"REGISTER_TILING_FOR_TILINGKEY gives tiling key {key} both {' and '.join(names)}"
            )
        return found[0] if found and found[0] != self.default_struct else ""

    def _template_variant(self, template: TemplateKeys, key: int) -> Variant:
        if (values := template.decode(key)) is None or (
            key == _INVALID_KEY and not template.selection_of(values)
        ):
            cause = (
                "is INVALID_TILING_KEY, so an argument is not"
                if key == _INVALID_KEY
                else "stands for no arguments that are"
            )
            raise NoKernelError(
                f"has no instance for tiling key {key}, which {cause} in ASCENDC_TPL_ARGS_DECL. "
                "Give GET_TPL_TILING_KEY the declared values, in their order"
            )
        pairs = list(zip(template.fields, values, strict=True))
        if (selection := template.selection_of(values)) is None:
            named = ", ".join(f"{field.name}={field.spell(value)}" for field, value in pairs)
            raise NoKernelError(
                f"has no instance for tiling key {key}, which stands for {named}. Add that "
                "combination to ASCENDC_TPL_SEL"
            )
        shared = (value for field, value in pairs if field.kind == "SHARED_KERNEL_TYPE")
        number = next(shared, selection.task_type)
        task_type = self._task_type(key) if number is None else _TASK_TYPES.get(number, "")
        struct = "" if selection.tiling_struct == self.default_struct else selection.tiling_struct
        return Variant(key, tuple(field.spell(value) for field, value in pairs), task_type, struct)

    def _task_type(self, key: int) -> str:
        if self._types and key not in self._types and not self._default_type:
            raise ValueError(
                f"KERNEL_TASK_TYPE does not cover tiling key {key}; add a KERNEL_TASK_TYPE_DEFAULT"
            )
        return self._types.get(key, self._default_type)

    def _why_not(self, key: int) -> str:
        listed = ", ".join(map(str, self.listed_keys))
        text = f"has no branch for tiling key {key}"
        text += f", only for {listed}" if listed else ". It tests none, so its only key is 0"
        if self._unreadable_keys:
            return (
                f"{text}. CANN finds a key only as a decimal number or a macro for one, which "
                f"TILING_KEY_IS({self._unreadable_keys[0]}) is not"
            )
        return f"{text}. Add a branch with TILING_KEY_IS({key}), or set another key"


def spellings(value: int) -> set[str]:
    """Return the ways in which a build option may name a template argument."""
    task_type = _TASK_TYPES.get(value, "").replace("KERNEL_TYPE_", "ASCENDC_TPL_")
    return {str(value), cpp_type(value), task_type, {0: "false", 1: "true"}.get(value, "")}


def tested_keys(tokens: Tokens) -> tuple[list[int], list[str]]:
    """Return the keys of TILING_KEY_IS and TILING_KEY_LIST, and the texts that are no number."""
    tested = list(_tested(tokens))
    numbers = (_DECIMAL.fullmatch(text) for text in tested)
    others = [text for text in tested if not _DECIMAL.fullmatch(text)]
    return sorted({int(number[1]) for number in numbers if number}), others


def _tested(tokens: Tokens) -> Iterator[str]:
    for at, token in enumerate(tokens):
        if token == UNKNOWN_KEY and tokens[at + 1 : at + 3] == ["==", "("]:
            yield spell(tokens[at + 3 : closing(tokens, at + 2)])


def _is_task_type(tokens: Tokens) -> bool:
    if not (name := spell(tokens)).startswith("KERNEL_TYPE_"):
        raise ValueError(f"{name} is no kernel type; use one such as KERNEL_TYPE_AIV_ONLY")
    return name in _TASK_TYPES.values()


def _condition_and_struct(tokens: Tokens) -> tuple[Tokens, str]:
    test = tokenize(tokens[0][1:-1]) if tokens[1:2] == [","] and tokens[0][0] == '"' else []
    # CANN gives it to the preprocessor alone, for which any other name is 0.
    test = ["0" if word.isidentifier() and word != "TILING_KEY_VAR" else word for word in test]
    if evaluate(test, {"TILING_KEY_VAR": 1}) is None:
        raise ValueError(
            f"REGISTER_TILING_FOR_TILINGKEY({spell(tokens)}) needs a condition in quotes, such as "
            '"TILING_KEY_VAR == 1", and a struct'
        )
    return test, spell(tokens[2:])
