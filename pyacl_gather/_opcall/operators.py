"""An operator that can be called, and the checks that its stage one does not make."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from .._toolkit.extension import fast_path, ffi, lib
from .._toolkit.packages import package_settings
from ..errors import (
    BAD_OPERATOR_ARGUMENT,
    AclError,
    ArgumentTypeError,
    ClosedError,
    InvalidArgumentError,
    UnsupportedError,
)
from ..runtime import core, registers
from ..runtime.device import Device
from ..runtime.lifecycle import running
from ..runtime.view import HasView, View
from . import catalog
from .prototypes import STAGE_ONE, Prototype
from .roles import (
    GATHERS,
    IN_PLACE,
    KNOWN,
    SCATTERS,
    TENSOR,
    TENSOR_LIST,
    WITH_COMPLETE_KEY,
    Signature,
    tensor_roles,
)
from .values import ABSENT, NUMBER, VALUE_TYPES, as_tensor, members, require_present

MOST_PARAMETERS = 250
_T = TypeVar("_T")

#: A call's tensors in the C order, under names such as ``self``, or ``x[0]`` in a list.
Tensors = dict[str, View | None]


class Arguments(NamedTuple):
    """A call's arguments, as the native core takes them."""

    tensors: Tensors
    values: list[int]


class Operator(Signature):
    """An operator's two C functions and its parameters. Without `roles`, its header tells them."""

    def __init__(self, found: catalog.Found, roles: dict[str, str] | None = None) -> None:
        prototype, (stage_one, stage_two), package = found
        self.name = name = prototype.name
        self.parameters = prototype.parameters
        self.is_known = name in KNOWN and package is None and roles is None
        #: Whether its executors may point into other descriptors than those that it is given.
        self.has_own_descriptors = package is not None and package.creates_descriptors()
        self.roles = roles or tensor_roles(prototype, self.is_known)
        super().__init__(self.roles, allows_in_place=not self.is_known or name in IN_PLACE)
        if len(self.parameters) > MOST_PARAMETERS:
            raise UnsupportedError(
                f"{name} has {len(self.parameters)} parameters, but the most is {MOST_PARAMETERS}"
            )
        self._words = ffi.new("pg_word[]", _words(prototype))
        self._names = ffi.new(
            "char*[]", [lib.pg_intern(each.name.encode()) for each in self.parameters]
        )
        self._traits = ffi.new("pg_operator_traits*")
        self._traits.has_complete_key = self.is_known and name in WITH_COMPLETE_KEY
        self._traits.may_set_shapes = not self.is_known
        self._traits.parameter_names = self._names
        self._traits.base = {
            "name": lib.pg_intern(name.encode()),
            "stage_one_name": lib.pg_intern((name + STAGE_ONE).encode()),
            "stage_one": stage_one,
            "stage_two": stage_two,
            "kinds": lib.pg_intern(_kinds(prototype, self.roles).encode()),
            "format_follows_rank": not self.is_known,
            "takes_indices": name in GATHERS | SCATTERS,
            "word_count": len(self._words),
            "words": self._words,
        }
        self.native = ffi.addressof(self._traits, "base")

    def convert(self, args: Sequence[object]) -> Arguments:
        """Convert arguments that are in the C order."""
        if len(args) != len(self.parameters):
            names = ", ".join(each.name for each in self.parameters)
            raise ArgumentTypeError(
                f"{self.name} takes {len(self.parameters)} arguments ({names}), but got {len(args)}"
            )
        tensors: Tensors = {}
        values: list[int] = []
        items: list[int] = []  # What the values point to lies behind them.
        value_count = sum(each.type != TENSOR for each in self.parameters)
        for (name, ctype, _), value in zip(self.parameters, args, strict=True):
            if ctype in (TENSOR, TENSOR_LIST):
                tensors.update(given := self.tensors_of(name, ctype, value))
                if ctype == TENSOR_LIST:
                    values.append(ABSENT if value is None else len(given))
            elif (value_type := VALUE_TYPES[ctype]).kind == NUMBER:
                values += value_type.encode(value, name)
            elif value is None:
                if self.is_known and self.name != "aclnnClamp":  # Its limits are optional.
                    require_present(value, name, "a number")
                values.append(ABSENT)
            else:
                values.append(value_count + len(items))
                items += value_type.encode(value, name)
        return Arguments(tensors, values + items)

    def tensors_of(self, name: str, ctype: str, value: object) -> Tensors:
        """Convert the argument for a tensor or a tensor list."""
        if value is None and not self.is_known:
            return {name: None} if ctype == TENSOR else {}
        given = {name: value} if ctype == TENSOR else members(value, name, "DeviceArrays")
        return {each: self._tensor(array, each) for each, array in given.items()}

    def check_tensors(self, tensors: Tensors) -> Device | None:
        """Like `check`, where tensors may be absent or in lists. Without any there is no device."""
        present = {name: tensor for name, tensor in tensors.items() if tensor is not None}
        roles = {name: self.roles[name.partition("[")[0]] for name in present}
        signature = Signature(roles, allows_in_place=self._allows_in_place)
        return signature.check(list(present.values())) if present else None

    def launch(self, tensors: Sequence[View], integers: list[int], stream: Any, rule: Any) -> None:
        """Run both stages, if the parameters are checked tensors and integers alone.

        `stream` is a native handle. Unless `rule` is null, the second tensor is checked by it.
        """
        natives = [tensor.native for tensor in tensors]
        device_id, label = tensors[0].block.device._id, core.label(self.name)
        try:
            arguments = (self.native, device_id, natives, integers, rule)
            core.call(lib.pg_operator_call, *arguments, stream, label)
        except InvalidArgumentError as error:
            given = {True: iter(tensors), False: iter(integers)}
            self.add_call(error, [next(given[each.type == TENSOR]) for each in self.parameters])
            raise

    def remember(
        self,
        what: object,
        args: Sequence[object],
        values: list[int],
        *,
        results: object = None,
        rule: Any = ffi.NULL,
    ) -> None:
        """After a call has succeeded: let ``fast_path.repeat(what, stream, *args)`` make its like.

        The arrays in `args`, also those in lists, are the tensors in their order. If a tensor is
        None, `args` must be in the C order. Nothing is known of what other operators make of their
        addresses.

        `results` makes the last tensors new arrays instead. A `blank_view` with its dtype gives
        one. A list of such pairs gives a tuple, and has None for a tensor that is absent.
        """
        if self.is_known:
            fast_path.remember(what, self.name, self.native, values, results, rule, *args)

    def recover(self, error: AclError) -> bool:
        """After stage one has failed: remove the cause, and return whether to try again."""
        return False

    def run(self, stages: Callable[[], _T], args: Sequence[object]) -> _T:
        """Return what `stages` does, which calls stage one on these arguments."""
        running()._toolkit.uses_operators = True
        while True:
            try:
                return stages()
            except AclError as error:
                if not self.recover(error):
                    if error.call and error.call.startswith(self.name):
                        self.add_call(error, args)
                    raise

    def add_call(self, error: Exception, args: Sequence[object]) -> None:
        """Add the arguments to stage one's refusal, because CANN's own text may omit them."""
        pairs = zip(self.parameters, args, strict=True)
        listed = ", ".join(f"{each.name}={_brief(value)}" for each, value in pairs)
        error.args = (f"{error.args[0]}\n  The call was {self.name}({listed}).",)

    def _tensor(self, value: object, name: str) -> View:
        try:
            view = as_tensor(value, name)
        except ClosedError as error:
            raise ClosedError(f"{name}: {error}") from None
        if not self.is_known:
            self._require_contiguous(view, name)
        return view

    def _require_contiguous(self, view: View, name: str) -> None:
        if not view.layout.is_contiguous:
            raise InvalidArgumentError(
                f"{name} is not contiguous ({view} with strides {view.byte_strides}), and "
                f"{self.name} may ignore strides; pass {name}.copy()",
                code=BAD_OPERATOR_ARGUMENT,
            )


class _Replacement(Operator):
    """A custom package's operator under a name that `gather` or its family calls."""

    def __init__(self, found: catalog.Found) -> None:
        super().__init__(found)
        original = catalog.built_in(self.name) or found.prototype
        types = [[each.type for each in one.parameters] for one in (original, found.prototype)]
        self._has_other_types = types[0] != types[1]
        self._original_roles = tensor_roles(original, is_known=True).values()

    def check(self, tensors: Sequence[View]) -> Device:
        if self._has_other_types:
            raise UnsupportedError(
                f"a custom package replaces {self.name} with an operator that has other "
                "parameters; call that with aclnn.call, or take it off ASCEND_CUSTOM_OPP_PATH"
            )
        for name, view in zip(self.tensor_names, tensors, strict=True):
            self._require_contiguous(view, name)
        roles = dict(zip(self.tensor_names, self._original_roles, strict=True))
        return Signature(roles).check(tensors)


def _kinds(prototype: Prototype, roles: dict[str, str]) -> str:
    letters = []
    for name, ctype, _ in prototype.parameters:
        if name in roles:
            letters.append(roles[name].upper() if ctype == TENSOR_LIST else roles[name])
        elif ctype in VALUE_TYPES:
            letters.append(VALUE_TYPES[ctype].kind)
        else:
            raise UnsupportedError(
                f"{prototype.name} cannot be called: its parameter {name} has the type {ctype}, "
                f"which this package does not convert. It is declared in {prototype.header}"
            )
    return "".join(letters)


def _words(prototype: Prototype) -> list[registers.Word]:
    are_floats = [each.type in ("float", "double") for each in prototype.parameters]
    are_floats += [False, False]  # The two results.
    words = [registers.Word(8 * position) for position in range(len(are_floats))]
    return registers.assign(([pair], [pair[1]]) for pair in zip(are_floats, words, strict=True))


def _brief(value: object) -> str:
    if isinstance(value, HasView):
        value = value._open()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_brief, value[:8]))}{', ...' * (len(value) > 8)}]"
    return str(value) if isinstance(value, View) else reprlib.repr(value)


# Never emptied: libraries stay loaded, and plans point into these.
_operators: dict[tuple[str, object], Operator] = {}


def find_operator(name: str) -> Operator:
    """Return the operator with this C name, from the packages that the environment now names."""
    key = (name, package_settings())
    if isinstance(name, str) and (operator := _operators.get(key)):
        return operator
    toolkit = running()._toolkit
    catalog.check_name(name)
    found = catalog.locate(name, toolkit)
    kind = _Replacement if found.package and name in KNOWN else Operator
    return _operators.setdefault(key, kind(found))


# Index rules point into these, so threads that race to make one must all get the one that is kept.
_built_in_operators: dict[str, Operator] = {}


def built_in_operator(name: str) -> Operator:
    """Return one of the toolkit's known operators, whatever custom packages there are."""
    if operator := _built_in_operators.get(name):
        return operator
    prototype = catalog.built_in(name)
    assert prototype is not None
    stages = running()._toolkit.operator_functions(name + STAGE_ONE, name)
    return _built_in_operators.setdefault(name, Operator(catalog.Found(prototype, stages)))
