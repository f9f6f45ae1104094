"""Read a source as bisheng would: once for the device, and where that differs once for the host."""

from __future__ import annotations

import codecs
import os
import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess
from typing import NamedTuple

from ..._ascendc.preprocessed import Origin, Origins, files_read, with_absolute_paths
from ..._ascendc.rewrite.host_pass import DEVICE_QUALIFIERS, with_host_functions
from ..._ascendc.target import HOST_MACROS, Target
from ..._text import source_text
from ..options import as_operand
from .commands import BuildError, Run

#: The option for an operator project's kernel, which CANN reads for the device alone.
OPERATOR_KERNEL = "-DPYACL_OPERATOR_KERNEL"

_CUBE_MACRO = re.compile(rb"__DAV_\w*CUBE__")
# In an operator project these are macros. Here an #if would take each for 0.
_DTYPE_TEST = re.compile(rb"^\s*#\s*(?:el)?if\b.*\b(DT_(?:FLOAT|BF16|U?INT|BOOL)\w*)", re.MULTILINE)
# The second byte of a GBK character can be a backslash, which would join the next line to it.
_FALSE_CONTINUATION = re.compile(
    rb"(//(?:[^\n\x81-\xfe]|[\x81-\xfe][^\n])*?[\x81-\xfe]\\)(?=[ \t]*\r?\n)"
)


class Reading(NamedTuple):
    """What the preprocessor made of a source. The text has one character for each byte."""

    text: str
    #: The source, and then its headers.
    files: list[Path]
    warnings: bytes
    has_cube_code: bool = False

    def warned(self, warning: str) -> Reading:
        """Return it with one more warning."""
        return self._replace(warnings=self.warnings + warning.encode(errors="replace"))


@dataclass
class Reader:
    """Preprocesses one source."""

    run: Run
    source: Path
    compiler: Sequence[str]
    options: Sequence[str]
    #: Lines that follow the prelude.
    macros: str
    target: Target
    include_dir: Path
    folder: Path | None

    def read(self) -> Reading:
        """Return the one text that the emulator compiles."""
        device = self._read_after(self.macros)
        origins = Origins(toolkit=[self.include_dir])
        source, *headers = device.files
        ours = dict.fromkeys(path for path in headers if origins.of(path) is Origin.TOOLKIT)
        theirs = [source, *(path for path in headers if path not in ours and not _is_systems(path))]
        _require_readable(theirs[1:])
        written = b"".join([os.fsencode(self.macros), *map(_read, theirs)]).replace(b"\0", b"")
        device = device._replace(has_cube_code=bool(_CUBE_MACRO.search(written)))
        if OPERATOR_KERNEL in self.options:
            return device
        if (test := _DTYPE_TEST.search(written)) and b"define " + test[1] not in written:
            device = device.warned(
                f"{self.source.name}: warning: an #if takes {test[1].decode()} for 0, since only "
                "operator projects define it. Define the DT_ macros with -D\n"
            )
        names = (*self.target.device_macros(), *HOST_MACROS)
        if not self.target.arch or not any(name.encode() in written for name in names):
            return device
        try:
            host = self._read_after(self.macros + self._for_host(ours))
        except BuildError as error:
            return device.warned(
                f"{self.source.name}: warning: it cannot be read without the device's macros, so "
                f"its host code sees them too:\n{str(error).rstrip()}\n"
            )
        text = with_host_functions(device.text, host.text, self.include_dir)
        return device._replace(text=text, files=list(dict.fromkeys(device.files + host.files)))

    def _for_host(self, our_headers: Iterable[Path]) -> str:
        """Return the lines that switch to the host's macros. Our headers need the device's."""
        root = self.include_dir.resolve()
        lines = [f"include <{path.resolve().relative_to(root)}>" for path in our_headers]
        lines += (f"undef {name}" for name in (*self.target.device_macros(), *DEVICE_QUALIFIERS))
        lines += (f"define {name} 1" for name in HOST_MACROS)
        return "".join(f"#{line}\n" for line in lines)

    def _read_after(self, lines: str) -> Reading:
        with tempfile.NamedTemporaryFile(suffix=".h", buffering=0) as header:
            header.write(os.fsencode(lines))
            first = ["-include", str(self.include_dir / "pyacl" / "prelude.h")]
            first += ["-include", header.name] if lines else []
            last = [*self.target.defines(), f"-I{self.include_dir}"]
            try:
                result = _preprocess(
                    self.run, self.source, [*self.compiler, *first, *self.options, *last]
                )
            except BuildError as error:
                read = files_read(error.partial_output.decode("latin-1"))
                _require_readable([(self.folder or Path.cwd()) / path for path in read])
                raise
        text = result.stdout.decode("latin-1")
        text = with_absolute_paths(text, self.folder) if self.folder else text
        included = (path.absolute() for path in files_read(text) if path != Path(header.name))
        files = list(dict.fromkeys([self.source.absolute(), *included]))
        return Reading(text, files, result.stderr)


def _is_systems(path: Path) -> bool:
    return str(path).startswith(("/usr/include/", "/usr/lib/"))  # A project may be in /usr/src.


def _require_readable(headers: Sequence[Path]) -> None:
    for path in headers:
        if not _is_systems(path) and _repair(_read(path)) is not None:
            raise BuildError(
                f"{path}: error: the compiler misreads this header's encoding. Save it as UTF-8."
            )


def _preprocess(run: Run, source: Path, command: list[str]) -> CompletedProcess[bytes]:
    command += ["-E", "-x", "c++"]
    repaired = _repair(_read(source))
    if repaired is None:
        return run([*command, as_operand(source)], b"")
    name = re.sub(rb'[\\"\n]', lambda match: b"\\%03o" % match[0][0], os.fsencode(source))
    command += ["-iquote", str(source.absolute().parent), "-"]
    return run(command, b'#line 1 "%s"\n%s' % (name, repaired))


def _repair(content: bytes) -> bytes | None:
    """Return the content as a compiler can read it, or None if it can as it is."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return source_text(content).encode()
    try:
        content.decode()
    except UnicodeDecodeError:
        repaired, count = _FALSE_CONTINUATION.subn(rb"\1.", content)
        return repaired if count else None
    return None


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BuildError(f"{path}: error: {error.strerror}") from None
