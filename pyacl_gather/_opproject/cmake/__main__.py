"""``pyacl-operators generate|build NOTES PACKAGE``, which only the npu_op_ functions run.

`generate` writes the headers while CMake configures. `build` compiles the host and kernel
libraries, and writes a source that holds them, of which CMake makes the package's API library.
"""

from __future__ import annotations

import os
import shlex
import sys
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ..._toolchain.dependencies import file_digest
from ..._toolkit.chips import config_name, known_architecture
from ...errors import AclError, CompileError, ToolkitError, UnsupportedError
from .. import generated_api, package
from ..cmake_lists import KernelSetting
from ..definition import Definition
from ..project import Project
from ..selection import select
from .notes import Notes

_PLACEHOLDER = "// With CANN, generated code is here. The emulator's package has it elsewhere.\n"
# The emulator adds these to what each operator's AddConfig names.
_COMPUTE_UNITS = """
extern "C" [[gnu::visibility("default")]] const char* const pyacl_compute_units[] = {{{}nullptr}};
"""
_PREFERENCE = """
namespace pyacl {{
void prefer_architecture(int arch) noexcept;
}}
[[gnu::constructor]] static void announce_architecture() {{ pyacl::prefer_architecture({}); }}
"""


def generate(notes: Notes) -> None:
    """Write the files that CANN's npu_op_code_gen leaves for the project to find."""
    for chip in notes.chips:
        if not package.soc_for(chip):
            print(f"-- {chip} is left out: the emulator runs no kernels of that chip.")
    _write_generated(notes, select(_projects(notes)[0], None).definitions)


def build(notes: Notes) -> None:
    """Write ``api.cpp``, and the headers to install."""
    folder = notes.scratch
    projects = [_with_kernels(each, notes) for each in _projects(notes)]
    parts = package.build_parts(
        projects, skips_failures=notes.skips_failures, why_no_kernels=notes.why_no_kernels()
    )
    built = {each.definition.type for each in parts}
    for each in select(projects[0], None).definitions:
        if each.type not in built:
            # Its API is there all the same, and says that it is not for the chip.
            parts.append(package.Part(each, []))
            print(
                f"warning: {each.type} is built for no chip: its AddConfig names "
                f"{', '.join(each.chips) or 'none'}, and ASCEND_COMPUTE_UNIT "
                f"{', '.join(notes.chips)}",
                file=sys.stderr,
            )
    definitions = [each.definition for each in parts]
    _write_generated(notes, definitions)
    headers = _headers(definitions)
    _write(folder / "include", headers)
    for stale in (each for each in (folder / "include").iterdir() if each.name not in headers):
        stale.unlink()

    rows = [row for each in parts for row in each.rows]
    table = {each.definition.type: each.rows for each in parts}
    source = generated_api.source(definitions, table, embed=True)
    # The source only names the libraries, and has to change when they do.
    source += "".join(f"// {file_digest(row.file)}\n" for row in rows if row.file)
    if (
        len(architectures := {known_architecture(package.soc_for(row.chip) or "") for row in rows})
        == 1
    ):
        source += _PREFERENCE.format(str(*architectures).removeprefix("dav-"))
    _write(folder, {"api.cpp": source})


def _projects(notes: Notes) -> list[Project]:
    """Return the host code, for each chip on which the emulator runs kernels."""
    if not (socs := list(filter(None, map(package.soc_for, notes.chips)))):
        raise UnsupportedError(
            f"ASCEND_COMPUTE_UNIT is {';'.join(notes.chips)}, but the emulator runs kernels of "
            "ascend910b, ascend910_93, ascend950 and ascend350. Add one of them."
        )
    if not (sources := tuple(notes.host_sources())):
        raise CompileError("the SRC of npu_op_code_gen has no C++ file")
    if not notes.joins_chips:
        names = "".join(f'"{config_name(soc)}", ' for soc in socs)
        _write(notes.scratch, {"compute_units.cpp": _COMPUTE_UNITS.format(names)})
        sources += (notes.scratch / "compute_units.cpp",)
    # The files are named one by one, so nothing is to be looked for around them.
    root = notes.generated
    project = Project(
        root,
        socs[0],
        sources,
        root,
        host_options=notes.host_options(),
        link_options=notes.link_options(),
    )
    return [replace(project, soc=soc) for soc in socs]


def _with_kernels(project: Project, notes: Notes) -> Project:
    settings, chip = [], project.chip
    for each in select(project, None).definitions:
        if chip in each.chips and not notes.why_no_kernels():
            file = notes.kernel_file(each.type, chip, f"{each.kernel_file}.cpp")
            options = notes.kernel_options(each.type, chip)
            settings.append(KernelSetting(each.type, (chip,), file, options))
    return replace(project, kernel_settings=tuple(settings))


def _headers(definitions: Iterable[Definition]) -> dict[str, str]:
    pairs = (pair for each in definitions for pair in generated_api.headers(each).items())
    return dict(pairs)


def _write_generated(notes: Notes, definitions: Iterable[Definition]) -> None:
    headers = _headers(definitions)
    sources = [*(f"{name.removesuffix('.h')}.cpp" for name in headers), "op_proto.cc"]
    _write(notes.generated, headers | dict.fromkeys(sources, _PLACEHOLDER))


def _write(folder: Path, files: Mapping[str, str]) -> None:
    """Leave alone what has not changed, so that nothing is built again for it."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path, data = folder / name, text.encode()
        if not path.is_file() or path.read_bytes() != data:
            path.write_bytes(data)


def main(command: str, notes_folder: str, name: str) -> int:
    """Return the exit status."""
    warnings.formatwarning = lambda message, *_: f"warning: {message}\n"
    try:
        notes = Notes(Path(notes_folder), name)
        if notes.compiler:
            os.environ["CXX"] = shlex.join(notes.compiler)
        if command == "generate":
            generate(notes)
        else:
            build(notes)
    except (AclError, CompileError, ToolkitError, OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in ("generate", "build"):
        sys.exit("only CMake runs this program. By hand, use pyacl-gather build-op.")
    sys.exit(main(*sys.argv[1:]))
