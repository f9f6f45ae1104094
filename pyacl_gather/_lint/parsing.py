"""Parses a file with libclang, the emulator's headers and the host's standard library."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from clang import cindex

from .._ascendc.preprocessed import Origin
from .._ascendc.source import Source, Style
from .._ascendc.target import Target
from .._text import source_text
from .._toolchain.host_compiler import C_SUFFIXES
from .._toolchain.options import as_operand, sort_options
from ..errors import InvalidArgumentError, ToolkitError
from .findings import Finding, finding_at
from .launches import SLOTS, as_cxx
from .nodes import QUALIFIERS, Node
from .origins import dialect_folder, origin, system_folders
from .spaces import SPACE_MACROS, with_qualifiers

_MACROS = {**SPACE_MACROS, **{name: f'__attribute__((annotate("{name}")))' for name in QUALIFIERS}}
_MACROS |= {
    "__launch_bounds__(...)": "",
    "__maxnreg__(...)": "",
    "__mix__(...)": "",
    "__cube__": "",
}
_KEEP_ATTRIBUTED_TYPES = 0x1000
_AICPU_CALL = re.compile(r"no matching function for call to '(\w+)'")


def parse(source: Source, arch: str, options: Sequence[str]) -> tuple[Node, list[Finding]]:
    """Return the translation unit, and the errors that kept it from being understood."""
    name = as_operand(source.path)
    texts = {str(path): source_text(path.read_bytes()) for path in source.headers}
    texts = {path: as_cxx(text) for path, text in {**texts, name: source.text}.items()}
    is_c = source.path.suffix in C_SUFFIXES
    arguments = ["-xc"] if is_c else ["-xc++", "-std=gnu++17"]
    if source.style is not Style.HOST:
        options, macros = sort_options(options)
        prelude = dialect_folder() / "pyacl" / "prelude.h"
        texts[str(prelude)] = _prelude(prelude.read_text()) + macros
        number = None if source.style is Style.AICPU else int(arch.removeprefix("dav-"))
        arguments += [
            "-include",
            str(prelude),
            *Target(number, source.style is Style.SIMT).defines(),
        ]
    arguments += ["-w", "-ferror-limit=0", "-nostdinc", f"-I{dialect_folder()}", *options]
    arguments += [f"-isystem{folder}" for folder in system_folders()]
    try:
        unit = cindex.Index.create().parse(
            os.fsencode(name),
            list(map(os.fsencode, arguments)),
            [(os.fsencode(path), text.encode()) for path, text in texts.items()],
            _KEEP_ATTRIBUTED_TYPES,
        )
    except cindex.LibclangError:  # The package named clang has the same module, but no library.
        raise ToolkitError("libclang cannot be loaded. Reinstall the package libclang.") from None
    except cindex.TranslationUnitLoadError:
        raise InvalidArgumentError(
            f"libclang cannot read {source.path} with the options {' '.join(options)}"
        ) from None
    errors = (_error(each, source) for each in unit.diagnostics if each.severity >= each.Error)
    return Node(unit.cursor), [error for error in errors if error]


def _prelude(text: str) -> str:
    """Return the emulator's prelude with qualifiers that leave a trace in the syntax tree."""
    names = "|".join(name.partition("(")[0] for name in _MACROS)
    ours = "".join(f"#define {name} {value}\n" for name, value in _MACROS.items())
    rest = re.sub(rf"(?m)^#define ({names})\b.*", "", text)
    return f"{ours}{rest}#include <stdio.h>\ntemplate <class... T> void {SLOTS}(T...);\n"


def _error(diagnostic: cindex.Diagnostic, source: Source) -> Finding | None:
    text = with_qualifiers(diagnostic.spelling)
    # The launch of an AI CPU kernel has one argument more than the kernel.
    on_aicpu = {kernel.name for kernel in source.kernels.values() if kernel.is_aicpu}
    if (call := _AICPU_CALL.match(text)) and call[1] in on_aicpu:
        return None
    notes = (note for note in diagnostic.children if "included from" not in note.spelling)
    places = [each.location for each in (diagnostic, *notes) if each.location.file]
    if not places:
        return finding_at((str(source.path), 1, 1), "syntax", text)
    own = [place for place in places if origin(place.file.name) is Origin.USER]
    # The host's headers may use extensions that this libclang lacks, in parts that nobody needs.
    is_foreign = not own and origin(places[0].file.name) is Origin.SYSTEM
    if is_foreign and diagnostic.severity < diagnostic.Fatal:
        return None
    place = (own or places)[0]
    return finding_at((place.file.name, place.line, place.column), "syntax", text)
