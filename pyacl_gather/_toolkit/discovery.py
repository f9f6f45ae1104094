"""Choose a toolkit and locate its files, without loading any."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from ..errors import InvalidArgumentError, SettingError, ToolkitError
from .extension import BUILT_FILES

BACKENDS = ("auto", "cann", "emulator")
USE_EMULATOR = "To use the emulator instead, set PYACL_GATHER_BACKEND=emulator."
#: How the name of a tree from ``pyacl-gather env`` starts. The name outlasts a cleared cache.
EMULATOR_HOME_PREFIX = "pyacl-emulator-"

_ROOT_VARIABLES = ("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME")
_SYSTEM_PREFIX = Path("/usr/local/Ascend")
_ROOTS_IN_PREFIX = ("cann", "ascend-toolkit/latest")
# These hold libraries with the real names, which only link.
_STUB_FOLDERS = frozenset({"devlib", "stub", "simulator"})
_OLD_OPERATOR_SETS = ("ops_infer", "ops_train", "math", "sparse", "fft", "rand")
_OLD_OPERATOR_HEADERS = "opp/built-in/op_impl/ai_core/tbe/op_api/include"


@dataclass(frozen=True)
class Install:
    """The files of one toolkit."""

    name: str
    root: Path
    runtime: Path
    #: What the runtime needs but cannot find unless set_env.sh was sourced, in load order.
    prerequisites: tuple[Path, ...] = ()
    descriptors: Path | None = None
    #: In search order.
    operators: tuple[Path, ...] = ()
    #: A deprecated set beside those, which is loaded only for an operator that they lack.
    older_operators: tuple[Path, ...] = ()
    #: Where the libraries that these depend on lie. CANN's own files do not say.
    library_dirs: tuple[Path, ...] = ()
    include_dirs: tuple[Path, ...] = ()

    @property
    def is_emulator(self) -> bool:
        """Whether this is the emulator that ships with the package."""
        return self.name == "emulator"

    @property
    def operator_headers(self) -> tuple[Path, ...]:
        """The folders that declare the toolkit's own operators."""
        return tuple(folder / "aclnnop" for folder in self.include_dirs)

    def dependency(self, name: str) -> Path | None:
        """Return the toolkit's or the driver's own library with this file name."""
        return next(iter(_real_libraries(self.root, [d / name for d in self.library_dirs])), None)


def find_install(backend: str | None = None) -> Install:
    """Return the toolkit that `backend`, or else the environment, asks for."""
    if backend is None:
        backend = os.environ.get("PYACL_GATHER_BACKEND") or "auto"
        if backend not in BACKENDS:
            raise SettingError(
                f"PYACL_GATHER_BACKEND is {backend!r}; set it to auto, cann or emulator."
            )
    check_backend(backend)
    if backend == "emulator":
        return _emulator()

    named = [Path(os.environ[name]) for name in _ROOT_VARIABLES if os.environ.get(name)]
    if named and _is_emulator_home(named[0]):
        if backend == "auto":
            return _emulator()
        raise ToolkitError(
            f"CANN was asked for, but the environment names {named[0]}, which is the emulator's "
            "tree from `pyacl-gather env`. Source CANN's set_env.sh instead."
        )
    prefixes = (_SYSTEM_PREFIX, Path(os.path.expanduser("~/Ascend")))  # noqa: PTH111 (never raises)
    usual = [prefix / root for prefix in prefixes for root in _ROOTS_IN_PREFIX]
    # Whatever is named or present counts, so that a broken CANN is never passed over in silence.
    roots = named or [root for root in usual if os.path.lexists(root)]
    if roots:
        return _cann(roots[0].absolute())
    # So does an install that its owner has kept private: the prefix shows, but nothing inside it.
    for prefix in filter(os.path.lexists, prefixes):
        for root in _ROOTS_IN_PREFIX:
            _require_access(prefix, prefix / root)
    if backend == "auto":
        return _emulator()
    raise ToolkitError(
        f"CANN was not found: {' and '.join(_ROOT_VARIABLES)} are not set, and there is nothing at"
        + "".join(f"\n  {root}" for root in usual)
        + f"\nSource CANN's set_env.sh before starting Python. {USE_EMULATOR}"
    )


def check_backend(backend: object) -> None:
    """Refuse what names no backend."""
    if backend not in BACKENDS:
        raise InvalidArgumentError(f"backend is {backend!r}; pass 'auto', 'cann' or 'emulator'")


def _is_emulator_home(root: Path) -> bool:
    return Path(os.path.realpath(root)).name.startswith(EMULATOR_HOME_PREFIX)


def _emulator() -> Install:
    root = BUILT_FILES / "_emulator"
    release = "8.1" if os.environ.get("PYACL_GATHER_RELEASE") == "8.1" else "9"
    library = root / "lib" / release / "libpyacl_emulator.so"
    return Install(
        "emulator",
        root,
        library,
        descriptors=library,
        operators=(library,),
        library_dirs=(library.parent,),
        include_dirs=(root / "include",),
    )


def _cann(root: Path) -> Install:
    folder = root / "lib64"

    def present(*names: str) -> tuple[Path, ...]:
        return _real_libraries(root, [folder / name for name in names])

    candidates = (folder / "libacl_rt.so", folder / "libascendcl.so")
    _require_access(root, candidates[0])
    runtimes = [path for path in candidates if os.path.isfile(path)]  # noqa: PTH113 (never raises)
    if not runtimes:
        raise ToolkitError(
            f"CANN at {root} has no runtime library. Tried:\n"
            f"  {candidates[0]}\n  {candidates[1]}\n"
            "Stubs under devlib/ or stub/ do not count. Point ASCEND_HOME_PATH at the folder that "
            f"holds lib64, as set_env.sh does. {USE_EMULATOR}"
        )
    if _is_stub(runtimes[0], root):
        raise ToolkitError(
            f"{runtimes[0].resolve()} is a link-time stub, which cannot run anything. Point "
            f"ASCEND_HOME_PATH at a full CANN install. {USE_EMULATOR}"
        )
    split = sorted(path.name for path in folder.glob("libopapi_*.so"))
    # The gather family is in the nn library. Trying it first saves loading the others.
    split.sort(key=lambda name: name != "libopapi_nn.so")
    older = ["libopapi.so", *(f"libaclnn_{part}.so" for part in _OLD_OPERATOR_SETS)]
    driver = _driver(root)
    driver_dirs = [each for path in driver for each in (path.parent, path.parents[1] / "common")]
    headers = (root / "include", root / _OLD_OPERATOR_HEADERS)
    return Install(
        "cann",
        root,
        runtimes[0],
        prerequisites=driver + present("libruntime.so"),
        descriptors=next(iter(present("libnnopbase.so")), None),
        operators=present(*split) or present(*older),  # The two sets must not be mixed.
        older_operators=present(*older) if present(*split) else (),
        library_dirs=(folder, *driver_dirs),
        include_dirs=tuple(filter(os.path.isdir, headers)),
    )


def _require_access(place: Path, path: Path) -> None:
    try:
        os.lstat(path)
    except PermissionError as error:
        raise ToolkitError(
            f"CANN may be in {place}, but this user cannot read it: {error}. Ask for access, or "
            f"point ASCEND_HOME_PATH at another install. {USE_EMULATOR}"
        ) from None
    except OSError:
        pass


def _real_libraries(root: Path, paths: list[Path]) -> tuple[Path, ...]:
    return tuple(path for path in filter(os.path.isfile, paths) if not _is_stub(path, root))


def _is_stub(library: Path, root: Path) -> bool:
    library, root = library.resolve(), root.resolve()
    # Folders above the install may have any name.
    shared = len(Path(os.path.commonpath([library, root.parent])).parts)
    return not _STUB_FOLDERS.isdisjoint(library.parts[shared:])


def _driver(root: Path) -> tuple[Path, ...]:
    for prefix in (*root.parents[:2], _SYSTEM_PREFIX):
        library = prefix / "driver/lib64/driver/libascend_hal.so"
        if os.path.lexists(library):
            return (library,)
    return ()
