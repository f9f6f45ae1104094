"""The first case of every run: what is installed, and whether the device works at all."""

from __future__ import annotations

import os
from pathlib import Path

import pyacl_gather as pg

from .._toolkit.counterpart import emulator_counterpart
from ..experiments import files
from .cases import Case, Log

#: What the survey adds to the host's environment. Each stays None if it is not reached.
FIELDS = (
    *("backend", "soc", "arch", "cann", "devices", "memory_bytes"),
    *("library", "operator_libraries", "compared_with"),
)
_SETTINGS = (
    *("ASCEND_RT_VISIBLE_DEVICES", "ACLNN_CACHE_LIMIT", "DISABLE_L2_CACHE"),
    *("PYACL_GATHER_BACKEND", "PYACL_GATHER_SOC", "PYACL_GATHER_RELEASE"),
)
_FOLDERS = ("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "ASCEND_OPP_PATH", "ASCEND_CUSTOM_OPP_PATH")


def settings() -> dict[str, str]:
    """Return the variables that matter. Of a folder, only that it is set."""
    shown = {name: os.environ[name] for name in _SETTINGS if name in os.environ}
    return shown | {name: "set" for name in _FOLDERS if name in os.environ}


def _survey(log: Log) -> None:
    """Describe the toolkit, and copy to the device and back."""
    for name, value in files.environment().items():
        log.answer(name, value)
    active = pg.backend()
    log.answer("devices", pg.device_count())
    log.answer("compared_with", emulator_counterpart(active.soc))
    folder = Path(active.library).parent
    log.answer("library", Path(active.library).name)
    log.answer("operator_libraries", sorted(path.name for path in folder.glob("libopapi*.so")))
    log.answer("memory_bytes", pg.Device().memory_info().total)
    with pg.Stream() as stream:
        pg.asarray([1, 2, 3], stream=stream).numpy()


SURVEY = Case("survey", "probe", _survey)
