import gc
import os

import chosen_setting
import ml_dtypes  # noqa: F401 (teaches NumPy the name "bfloat16")
import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

import pyacl_gather as pg
from pyacl_gather.runtime import lifecycle

os.environ.setdefault("PYACL_GATHER_BACKEND", "emulator")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
# It would also draw the constants of whichever modules of ours earlier tests have imported.
providers.is_local_module_file = lambda path: False


def pytest_configure(config):
    config.pluginmanager.register(chosen_setting)


@pytest.fixture(scope="session", autouse=True)
def kernel_cache(tmp_path_factory):
    """Keeps compiled kernels, also those of child processes, out of the user's own cache."""
    folder = tmp_path_factory.mktemp("kernel-cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYACL_GATHER_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="module", autouse=True)
def no_runtime_left():
    """Any use starts the runtime. Left running, it would fix the chip of whichever file is next."""
    yield
    lifecycle.close_runtime()


@pytest.fixture
def soc():
    """The environment's chip. Tests parametrise this name to choose others."""
    return


@pytest.fixture
def runtime(soc):
    """A fresh runtime with device 0 current, which must leave nothing behind."""
    with pg.init(soc=chosen_setting.available_soc(soc)) as started:
        yield started
    if chosen_setting.on_cann():
        return  # Only the emulator counts its objects.
    if any(pg.emulator.live_objects().values()):
        gc.collect()  # A pinned array in a reference cycle keeps its device open.
        pg.init().close()
    assert not any(pg.emulator.live_objects().values()), pg.emulator.live_objects()


@pytest.fixture
def stream(runtime):
    with pg.Stream() as created:
        yield created
