"""Runs the suite on the toolkit, chip and release that the environment chooses.

A test is skipped only for what that setting lacks. With the default, nothing here skips any.
"""

import functools
import inspect
import os
import re
from pathlib import Path

import pytest

import pyacl_gather as pg
from pyacl_gather._toolkit.identity import known_architecture
from pyacl_gather._toolkit.loader import chosen_install

TESTS = Path(__file__).parent
DEFAULT_SOC = "Ascend950PR_9579"

#: Folders and files whose subject is the emulator, or a package that is written for it.
EMULATORS_OWN = (
    *("emulator/", "checker/", "cmake/", "dialect/test_rewrite", "dialect/test_kernel_faults"),
    *("dialect/test_platform_header", "aclnn/test_custom_operators"),
)
#: What shows in the code of a test that must not start on a device.
SIGNS_OF_THE_EMULATOR = {
    r"\b(paused|fail_next|live_objects)\b|pyaclEmu|\bpg\.check\(|_GATHER_CHECK": (
        "uses the emulator's controls"
    ),
    r"\bDeviceFault\b|\b5070(13|15|18|34|35)\b|def test\w*_fault": (
        "provokes a fault, which only the emulator is sure to report and to survive"
    ),
    r"\bPOISON\b|\b0x7[bB]": "reads the emulator's filling of unwritten memory",
}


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


@functools.cache
def refusals():
    """How the package words what this setting lacks, and the reason for the skip."""
    found = {}
    if arch() != "dav-3510":
        found[r"needs? dav-3510|runs on dav-3510, but"] = f"{chip()} has no SIMT or registers"
    if arch() not in ("dav-2201", "dav-3510"):
        found[r"runs? on dav-2201 and dav-3510"] = f"{chip()} runs no kernels"
    if is_old_release():
        found[r"needs a newer CANN"] = "CANN 8.1 lacks a function"
        found[r"has no kernel compiler"] = "CANN 8.1 has no compiler for kernels"
    if on_cann():
        found[r"only the emulator can do this"] = "uses the emulator's controls"
        found[r"there is no device 1;"] = "needs two devices"
    return found


@functools.cache
def source_of(thing):
    """The text of a function or class, if it is in this folder."""
    try:
        return inspect.getsource(thing) if TESTS in Path(inspect.getfile(thing)).parents else ""
    except (TypeError, OSError):
        return ""


def code_of(item):
    """The text of a test, its parameters, its fixtures, and the helpers that these name."""
    fixtures = [each[-1].func for each in item._fixtureinfo.name2fixturedefs.values()]
    parameters = list(item.callspec.params.values()) if hasattr(item, "callspec") else []
    keys = [each for each in parameters if isinstance(each, str)]
    pending = [item.function, *parameters, *(f for f in fixtures if f.__name__ != "runtime")]
    texts = set()
    while pending:
        thing = pending.pop()
        if isinstance(thing, str):
            texts.add(thing)
        elif isinstance(thing, Path) and thing.suffix == ".py":
            texts.add(thing.read_text())
        elif isinstance(thing, dict):  # A table of cases, of which a parameter picks one.
            pending += [thing[key] for key in keys if key in thing]
        elif inspect.isfunction(thing) or inspect.isclass(thing):
            thing = inspect.unwrap(thing)
            if (source := source_of(thing)) not in texts:
                texts.add(source)
                names = getattr(thing, "__globals__", {})
                pending += map(names.get, set(re.findall(r"\w+", source)))
    return "\n".join(texts)


def first_match(reasons, text):
    return next((reason for sign, reason in reasons.items() if re.search(sign, text)), None)


def why_not(item):
    if item.get_closest_marker("release_9") and is_old_release():
        return "needs CANN 9"
    if item.get_closest_marker("dav_3510") and arch() != "dav-3510":
        return f"needs dav-3510; this is {chip()}"
    if not on_cann():
        return None
    is_own = item.path.relative_to(TESTS).as_posix().startswith(EMULATORS_OWN)
    if item.get_closest_marker("emulator") or is_own:
        return "tests the emulator itself"
    return first_match(SIGNS_OF_THE_EMULATOR, code_of(item))


def pytest_configure(config):
    for marker in (
        "emulator: holds only for the emulator, so it is skipped on CANN",
        "dav_3510: needs a chip with SIMT and vector registers",
        "release_9: needs CANN 9",
    ):
        config.addinivalue_line("markers", marker)
    try:
        refusals()  # Before any test changes the environment.
    except pg.ToolkitError as error:
        raise pytest.UsageError(str(error)) from None


def pytest_report_header():
    release = "8.1" if is_old_release() else "9"
    return f"pyacl_gather: {backend_name()}, {chip()}, release {release}"


def pytest_collection_modifyitems(items):
    for item in items:
        if reason := why_not(item):
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    is_refusable = report.failed and call.excinfo and call.when != "teardown"
    if is_refusable and (reason := first_match(refusals(), str(call.excinfo.value))):
        report.outcome, report.longrepr = "skipped", (str(item.path), item.location[1] + 1, reason)
    return report
