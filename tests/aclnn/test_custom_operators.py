"""Operators that the package has never heard of, called and planned."""

import ctypes
import struct
from concurrent.futures import ThreadPoolExecutor

import custom_packages
import ml_dtypes
import numpy as np
import pytest
from custom_packages import FORTY
from hypothesis import given, settings
from hypothesis import strategies as st

import pyacl_gather as pg
from pyacl_gather._toolkit.extension import ffi, lib
from pyacl_gather.emulator import fail_next, live_objects, paused

pytestmark = pytest.mark.emulator

# The package copies its parts to wherever they fall, and CANN 8.1 demands 64-byte boundaries.
copies_unaligned = pytest.mark.release_9


@pytest.fixture(scope="module")
def package_root(tmp_path_factory):
    return custom_packages.build_full(tmp_path_factory.mktemp("vendor"))


@pytest.fixture
def replace(runtime):
    """Put another function in the place of one of ACL's, for the native core. Returns ACL's."""
    emulator, replaced = ctypes.CDLL(pg.backend().library), []

    def bind(name, function):
        lib.pg_bind(name.encode(), ffi.cast("void*", ctypes.cast(function, ctypes.c_void_p).value))

    def replace_one(name, function):
        replaced.append((name, function))
        bind(name, function)
        return emulator[name]

    yield replace_one
    runtime.close()
    for name, _ in replaced:
        bind(name, emulator[name])


@pytest.fixture
def package(package_root, replace, monkeypatch):
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(package_root))
    pg.aclnn.call("aclnnNothing", 0)
    library = ctypes.CDLL(str(custom_packages.library_of(package_root)))
    library.lastCall.restype = ctypes.c_char_p
    replace("aclCreateTensorList", library.spy_aclCreateTensorList)
    return library


@pytest.fixture
def generated(package, replace):
    """The package's executors become repeatable, and are rebound by index."""
    for name in ("aclSetAclOpExecutorRepeatable", "aclDestroyAclOpExecutor", "aclSetTensorAddr"):
        replace(name, package[f"generated_{name}"])
    before = package.liveExecutors()
    yield package
    pg.empty_cache()
    assert package.liveExecutors() == before


@pytest.fixture(params=["package", "generated"])
def either(request):
    return request.getfixturevalue(request.param)


def ints(*values):
    return pg.asarray(values, "i4")


def zeros(shape):
    return pg.zeros(shape, "i4")


def sized(items):
    return st.none() | st.lists(items, max_size=3)


def integers(dtype):
    limits = np.iinfo(dtype)
    return st.sampled_from([limits.min, limits.max]) | st.integers(limits.min, limits.max)


NUMBERS = st.booleans() | integers("i8") | st.floats() | st.complex_numbers()
VALUES = {
    **{f"{dtype}_t": integers(dtype) for dtype in ("int8", "int32", "int64", "uint64")},
    "int": integers("i4"),
    "bool": st.booleans(),
    "float": st.floats(width=32, allow_nan=False),
    "double": st.floats(allow_nan=False),
    "aclDataType": st.sampled_from([np.float16, "int64", ml_dtypes.bfloat16, 29]),
    "char*": st.none() | st.text("aé中 ", max_size=17),
    "aclScalar*": st.none() | NUMBERS,
    "aclScalarList*": sized(NUMBERS),
    "aclIntArray*": sized(integers("i8")),
    "aclFloatArray*": sized(st.floats(width=32)),
    "aclBoolArray*": sized(st.booleans()),
    "aclTensor*": st.none(),
    "aclTensorList*": st.none() | st.just([]),
}
MIDDLE = {name: ctype.removeprefix("const ") for name, ctype in list(FORTY.items())[1:-1]}


def as_shown(ctype, value):
    if value is None or ctype == "char*":
        return str(value)
    if ctype == "aclDataType":
        return str({np.float16: 1, "int64": 9, ml_dtypes.bfloat16: 27, 29: 29}[value])
    if ctype.endswith("*"):
        return "scalar" if ctype == "aclScalar*" else str(len(value))
    return value.hex() if isinstance(value, float) else str(int(value))


def forty(**changes):
    plain = {name: None if ctype.endswith("*") else 0 for name, ctype in MIDDLE.items()}
    return list({"x": ints(3, 1), **plain, "out": zeros(2), **changes}.values())


def last_call(package):
    return dict(zip(FORTY, package.lastCall().decode().splitlines(), strict=True))


@settings(max_examples=25)
@given(st.fixed_dictionaries({name: VALUES[ctype] for name, ctype in MIDDLE.items()}))
def test_each_of_forty_arguments_arrives(package, values):
    arguments = forty(**values)
    pg.aclnn.call("aclnnForty", *arguments)
    assert (len(arguments), arguments[-1].numpy().tolist()) == (40, [3, 1])
    seen = last_call(package)
    for name, ctype in MIDDLE.items():
        shown = float.fromhex(seen[name]).hex() if ctype in ("float", "double") else seen[name]
        assert shown == as_shown(ctype, values[name]), name


@pytest.mark.parametrize(
    ("creator", "name", "value", "expected"),
    [
        ("IntArray", "p3", np.array([7, -(2**63)]), [(2, struct.pack("2q", 7, -(2**63)))]),
        ("FloatArray", "p26", (1.5, -2, 3), [(3, struct.pack("3f", 1.5, -2, 3))]),
        ("BoolArray", "p23", [True, np.False_] * 5, [(10, b"\1\0" * 5)]),
        ("Scalar", "p10", np.float16(0.5), [(11, struct.pack("d", 0.5))]),
        (
            "Scalar",
            "p21",
            [True, -3, 1 - 2j],
            [(12, b"\1"), (9, struct.pack("q", -3)), (17, struct.pack("2d", 1, -2))],
        ),
    ],
)
def test_host_values_reach_their_descriptors(package, replace, creator, name, value, expected):
    signature, seen = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint32), []

    def spy(data, number):
        seen.append((number, ctypes.string_at(data, len(expected[len(seen)][1]))))
        return create(data, number)

    create = replace(f"aclCreate{creator}", signature(spy))
    create.restype, create.argtypes = ctypes.c_void_p, [ctypes.c_void_p, ctypes.c_uint64]
    pg.aclnn.call("aclnnForty", *forty(**{name: value}))
    assert seen == expected


@pytest.mark.parametrize(("rank", "code"), [(0, 2), (2, 2), (3, 47), (4, 0), (5, 30), (6, 2)])
def test_the_format_follows_the_rank(package, rank, code):
    pg.aclnn.call("aclnnForty", *forty(p14=zeros((1,) * rank)))
    assert last_call(package)["p14"] == f"4 bytes as {code}"


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("p1", lambda: 128, r"p1 is 128, which does not fit in int8"),
        ("p1", lambda: 1.0, "p1 is 1.0; pass an integer"),
        ("p8", lambda: None, "p8 is None; pass an integer"),
        ("p15", lambda: -1, "p15 is -1, which does not fit in uint64"),
        ("p15", lambda: 10**5000, "p15 is a huge integer"),
        ("p2", lambda: 1e39, "p2 is 1e.39, which does not fit in a float"),
        ("p4", lambda: "1", "p4 is '1'; pass a number"),
        ("p5", lambda: 2, "p5 is 2; pass True or False"),
        ("p7", lambda: "a\0b", "p7 is .*without NUL"),
        ("p7", lambda: "\ud800", "p7 is .*UTF-8"),
        ("p10", lambda: ints(1), "p10 is .*pass a number"),
        ("p19", lambda: None, "p19 is None; pass a dtype"),
        ("p19", lambda: "text", "p19 is 'text'; pass a dtype"),
        ("p19", lambda: "U3", "p19 is <U3, which a device cannot hold"),
        ("p3", lambda: 3, "p3 is 3; pass a list of integers"),
        ("p3", lambda: [1, 2.5], r"p3\[1\] is 2.5; pass an integer"),
        ("p17", lambda: ints(1), "p17 is .*pass a list of DeviceArrays"),
        ("p17", lambda: [ints(1), None], r"p17\[1\] is None"),
        ("p17", lambda: [ints(1), zeros(4)[::2]], r"p17\[1\] is not contiguous"),
        ("p17", lambda: [pg.zeros(1, device=1)], r"p17\[0\] is on device 1"),
        ("x", lambda: np.zeros(2, "i4"), "x is a ndarray; pass a DeviceArray"),
        ("x", lambda: ints(1).broadcast_to((2,)), "x is not contiguous"),
        ("out", lambda: zeros((2, 2)).T, "out is not contiguous"),
        ("out", lambda: zeros(3), r"aclnnForty\(x=int32\[2\], p1=0, .*, out=int32\[3\]\)"),
    ],
)
def test_a_wrong_argument_is_named(package, name, make, message):
    for enter in (pg.aclnn.call, pg.aclnn.plan):
        with pytest.raises(pg.InvalidArgumentError, match=message):
            enter("aclnnForty", *forty(**{name: make()}))


def test_a_type_that_cannot_be_converted_is_named(package):
    with pytest.raises(pg.UnsupportedError, match=r"count has the type int64_t\*"):
        pg.aclnn.call("aclnnOdd", 1)


@pytest.mark.parametrize("kind", ["Tensor", "Scalar", "IntArray", "TensorList", "ScalarList"])
def test_a_descriptor_that_cannot_be_made_leaves_none_of_the_others(package, kind):
    arguments = forty(p3=[1], p17=[ints(1), ints(2)], p21=[1, 2])
    before = live_objects()
    fail_next(f"aclCreate{kind}", 561103)
    with pytest.raises(pg.AclError, match=f"aclCreate{kind} failed"):
        pg.aclnn.call("aclnnForty", *arguments)
    assert live_objects() == before


@copies_unaligned
def test_one_array_may_be_passed_twice_or_in_place(package):
    x, out = ints(1, 2), zeros(8)
    pg.aclnn.call("aclnnJoin", x, [x, x], x, out)
    pg.aclnn.call("aclnnJoin", None, [out], None, out)
    assert out.numpy().tolist() == [1, 2] * 4
    with pytest.raises(pg.InvalidArgumentError, match=r"out overlaps parts\[0\]"):
        pg.aclnn.call("aclnnJoin", None, [out[1:]], None, out[:-1])


@copies_unaligned
def test_a_read_waits_for_any_tensor_because_const_does_not_mean_input(package, stream):
    x, y, old = ints(1), ints(2), zeros(1)
    pg.aclnn.call("aclnnExchange", x, y, old, stream=stream)
    pg.gather(y, 0, pg.asarray([5]), stream=stream)
    with pytest.raises(pg.DeviceFault, match="aclnnExchange, queued at test_custom_operators"):
        y.numpy()
    for array in (x, y, old):
        with pytest.raises(pg.DeviceFault, match="Overwrite all of it"):
            array.numpy()


def test_a_marked_result_can_be_overwritten_but_a_marked_input_is_refused(package, stream):
    marked = pg.gather(ints(1), 0, pg.asarray([5]), stream=stream)
    with pytest.raises(pg.DeviceFault):
        stream.synchronize()
    for name, *arguments in [
        ("aclnnJoin", None, [marked], None, zeros(1)),
        ("aclnnJoin", marked, None, None, marked),
        ("aclnnExchange", marked, ints(1), zeros(1)),
    ]:
        with pytest.raises(pg.DeviceFault, match="Overwrite all of it"):
            pg.aclnn.call(name, *arguments)
    pg.aclnn.call("aclnnJoin", ints(4), None, None, marked)
    assert marked.numpy().tolist() == [4]


def test_a_package_frees_each_executor_that_it_made_itself(package):
    before, out = package.liveExecutors(), zeros(1)
    with pg.aclnn.plan("aclnnJoin", x := ints(0), None, None, out) as plan:
        assert (plan.reusable, plan.workspace_size) == (False, 4)
        for value in (1, 2, 3):
            x.copy_from([value])
            plan.launch()
            assert (out.numpy().tolist(), package.liveExecutors()) == ([value], before)


def test_a_plan_keeps_its_own_copy_of_host_values(package):
    sizes = [1, 2]
    with pg.aclnn.plan("aclnnForty", *forty(p3=sizes, p7="dynamic")) as plan:
        plan.launch()
        sizes.append(3)
        pg.aclnn.call("aclnnForty", *forty(p7="another"))
        plan.launch()
    assert (last_call(package)["p3"], last_call(package)["p7"]) == ("2", "dynamic")


def test_a_generated_plan_that_is_never_launched_is_destroyed(generated):
    before = generated.liveExecutors()
    with pg.aclnn.plan("aclnnNothing", 0) as plan:
        assert (plan.reusable, generated.liveExecutors()) == (True, before + 1)
    assert generated.liveExecutors() == before


def test_a_plan_outlives_its_thread_and_runs_on_two_streams(either, stream):
    first, second = zeros(2), zeros(2)
    with ThreadPoolExecutor(1) as pool:
        plan = pool.submit(pg.aclnn.plan, "aclnnJoin", None, [ints(1, 2)], None, first).result()
    with plan, pg.Stream() as other, paused(stream), ThreadPoolExecutor(1) as pool:
        plan.launch(stream)
        plan.rebind(parts=[ints(3, 4)], out=second)
        pool.submit(plan.launch, other).result()
        assert second.numpy().tolist() == [3, 4]
    assert first.numpy().tolist() == [1, 2]


@copies_unaligned
def test_members_and_tensors_after_an_absent_one_are_rebound_by_index(generated):
    kept, out = ints(1), zeros(3)
    with pg.aclnn.plan("aclnnJoin", None, [kept, ints(2)], ints(3), zeros(3)) as plan:
        plannings = generated.planningCount()
        plan.rebind(headOptional=None, parts=[kept, ints(5)], tailOptional=ints(6), out=out)
        plan.launch()
    assert (out.numpy().tolist(), generated.planningCount()) == ([1, 5, 6], plannings)


@pytest.mark.parametrize(
    "change",
    [
        lambda head: {"tailOptional": ints(0, 1)[1:]},
        lambda head: {"tailOptional": ints(1, 0)[:1]},
        lambda head: {"tailOptional": head},
    ],
    ids=["offset", "storage size", "shared storage"],
)
@copies_unaligned
def test_rebinding_plans_again_if_more_than_addresses_differ(generated, change):
    head, out = ints(1), zeros(3)
    with pg.aclnn.plan("aclnnJoin", head, [ints(2)], ints(3), out) as plan:
        plannings = generated.planningCount()
        plan.rebind(**change(head))
        plan.launch()
    assert (out.numpy().tolist(), generated.planningCount()) == ([1, 2, 1], plannings + 1)


@pytest.mark.parametrize("parts", [None, []])
@copies_unaligned
def test_a_tensor_after_a_list_without_members_is_rebound(either, parts):
    out = zeros(2)
    with pg.aclnn.plan("aclnnJoin", ints(1), parts, ints(2), out) as plan:
        plan.launch()
        plan.rebind(tailOptional=ints(7))
        plan.launch()
    assert out.numpy().tolist() == [1, 7]


@copies_unaligned
def test_an_in_place_operator_is_rebound_as_input_and_output(either):
    first, second, old = ints(1), ints(2), zeros(1)
    with pg.aclnn.plan("aclnnExchange", first, ints(8), zeros(1)) as plan:
        plan.launch()
        plan.rebind(xRef=second, y=ints(9), oldOut=old)
        plan.launch()
    assert [each.numpy().item() for each in (first, second, old)] == [8, 9, 2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda: {"parts": [ints(1)]}, "parts has 1 arrays, but the plan was made for 2"),
        (lambda: {"parts": None}, "parts has 0 arrays"),
        (lambda: {"parts": [ints(1), ints(1, 2)]}, r"parts\[1\] is int32\[2\]"),
        (lambda: {"headOptional": ints(1)}, r"is int32\[1\], but the plan was made for None"),
        (lambda: {"tailOptional": None}, r"is None, but the plan was made for int32\[1\]"),
    ],
)
@copies_unaligned
def test_a_rebind_cannot_change_which_tensors_there_are(generated, change, message):
    out = zeros(3)
    with pg.aclnn.plan("aclnnJoin", None, [ints(1), ints(2)], ints(3), out) as plan:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            plan.rebind(out=zeros(3), **change())
        plan.launch()
    assert out.numpy().tolist() == [1, 2, 3]


def test_a_composite_of_built_in_operators_is_repeatable_and_rebound_in_place(package):
    out = zeros(2)
    with pg.aclnn.plan("aclnnPick", ints(5, 6, 7), pg.asarray([2, 0]), out) as plan:
        plannings = package.planningCount()
        plan.rebind(self=ints(1, 2, 3))
        plan.launch()
        assert (plan.reusable, package.planningCount()) == (True, plannings)
    assert out.numpy().tolist() == [3, 1]


def test_a_package_with_descriptors_of_its_own_is_rebound(runtime, tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(custom_packages.build_redescribing(tmp_path)))
    first, second = zeros(1), zeros(1)
    with pg.aclnn.plan("aclnnAbsOfOne", ints(-1), first) as plan:
        plan.launch()
        plan.rebind(x=ints(-2), out=second)
        plan.launch()
    ctypes.CDLL(str(custom_packages.library_of(tmp_path))).forget()
    assert (first.numpy().item(), second.numpy().item()) == (1, 2)
