"""Take folders, names and addresses out of texts that are going to be published."""

from __future__ import annotations

import contextlib
import functools
import getpass
import os
import platform
import re
import sys
import tempfile
from pathlib import Path

_FOLDERS = re.compile(r"(?:(?<![\w.)/])|(?<=-[IL]))/+(?:[^\s/:'\"]+/+)+")
_ADDRESS = re.compile(r"(?<![\w.])\d{1,3}(\.\d{1,3}){3}(?!\w|\.\d)")


def scrub(text: str) -> str:
    """Return `text` with only the last part of each path, and no user, host or IP address."""
    for folder in _own_folders():  # These may hold spaces, or end in a name.
        text = re.sub(rf"{re.escape(folder)}(?![\w-])", "/-/...", text)
    text = _ADDRESS.sub("<address>", _FOLDERS.sub(".../", text))
    for name, label in _own_names().items():
        text = re.sub(rf"(?<![\w<]){re.escape(name)}(?![\w>])", label, text)
    return text


@functools.cache
def _own_folders() -> list[str]:
    names = ("HOME", "PWD", "ASCEND_HOME_PATH", "XDG_CACHE_HOME", "PYACL_GATHER_CACHE")
    folders = [sys.prefix, tempfile.gettempdir(), str(Path(__file__).parents[2])]
    folders += [os.environ.get(name, "") for name in names]
    both = {form for each in folders if each for form in (each, os.path.realpath(each))}
    return sorted((each for each in both if each.startswith("/") and each != "/"), key=len)[::-1]


@functools.cache
def _own_names() -> dict[str, str]:
    host = platform.node()
    names = {host: "<host>", host.partition(".")[0]: "<host>"}
    with contextlib.suppress(KeyError, OSError):  # A user of a container may have no name.
        names[getpass.getuser()] = "<user>"
    return {name: label for name, label in names.items() if name not in ("", "root")}
