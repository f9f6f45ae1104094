"""Custom operator packages, which the environment names."""

from __future__ import annotations

import ctypes
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import MissingLibraryError, MissingSymbolError, ToolkitError
from . import load_checks
from .extension import decode, lib
from .loader import Toolkit

# Every operator call asks, and os.environ takes several times as long for a variable that is unset.
_getenv = ctypes.PyDLL(None).getenv
_getenv.restype = ctypes.c_char_p

#: Each library that is loaded, with the identity that its file had then.
_loaded: dict[Path, tuple[Any, tuple[int, int]]] = {}


class Package(NamedTuple):
    """One vendor's folder, whose files may be missing."""

    root: Path

    @property
    def library(self) -> Path:
        """The library with both stages of its operators."""
        return self.root / "op_api/lib/libcust_opapi.so"

    @property
    def headers(self) -> tuple[Path, ...]:
        """The folders with its headers."""
        return (self.root / "op_api/include",)

    def functions(self, toolkit: Toolkit, *names: str) -> list[Any]:
        """Return the addresses of an operator's stages. The library is loaded on first use."""
        toolkit.require_descriptors(names[0])
        library, install = self._open(toolkit, names[0]), toolkit.install
        found = [lib.pg_dlsym(library, name.encode()) for name in names]
        # dlsym also looks in the toolkit's libraries, if the package links them.
        foreign = {each.name for each in install.operators + install.older_operators}
        for name, address in zip(names, found, strict=True):
            if not address or Path(decode(lib.pg_library_of(address))).name in foreign:
                raise MissingSymbolError(
                    f"the symbol {name} is missing: {self.library} does not export it. Check that "
                    'the header and the library match, and that it is declared extern "C".',
                    call=name,
                )
        return found

    def creates_descriptors(self) -> bool:
        """Return whether the library, which has been loaded, names aclCreateTensor."""
        return b"aclCreateTensor\0" in self.library.read_bytes()

    def _open(self, toolkit: Toolkit, function: str) -> Any:
        path = self.library
        try:
            status = path.stat()
            identity = (status.st_ino, status.st_mtime_ns)
            if path not in _loaded:
                toolkit.share_symbols()
                if toolkit.install.is_emulator:
                    # This binds at once, so a symbol that only CANN has fails here, not at a call.
                    files = load_checks.inspect(path, toolkit.install.root)
                    ctypes.CDLL(str(path))
                    load_checks.remember(files)
                _loaded[path] = toolkit.open_kernels(str(path)), identity
        except (OSError, ToolkitError, load_checks.LoadError) as error:
            is_absent = isinstance(error, FileNotFoundError)
            raise MissingLibraryError(
                f"{function} needs its package's library, but {path} "
                + (
                    "does not exist. Install the whole package." if is_absent else f"fails: {error}"
                ),
                call=function,
            ) from None
        library, loaded = _loaded[path]
        if loaded != identity:  # Its headers may no longer describe the code in memory.
            raise ToolkitError(f"{path} has changed since this process loaded it; restart Python")
        return library


def package_settings() -> tuple[bytes | None, bytes | None]:
    """Return the variables that decide `custom_packages`, as they are now."""
    return _getenv(b"ASCEND_CUSTOM_OPP_PATH"), _getenv(b"ASCEND_OPP_PATH")


def custom_packages() -> list[Package]:
    """Return the packages in search order."""
    listed, opp = (os.fsdecode(value or b"") for value in package_settings())
    roots = [Path(entry) for entry in listed.split(":") if entry]
    if opp:
        vendors = Path(opp, "vendors")
        roots += [vendors / name for name in _load_priority(vendors / "config.ini")]
    return [Package(root) for root in dict.fromkeys(root.absolute() for root in roots)]


def _load_priority(config: Path) -> list[str]:
    try:
        text = os.fsdecode(config.read_bytes()) if config.is_file() else ""
    except OSError:
        return []
    line = re.search(r"^[ \t]*load_priority[ \t]*=([^\n\0]*)", text, re.MULTILINE)
    return [name for part in line[1].split(",") if (name := part.strip())] if line else []
