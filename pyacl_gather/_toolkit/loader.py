"""Load a toolkit's libraries and fill the extension's table of functions."""

from __future__ import annotations

import os
import re
import threading
from pathlib import Path
from typing import Any

from ..errors import (
    InvalidArgumentError,
    MissingLibraryError,
    MissingSymbolError,
    OldReleaseError,
    SettingError,
    ToolkitError,
    UnsupportedError,
    status_error,
)
from . import checking, kernel_output
from .discovery import USE_EMULATOR, Install, check_backend, find_install
from .extension import decode, ffi, lib
from .libraries import first_symbol, load, open_own
from .load_checks import LoadError, UnsafeLibraryError, inspect

ACL_FUNCTIONS = frozenset(
    name for name in dir(lib) if name.startswith(("acl", "Acl")) and callable(getattr(lib, name))
)

# The native core calls these without looking. Every supported release has them.
_RUNTIME_NEEDS = """
    aclInit aclFinalize aclGetRecentErrMsg aclrtGetVersion aclrtGetSocName aclrtGetDeviceCount
    aclrtSetDevice aclrtResetDevice aclrtGetCurrentContext aclrtSetCurrentContext
    aclrtGetDevice aclrtSynchronizeDevice aclrtCreateStream aclrtDestroyStream aclrtStreamQuery
    aclrtSynchronizeStream aclrtStreamWaitEvent aclrtCreateEventExWithFlag aclrtDestroyEvent
    aclrtRecordEvent aclrtQueryEventStatus aclrtSynchronizeEvent aclrtEventElapsedTime aclrtMalloc
    aclrtFree aclrtMallocHost aclrtFreeHost aclrtGetMemInfo aclrtMemcpy aclrtMemcpy2d
    aclrtMemcpyAsync aclrtMemcpy2dAsync aclrtMemset aclrtMemsetAsync aclrtGetLastError
    aclmdlRICaptureBegin aclmdlRICaptureEnd aclmdlRICaptureGetInfo aclmdlRIExecuteAsync
    aclmdlRIDestroy aclrtStreamGetId aclrtGetThreadLastTaskId aclrtSetExceptionInfoCallback
    aclrtGetTaskIdFromExceptionInfo aclrtGetStreamIdFromExceptionInfo
    aclrtGetDeviceIdFromExceptionInfo aclrtGetErrorCodeFromExceptionInfo
"""
_OPERATORS_NEED = """
    aclCreateTensor aclDestroyTensor aclSetAclOpExecutorRepeatable aclDestroyAclOpExecutor
    aclSetTensorAddr aclCreateScalar aclDestroyScalar aclCreateIntArray aclDestroyIntArray
    aclCreateFloatArray aclDestroyFloatArray aclCreateBoolArray aclDestroyBoolArray
    aclCreateTensorList aclDestroyTensorList aclCreateScalarList aclDestroyScalarList
"""
# What the runtime library has gained since 8.1 is named like this.
_RUNTIME_PREFIXES = ("aclrt", "aclsys", "aclmdl", "aclFinalize")


class Toolkit:
    """A loaded toolkit. Its functions are those of the extension's ``lib``."""

    def __init__(self, install: Install) -> None:
        self.install = install
        #: Once ACL has started, the process stays with this toolkit.
        self.is_started = False
        #: Whether an operator has run, or one of the toolkit's has been looked up in order to run.
        self.uses_operators = False
        is_cann = not install.is_emulator
        if is_cann and os.environ.get("PYACL_GATHER_CHECK") == "1":
            raise UnsupportedError(
                f"PYACL_GATHER_CHECK is 1, but only the emulator has a checker, and CANN at "
                f"{install.root} is in use. {USE_EMULATOR}"
            )
        try:
            for prerequisite in install.prerequisites:
                open_own(install, prerequisite, share_symbols=True)
            self._runtime = open_own(install, install.runtime, share_symbols=is_cann)
        except LoadError as error:
            raise self.unusable(str(error)) from None
        self._libraries = libraries = [self._runtime]
        # The runtime is of use without operators, so their trouble is told when one is needed.
        self._why_no_descriptors = f"{install.runtime.parent} has no usable libnnopbase.so"
        if install.descriptors:
            try:
                libraries.append(open_own(install, install.descriptors, share_symbols=is_cann))
            except LoadError as error:
                self._why_no_descriptors = str(error)

        found = {name: first_symbol(libraries, name) for name in ACL_FUNCTIONS}
        if missing := [name for name in _RUNTIME_NEEDS.split() if not found[name]]:
            raise self.unusable(f"it lacks {', '.join(missing)}. CANN 8.1 or later is needed.")
        for name, address in found.items():
            lib.pg_bind(name.encode(), address)
        self._bound = {name for name, address in found.items() if address}
        if install.is_emulator:
            kernel_output.capture(self.control)
            checking.connect(self.control("GetChecker"))

    @property
    def library(self) -> str:
        """The path of the runtime library that is really loaded."""
        if self.install.is_emulator:
            return os.fsdecode(ffi.string(lib.pg_library_of(self.control("LiveObjects"))))
        return str(self.install.runtime)

    def has(self, function: str) -> bool:
        """Whether this release has a function of the runtime or of the descriptor library."""
        return function in self._bound

    def require(self, function: str) -> None:
        """Make one of `ACL_FUNCTIONS` callable, or say why it is not."""
        if function in self._bound:
            return
        if function.startswith("aclnn"):
            lib.pg_bind(function.encode(), *self.operator_functions(function))
            self._bound.add(function)
            return
        if not function.startswith(_RUNTIME_PREFIXES):
            self.require_descriptors(function)
        raise OldReleaseError(
            f"{function} is not in {self.library}; it needs a newer CANN", call=function
        )

    def operator_functions(self, *names: str) -> list[Any]:
        """Return operator stages from the first of the toolkit's libraries that has them all."""
        self.require_descriptors(names[0])
        libraries = self.install.operators + self.install.older_operators
        if not libraries:
            folder = self.install.runtime.parent
            raise _no_operators(names[0], f"{folder} has no libopapi_*.so or libopapi.so")
        failures = []
        for path in libraries:
            try:
                library = open_own(self.install, path, share_symbols=False)
                if all(found := [lib.pg_dlsym(library, name.encode()) for name in names]):
                    self.uses_operators = True
                    return found
            except LoadError as error:
                failures.append(str(error))
        if failures:
            raise _no_operators(names[0], "; ".join(failures))
        raise MissingSymbolError(
            f"the symbol {' or '.join(names)} is missing: it is in none of "
            f"{', '.join(map(str, libraries))}. The operator needs a newer CANN, or the full "
            "operator package for this chip.",
            call=names[0],
        )

    def has_read_packages(self) -> bool:
        """Whether CANN may have read ASCEND_CUSTOM_OPP_PATH, as it does for its first operator."""
        # libnnopbase.so keeps what it has read here, whichever library has called an operator.
        collector = first_symbol(self._libraries, "gBinCollector")
        return bool(ffi.cast("void**", collector)[0]) if collector else self.uses_operators

    def share_symbols(self) -> None:
        """Let libraries use ACL without linking it. CANN's symbols are shared from the start."""
        if self.install.is_emulator:
            load(self.install, self.library, share_symbols=True)

    def open_kernels(self, path: str) -> Any:
        """Load a library of kernel launchers, with the toolkit's libraries that it needs."""
        try:
            if self.install.is_emulator:
                self._require_abi(Path(path))
            return load(self.install, path, share_symbols=False)
        except UnsafeLibraryError as error:
            raise ToolkitError(f"{error}.") from None
        except LoadError as error:
            raise ToolkitError(f"{error}. Was it built for {self.install.name}?") from None

    def _require_abi(self, library: Path) -> None:
        """Refuse kernels of another ABI in a library or those it needs. Loading them would exit."""
        check = self.control("CheckAbi", "const char*")
        for path in {file.path for file in inspect(library, self.install.root).values()}:
            if check(os.fsencode(path)):
                raise ToolkitError(f"{path} {_control_error('CheckAbi')}")

    def control(self, name: str, parameters: str = "") -> Any:
        """Return one of the emulator's test controls, given its C parameter types."""
        if not self.install.is_emulator:
            raise UnsupportedError(
                f"only the emulator can do this, but CANN at {self.install.root} is in use. "
                + USE_EMULATOR
            )
        address = lib.pg_dlsym(self._runtime, f"pyaclEmu{name}".encode())
        return ffi.cast(f"int(*)({parameters})", address)

    def select_soc(self, soc: str | None) -> None:
        """Pick the emulated chip; None is the environment's. A real chip is what it is."""
        if not self.install.is_emulator:
            return
        name = ffi.NULL if soc is None else soc.encode(errors="replace")
        status = self.control("SelectSoc", "const char*")(name)
        text = _control_error("SelectSoc")
        if status and soc is not None:
            raise InvalidArgumentError(f"soc is {soc!r}: {text}", code=status)
        if status == lib.ACL_ERROR_RT_SOC_VERSION:
            raise self.unusable(text)

    def unusable(self, reason: str) -> ToolkitError:
        """Build the error for a toolkit that is there but does not work."""
        if self.install.is_emulator:
            if advice := re.search(r"[^\]\n]*PYACL_GATHER_(\w+ is '|SOC,).*", reason):
                return SettingError(f"the emulator cannot start: {advice[0].strip()}")
            return ToolkitError(f"the emulator cannot start: {reason}")
        return ToolkitError(
            f"CANN at {self.install.root} ({self.install.runtime}) is not usable: {reason}\n"
            f"Check that the driver is installed (npu-smi info) and that set_env.sh was sourced "
            f"before Python started. {USE_EMULATOR}"
        )

    def require_descriptors(self, function: str) -> None:
        """Raise unless the functions that every operator needs are bound."""
        if not all(map(self.has, _OPERATORS_NEED.split())):
            raise _no_operators(function, self._why_no_descriptors)


def _no_operators(function: str, reason: str) -> MissingLibraryError:
    return MissingLibraryError(
        f"{function} needs CANN's operator package, but {reason}. Install the full package for "
        "this chip, and source set_env.sh before starting Python.",
        call=function,
    )


def error_text() -> str:
    """Read and clear this thread's ACL error text."""
    return decode(lib.aclGetRecentErrMsg()).strip()


def _control_error(name: str) -> str:
    return error_text().partition("\n")[0].removeprefix(f"[pyaclEmu{name}] ")


def check_status(call: str, status: int) -> None:
    """Raise if a C function has failed."""
    if status:
        raise status_error(status, call, error_text())


def require_own_process() -> None:
    """Raise in a child that was forked after start-up."""
    if lib.pg_is_forked():
        raise ToolkitError(
            "the device cannot be used in a process that was forked after the runtime started. "
            "Use the 'spawn' start method: multiprocessing.get_context('spawn')."
        )


_lock = threading.Lock()
_active: Toolkit | None = None
#: PYACL_GATHER_BACKEND as it was when `_active` was chosen.
_setting: str | None = None


def chosen_install() -> Install:
    """Return the files of the toolkit that is running, or else would be. Nothing is loaded."""
    return _active.install if _active and _active.is_started else find_install()


def active_toolkit(backend: str | None = None) -> Toolkit:
    """Return the loaded toolkit, first loading the one that is asked for."""
    global _active, _setting
    require_own_process()
    if backend is not None:
        check_backend(backend)
    with _lock:
        setting = os.environ.get("PYACL_GATHER_BACKEND")
        # Until ACL has started, the advice in the error can be followed in the same process.
        is_new_choice = backend is not None or setting != _setting
        if _active is None or (is_new_choice and not _active.is_started):
            install = find_install(backend)
            if _active is None or _active.install != install:
                _active = Toolkit(install)
            _setting = setting
        elif backend not in (None, "auto", _active.install.name):
            raise ToolkitError(
                f"backend is {backend!r}, but this process already runs on "
                f"{_active.install.name!r}. Choose the backend before the first use of the device."
            )
        return _active
