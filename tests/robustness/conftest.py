from pathlib import Path

import pytest

import pyacl_gather as pg


@pytest.fixture(scope="session")
def increment():
    """The kernel of increment.asc."""
    with pg.init():
        return pg.compile(Path(__file__).with_name("increment.asc")).kernel("increment")
