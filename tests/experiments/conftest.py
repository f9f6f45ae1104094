import numpy as np
import pytest

import pyacl_gather as pg


@pytest.fixture
def launch(runtime):
    """Queues a small gather, whose result is [[3, 2], [1, 4]]."""
    x = pg.asarray(np.array([[1, 2], [3, 4], [5, 6]], np.float32))
    index = pg.asarray(np.array([[1, 0], [0, 1]]))
    return lambda stream=None: pg.gather(x, 0, index, stream=stream, check_indices=False)


@pytest.fixture
def launch_fault(runtime):
    """Queues a gather that faults on the device."""
    x, index = pg.asarray(np.ones(3, np.float32)), pg.asarray(np.array([7]))
    return lambda stream=None: pg.gather(x, 0, index, stream=stream)
