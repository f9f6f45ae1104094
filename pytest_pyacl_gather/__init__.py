"""The pytest plugin: ``--acl-check`` runs each test under `pyacl_gather.check`.

pytest imports this in every run. So it lies outside the package, which it imports only if asked.
"""

from __future__ import annotations

from collections.abc import Generator

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the option."""
    parser.getgroup("pyacl_gather").addoption(
        "--acl-check",
        action="store_true",
        help="fail a test in which the emulator's checker finds a bug",
    )


def pytest_configure(config: pytest.Config) -> None:
    """Declare the marker, and start checking if the option is given."""
    config.addinivalue_line("markers", "no_acl_check: exempt this test from --acl-check")
    if config.getoption("acl_check"):
        config.pluginmanager.register(_checking_plugin(), "acl-check")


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
