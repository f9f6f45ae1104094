"""The process of one case."""

from __future__ import annotations

import faulthandler
import resource
import signal
from pathlib import Path

from .cases import ANSWERED, Log, all_cases, verdict
from .survey import SURVEY


def main(name: str, results: str, seconds: int) -> None:
    """Run a case, and write what it finds to the file `results`."""
    signal.alarm(seconds)  # In case the parent has been killed.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable()
    case = SURVEY if name == SURVEY.name else all_cases()[name]
    with Path(results).open("w") as file:
        log = Log(file)
        try:
            case.function(log)
        except Exception as error:
            log.send(end=verdict(error))
        else:
            log.send(end=(ANSWERED, None))
