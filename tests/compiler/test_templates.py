"""Template arguments, by name and deduced."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg

pytestmark = pytest.mark.dav_3510

SOURCE = """
template <typename T> struct Offset { T by; };
struct OnlyOnDevice { char tag; double weight; };

namespace ops {
constexpr int kDefault = 3;

template <typename T, int kFactor = kDefault, typename Out = T, bool kNegate = false>
__global__ void scale(const T* x, Out* y, Offset<T> offset) {
  y[threadIdx.x] = (kNegate ? -1 : 1) * Out(x[threadIdx.x]) * kFactor + Out(offset.by);
}
}

template <class T> __global__ void twice(T* a, T* b) { *a %= *b; }
template <class T> __global__ void untyped(uint8_t* out) { *(T*)out = 1; }

template <class... T> __global__ void variadic(T... values) {}

__global__ void overloaded(int* out) { *out = 1; }
__global__ void overloaded(float* out) { *out = 1; }
__global__ void plain(int* out) { *out = 5; }
"""


@pytest.fixture(scope="module")
def module():
    with pg.init():
        return pg.compile_source(SOURCE)


def test_types_are_deduced_around_defaults(module, runtime):
    scale = module.kernel("scale")
    for dtype, out_dtype in [("i2", "i8"), ("f2", "f4"), ("i2", "i8")]:
        x, y = pg.asarray(np.array([1, -2], dtype)), pg.zeros(2, out_dtype)
        scale(x, y, {"by": 10}, blocks=1, threads=2)
        assert_array_equal(y.numpy(), [13, 4])


def test_arguments_by_name_fix_the_signature(module, runtime):
    scale = module.kernel("ops::scale<int32_t, (1 << 2), float, true>")
    x, y = pg.asarray(np.array([1, -2], "i4")), pg.zeros(2, "f4")
    scale(x, y, {"by": 1}, blocks=1, threads=2)
    assert_array_equal(y.numpy(), [-3, 9])
    with pytest.raises(pg.InvalidArgumentError, match="x is an array of float32"):
        scale(y, y, {"by": 1}, blocks=1, threads=2)


def test_a_typed_byte_pointer_is_no_gm_addr(module, runtime):
    with pytest.raises(pg.InvalidArgumentError, match="b is an array of int8"):
        module.kernel("twice<uint8_t>")(None, pg.zeros(1, "i1"), blocks=1, threads=1)


def test_a_parameter_pack_is_refused(module, runtime):
    with pytest.raises(pg.UnsupportedError, match="values as a pack"):
        module.kernel("variadic<int, int>")


def test_what_cannot_be_deduced_is_refused(module, runtime):
    twice, ints, shorts = module.kernel("twice"), pg.zeros(1, "i4"), pg.zeros(1, "i2")
    for args, message in [
        ((ints, shorts), "b is an array of int16 and a one of int32, but both point to T"),
        ((None, None), r"kernel\('twice<T>'\)"),
        ((np.ones(1), ints), "a is a host array"),
        ((ints,), "takes 2 arguments"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            twice(*args, blocks=1, threads=1)
    with pytest.raises(pg.InvalidArgumentError, match="template argument T"):
        module.kernel("untyped")


@pytest.mark.parametrize(
    "name", ["", "twice<", "twice<int>; int x", "twice<int>\n#error", "twice<,>", "twice<a>,<b>", 3]
)
def test_a_name_is_never_taken_for_code(module, runtime, name):
    with pytest.raises(pg.InvalidArgumentError, match="name is"):
        module.kernel(name)


def test_a_failed_instantiation_points_into_the_template(module, runtime):
    with pytest.raises(pg.CompileError, match="kernel twice<float> of source") as caught:
        module.kernel("twice<float>")
    assert "*a %= *b" in SOURCE.split("\n")[caught.value.line - 1]


def test_an_overloaded_kernel_does_not_spoil_the_others(module, runtime):
    out = pg.zeros(1, "i4")
    module.kernel("plain")(out, blocks=1, threads=1)
    assert out.numpy() == 5
    with pytest.raises(pg.CompileError, match="kernel overloaded of source"):
        module.kernel("overloaded")


def test_a_struct_that_no_kernel_takes(module, runtime):
    assert module.struct("OnlyOnDevice") == np.dtype([("tag", "i1"), ("weight", "f8")], align=True)
