"""Run a strided loop one round at a time over the threads of a block (see in_step.h).

The loop must be the first at the top level of a SIMT kernel or vector function. The code up to its
end must not wait for other threads, so a device may run them in this order too.
"""

from __future__ import annotations

from typing import NamedTuple

from ..editing import Tokens
from ..syntax import Function, Outline, declared_names, end_of_statement, inside, split_list
from ..target import Target
from .kernels import is_core_kernel
from .polls import semicolons_in
from .thread_code import INTEGER, ThreadCode

#: The name that only rewritten functions have.
TURN = "pyacl_turn"
_BUILTINS = ("threadIdx", "blockIdx", "blockDim", "gridDim")
_SLOTS = 16  # As in Row.
_TRIAL = 3
_CONSTANT = ("constexpr", "using", "typedef", "static_assert")


class _Loop(NamedTuple):
    keyword: int
    #: The last token before its condition.
    opener: int
    last: int


class _Variable(NamedTuple):
    name: int
    initial: range
    specifiers: set[str]
    #: Whether a `const` before its name would affect no other variable.
    may_be_const: bool


class _Prologue(NamedTuple):
    """What comes before a loop's first test."""

    variables: list[_Variable]
    #: The statements that declare nothing.
    actions: list[range]
    constants: set[str]


def run_loops_in_step(tokens: Tokens, found: Outline, target: Target) -> None:
    """Rewrite each function that allows it. This comes before all other edits of loops."""
    code = None
    for function in found.functions:
        if function.body is None or not _starts_threads(tokens, function, target):
            continue
        statements = _statements(tokens, function.body)
        first = next((each for each in statements if tokens[each.start] in ("for", "while")), None)
        if first is None or not (loop := _strided_loop(tokens, first)):
            continue
        before = statements[: statements.index(first)]
        if tokens[loop.keyword] == "for":
            before.append(range(loop.keyword + 2, loop.opener + 1))
        code = code or ThreadCode(tokens, found)
        prologue = _read_prologue(tokens, before)
        ahead, rest = range(function.body.start, first.stop), range(first.stop, function.body.stop)
        if (
            prologue
            and code.runs_alone(ahead, loop.keyword)
            and not code.needs_barrier(ahead, rest)
        ):
            _rewrite(tokens, code, function, function.body, prologue, loop)


def _starts_threads(tokens: Tokens, function: Function, target: Target) -> bool:
    """Whether all threads of a block enter it, with the same arguments."""
    if not tokens.find("__simt_vf__", within=function.head):
        return target.pure_simt and is_core_kernel(tokens, function)
    uses = (at for at in tokens.find(function.name) if at not in function.head)
    is_free = function.scope.namespaces is not None
    return is_free and all(tokens[at - 2] in ("asc_vf_call", "VF_CALL") for at in uses)


def _statements(tokens: Tokens, body: range) -> list[range]:
    found, at = [], body.start
    while at < body.stop:
        found.append(range(at, max(at, end_of_statement(tokens, at)) + 1))
        at = found[-1].stop
    return found


def _strided_loop(tokens: Tokens, loop: range) -> _Loop | None:
    """Accept one that adds a stride to what it tests. With a short stride, a thread stays near."""
    header = inside(tokens, loop.start + 1)
    semicolons = semicolons_in(tokens, header)
    if tokens[loop.start] == "for" and len(semicolons) == 2:
        opener, condition = semicolons[0], range(*semicolons)
        steps = range(semicolons[1], header.stop)
    elif tokens[loop.start] == "while":
        opener, condition, steps = loop.start + 1, header, range(0)
    else:
        return None
    places = list(tokens.outermost(steps.start, steps.stop))
    # A step in the body counts only if no round can miss it. Otherwise the loop may be polling.
    if tokens[header.stop + 1] == "{" and not tokens.find("continue", within=loop):
        starts = {each.start for each in _statements(tokens, inside(tokens, header.stop + 1))}
        places += [at + 1 for at in starts]
    tested = {tokens[at] for at in condition if tokens.is_name(at)}
    if tokens.find("[", "->", within=condition):
        return None
    for at in places:
        is_long = not tokens[at + 1].isdigit() or tokens[at + 2] == "*" or int(tokens[at + 1]) >= 32
        is_step = tokens[at] in ("+=", "-=") or (tokens[at], tokens[at + 2]) == ("=", "+")
        if is_step and is_long and tokens[at - 1] in tested:
            return _Loop(loop.start, opener, loop[-1])
    return None


def _read_prologue(tokens: Tokens, statements: list[range]) -> _Prologue | None:
    prologue = _Prologue([], [], set())
    for statement in statements:
        first, second = tokens[statement.start], tokens[statement.start + 1]
        is_ub_array = tokens.find("__ubuf__", within=statement) and tokens[statement[-1] - 1] == "]"
        if first == "if" or (tokens.is_name(statement.start) and second in ("=", "+=", "-=", "[")):
            prologue.actions.append(statement)
        elif first in _CONSTANT:
            prologue.constants.update(tokens[at] for at in declared_names(tokens, statement))
        elif first == ";" or (is_ub_array and not tokens.find("=", within=statement)):
            continue
        elif variables := _variables(tokens, statement[:-1]):
            prologue.variables.extend(variables)
        else:
            return None
    return prologue


def _variables(tokens: Tokens, declaration: range) -> list[_Variable]:
    """Return nothing unless it reads ``type a = value, b = value``."""
    found: list[_Variable] = []
    items = list(split_list(tokens, declaration))
    for item in items:
        equals = next(iter(tokens.find("=", within=item)), item.start)
        left = range(item.start, equals)
        if len(left) < (1 if found else 2) or not tokens.is_name(equals - 1):
            return []
        if not all(tokens.is_name(at) or tokens[at] in ("*", "::") for at in left):
            return []
        is_assignment = tokens[equals - 2] == "::" or (tokens[item.start] == "*" and not found)
        if is_assignment or tokens[equals + 1] == "{":
            return []
        may_be_const = len(items) == 1 or tokens[equals - 2] == "*"
        words = _specifiers(tokens, equals - 1)
        if found and "*" not in words | found[0].specifiers:
            words = found[0].specifiers
        found.append(_Variable(equals - 1, range(equals + 1, item.stop), words, may_be_const))
    return found


def _parameters(tokens: Tokens, function: Function) -> dict[str, bool]:
    """Return each name, and whether it is that of an integer."""
    found = {}
    for item in filter(None, split_list(tokens, function.parameters)):
        name = next(iter(tokens.find("=", within=item)), item.stop) - 1
        found[tokens[name]] = bool(INTEGER.fullmatch(tokens[name - 1]))
    return found


def _has_plain_names(
    tokens: Tokens,
    code: ThreadCode,
    function: Function,
    body: range,
    prologue: _Prologue,
    loop: _Loop,
) -> bool:
    """Whether each name means one thing, and the threads may share the parameters."""
    shared = [*_parameters(tokens, function), *_BUILTINS]
    names = [tokens[variable.name] for variable in prologue.variables]
    if len({*names, *shared}) < len(names) + len(shared):
        return False
    if any(map(code.has_other_meaning, (*names, *_BUILTINS))):
        return False
    # The loop's own variables move to an outer scope, where a second declaration would be no error.
    for at in tokens.find(*names, within=range(loop.opener, loop.last)):
        if tokens.is_name(at - 1):
            return False
    # The lambda makes them const, so the compiler finds the changes that are not plain.
    if any(code.is_assigned(at) or code.is_exposed(at) for at in tokens.find(*shared, within=body)):
        return False
    has_references = tokens.find("&", "&&", within=function.parameters)
    return not has_references and not tokens.find("__func__", within=body)


def _rewrite(
    tokens: Tokens,
    code: ThreadCode,
    function: Function,
    body: range,
    prologue: _Prologue,
    loop: _Loop,
) -> None:
    if not _has_plain_names(tokens, code, function, body, prologue, loop):
        return
    parameters = _parameters(tokens, function)
    kept, remembered, frozen = [], [], []
    steady = {*parameters, *_BUILTINS, "warpSize", *prologue.constants}
    steady.update(tokens[at] for at in range(function.head.start, function.parameters.start))
    steady -= {tokens[variable.name] for variable in prologue.variables}
    for variable in prologue.variables:
        name, words = tokens[variable.name], variable.specifiers
        is_repeatable = code.is_arithmetic(variable.initial, steady)
        uses = tokens.find(name, within=range(variable.initial.stop, body.stop))
        # The text only guesses that a variable stays as it is, so the compiler must agree.
        is_frozen = variable.may_be_const and not any(map(code.may_change, uses))
        is_steady = "const" in words or is_frozen
        if "*" in words and not (is_repeatable and is_steady):
            return  # A turn keeps no pointers.
        if not is_repeatable:
            remembered.append(variable.initial)
        if not is_steady:
            kept.append(name)
            continue
        steady.add(name)
        frozen += [variable.name] * ("const" not in words)
    if len(kept) + len(remembered) > _SLOTS:
        return

    for at in frozen:
        tokens.prepend(at, "const ")
    for slot, initial in enumerate(remembered):
        tokens.prepend(initial.start, f"{TURN}.once({slot}, [&] {{ return ")
        tokens.append(initial[-1], "; })")
    for action in prologue.actions:
        tokens.prepend(action.start, f"if ({TURN}.is_fresh()) {{ ")
        tokens.append(action[-1], " }")
    _rewrite_loop(tokens, loop, ", ".join([str(len(remembered)), *kept]))
    integers = [name for name, is_integer in parameters.items() if is_integer]
    rounds = range(0) if code.may_have_bit_fields else range(loop.opener, loop.last + 1)
    divisors = _rewrite_divisions(tokens, rounds, integers)
    builtins = "".join(f", [[maybe_unused]] const ::dim3 {name}" for name in _BUILTINS)
    start = f"[=](::pyacl::Turn& {TURN}{builtins}) __attribute__((always_inline)) {{"
    # The more a turn must load and store, the longer a loop must be to gain.
    tokens.append(body.start - 1, f" ::pyacl::in_step({_TRIAL + 2 * len(kept)}, {start}")
    tokens.prepend(body.stop, f"}}{''.join(f', {name}' for name in divisors)}); ")


def _specifiers(tokens: Tokens, name: int) -> set[str]:
    """Return the words before a declared name, back to the last star if there is one."""
    start = name
    while tokens.is_name(start - 1):
        start -= 1
    return {tokens[at] for at in range(start - 1, name)}


def _rewrite_loop(tokens: Tokens, loop: _Loop, state: str) -> None:
    closer = tokens.partner(loop.keyword + 1)
    resume = f" if ({TURN}.resume({state})) {{ for (;"
    pause = f"__extension__({{ if ({TURN}.pause({state})) return; }})"
    leave = f" }} if ({TURN}.leave({state})) return;"
    if tokens[loop.keyword] == "for":
        tokens.replace(loop.keyword, "  {")
        tokens.replace(loop.keyword + 1, " ")
        tokens.append(loop.opener, resume)
        tokens.prepend(closer, pause if tokens[closer - 1] == ";" else f", {pause}")
        tokens.append(loop.last, leave + " }")
    else:
        tokens.replace(loop.keyword, "")
        tokens.replace(loop.opener, resume)
        tokens.prepend(closer, f"; {pause}")
        tokens.append(loop.last, leave)


def _rewrite_divisions(tokens: Tokens, loop: range, integers: list[str]) -> list[str]:
    """Return the parameters by which the loop divides, which it now does by multiplying."""
    divisors: list[str] = []
    for at in tokens.find(*integers, within=loop):
        if tokens[at - 1] in ("/", "%") and tokens[at + 1] not in ("[", "(", ".", "->", "::"):
            divisors += [tokens[at]] * (tokens[at] not in divisors)
            tokens.replace(at, f"{TURN}.divisor({divisors.index(tokens[at])}, {tokens[at]})")
    return divisors
