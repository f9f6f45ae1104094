from pathlib import Path

import pytest

import pyacl_gather as pg


@pytest.fixture(params=["aicpu", "host"])
def pipe(request, stream):
    with pg.TilingPipeline(request.param, stream=stream) as created:
        yield created


@pytest.fixture(scope="session")
def own():
    """The module of own.aicpu and own.asc."""
    with pg.init():
        return pg.compile(*(Path(__file__).with_name(name) for name in ("own.aicpu", "own.asc")))
