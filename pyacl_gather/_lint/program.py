"""Follows the calls from every function, and applies the rules to what runs on the device.

A template is read as it is written, and again for each instantiation that a call leads to.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._ascendc.preprocessed import Origin
from .._ascendc.source import Source, Style
from .body import Body
from .findings import REMEDIES, Finding, finding_at
from .includes import check_directives, check_names
from .language import check_language, check_library_call
from .memory import check_arguments, check_initializers, check_memory, check_parameters
from .nodes import FUNCTIONS, ON_DEVICE, VARIABLES, VECTOR_FUNCTIONS, Node
from .numbers import BFLOAT16
from .spaces import GM, UB, Spaces, is_array
from .uses import (
    default_value,
    evaluated,
    functions_used,
    implied_constructors,
    implied_destructors,
    vector_function,
)

_TEMPLATE_PARAMETERS = ("TEMPLATE_NON_TYPE_PARAMETER", "TEMPLATE_TYPE_PARAMETER")
_HOLDS_BFLOAT16 = re.compile(rf"{BFLOAT16}(\[.*)?|std::(vector|array)<{BFLOAT16}(,.*)?>")
_CALLEE_OF = {
    "__simt_vf__": "__simt_callee__",
    "__simt_callee__": "__simt_callee__",
    "__simd_vf__": "__simd_callee__",
    "__simd_callee__": "__simd_callee__",
}


class Program:
    """One translation unit."""

    def __init__(self, source: Source, arch: str) -> None:
        self._source = source
        self._arch = arch
        self._is_pure_simt = source.style is Style.SIMT
        self._findings: dict[tuple[str, int, str], Finding] = {}
        # Each function, with the `Body.callee` of its caller; None for the host.
        self._pending: list[tuple[Node, str | None]] = []
        self._calls: dict[Node, dict[Node, Node]] = {}
        self._host_values: list[tuple[Node, Node]] = []

    def check(self, unit: Node) -> list[Finding]:
        """Return the findings: for each rule, the first of a line."""
        check_names(self._source, self._arch, unit, self._report)
        if self._source.style is not Style.AICPU:
            self._follow_calls(unit)
        return sorted([*self._findings.values(), *check_directives(self._source, self._arch)])

    def _follow_calls(self, unit: Node) -> None:
        for node in _declarations(unit):
            if node.kind in FUNCTIONS:
                self._pending.append((node, None))
            elif node.kind == "VAR_DECL" and not node.is_constexpr:
                self._check_host(node)
            elif node.kind in _TEMPLATE_PARAMETERS:
                self._check_default(node)
        seen = set()
        while self._pending:
            function, callee = self._pending.pop()
            callee = self._context(function, callee)
            if (function, callee) in seen or "__aicpu__" in function.qualifiers:
                continue
            seen.add((function, callee))
            if callee is None:
                self._check_host(function)
            else:
                self._check_device(function, callee)
        # A function that only lacks its qualifier has been reported, and is no host code.
        on_device = {function.place for function, callee in seen if callee}
        for function, value in self._host_values:
            if function.place not in on_device:
                self._report(value, "host-bfloat16", "host code holds a bfloat16_t value")
        if not self._is_pure_simt:
            self._check_recursion()

    def _report(self, node: Node, rule: str, message: str, *details: str) -> None:
        if node.origin is Origin.USER:
            finding = finding_at(node.place, rule, f"{message}. {REMEDIES[rule].format(*details)}")
            self._findings.setdefault((finding.file, finding.line, rule), finding)

    def _context(self, function: Node, callers: str | None) -> str | None:
        qualifiers = function.qualifiers
        if not qualifiers & ON_DEVICE:
            return callers
        if self._is_pure_simt:
            return "__aicore__"
        # Older code marks a vector function __aicore__ too.
        own = (callee for name, callee in _CALLEE_OF.items() if name in qualifiers)
        return next(own, callers if callers and "__callee__" in qualifiers else "__aicore__")

    def _check_default(self, parameter: Node) -> None:
        for node in parameter.descendants():
            is_built_in = node.target is not None and node.target.origin is Origin.TOOLKIT
            if node.kind == "DECL_REF_EXPR" and node.name == "warpSize" and is_built_in:
                self._report(node, "warp-size", "warpSize cannot be a template's default")

    def _check_host(self, declaration: Node) -> None:
        for node in evaluated(declaration):
            if _holds_bfloat16(node):
                self._host_values.append((declaration, node))
            used = functions_used(node)
            self._pending += [(each, None) for each in used if each.origin is Origin.USER]

    def _check_device(self, function: Node, callee: str) -> None:
        body = Body(
            function,
            callee,
            self._source,
            self._arch,
            self._is_pure_simt,
            Spaces(function),
            self._report,
        )
        if function.cursor.is_virtual_method():
            self._report(function, "virtual", f"'{function.name}' is virtual")
        if function.kind == "CONSTRUCTOR":
            self._check_construction(body)
        if not self._is_pure_simt:
            check_parameters(body)
            check_initializers(body)
        self._check_code(body, function)

    def _check_code(self, body: Body, code: Node) -> None:
        for node in evaluated(code):
            check_language(body, node)
            if not self._is_pure_simt:
                check_memory(body, node)
            if node.kind == "CALL_EXPR" and (called := vector_function(node)):
                self._pending.append((called, body.callee))
                if not called.qualifiers:
                    self._check_use(body, node, called, "__simt_vf__ or __simd_vf__")
                check_arguments(body, called, node.arguments["__simt_vf__" in called.qualifiers :])
            for each in implied_destructors(node):
                self._check_use(body, node, each)
            used = functions_used(node)
            # Of several candidates any may be the one, so only what holds for all is reported.
            if len(used) > 1 and (
                any(each.qualifiers or each.origin is Origin.TOOLKIT for each in used)
            ):
                continue
            for each in used[:1]:
                if each.origin is Origin.USER:
                    self._check_use(body, node, each)
                else:
                    check_library_call(body, node, each)

    def _check_construction(self, body: Body) -> None:
        constructor, cursor = body.function, body.function.cursor
        record = next(constructor.scopes)
        parts = (part for part in constructor.children if part.kind.endswith("_REF"))
        named = {part.target.name for part in parts if part.target}
        is_copy = cursor.is_copy_constructor() or cursor.is_move_constructor()
        if not is_copy and record.name not in named:  # Else it delegates.
            for each in implied_constructors(record, named):
                self._check_use(body, constructor, each)
            for field in record.children:
                if field.name not in named and (value := default_value(field)):
                    self._check_code(body, value)

    def _check_use(self, body: Body, use: Node, function: Node, needed: str = "") -> None:
        qualifiers, is_lambda = function.qualifiers, function.is_lambda
        if function.is_constexpr and (
            use.kind != "CALL_EXPR" or use.is_dependent or use.is_constant
        ):
            return  # Only the compiler may ever run it.
        self._pending.append((function, body.callee))
        if use.kind == "CALL_EXPR" and not function.is_constexpr:
            self._calls.setdefault(body.function, {}).setdefault(function, use)
        if function.is_implicit or function.is_constexpr:
            return
        if not qualifiers & ON_DEVICE:
            if not (is_lambda and self._is_pure_simt):
                subject = "this lambda" if is_lambda else f"'{function.name}'"
                caller = "a lambda" if body.function.is_lambda else f"'{body.function.name}'"
                message = f"{subject} is a host function, but device code in {caller} uses it"
                self._report(function, "missing-qualifier", message, needed or body.callee)
        elif body.in_vector_function and not is_lambda:
            is_allowed = qualifiers & {body.callee, "__callee__"}
            if not is_allowed or qualifiers & VECTOR_FUNCTIONS:
                message = f"'{function.name}' is {' '.join(sorted(qualifiers))}"
                self._report(use, "vf-call", message, body.callee)

    def _check_recursion(self) -> None:
        for function, calls in self._calls.items():
            # In a template as written, a call of itself may be one of another instantiation.
            for called, use in calls.items() if function.kind != "FUNCTION_TEMPLATE" else ():
                reached = [called]
                for each in reached:
                    reached += [
                        other for other in self._calls.get(each, ()) if other not in reached
                    ]
                if function in reached:
                    self._report(use, "recursion", f"'{function.name}' calls itself through this")


def _holds_bfloat16(node: Node) -> bool:
    if node.kind == "CALL_EXPR" and node.target and node.target.kind == "CONVERSION_FUNCTION":
        return next(node.target.scopes).plain_type == BFLOAT16
    return (
        node.kind in (*VARIABLES, "CALL_EXPR")
        and not (node.kind == "PARM_DECL" and is_array(node.type))
        and bool(_HOLDS_BFLOAT16.fullmatch(node.plain_type))
        and Spaces().of_object(node.type) not in (GM, UB)
    )


def _declarations(scope: Node) -> Iterator[Node]:
    """Yield what the user declares outside functions, and the parameters of templates."""
    for node in scope.children:
        if node.origin is not Origin.USER or node.is_expression:
            continue
        yield node
        if node.kind == "FUNCTION_TEMPLATE":
            yield from (part for part in node.children if part.kind in _TEMPLATE_PARAMETERS)
        elif node.kind not in FUNCTIONS:
            yield from _declarations(node)
