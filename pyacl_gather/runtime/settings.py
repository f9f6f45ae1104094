"""Our variables that are read once. One that asks for anything but what runs is an error."""

from __future__ import annotations

import os

from .._toolkit import Toolkit, checking, chips, find_install
from .._toolkit.extension import fast_path
from .._toolkit.identity import Backend
from ..errors import SettingError

_PREFIX = "PYACL_GATHER_"
#: What each means if it is unset. The emulator works out those that are empty here.
_DEFAULTS = {
    "BACKEND": "auto",
    "SOC": "Ascend950PR_9579",
    "RELEASE": "9",
    "CHECK": "0",
    "DEVICES": "2",
    "MEMORY_MIB": "",
    "THREADS": "",
    "SIMD": "auto",
}
_KEYS = [os.fsencode(_PREFIX + name) for name in _DEFAULTS]
_SOC_KEY = os.fsencode(f"{_PREFIX}SOC")
# Every new array asks, and os.environ.get takes a microsecond for each variable that is unset.
_look_up = os.environ._data.get  # type: ignore[attr-defined]
fast_path.introduce_variables(_look_up.__self__, _SOC_KEY)

_TOO_LATE = (
    "It is read once, so set it before the first use of the package. Give a child process its own "
    "value with env=."
)


def _variable(name: str) -> str:
    return os.environ.get(_PREFIX + name, "")


def named_soc() -> str:
    """Return the chip that the emulator takes if `init` names none."""
    return _variable("SOC") or _DEFAULTS["SOC"]


class Settings:
    """The variables as they were when they last agreed with a toolkit that has been initialised."""

    def __init__(self, toolkit: Toolkit, *, is_borrowed: bool) -> None:
        self._toolkit, self._is_borrowed = toolkit, is_borrowed
        self._is_soc_given = False
        self._remember()

    def have_changed(self) -> bool:
        """Return whether any has been set, changed or removed."""
        return [*map(_look_up, _KEYS)] != self._raw

    def has_soc_changed(self) -> bool:
        """Return the same of the chip's variable alone."""
        return bool(_look_up(_SOC_KEY) != self._raw_soc)

    def require_in_effect(
        self,
        running: Backend,
        *,
        is_fresh: bool = False,
        is_soc_given: bool = False,
        is_backend_given: bool = False,
    ) -> None:
        """Raise for a variable that would be ignored, unless an argument of `init` overrides it."""
        changed = [
            name
            for name, default in _DEFAULTS.items()
            if (_variable(name) or default) != (self._values[name] or default)
        ]
        if "BACKEND" in changed and not is_backend_given and find_install().name != running.name:
            raise _error("BACKEND", f"this process already runs on {running.name!r}", _TOO_LATE)
        if is_fresh:
            self._is_soc_given = is_soc_given
        if not is_soc_given and (is_fresh or _variable("SOC") != self._values["SOC"]):
            self._require_soc(running)
        self._require_release()
        for name in changed:
            if name not in ("BACKEND", "SOC", "RELEASE"):
                was = repr(self._values[name]) if self._values[name] else "unset"
                raise _error(name, f"it was {was} when this process started ACL", _TOO_LATE)
        if _variable("CHECK") == "1" and not checking.is_on[0]:
            raise _error("CHECK", "the toolkit was loaded without the checker", _TOO_LATE)
        self._remember()

    def _require_soc(self, running: Backend) -> None:
        is_emulator = self._toolkit.install.is_emulator
        has_default = is_emulator and not self._is_borrowed and not self._is_soc_given
        if chips.covers(named_soc(), running.soc) or not (_variable("SOC") or has_default):
            return
        remedy = (
            "Set it before the first use, or first close the runtime and drop all pinned arrays. "
            "In pytest, use --acl-soc or the marker acl_soc."
            if is_emulator
            else "Only the emulator has a choice: unset it, or set PYACL_GATHER_BACKEND=emulator."
        )
        remedy += chips.advice_if_unknown(named_soc())
        raise _error("SOC", f"the runtime runs on {running.soc}", remedy)

    def _require_release(self) -> None:
        is_emulator = self._toolkit.install.is_emulator
        loaded = "9" if self._toolkit.has("aclrtGetDeviceInfo") else "8.1"
        if (
            is_emulator
        ):  # Another library may have loaded the other build, which acts as it is told.
            loaded = self._toolkit.install.runtime.parent.name
        if (_variable("RELEASE") or (_DEFAULTS["RELEASE"] if is_emulator else loaded)) != loaded:
            remedy = _TOO_LATE if is_emulator else "Only the emulator has a choice, so unset it."
            raise _error("RELEASE", f"release {loaded} is loaded", remedy)

    def _remember(self) -> None:
        self._raw, self._raw_soc = [*map(_look_up, _KEYS)], _look_up(_SOC_KEY)
        self._values = {name: _variable(name) for name in _DEFAULTS}


def _error(name: str, fact: str, remedy: str) -> SettingError:
    value = repr(_variable(name)) if _variable(name) else "unset"
    if not _variable(name) and _DEFAULTS[name]:
        value += f", which means {_DEFAULTS[name]}"
    return SettingError(f"{_PREFIX}{name} is {value}, but {fact}. {remedy}")
