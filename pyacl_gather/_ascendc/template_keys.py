"""The ``ASCENDC_TPL_*`` declarations of an operator's kernel: which keys mean which arguments."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .data_types import CONSTANTS, cpp_type
from .tokens import Tokens, closing, evaluate, spell, split

#: ASCENDC_TPL_INPUT(i) and ASCENDC_TPL_OUTPUT(i) are these plus i.
INPUT_BIAS, OUTPUT_BIAS = 100_000_000, 900_000_000

_NAMES = {"true": 1, "false": 0, **{f"C_{name}": value for name, value in CONSTANTS.items()}}
_RANGE, _LIST, _MIX = range(3)

#: Its kind, and the tokens of each argument.
_Macro = tuple[str, list[list[str]]]


class Field(NamedTuple):
    """A template parameter. The first takes a key's lowest bits."""

    name: str
    #: As in its macro: DTYPE, DATATYPE, FORMAT, UINT, BOOL or SHARED_KERNEL_TYPE.
    kind: str
    bits: int
    values: Sequence[int]
    #: ASCENDC_TPL_INPUT(i) or ASCENDC_TPL_OUTPUT(i), if it has that parameter's dtype or format.
    tie: int | None

    def spell(self, value: int) -> str:
        """Return a value as a template argument."""
        if self.kind != "DATATYPE":
            return str(value)
        return cpp_type(value).replace("int4b_t", "AscendC::int4b_t")


class Selection(NamedTuple):
    """One ASCENDC_TPL_ARGS_SEL."""

    values: Mapping[str, Sequence[int]]
    task_type: int | None
    tiling_struct: str


class TemplateKeys:
    """Raises ValueError for declarations that CANN's build refuses."""

    def __init__(self, declaration: Tokens, selections: Tokens) -> None:
        """Take what stands in the parentheses of ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL."""
        self.fields = [_field(kind, parts) for kind, parts in _macros(declaration) if parts]
        if (bits := sum(field.bits for field in self.fields)) > 64:
            raise ValueError(f"ASCENDC_TPL_ARGS_DECL needs {bits} bits, but a tiling key has 64")
        # For CANN an ASCENDC_TPL_ARGS_SEL lasts until the next, wherever its bracket closes.
        groups: list[list[_Macro]] = [[]]
        for macro in _macros(selections):
            if macro[0] == "ARGS":
                groups.append([])
            else:
                groups[-1].append(macro)
        self.selections = [self._selection(group) for group in groups if group]
        for (a, first), (b, second) in itertools.combinations(enumerate(self.selections, 1), 2):
            if all(set(first.values[name]) & set(each) for name, each in second.values.items()):
                raise ValueError(f"ASCENDC_TPL_ARGS_SEL number {a} and {b} share a combination")

    def keys(self) -> Iterator[int]:
        """Yield every selected key."""
        shifts = list(itertools.accumulate((field.bits for field in self.fields), initial=0))
        for selection in self.selections:
            parts = (
                [_code(field, value) << shift for value in selection.values[field.name]]
                for field, shift in zip(self.fields, shifts, strict=False)
            )
            yield from map(sum, itertools.product(*parts))

    def decode(self, key: int) -> list[int] | None:
        """Return the value of each field, or None if no values give this key."""
        values = []
        for field in self.fields:
            key, code = divmod(key, 1 << field.bits)
            if field.kind == "UINT" and code >= len(field.values):
                return None
            values.append(field.values[code] if field.kind == "UINT" else code)
        return None if key else values

    def selection_of(self, values: Sequence[int]) -> Selection | None:
        """Return the selection that has these values."""
        pairs = list(zip(self.fields, values, strict=True))
        having = (s for s in self.selections if all(v in s.values[f.name] for f, v in pairs))
        return next(having, None)

    def _selection(self, macros: list[_Macro]) -> Selection:
        fields = {field.name: field for field in self.fields}
        values, task_type, tiling_struct = {}, None, ""
        for kind, parts in macros:
            if kind == "TILING_STRUCT":
                tiling_struct = ", ".join(map(spell, parts))
            elif kind == "KERNEL_TYPE":
                task_type = _numbers("ASCENDC_TPL_KERNEL_TYPE_SEL", parts)[0]
            elif kind != "DETERMINISTIC":  # It only chooses among builds, and we make them all.
                name = parts[0][0].strip('"')
                values[name] = _selected(
                    f"ASCENDC_TPL_{kind}_SEL({name})", kind, fields.get(name), parts[1:]
                )
        if missing := [name for name in fields if name not in values]:
            raise ValueError(f"an ASCENDC_TPL_ARGS_SEL has no values for {', '.join(missing)}")
        return Selection(values, task_type, tiling_struct)


def _macros(tokens: Tokens) -> Iterator[_Macro]:
    """Yield what template_argument.h has made of the macros in a list."""
    for at, token in enumerate(tokens):
        if token.startswith("pyacl_") and tokens[at + 1 : at + 2] == ["("]:
            arguments = split(tokens[at + 2 : closing(tokens, at + 1)])
            yield token.removeprefix("pyacl_"), list(filter(None, arguments))


def _field(kind: str, parts: list[list[str]]) -> Field:
    name = parts[0][0].strip('"')
    where = f"ASCENDC_TPL_{kind}_DECL({name})"
    numbers = _numbers(where, parts[1:])
    if kind == "UINT":
        bits, values = numbers[0], _expanded(where, numbers[1:])
        if len(values) > 1 << min(bits, 64):
            raise ValueError(f"{where} has {len(values)} values, which do not fit in {bits} bits")
        return Field(name, kind, bits, values, None)
    bits, values = 1 if kind == "BOOL" else 8, [each for each in numbers if each < INPUT_BIAS]
    if too_large := [each for each in values if each >> bits]:
        raise ValueError(f"{where} has the value {too_large[0]}, but its limit is {2**bits - 1}")
    return Field(name, kind, bits, values, next((n for n in numbers if n >= INPUT_BIAS), None))


def _selected(where: str, kind: str, field: Field | None, parts: list[list[str]]) -> list[int]:
    if field is None or field.kind != kind:
        raise ValueError(f"{where} has no declaration of its kind in ASCENDC_TPL_ARGS_DECL")
    numbers = _numbers(where, parts)
    values = _expanded(where, numbers) if kind == "UINT" else numbers
    if undeclared := set(values).difference(field.values):
        raise ValueError(f"{where} has the value {min(undeclared)}, which its declaration lacks")
    return values


def _numbers(where: str, parts: list[list[str]]) -> list[int]:
    numbers = []
    for part in parts:
        value = evaluate(part[-1:] if "::" in part else part, _NAMES)
        # CANN takes the digits out of the text, so a constant named after its value works.
        digits = re.findall(r"\d+", spell(part))
        if value is None and len(digits) != 1:
            raise ValueError(f"{where} has {spell(part)}; CANN takes only numbers and macros there")
        numbers.append(int(digits[0]) if value is None else value)
    if not numbers:
        raise ValueError(f"{where} has no values")
    return numbers


def _expanded(where: str, numbers: list[int]) -> list[int]:
    """Return the values that follow an ASCENDC_TPL_UI_ flag."""
    if len(numbers) < 2 or numbers[0] not in (_RANGE, _LIST, _MIX):
        raise ValueError(f"{where} needs ASCENDC_TPL_UI_LIST, _RANGE or _MIX, and then values")
    flag, *values = numbers
    if flag != _LIST:
        count, *rest = values
        if len(rest) < 2 * count:
            raise ValueError(f"{where} announces {count} ranges, but has {len(rest)} bounds")
        ranges = [range(rest[2 * at], rest[2 * at + 1] + 1) for at in range(count)]
        if sum(each.stop - each.start for each in ranges) > 1 << 20:
            raise ValueError(f"{where} has more than {1 << 20} values; narrow its ranges")
        values = [*itertools.chain(*ranges), *rest[2 * count :] * (flag == _MIX)]
    if len(set(values)) != len(values):
        raise ValueError(f"{where} has a value twice")
    return values


def _code(field: Field, value: int) -> int:
    return field.values.index(value) if field.kind == "UINT" else value
