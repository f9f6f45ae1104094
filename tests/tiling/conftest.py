import pytest

import pyacl_gather as pg


@pytest.fixture(params=["aicpu", "host"])
def pipe(request, stream):
    with pg.TilingPipeline(request.param, stream=stream) as created:
        yield created
