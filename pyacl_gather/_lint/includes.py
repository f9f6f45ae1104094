"""The rules on which of CANN's headers declares a name.

The emulator's headers are fewer than CANN's, and each declares more. The tables here hold for CANN
9.0 on dav-2201, and for 9.1 and the first beta of 9.2 on both architectures.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from .._ascendc.preprocessed import Origin
from .._ascendc.source import Source, Style
from .._text import source_text
from .body import Body
from .findings import REMEDIES, Finding, finding_at
from .launches import find_word
from .nodes import Node
from .origins import dialect_folder
from .uses import functions_used

# Each tuple has the headers that give a part of the API. The first is the one to recommend.
Headers = tuple[str, ...]

_CPP_API = (
    "kernel_operator.h",
    "kernel_operator_intf.h",
    "kernel_basic_intf.h",
    "kernel_vec_intf.h",
)
_C_API = ("c_api/asc_simd.h",)
_COMMON = (*_CPP_API, "basic_api/kernel_common.h")
_AICPU = ("aicpu_api.h",)
_BF16 = ("simt_api/asc_bf16.h", "simt_api/asc_fp8.h", "simt_api/cooperative_groups.h")
_FP16 = ("simt_api/asc_fp16.h", *_BF16)
_SIMT = ("simt_api/asc_simt.h", *_FP16)
_SIMT_COMMON = (*_SIMT, "simt_api/common_functions.h")
_SIMT_DEVICE = (*_SIMT, "simt_api/device_functions.h")
_SIMT_MATH = (*_SIMT, "simt_api/math_functions.h")
_ASSERT = ("utils/debug/asc_assert.h", *_CPP_API, *_SIMT_COMMON)
_PRINTF = ("utils/debug/asc_printf.h", *_CPP_API, *_SIMT_COMMON)
_ONLY_IN_9_2 = "utils/base/helpers.h"

# By the emulator's header that declares the name. One that is not here comes with the same
# includes as in CANN.
_BY_HEADER: dict[str, Headers] = {
    "pyacl/simd/vf_call.h": _COMMON,
    "pyacl/simt/vf_call.h": _SIMT_COMMON,
    "pyacl/simt/sync.h": (*_SIMT_DEVICE, "simt_api/device_sync_functions.h"),
    "pyacl/simt/warp.h": (*_SIMT_DEVICE, "simt_api/device_warp_functions.h"),
    "pyacl/simt/atomics.h": (*_SIMT_DEVICE, "simt_api/device_atomic_functions.h"),
    "pyacl/simt/math.h": _SIMT_MATH,
    "pyacl/scalar_math.h": (*_SIMT_MATH, *_CPP_API, *_C_API),
    **{f"pyacl/simt/{name}.h": _SIMT_DEVICE for name in ("addresses", "conversions", "intrinsics")},
    "simt_api/vector_functions.h": (*_SIMT, "simt_api/vector_functions.h"),
    "pyacl/simt/cpp_api.h": _CPP_API,
}
_MACROS: dict[str, Headers] = {
    "GM_ADDR": _COMMON,
    "__local_mem__": _CPP_API,
    "ASC_IS_AIV": _C_API,
    "ASC_IS_AIC": _C_API,
}
_NOT_ON_AICPU = {
    "GM_ADDR": "Write uint8_t*",
    "PRINTF": "Call AscendC::printf",
    "ascendc_assert": "Use assert",
}
_NOT_IN_PURE_SIMT = {"GM_ADDR": "Write uint8_t*", "__local_mem__": "Write __ubuf__"}
_FLOAT_MATH = re.compile(r"(?!erf$|modf$)[a-z]\w*f|isnan|isfinite|signbit")


def check_directives(source: Source, arch: str) -> list[Finding]:
    """Check the macros and includes, which leave no trace in the syntax tree."""
    files = {path: source_text(path.read_bytes()) for path in (source.path, *source.headers)}
    findings = []

    def report(word: str, rule: str, message: str, remedy: str) -> None:
        places = ((str(path), *at) for path, text in files.items() if (at := find_word(text, word)))
        text = f"{message}. {REMEDIES[rule].format(remedy)}"
        findings.append(finding_at(next(places, (str(source.path), 1, 1)), rule, text))

    # A macro of the user's own has been expanded, and is not among the words.
    if source.style is Style.AICPU:
        for name in source.words & _NOT_ON_AICPU.keys():
            report(name, "missing-name", f"the AI CPU has no '{name}'", _NOT_ON_AICPU[name])
        return findings
    if source.style is Style.SIMT:  # It cannot include the headers that have them.
        for name in source.words & _NOT_IN_PURE_SIMT.keys():
            report(name, "missing-name", f"pure SIMT has no '{name}'", _NOT_IN_PURE_SIMT[name])
        return findings
    macros = _MACROS | ({"ascendc_assert": _CPP_API} if arch == "dav-2201" else {})
    for name in source.words & macros.keys():
        if not _includes(source, macros[name]):
            report(name, "missing-include", _lacking(name), macros[name][0])
    test = re.compile(rf'__has_include\s*\(\s*["<]{_ONLY_IN_9_2}')
    if _includes(source, (_ONLY_IN_9_2,)) and not any(map(test.search, files.values())):
        remedy = f'Put it under #if __has_include("{_ONLY_IN_9_2}")'
        report(f'"{_ONLY_IN_9_2}"', "missing-name", "CANN 9.1 has no such header", remedy)
    return findings


def check_names(source: Source, arch: str, unit: Node, report: Callable[..., None]) -> None:
    """Check each name in the user's code, also in templates that nothing instantiates."""
    for declaration in unit.children:
        if declaration.origin is not Origin.USER:
            continue
        for use in declaration.descendants():
            if use.kind not in ("DECL_REF_EXPR", "MEMBER_REF_EXPR"):
                continue
            functions = functions_used(use)
            if not functions or any(each.origin is Origin.USER for each in functions):
                continue
            if source.style is Style.AICPU:
                _check_aicpu_use(source, use, functions, report)
            else:
                _check_use(source, arch, use, functions, report)


def check_device_library(body: Body, use: Node, function: Node) -> None:
    """Check a function that host code gets from the C library, and device code from CANN."""
    name, is_simt = function.name, body.is_pure_simt or body.callee == "__simt_callee__"
    is_math = function.origin is Origin.SYSTEM and "math" in Path(function.file).name
    if name == "printf":
        headers: Headers = (*_PRINTF, _ASSERT[0]) if is_simt else _PRINTF
    elif name in ("__assert_fail", "assert_failed"):
        name, headers = "assert", _ASSERT
    elif is_simt and is_math and _FLOAT_MATH.fullmatch(name):
        headers = _SIMT_MATH
    else:
        return
    if not _includes(body.source, headers):
        body.report(use, "missing-include", _lacking(name), headers[0])


def check_overload(body: Body, use: Node, function: Node) -> None:
    """Check what only the instance of a template shows."""
    _check_use(body.source, body.arch, use, [function], body.report)


def _check_use(
    source: Source, arch: str, use: Node, functions: list[Node], report: Callable[..., None]
) -> None:
    name = functions[0].name
    choices: list[Headers]
    if name in ("printf", "PRINTF") and (name == "PRINTF" or _says_ascendc(use)):
        if source.style is Style.SIMT:
            report(use, "missing-name", f"pure SIMT has no 'AscendC::{name}'", "Call plain printf")
            return
        name, choices = f"AscendC::{name}", [_CPP_API]
    elif any(each.origin is not Origin.TOOLKIT for each in functions):
        return
    elif len(functions) == 1 and (absence := _absence(functions[0], arch)):
        report(use, "missing-name", *absence)
        return
    else:
        choices = [_headers(each) for each in _narrowed(use, functions)]
    if all(choices) and not any(_includes(source, each) for each in choices):
        report(use, "missing-include", _lacking(name), choices[0][0])


def _check_aicpu_use(
    source: Source, use: Node, functions: list[Node], report: Callable[..., None]
) -> None:
    if functions[0].name != "printf":
        return
    if not _says_ascendc(use):
        report(use, "aicpu-printf", "the C library's printf stays on the device")
    elif not _includes(source, _AICPU):
        report(use, "missing-include", _lacking("AscendC::printf"), _AICPU[0])


def _narrowed(use: Node, functions: list[Node]) -> list[Node]:
    """In a template, asc_vf_call may be either form. The function that it is given tells which."""
    if len(functions) > 1 and functions[0].name == "asc_vf_call":
        given = (each for part in use.descendants() for each in functions_used(part))
        qualifiers = {name for each in given for name in each.qualifiers}
        for kind in ("simt", "simd"):
            if f"__{kind}_vf__" in qualifiers:
                return [each for each in functions if Path(each.file).parent.name == kind]
    return functions


def _header_of(function: Node) -> str:
    return Path(function.file).resolve().relative_to(dialect_folder()).as_posix()


def _headers(function: Node) -> Headers:
    header = _header_of(function)
    is_built_in = function.name == "asc_vf_call" or header.endswith("short_vectors.h")
    if "simt" in header and "cpp_api" not in header and not is_built_in:
        signature = function.plain_type
        if "narrow::BFloat16" in signature:
            return _BF16
        if "narrow::Half" in signature:
            return _FP16
    return _BY_HEADER.get(header, ())


def _absence(function: Node, arch: str) -> tuple[str, str] | None:
    """Return the message and the remedy for a function that no include would bring."""
    name = function.name
    if name == "asc_gather" and not function.plain_type.startswith("void"):
        return "CANN 9.1 has no asc_gather that returns a register", "Pass the destination first"
    if arch == "dav-2201" and _header_of(function) == "pyacl/simd/c/registers.h":
        return f"dav-2201 has no '{name}'", "Compute on UB, or build for dav-3510"
    owner = next(function.scopes).name
    if (arch, owner, name) == ("dav-2201", "GlobalTensor", "ReinterpretCast"):
        message = "a GlobalTensor has no ReinterpretCast on dav-2201"
        return message, "Give the cast pointer to SetGlobalBuffer"
    return None


def _says_ascendc(use: Node) -> bool:
    return any(part.kind == "NAMESPACE_REF" and part.name == "AscendC" for part in use.children)


def _includes(source: Source, headers: Headers) -> bool:
    # CANN's compiler also searches the folders of the APIs, so any path may lead to a header.
    included = {Path(each).name for each in source.system_headers}
    return any(Path(each).name in included for each in headers)


def _lacking(name: str) -> str:
    return f"in CANN, the headers that are included here do not declare '{name}'"
