"""Build an operator package with CANN's own CMake functions, outside the user's project."""

from __future__ import annotations

import os
import re
import shlex
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .._toolkit.discovery import USE_EMULATOR, Install
from ..errors import CompileError, MissingCompilerError, UnsupportedError
from . import bisheng, cache
from .dependencies import Dependencies, file_digest
from .diagnostics import compile_error
from .environment import Environment
from .host_compiler import find_compiler
from .preprocessor import Preprocessor

_PACKAGES = "compiler/tikcpp/ascendc_kernel_cmake"
_VENDOR = "customize"
# CANN's scripts put paths and options into Makefiles and shell commands, unquoted.
_UNSAFE = re.compile(r"[^\w@+=./-]")
# Where the headers and functions of opbase are, which operators in ops-math's layout use.
_COMMON_HEADERS = ("include/op_common", "include/op_common/op_host", "pkg_inc")
_COMMON_LIBRARIES = ("ops_base", "unified_dlog")

_PROJECT = """\
cmake_minimum_required(VERSION 3.16)
project(operators)
set(ASCEND_COMPUTE_UNIT {chips})
find_package(ASC REQUIRED PATHS {packages} NO_DEFAULT_PATH)
npu_op_package({vendor} TYPE RUN
               CONFIG ENABLE_SOURCE_PACKAGE False INSTALL_PATH ${{CMAKE_BINARY_DIR}}/installed)

set(sources {sources})
set(options {options})
set(libraries {libraries})
npu_op_code_gen(SRC ${{sources}} PACKAGE {vendor} OUT_DIR ${{ASCEND_AUTOGEN_PATH}} JOIN_OP_DEF True
                COMPILE_OPTIONS ${{options}} LINK_OPTIONS ${{libraries}})
file(GLOB api ${{ASCEND_AUTOGEN_PATH}}/aclnn_*.cpp)
file(GLOB prototypes ${{ASCEND_AUTOGEN_PATH}}/op_proto.cc)
npu_op_library(cust_opapi ACLNN ${{api}})
npu_op_library(cust_optiling TILING ${{sources}})
npu_op_library(cust_op_proto GRAPH ${{sources}} ${{prototypes}})
foreach(target cust_optiling cust_op_proto)
  target_compile_options(${{target}} PRIVATE ${{options}})
  target_link_libraries(${{target}} PRIVATE ${{libraries}})
endforeach()

{kernels}
npu_op_kernel_library(kernels SRC_BASE {base} TILING_LIBRARY cust_optiling)
npu_op_package_add({vendor} LIBRARY cust_optiling cust_opapi cust_op_proto)
npu_op_package_add({vendor} LIBRARY kernels)
"""


class Kernel(NamedTuple):
    """An operator's kernel."""

    file: Path
    options: Sequence[str]


class Sources(NamedTuple):
    """What a package is built from. Every path is absolute, also in the options."""

    #: As AddConfig names it.
    chip: str
    arch: str
    host_files: Sequence[Path]
    host_options: Sequence[str]
    #: By the operator's type.
    kernels: Mapping[str, Kernel]


def build_package(install: Install, sources: Sources) -> Path:
    """Return a package's folder in the cache, as ASCEND_CUSTOM_OPP_PATH names one."""
    environment = Environment.current()
    tools = [_find_functions(install), bisheng.find(install), _find_cmake(environment)]
    compiler = find_compiler(is_c=False, environment=environment)
    text = _project_text(install, sources)

    def build(output: Path) -> Dependencies:
        output.touch()
        start_ns = output.stat().st_ctime_ns
        built = _run_cmake(tools[-1], text, output.parent, install, environment)
        # A name of its own, since another process may still use an earlier build.
        package = built.replace(tempfile.mkdtemp(prefix="package-", dir=output.parents[1]))
        output.write_text(package.name)
        search = cache.start_search(environment, install.root, sources.host_options, False)
        for kernel in sources.kernels.values():
            search.add_options(kernel.options)
        search.add_files([tools[0], tools[1], *_files_read(install, sources)])
        dependencies = search.finish(start_ns)
        dependencies.files.update({str(each): file_digest(each) for each in _files_in(package)})
        return dependencies

    key = [text, install.root.resolve(), compiler, environment.variables]
    entry = cache.find_or_build(key, build, "package.txt")
    return entry.file.with_name(entry.file.read_text())


def _find_functions(install: Install) -> Path:
    names = ("asc-config.cmake", "ASCConfig.cmake")
    for path in filter(os.path.isfile, (install.root / _PACKAGES / name for name in names)):
        return path
    raise MissingCompilerError(
        f"CANN at {install.root} cannot build operator projects: {_PACKAGES} has no {names[0]}. "
        f"They need the toolkit package of CANN 9.0 or later. {USE_EMULATOR}"
    )


def _find_cmake(environment: Environment) -> Path:
    for name in ("make", "cmake"):
        if not environment.programs(name):
            raise MissingCompilerError(
                f"CANN builds operator projects with {name}, which is not on PATH. Install it."
            )
    return environment.programs("cmake")[0]


def _project_text(install: Install, sources: Sources) -> str:
    folders = filter(os.path.isdir, (install.root / name for name in _COMMON_HEADERS))
    common = [f"-I{folder}" for folder in folders]
    libraries = [name for name in _COMMON_LIBRARIES if install.dependency(f"lib{name}.so")]
    base = Path(os.path.commonpath([each.file.parent for each in sources.kernels.values()]))
    kernels = []
    for operator, kernel in sources.kernels.items():
        name, file = _words([operator]), _words([kernel.file.relative_to(base)])
        kernels.append(f"npu_op_kernel_sources(kernels OP_TYPE {name} KERNEL_FILE {file})")
        if options := _words([*kernel.options, *common]):
            kernels.append(f"npu_op_kernel_options(kernels {name} OPTIONS {options})")
    return _PROJECT.format(
        vendor=_VENDOR,
        packages=_words([install.root / _PACKAGES]),
        chips=_words([sources.chip]),
        sources=_words(sources.host_files),
        options=_words(["-std=c++17", *sources.host_options, *common]),
        libraries=_words(f"-l{name}" for name in libraries),
        kernels="\n".join(kernels),
        base=_words([base]),
    )


def _words(values: Iterable[object]) -> str:
    words = list(map(str, values))
    for word in words:
        if unsafe := _UNSAFE.search(word):
            raise UnsupportedError(
                f"CANN's operator build cannot take {word!r}: its scripts hand the {unsafe[0]!r} "
                "to a shell. Use a plainer path, or define such a macro in a header."
            )
    return " ".join(words)


def _run_cmake(
    cmake: Path, text: str, folder: Path, install: Install, environment: Environment
) -> Path:
    """Return the package, which is built in `folder`."""
    if unsafe := _UNSAFE.search(str(folder)):
        raise UnsupportedError(
            f"CANN's operator build cannot run in {folder}, because of the {unsafe[0]!r}. Set "
            "PYACL_GATHER_CACHE to a folder with a plainer path."
        )
    (folder / "CMakeLists.txt").write_bytes(os.fsencode(text))
    build, jobs = str(folder / "build"), str(len(os.sched_getaffinity(0)))
    steps = [
        ["-S", str(folder), "-B", build, "-G", "Unix Makefiles", "-DCMAKE_BUILD_TYPE=Release"],
        ["--build", build, "--target", "binary", "--parallel", jobs],
        ["--build", build, "--target", "install", "--parallel", jobs],
    ]
    # The tools leave logs where they start. The user's packages must not stand in for this one.
    environment = environment._replace(folder=folder)
    variables = {"ASCEND_HOME_PATH": str(install.root), "ASCEND_CUSTOM_OPP_PATH": "", "DESTDIR": ""}
    for step in steps:
        done = environment.run([str(cmake), *step], **variables)
        if done.returncode:
            output = (done.stdout + done.stderr).decode(errors="replace")
            raise compile_error(f"CANN's operator build failed:\n{output}", install)
    package = Path(build, "installed/packages/vendors", _VENDOR)
    if not (package / "op_api/lib/libcust_opapi.so").is_file():
        raise CompileError(
            f"CANN's operator build ended well, but made no libcust_opapi.so. Its last step was "
            f"cmake {shlex.join(steps[-1])}:\n{done.stdout.decode(errors='replace')}"
        )
    return package


def _files_read(install: Install, sources: Sources) -> list[Path]:
    """Return the user's files that the build may have read. It does not tell."""
    host = Preprocessor(install, sources.arch, sources.host_options)
    readers = [(path, host) for path in sources.host_files]
    files: list[Path] = []
    for path, options in sources.kernels.values():
        readers.append((path, Preprocessor(install, sources.arch, options, is_ascend_c=True)))
        # What a kernel includes may depend on the dtypes and the tiling key.
        files += (each for each in _files_in(path.parent) if each.suffix in (".h", ".hpp"))
    for path, preprocessor in readers:
        files += [path, *map(Path, preprocessor.run(path, path.read_bytes()).headers)]
    return files


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]
