"""Runs the suite on the toolkit, chip and release that the environment chooses.

A test is skipped only if its marker names what that setting lacks. The default lacks nothing.
"""

import functools
import os

import pytest

import pyacl_gather as pg
from pyacl_gather._toolkit.identity import known_architecture
from pyacl_gather._toolkit.loader import chosen_install

DEFAULT_SOC = "Ascend950PR_9579"


@functools.cache
def on_cann():
    return not chosen_install().is_emulator


@functools.cache
def chip():
    """The chip of a test that names none."""
    if not on_cann():
        return os.environ.get("PYACL_GATHER_SOC") or DEFAULT_SOC
    with pg.init():
        return pg.backend().soc


@functools.cache
def is_old_release():
    if not on_cann():
        return os.environ.get("PYACL_GATHER_RELEASE") == "8.1"
    return not hasattr(pg.raw.lib, "aclrtGetDeviceInfo")


def device_count():
    with pg.init():
        return pg.device_count()


def backend_name():
    return "cann" if on_cann() else "emulator"


def arch():
    return known_architecture(chip())


def available_soc(wanted):
    """What to pass to `init`. A device stands in for the chips of its own architecture."""
    if wanted is None or not on_cann():
        return wanted
    if known_architecture(wanted) != arch():
        pytest.skip(f"needs the emulator for {known_architecture(wanted)}; this is {chip()}")
    return None


#: Each marker's meaning, and whether this setting has what it asks for.
MARKERS = {
    "emulator": ("needs the emulator's controls, rules or faults", lambda: not on_cann()),
    "dav_3510": ("needs a chip with SIMT and vector registers", lambda: arch() == "dav-3510"),
    "release_9": ("needs CANN 9", lambda: not is_old_release()),
    "two_devices": ("needs a second device", lambda: not on_cann() or device_count() > 1),
}
_lacking = {}


def marked(cases, **markers):
    """The cases of a `parametrize`. Each keyword is a marker, with the names of its cases."""

    def param(case):
        values = case if isinstance(case, tuple) else (case,)
        names = [name for name, members in markers.items() if values[0] in members]
        return pytest.param(*values, marks=[getattr(pytest.mark, name) for name in names])

    return list(map(param, cases))


def pytest_configure(config):
    try:
        # Before any test changes the environment.
        for name, (meaning, is_met) in MARKERS.items():
            config.addinivalue_line("markers", f"{name}: {meaning}")
            if not is_met():
                _lacking[name] = meaning
    except pg.ToolkitError as error:
        raise pytest.UsageError(str(error)) from None


def pytest_report_header():
    release = "8.1" if is_old_release() else "9"
    return f"pyacl_gather: {backend_name()}, {chip()}, release {release}"


def pytest_collection_modifyitems(items):
    for item in items:
        for name, meaning in _lacking.items():
            if item.get_closest_marker(name):
                item.add_marker(pytest.mark.skip(reason=meaning))
