"""The pytest plugin: ``--acl-check``, ``--acl-soc`` and the marker ``acl_soc``.

pytest imports this in every run. So it lies outside the package, which it imports only if asked.
"""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator

import pytest

_SOC_VARIABLE = "PYACL_GATHER_SOC"


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the options."""
    group = parser.getgroup("pyacl_gather")
    group.addoption(
        "--acl-check",
        action="store_true",
        help="fail a test in which the emulator's checker finds a bug",
    )
    group.addoption(
        "--acl-soc",
        metavar="CHIP",
        help="the chip of the tests that have no acl_soc marker, such as 910b or Ascend910B4",
    )


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Choose the chip before a conftest.py can start the runtime."""
    _set_soc(early_config, early_config.known_args_namespace.acl_soc)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Declare the markers, and act on the options."""
    config.addinivalue_line("markers", "no_acl_check: exempt this test from --acl-check")
    config.addinivalue_line(
        "markers", "acl_soc(*chips): run this test once on each chip, in a fresh runtime"
    )
    if soc := config.getoption("acl_soc"):
        _set_soc(config, soc)  # A conftest.py may have set another since.
        _require_soc(soc)
    if config.getoption("acl_check"):
        config.pluginmanager.register(_checking_plugin(), "acl-check")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Make a test for each chip of the closest marker."""
    if marker := metafunc.definition.get_closest_marker("acl_soc"):
        metafunc.parametrize("_acl_soc", _chips(marker), indirect=True)


@pytest.fixture(autouse=True)
def _acl_soc(request: pytest.FixtureRequest) -> Iterator[None]:
    """Give a marked test a fresh runtime on its chip."""
    if not (marker := request.node.get_closest_marker("acl_soc")):
        yield
        return
    from pyacl_gather import backend, init
    from pyacl_gather._toolkit import chips
    from pyacl_gather._toolkit.loader import chosen_install
    from pyacl_gather.runtime.lifecycle import close_runtime

    soc = _chip_of(request, marker)
    if not chosen_install().is_emulator and not chips.covers(soc, backend().soc):
        if advice := chips.advice_if_unknown(soc):
            pytest.fail(f"acl_soc:{advice}", pytrace=False)
        pytest.skip(f"needs {soc}, and this device is {backend().soc}")
    close_runtime()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(_SOC_VARIABLE, soc)  # For the test's child processes.
        try:
            init(soc=soc)
            yield
        finally:
            # pytest keeps a failed test's frames here, and a pinned array in them fixes the chip.
            for name in ("last_type", "last_value", "last_traceback", "last_exc"):
                vars(sys).pop(name, None)
            close_runtime()


def _chips(marker: pytest.Mark) -> list[str]:
    if marker.kwargs or not marker.args or not all(isinstance(each, str) for each in marker.args):
        message = 'acl_soc takes names of chips, as in acl_soc("910b", "Ascend950PR_9579")'
        pytest.fail(f"{message}; it got {marker.args or marker.kwargs or 'none'}", pytrace=False)
    return list(dict.fromkeys(marker.args))


def _chip_of(request: pytest.FixtureRequest, marker: pytest.Mark) -> str:
    """Return this run's chip. pytest cannot multiply a unittest method or a `pytest.param`."""
    chips = _chips(marker)
    soc = getattr(request, "param", chips[0] if len(chips) == 1 else None)
    if soc not in chips:
        pytest.fail(
            "on a unittest method or a pytest.param, acl_soc must be the only such marker, and "
            f"name one chip; it names {', '.join(chips)}",
            pytrace=False,
        )
    return soc


def _set_soc(config: pytest.Config, soc: str | None) -> None:
    if soc:
        patch = pytest.MonkeyPatch()
        patch.setenv(_SOC_VARIABLE, soc)
        config.add_cleanup(patch.undo)


def _require_soc(soc: str) -> None:
    """End the run if the emulator cannot be that chip. ACL is left for the tests to start."""
    from pyacl_gather import AclError, ToolkitError
    from pyacl_gather._toolkit import active_toolkit

    try:
        active_toolkit().select_soc(soc)
    except (AclError, ToolkitError) as error:
        raise pytest.UsageError(f"--acl-soc: {error}") from None


def _checking_plugin() -> object:
    import pyacl_gather

    class Checking:
        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
            __tracebackhide__ = True
            if item.get_closest_marker("no_acl_check"):
                return (yield)
            with pyacl_gather.check():
                return (yield)

    return Checking()
