"""``pyacl-gather lint``."""

from __future__ import annotations

import argparse
import functools
import importlib.util
from collections.abc import Sequence
from pathlib import Path

from .._opproject.project import project_of
from .._toolchain.host_compiler import C_SUFFIXES, CXX_SUFFIXES
from .._toolchain.kernel_compiler import KERNEL_SUFFIXES
from .._toolkit.chip_table import KERNEL_ARCHITECTURES
from ..compiler.build import require_kernels
from ..errors import AclError, ToolkitError
from ..runtime.device import backend
from .parsing import CommandParser

SUMMARY = "Find what the emulator compiles, but the device's compiler rejects."

_SUFFIXES = (*KERNEL_SUFFIXES, *CXX_SUFFIXES, *C_SUFFIXES)
_PREPROCESSOR_OPTIONS = {
    "-I": ("DIR", "a folder of headers; also -isystem and -iquote"),
    "-D": ("NAME[=VALUE]", "define a macro"),
    "-U": ("NAME", "undefine a macro"),
    "-include": ("FILE", "read this header first"),
    "-isystem": ("DIR", argparse.SUPPRESS),
    "-iquote": ("DIR", argparse.SUPPRESS),
}


def run(arguments: Sequence[str]) -> int:
    """Print the findings. The status is 1 if there are any."""
    parser = _parser()
    parsed = parser.parse_intermixed_args(arguments)
    for path in parsed.files:
        if path.exists() and project_of(path):
            continue
        if path.is_dir():
            parser.error(f"{path} is no file, and no operator project: it has no op_host")
        if path.suffix not in _SUFFIXES:
            suffixes = " ".join(_SUFFIXES)
            parser.error(
                f"{path} must end in one of {suffixes}; a header is read with its includer"
            )
        if not path.is_file():
            parser.error(f"{path} {'is no file' if path.exists() else 'does not exist'}")
    if not (importlib.util.find_spec("clang") and importlib.util.find_spec("clang.cindex")):
        parser.error("libclang is missing; run pip install libclang, which is the extra [lint]")
    try:
        return 1 if _print_findings(parsed) else 0
    except (AclError, ToolkitError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")  # Status 1 would stand for findings.


def _print_findings(parsed: argparse.Namespace) -> int:
    from .._lint import lint  # Needs libclang.

    if (arch := parsed.npu_arch) is None:
        require_kernels(arch := backend().arch, backend().soc)
    # A project that does not name the device's chip is linted for those that it does name.
    others = [] if parsed.npu_arch else [each for each in KERNEL_ARCHITECTURES if each != arch]
    options = [word for option in parsed.options for word in option]
    if parsed.std:
        options.append(f"-std={parsed.std}")
    printed = set()  # Several files may include one header.
    for path in parsed.files:
        if root := project_of(path):
            from .._lint.projects import lint_project

            findings = lint_project(root, path, [arch, *others], _absolute(parsed.options))
        else:
            findings = lint(path, arch, options, parsed.enable_simt)
        for finding in findings:
            if (key := (finding.file, finding.line, finding.column, finding.rule)) not in printed:
                printed.add(key)
                print(finding)
    return len(printed)


def _absolute(options: Sequence[tuple[str, str]]) -> list[str]:
    """Return the options as a project takes them, whose builds are cached."""
    return [
        flag + (value if flag in ("-D", "-U") else str(Path(value).absolute()))
        for flag, value in options
    ]


def _option(flag: str, value: str) -> tuple[str, str]:
    if not value:
        raise argparse.ArgumentTypeError("needs a value")
    return flag, value


def _parser() -> CommandParser:
    parser = CommandParser(
        "lint",
        f"{SUMMARY}\nThe status is 0 if the files and their headers are clean, and 1 if not.",
        "pyacl-gather lint kernel.asc -I include -DTILE=256 --npu-arch=dav-2201",
    )
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="sources, or the folder of an operator project",
    )
    for flag, (value, text) in _PREPROCESSOR_OPTIONS.items():
        parser.add_argument(
            flag,
            dest="options",
            action="append",
            default=[],
            type=functools.partial(_option, flag),
            metavar=value,
            help=text,
        )
    parser.add_argument("-std", choices=["c++17", "gnu++17", "c++20", "gnu++20"], metavar="c++NN")
    parser.add_argument("-O", help=argparse.SUPPRESS)
    parser.add_architecture()
    parser.add_argument(
        "--enable-simt", action="store_true", help="all .asc files are pure SIMT; else detected"
    )
    return parser
