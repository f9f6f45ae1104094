from pathlib import Path

import pytest

import pyacl_gather as pg


def pytest_configure(config):
    config.addinivalue_line("markers", "soak: the long form of a test, which `make soak` runs")


def pytest_collection_modifyitems(config, items):
    if "soak" not in config.option.markexpr:
        items[:] = [item for item in items if not item.get_closest_marker("soak")]


@pytest.fixture(scope="session")
def increment():
    """The kernel of increment.asc."""
    with pg.init():
        return pg.compile(Path(__file__).with_name("increment.asc")).kernel("increment")
