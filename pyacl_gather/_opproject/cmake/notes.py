"""What a project's CMake files have said of one package, as cmake/operators/ has noted it.

A note is a line ``[kind]``, and a line ``name=value`` for each of the call's arguments.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from ..._toolchain.bisheng import LINK_NAMES
from ..._toolchain.host_compiler import ACL_LINK_NAMES, CXX_SUFFIXES
from ..._toolkit.chips import config_name
from ..._toolkit.discovery import EMULATOR_HOME_PREFIX
from ...errors import CompileError, InvalidArgumentError

Note = dict[str, str]

# An item of a CMake list. Quotes keep a semicolon, as in --kernel-template-input="A=1;B=0".
_ITEM = re.compile(r'(?:"[^"]*"|\\;|[^;])+')
# We choose these ourselves. CANN's projects ask for the old standard and the old strings.
_FIXED = re.compile(
    r"-fPIC|-fvisibility.*|-std=(c|gnu)\+\+1[147]|-D_GLIBCXX_USE_CXX11_ABI(=.*)?|-Werror|-s"
)
# The emulator is all of these.
_TOOLKIT_LIBRARIES = frozenset(f"-l{name}" for name in (*ACL_LINK_NAMES, *LINK_NAMES))
# These ask CANN's kernel build for more files, or for checks that the emulator always makes.
_WITHOUT_EFFECT = re.compile(
    r"--(save-temp-files|oom|op_relocatable_kernel_binary|op_super_kernel_options)(=.*)?"
)
_GENERATED = re.compile(r"aclnn_\w+\.cpp|op_proto\.cc")


def items(value: str) -> list[str]:
    """Return the items of a CMake list."""
    return [item.replace("\\;", ";") for item in _ITEM.findall(value)]


class Notes:
    """The calls that concern `package`, from the folder in which CMake has noted them."""

    def __init__(self, folder: Path, package: str) -> None:
        self._folder = folder
        self._calls = _read(folder / "calls.txt")
        self._code_gens = self._find("code_gen", "package", [package])
        self._added = self._find("package_add", "package", [package])
        if not self._code_gens:
            raise InvalidArgumentError(
                f"the package {package} has no operators. Call npu_op_code_gen(SRC ... PACKAGE "
                f"{package} OUT_DIR ...) with the sources that define them."
            )
        last = self._code_gens[-1]
        #: Where the project expects the generated headers.
        self.generated = Path(last["folder"])
        self.chips = list(dict.fromkeys(map(config_name, items(last["chips"]))))
        #: Whether an operator is built only for those of the chips that its AddConfig names.
        self.joins_chips = bool(last["joins"])
        #: Where we put files of our own.
        self.scratch = folder / package
        #: The command of the project's C++ compiler, if it has enabled that language.
        self.compiler = items(last["compiler"]) + shlex.split(last["CMAKE_CXX_COMPILER_ARG1"])
        self._is_debug = last["build_type"] == "DEBUG"
        self.skips_failures = any(each["skips_failures"] for each in self._added)

    def why_no_kernels(self) -> str:
        """Return the reason why the package is to have no kernels, if there is one."""
        if not all(each["has_kernels"] for each in self._added):
            return "its package was built with ENABLE_BINARY_PACKAGE off"
        return "" if self._targets("KERNEL") else "npu_op_package_add was given no kernel library"

    def host_sources(self) -> list[Path]:
        """Return the sources of npu_op_code_gen, and of the TILING and GRAPH libraries."""
        paths = [Path(path) for each in self._code_gens for path in items(each["sources"])]
        for target in self._host_targets():
            paths += (Path(target["SOURCE_DIR"], path) for path in items(target["SOURCES"]))
        generated = {Path(each["folder"]) for each in self._code_gens}
        return sorted(
            {
                path
                for path in paths
                if path.suffix in CXX_SUFFIXES
                and not (path.parent in generated and _GENERATED.fullmatch(path.name))
            }
        )

    def host_options(self) -> tuple[str, ...]:
        """Return the options of all that compile those sources."""
        groups = [["-O0", "-g"]] * self._is_debug
        for each in self._code_gens:
            groups += [shlex.split(each["flags"]), _as_in_makefile(each["options"])]
        for target in self._host_targets():
            groups += ([f"-I{path}"] for path in _own(target["INCLUDE_DIRECTORIES"]))
            groups += ([f"-D{macro}"] for macro in items(target["COMPILE_DEFINITIONS"]))
            groups.append(_words(target["COMPILE_OPTIONS"]))
        return _joined(groups)

    def link_options(self) -> tuple[str, ...]:
        """Return the options that link the project's own libraries to its host code."""
        groups = [_as_in_makefile(each["link_options"]) for each in self._code_gens]
        for target in self._host_targets():
            groups += ([f"-L{path}"] for path in _own(target["LINK_DIRECTORIES"]))
            groups.append(_words(target["LINK_OPTIONS"]))
            groups.append([word for each in items(target["LIBRARIES"]) for word in _library(each)])
        return tuple(word for word in _joined(groups) if word not in _TOOLKIT_LIBRARIES)

    def kernel_file(self, operator: str, chip: str, usual_name: str) -> Path:
        """Return the file with an operator's kernel."""
        libraries = self._of_kernels("kernel_library")
        bases = {each["target"]: Path(each["folder"]) for each in libraries}
        sources = self._of_kernels("kernel_sources")
        named = [each for each in sources if each["operator"] == operator]
        if named:
            paths = [
                bases[each["target"]] / each["folder"] / each["file"]
                for each in named
                if _applies(each, chip)
            ][:1]
        else:
            others = (each for each in sources if not each["file"])
            folders = [
                *bases.values(),
                *(bases[each["target"]] / each["folder"] for each in others),
            ]
            paths = [folder / usual_name for folder in dict.fromkeys(folders)]
        for path in filter(os.path.isfile, paths):
            return path
        tried = f"there is no {' and no '.join(map(str, paths))}" if paths else "none is named"
        raise CompileError(
            f"{operator} has no kernel for {chip}: {tried}. Name its file with "
            f"npu_op_kernel_sources(... OP_TYPE {operator} KERNEL_FILE ...)."
        )

    def kernel_options(self, operator: str, chip: str) -> tuple[str, ...]:
        """Return the options for all operators and then for this one, each for any chip first.

        As with CANN, a call replaces an earlier one for the same operator and chip.
        """
        slots: dict[tuple[bool, bool], list[str]] = {}
        for each in self._of_kernels("kernel_options"):
            is_own = each["operator"] == operator
            if (is_own or each["operator"].upper() == "ALL") and _applies(each, chip):
                slots[is_own, bool(each["chips"])] = items(each["options"])
        # CANN passes them through a shell, and expands variables of the environment.
        listed = (os.path.expandvars(option) for slot in sorted(slots) for option in slots[slot])
        words = (word for option in listed for word in shlex.split(option))
        return tuple(word for word in words if not _WITHOUT_EFFECT.fullmatch(word))

    def _find(self, kind: str, name: str, values: Iterable[str]) -> list[Note]:
        wanted = set(values)
        return [each for each in self._calls if each["kind"] == kind and each[name] in wanted]

    def _targets(self, *types: str) -> list[str]:
        return [each["target"] for each in self._added if each["type"] in types]

    def _of_kernels(self, kind: str) -> list[Note]:
        return self._find(kind, "target", self._targets("KERNEL"))

    def _host_targets(self) -> list[Note]:
        names = self._targets("TILING", "GRAPH")
        return [note for name in names for note in _read(self._folder / f"{name}.CXX.txt")]


def _read(file: Path) -> list[Note]:
    notes: list[Note] = []
    for line in os.fsdecode(file.read_bytes()).split("\n"):
        if line.startswith("["):
            notes.append({"kind": line[1:-1]})
        elif line:
            name, _, value = line.partition("=")
            notes[-1][name] = value
    return notes


def _applies(note: Note, chip: str) -> bool:
    return not note["chips"] or chip in map(config_name, items(note["chips"]))


def _own(folders: str) -> list[str]:
    """Return the folders that are not in the tree of ``pyacl-gather env``."""
    return [each for each in items(folders) if f"/{EMULATOR_HOME_PREFIX}" not in each]


def _words(options: str) -> list[str]:
    """Return the words of CMake's compile or link options."""
    words: list[str] = []
    for item in items(options):
        if item.startswith("SHELL:"):
            words += shlex.split(item.removeprefix("SHELL:"))
        else:
            words.append(re.sub("^LINKER:", "-Wl,", item))
    return words


def _as_in_makefile(options: str) -> list[str]:
    """Return the words of npu_op_code_gen's options, which CANN joins into a line."""
    return shlex.split(" ".join(items(options)))


def _library(item: str) -> list[str]:
    """Return the options for what target_link_libraries has named."""
    if item.startswith("/"):
        return [item, *[f"-Wl,-rpath,{Path(item).parent}"] * (".so" in Path(item).suffixes)]
    return [item if item.startswith("-") else f"-l{item}"]


def _joined(groups: Iterable[list[str]]) -> tuple[str, ...]:
    """Return each group's words once, since several targets often have the same."""
    kept = (tuple(word for word in each if not _FIXED.fullmatch(word)) for each in groups)
    return tuple(word for group in dict.fromkeys(kept) for word in group)
