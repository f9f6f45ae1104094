"""AI CPU kernels, launched from Python."""

import numpy as np
import pytest
from fake_bisheng import A2, Cann

import pyacl_gather as pg
from pyacl_gather._ascendc.lexer import tokenize
from pyacl_gather._ascendc.outline import outline
from pyacl_gather._toolchain import kernel_compiler
from pyacl_gather.compiler import aicpu
from pyacl_gather.emulator import paused


def plan_args(**changes):
    fields = {"plan": pg.zeros(204, "i4"), "count": pg.asarray([5], "i4"), "calls": None}
    return {**fields, "addend": 7, "mode": 0, **changes}


@pytest.fixture
def plan(own, runtime):
    return own.kernel("plan", args="demo::PlanArgs")


@pytest.mark.emulator
def test_a_dict_is_copied_at_launch_and_its_arrays_are_kept(plan, stream):
    args = plan_args()
    result = args["plan"]
    with paused(stream):
        plan(args, stream=stream)
        args.clear()
        reused = pg.asarray([99], "i4")
    assert result.numpy()[[0, 1, 203]].tolist() == [5, 7, 199]
    assert reused.numpy() == 99


@pytest.mark.emulator
def test_a_record_is_copied_at_launch(own, plan, stream):
    result, count = pg.zeros(204, "i4"), pg.asarray([4], "i4")
    record = np.zeros((), own.struct("demo::PlanArgs"))
    record["plan"], record["count"], record["addend"] = result.ptr, count.ptr, 3
    with paused(stream):
        plan(record, blocks=1, stream=stream)
        record["addend"] = -1
    assert result.numpy()[:2].tolist() == [4, 3]


@pytest.mark.emulator
@pytest.mark.parametrize("held", ["before", "behind"])
def test_without_a_stream_it_runs_in_order_with_core_kernels(own, plan, held):
    args, out, two = plan_args(), pg.zeros(3, "i4"), pg.asarray([2], "i4")
    default = pg.Stream.from_handle(0)
    plan(plan_args())
    with paused(default if held == "before" else aicpu._side_streams[pg.current_stream()]):
        args["count"].copy_from(two, stream=default)
        plan(args)
        own.kernel("follow")(out, args["plan"], blocks=1)
        for waiting in (default, aicpu._side_streams[pg.current_stream()]):
            with pytest.raises(pg.SyncTimeout):
                waiting.synchronize(timeout=0.02)
    assert out.numpy().tolist() == [199 + 7, 198 + 7, 0]


@pytest.mark.emulator
def test_without_a_stream_it_follows_its_arrays_and_reports_its_fault(own, runtime):
    out = pg.zeros(1, "i8", device=1)
    own.kernel("packed")({"small": 4, "out": out})
    assert out.numpy() == 4
    own.kernel("fail")({})
    with pytest.raises(pg.DeviceFault, match="fail, queued at test_aicpu"):
        pg.Device().synchronize()


@pytest.mark.emulator
def test_without_a_stream_its_fault_marks_the_work_behind_it(own, plan):
    args, out = plan_args(mode=1), pg.zeros(5, "i4")
    plan(args)
    own.kernel("follow")(out, args["plan"], blocks=1)
    for _ in range(2):
        with pytest.raises(pg.DeviceFault, match="plan, queued at test_aicpu"):
            out.numpy()
    args = plan_args()
    plan(args)
    own.kernel("follow")(out, args["plan"], blocks=1)
    assert out.numpy()[0] == 199 + 7


@pytest.mark.emulator
@pytest.mark.no_acl_check
def test_without_a_stream_a_fault_before_it_marks_its_output(plan):
    args = plan_args(count=pg.gather(pg.asarray([5], "i4"), 0, pg.asarray([2**30])))
    plan(args)
    for _ in range(2):
        with pytest.raises(pg.DeviceFault, match="aclnnGather, queued at test_aicpu"):
            args["plan"].numpy()


@pytest.mark.emulator
def test_the_layout_is_the_compilers_and_printf_works(own, stream, capsys):
    out = pg.zeros(1, "i8")
    own.kernel("packed")({"small": -5, "out": out}, stream=stream)
    assert out.numpy() == -5
    assert capsys.readouterr().out == "small is -5\n"


def test_templates_whose_types_only_the_aicpu_file_knows(own, stream):
    out = pg.zeros(4, "i8")
    own.kernel("fill<Wide, kMinus>")({"out": out, "value": 6, "counts": [1, 2]}, stream=stream)
    assert out.numpy().tolist() == [-6, -6, -6, 0]


def test_a_template_that_the_asc_file_declares(own, stream):
    out = pg.zeros(1, "i4")
    own.kernel("times<demo::PlanArgs, THREE>")(plan_args(calls=out), stream=stream)
    assert out.numpy() == 21


def test_a_missing_instantiation_gives_the_line_to_add(stream):
    source = """
        typedef struct { int32_t* out; } Args;
        template <typename T, int N = 4> __global__ __aicpu__ int32_t size(void* p) {
          return *static_cast<Args*>(p)->out = sizeof(T) * N, 0;
        }
    """
    with pytest.raises(pg.CompileError, match=r"source\.aicpu") as caught:
        pg.compile_source(source, ".aicpu").kernel("size<half>", args="Args")
    line = str(caught.value).splitlines()[-1]
    assert line == "template __global__ __aicpu__ int32_t size<half, 4>(void*);"
    out = pg.zeros(1, "i4")
    size = pg.compile_source(source + line, ".aicpu").kernel("size<half>", args="Args")
    size({"out": out}, stream=stream)
    assert out.numpy() == 8


@pytest.mark.emulator
def test_an_instance_that_only_the_loader_misses_gives_the_line_too(runtime, monkeypatch):
    monkeypatch.setattr(kernel_compiler, "require_instances", lambda *_: None)  # As with bisheng.
    source = """
        template <class T> struct Args {};
        template <class T, int N = 2> __global__ __aicpu__ uint32_t f(const Args<T>*) { return N; }
    """
    module = pg.compile_source(source, ".aicpu", options=["-Wl,--warn-unresolved-symbols"])
    with pytest.raises(pg.CompileError) as caught:
        module.kernel("f<float>")
    assert str(caught.value).endswith("__aicpu__ uint32_t f<float>(const Args<float>*);")


@pytest.mark.emulator
@pytest.mark.parametrize("mode", [1, 2, 3], ids=["status", "assert", "crash"])
def test_a_failure_marks_what_the_kernel_may_write(plan, stream, mode):
    args = plan_args(mode=mode)
    plan(args, stream=stream)
    with pytest.raises(pg.DeviceFault, match="plan, queued at test_aicpu") as caught:
        stream.synchronize()
    assert caught.value.code == 507018
    with pytest.raises(pg.DeviceFault):
        args["plan"].numpy()
    assert args["count"].numpy() == 5


def test_mistakes_are_refused_by_name(own, plan):
    lacking = {name: value for name, value in plan_args().items() if name != "mode"}
    for call, message in [
        (lambda: plan(lacking), "lacks the field 'mode'"),
        (lambda: plan(plan_args(extra=1)), "unknown field 'extra'"),
        (lambda: plan(np.zeros(1, [("addend", "i4")])), "lacks the field 'plan'"),
        (lambda: plan(plan_args(count=np.ones(1, "i4"))), "count is a host array"),
        (lambda: plan(plan_args(plan=pg.TILING)), "only in TilingPipeline.submit"),
        (lambda: plan(), "args missing"),
        (lambda: plan(plan_args(), blocks=2), "runs once"),
        (lambda: own.kernel("plan"), 'args="Args"'),
        (lambda: own.kernel("plan", args="Absent"), "no struct Absent"),
        (lambda: own.kernel("plan", args=3), "args is 3"),
        (lambda: own.kernel("packed", args="demo::PlanArgs"), r"takes a Packed\*"),
        (lambda: own.kernel("follow", args="demo::PlanArgs"), "no AI CPU kernel"),
        (lambda: own.kernel("times"), "give it in the name"),
        (lambda: own.kernel("follow")(None, None, blocks=None), "blocks is None"),
    ]:
        with pytest.raises(pg.InvalidArgumentError, match=message):
            call()
    with pytest.raises(TypeError, match="required keyword-only argument: 'blocks'"):
        own.kernel("follow")(None, None)


@pytest.mark.emulator
def test_a_kernel_that_ignores_its_parameter_needs_no_struct(own, stream):
    own.kernel("fail")({}, stream=stream)
    with pytest.raises(pg.DeviceFault, match="507018"):
        stream.synchronize()


@pytest.mark.parametrize(
    ("source", "roots", "expected"),
    [
        ("struct A : B { std::string s; }; struct B {};", "A", "struct A ;"),
        (
            "struct A { struct In {}; }; int f() { return 1; }",
            "A::In",
            "struct A { struct In { } ; } ;",
        ),
        ("struct alignas(8) A {}; typedef A B, *C;", "C", "struct A ; typedef A B , * C ;"),
        (
            "const int a = 1; const int b = a; const int c = 3;",
            "b",
            "const int a = 1 ; const int b = a ;",
        ),
        (
            "constexpr int f(int n) { return ++n; } int g;",
            "f(1)",
            "constexpr int f ( int n ) { return ++ n ; }",
        ),
        ("enum class E : int8_t { kA, kB }; enum { kC };", "kC", "enum { kC } ;"),
        (
            'extern "C" { template <class T> struct A {}; }',
            "A<int>",
            "template < class T > struct A ;",
        ),
    ],
)
def test_the_launching_source_gets_only_what_its_names_need(source, roots, expected):
    text = " ".join(outline(tokenize(source), tokenize(roots)).split())
    assert text == f"namespace std {{ }} {expected}"


@pytest.mark.slow
def test_with_cann_the_launch_stands_in_an_asc_file(tmp_path):
    cann = Cann(tmp_path)
    (tmp_path / "t.aicpu").write_text("""
        struct Args { int32_t* out; };
        template <int N> __global__ __aicpu__ uint32_t put(Args* a) { return *a->out = N, 0; }
        template __global__ __aicpu__ uint32_t put<7>(Args*);
    """)
    code = """
        out = pg.zeros(1, "i4")
        pg.compile("t.aicpu").kernel("put<7>")({"out": out})
        print(pg.backend().name, out.numpy())
    """
    assert cann.python(code, A2).stdout == "cann [7]\n"
    texts = {words[-1 + words.index("-o")][-4:]: "".join(each) for words, each in cann.calls()}
    assert "pg_" not in texts["icpu"]
    assert "extern template __global__ __aicpu__ uint32_t put<7>(Args*);" in texts[".asc"]
    assert "put<7><<<1, nullptr, pg_stream>>>" in texts[".asc"]
