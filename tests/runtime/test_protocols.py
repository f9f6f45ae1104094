"""Python's standard protocols on the public objects work, or name the remedy."""

import copy
import inspect
import pickle
import pydoc
import re
import weakref
from pathlib import Path

import numpy as np
import pytest

import pyacl_gather as pg

KERNEL = '#include "kernel_operator.h"\n__global__ __vector__ void k(GM_ADDR x) {}'
INSIDES = re.compile(r"cffi|cdata|CData|_native|Observer|object at 0x")


def library():
    path = re.search(r"/\S*/libc[.-]\S*", Path("/proc/self/maps").read_text())[0]
    return pg.load(path, "long labs(long lambda); void srand(unsigned seed);")


def graph():
    with pg.Stream().capture() as captured:
        pass
    return captured


def trace():
    with pg.trace() as recorded:
        pg.take(pg.asarray([4, 5]), [1])
    return recorded


def profile():
    with pg.profile() as report:
        pg.kernels.gather_rows(pg.zeros((4, 8)), pg.asarray([1]))
    return report


MAKERS = {
    "Runtime": pg.init,
    "Device": pg.Device,
    "Stream": pg.Stream,
    "Event": pg.Event,
    "Graph": graph,
    "DeviceBuffer": lambda: pg.DeviceBuffer(4),
    "Module": lambda: pg.compile_source(KERNEL),
    "Kernel": lambda: pg.compile_source(KERNEL).kernel("k"),
    "Library": library,
    "TilingPipeline": pg.TilingPipeline,
    "Trace": trace,
    "Profile": profile,
    "ProfiledLaunch": lambda: profile().launches[0],
    "Timing": lambda: pg.benchmark(list, repeat=1),
    "Sweep": lambda: pg.sweep(lambda n: n, n=[1], repeat=1),
    "Finding": lambda: pg.Finding("leak", "text", None, None, None, None, None, 1),
    "Plan": lambda: pg.aclnn.plan("aclnnAbs", pg.zeros(4), pg.empty(4)),
    "launcher": lambda: library().srand,
    "backend": pg.backend,
    "pinned memory": lambda: pg.pinned_empty(4).base.base,
}


def test_every_public_class_is_tried():
    classes = {name for name in pg.__all__ if inspect.isclass(getattr(pg, name))}
    errors = {name for name in classes if issubclass(getattr(pg, name), Exception)}
    # These have tests of their own.
    assert classes - errors - set(MAKERS) == {"DeviceArray", "Operator", "OperatorTiling"}


@pytest.mark.parametrize("name", MAKERS)
def test_protocols_work_or_name_a_remedy(runtime, name):
    thing = MAKERS[name]()
    assert not INSIDES.search(f"{thing!r} {thing}")
    assert weakref.ref(thing)() is thing
    assert thing in [thing]
    assert name == "Sweep" or thing in {thing}  # Like a list, a sweep can change.
    assert "cffi" not in pydoc.render_doc(thing)
    for member in dir(thing):
        assert member.startswith("_") or "cdata" not in repr(getattr(thing, member))
    picklers = [lambda x, n=n: pickle.loads(pickle.dumps(x, n)) for n in (0, 2, 5)]
    for duplicate in (copy.copy, copy.deepcopy, *picklers):
        try:
            assert type(duplicate(thing)) is type(thing)
        except TypeError as error:
            assert isinstance(error, pg.InvalidArgumentError)
            assert "; " in str(error)
            assert not INSIDES.search(str(error))


def test_a_device_is_a_value(runtime):
    device = pg.Device(0)
    assert pickle.loads(pickle.dumps(device, 0)) == copy.copy(device) == device
    assert int(device) == 0


def test_kernels_and_launchers_are_like_functions(runtime):
    kernel, libc = MAKERS["Kernel"](), library()
    assert copy.deepcopy([kernel, libc.labs]) == [kernel, libc.labs]
    with pytest.raises(TypeError, match=r"call compile\(\) and Module.kernel\(\) in the other"):
        pickle.dumps(kernel)
    assert (libc.srand.__name__, str(inspect.signature(libc.srand))) == ("srand", "(seed)")
    assert str(inspect.signature(libc.labs)) == "(_1, /)"


def test_a_trace_can_be_pickled_once_it_has_ended(runtime):
    with pg.trace() as recorded:
        pg.zeros(4)
        with pytest.raises(TypeError, match="copy it after its with block"):
            copy.deepcopy(recorded)
    loaded = pickle.loads(pickle.dumps(recorded))
    assert loaded.slices == recorded.slices != []
    with pytest.raises(pg.InvalidArgumentError, match="has been used"), loaded:
        pass


@pytest.mark.parametrize(
    ("convert", "remedy"), [(np.asarray, "np.uint8"), (bytes, "np.uint8"), (int, r"\.ptr")]
)
def test_a_buffer_names_the_way_to_its_contents(runtime, convert, remedy):
    with pytest.raises(TypeError, match=remedy):
        convert(pg.DeviceBuffer(4))


def test_a_block_that_is_not_entered_says_so(stream):
    assert "with statement" in repr(stream.capture())
    assert "with statement" in repr(pg.use_stream(stream))
