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
        if prologue and code.runs_alone(range(function.body.start, first.stop), loop.keyword):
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
    for item in split_list(tokens, declaration):
        equals = next(iter(tokens.find("=", within=item)), item.start)
        left = range(item.start, equals)
        if len(left) < (1 if found else 2) or not tokens.is_name(equals - 1):
            return []
        if not all(tokens.is_name(at) or tokens[at] in ("*", "::") for at in left):
            return []
        is_assignment = tokens[equals - 2] == "::" or (tokens[item.start] == "*" and not found)
        if is_assignment or tokens[equals + 1] == "{":
            return []
        found.append(_Variable(equals - 1, range(equals + 1, item.stop)))
    return found


def _parameters(tokens: Tokens, function: Function) -> dict[str, bool]:
    """Return each name, and whether it is that of an integer."""
    found = {}
    for item in filter(None, split_list(tokens, function.parameters)):
        name = next(iter(tokens.find("=", within=item)), item.stop) - 1
        found[tokens[name]] = bool(INTEGER.fullmatch(tokens[name - 1]))
    return found


def _rewrite(
    tokens: Tokens,
    code: ThreadCode,
    function: Function,
    body: range,
    prologue: _Prologue,
    loop: _Loop,
) -> None:
    parameters, ahead = _parameters(tokens, function), range(body.start, loop.last + 1)
    names = [tokens[variable.name] for variable in prologue.variables]
    own = [*names, *parameters, *_BUILTINS]
    if len(set(own)) < len(own) or not code.names.keys().isdisjoint(_BUILTINS):
        return
    # The lambda makes them const, so the compiler finds the changes that are not plain.
    if any(map(code.is_assigned, tokens.find(*parameters, *_BUILTINS, within=body))):
        return
    if tokens.find("&", "&&", within=function.parameters) or tokens.find("__func__", within=body):
        return

    kept, remembered, scalars = [], [], []
    steady = {*parameters, *_BUILTINS, "warpSize", *prologue.constants}
    steady.update(tokens[at] for at in range(function.head.start, function.parameters.start))
    for variable, name in zip(prologue.variables, names, strict=True):
        is_repeatable = code.is_arithmetic(variable.initial, steady)
        uses = tokens.find(name, within=range(variable.initial.stop, ahead.stop))
        words = _specifiers(tokens, variable.name)
        is_steady = "const" in words or not any(map(code.may_change, uses))
        if "*" in words and not (is_repeatable and is_steady):
            return  # A turn keeps no pointers.
        if not is_repeatable:
            remembered.append(variable.initial)
        if is_steady:
            steady.add(name)
            scalars += [name] * ("const" not in words)
        else:
            kept.append(name)
    if len(kept) + len(remembered) > _SLOTS:
        return

    for slot, initial in enumerate(remembered):
        tokens.prepend(initial.start, f"{TURN}.once({slot}, [&] {{ return ")
        tokens.append(initial[-1], "; })")
    for action in prologue.actions:
        tokens.prepend(action.start, f"if ({TURN}.is_fresh()) {{ ")
        tokens.append(action[-1], " }")
    # A struct may change through its members, of which the text says too little.
    checks = "".join(f" static_assert(::std::is_scalar_v<decltype({name})>);" for name in scalars)
    _rewrite_loop(tokens, loop, ", ".join([str(len(remembered)), *kept]), checks)
    integers = [name for name, is_integer in parameters.items() if is_integer]
    divisors = _rewrite_divisions(tokens, range(loop.opener, ahead.stop), integers)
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


def _rewrite_loop(tokens: Tokens, loop: _Loop, state: str, checks: str) -> None:
    closer = tokens.partner(loop.keyword + 1)
    resume = f"{checks} if ({TURN}.resume({state})) {{ for (;"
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
