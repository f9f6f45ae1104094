"""What CANN gives the tiling function and the kernel of an operator project."""

from __future__ import annotations

from typing import Any

import numpy as np

import pyacl_gather as pg

from ..cases import Log
from ..checks.project import compiled

_NAME = "aclnnSelftestScale"
# As the project's tiling function lists them.
_FIGURES = (
    *("GetCoreNum", "GetCoreNumAic", "GetCoreNumAiv", "UB bytes", "L1 bytes", "L2 bytes"),
    *("GetLibApiWorkSpaceSize", "capacity of the tiling data"),
)


def _arguments(
    shape: tuple[int, int] = (1, 64), dtype: str = "float32", user_bytes: int = 0
) -> list[Any]:
    x, y = pg.asarray(np.ones(shape, dtype)), pg.empty(shape, dtype)
    return [x, 2.0, user_bytes, y, pg.empty(len(_FIGURES) + 3, np.uint64)]


def platform(log: Log) -> None:
    """The figures of PlatformAscendC in a tiling function."""
    _, facts = compiled()(pg.asarray(np.ones((1, 64), np.float32)))
    for name, value in zip(_FIGURES, facts.numpy().tolist(), strict=False):
        log.answer(name, value)


def workspace(log: Log) -> None:
    """The size of the workspace, and where in it the kernel's argument points."""
    compiled()
    with pg.aclnn.plan(_NAME, *_arguments()) as plan:
        log.answer("size, if the tiling asks for 0", plan.workspace_size)
    *arguments, facts = _arguments(user_bytes=1000)
    with pg.aclnn.plan(_NAME, *arguments, facts) as plan:
        log.answer("size, if it asks for the system's and 1000 bytes", size := plan.workspace_size)
        plan.launch(workspace=(memory := pg.DeviceBuffer(size)))
    names = ("the kernel's argument", "GetUserWorkspace", "GetSysWorkSpacePtr")
    for name, address in zip(names, facts.numpy().tolist()[len(_FIGURES) :], strict=True):
        offset = address - memory.ptr
        log.answer(f"offset of {name}", offset if 0 <= offset <= size else "outside")


def statuses(log: Log) -> None:
    """The status of stage one for a dtype that the definition lacks, and for a failed tiling."""
    compiled()
    mistakes = {"int32": _arguments(dtype="int32"), "a tiling that fails": _arguments((1, 63))}
    for name, arguments in mistakes.items():
        try:
            pg.aclnn.plan(_NAME, *arguments).close()
        except pg.AclError as error:
            log.answer(name, error.code)
            log.note(f"{name}: {error}")
        else:
            log.answer(name, 0)


CASES = (platform, workspace, statuses)
