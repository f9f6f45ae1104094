"""What is learnt from an operator's kernel before it is compiled, and what is refused then."""

import dataclasses
import re

import pytest
from kernel_support import FLOAT, HALF, NCHW, ND, define, read, write_project

import pyacl_gather as pg
from pyacl_gather._ascendc.lexer import tokenize
from pyacl_gather._ascendc.operator_kernel import KernelFacts, NoKernelError
from pyacl_gather._ascendc.template_keys import TemplateKeys
from pyacl_gather._opproject.host import TilingClass, TilingField
from pyacl_gather._opproject.kernel_files import find_kernel_file
from pyacl_gather._opproject.kernel_unit import unit_text
from pyacl_gather._opproject.variants import build_variant

PARAMETERS = "GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling"


def kernel(body="", before="", parameters=PARAMETERS, name="probe"):
    return f"{before}\n__global__ __aicore__ void {name}({parameters}) {{\n{body}\n}}\n"


TEMPLATE = kernel(
    before="""
    #include "ascendc/host_api/tiling/template_argument.h"
    #define BOOL 12
    ASCENDC_TPL_ARGS_DECL(Probe,
        ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_FLOAT16, ASCENDC_TPL_INPUT(0)),
        ASCENDC_TPL_FORMAT_DECL(F, C_FORMAT_ND, C_FORMAT_NCHW, ASCENDC_TPL_OUTPUT(0)),
        ASCENDC_TPL_UINT_DECL(N, 3, ASCENDC_TPL_UI_MIX, 2, 0, 1, 4, 5, 16),
        ASCENDC_TPL_BOOL_DECL(B, 0, 1),);
    ASCENDC_TPL_SEL(
        ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIC_1_2),
            ASCENDC_TPL_BOOL_SEL(B, 1), ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_FLOAT16),
            ASCENDC_TPL_FORMAT_SEL(F, C_FORMAT_ND),
            ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_LIST, 16)),
        ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
            ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16), ASCENDC_TPL_FORMAT_SEL(F, C_FORMAT_ND),
            ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_RANGE, 1, 4, 5), ASCENDC_TPL_BOOL_SEL(B, 0),
            ASCENDC_TPL_DETERMINISTIC_SEL(true)),
        ASCENDC_TPL_TILING_STRUCT_SEL(ns::Other),  // CANN takes this as part of the last one.
    );
    template <class T, int F, int N, bool B>""",
    body="REGISTER_TILING_DEFAULT(Data);",
)


def key_of(dtype, place, flag):
    return dtype | ND << 8 | place << 16 | flag << 19


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return read(tmp_path_factory.mktemp("template"), TEMPLATE, define(x=(HALF,)))


def test_template_keys_are_the_selected_ones_that_fit_the_column(template):
    assert [tuple(each) for each in template.variants()] == [
        (key_of(HALF, 4, 1), ("half", "2", "16", "1"), "KERNEL_TYPE_MIX_AIC_1_2", ""),
        (key_of(HALF, 2, 0), ("half", "2", "4", "0"), "KERNEL_TYPE_AIV_ONLY", "ns::Other"),
        (key_of(HALF, 3, 0), ("half", "2", "5", "0"), "KERNEL_TYPE_AIV_ONLY", "ns::Other"),
    ]


@pytest.mark.parametrize(
    ("key", "words"),
    [
        (key_of(HALF, 1, 1), "stands for T=half, F=2, N=1, B=1. Add that combination to"),
        (key_of(FLOAT, 4, 1), "has T=float, but .* ties that to x, which has half"),
        (key_of(HALF, 5, 0), "stands for no arguments"),
        (1 << 20, "stands for no arguments"),
        (2**64 - 1, "is INVALID_TILING_KEY"),
    ],
)
def test_template_key_without_an_instance_is_explained(template, key, words):
    with pytest.raises(NoKernelError, match=f"the kernel probe in .*probe.cpp .*{words}"):
        template.variant(key)


@pytest.mark.parametrize(
    ("option", "count"),
    [(f"--tiling_key={key_of(HALF, 2, 0)},7", 1), ("--kernel-template-input=T=half;B=false", 2)],
)
def test_build_options_narrow_the_keys(template, monkeypatch, option, count):
    monkeypatch.setattr(
        template, "compiler", dataclasses.replace(template.compiler, options=[option])
    )
    assert len(template.variants()) == count
    with pytest.raises(NoKernelError, match=f"because of the option {option}"):
        template.variant(key_of(HALF, 4, 1))


@pytest.mark.parametrize(
    ("declared", "selected", "words"),
    [
        ('UINT("N", 1, 1, 1, 2, 3)', "", "3 values, which do not fit in 1 bits"),
        ('UINT("N", 4, 1, 1, 1)', "", "a value twice"),
        ('UINT("N", 4, 0, 2, 1, 3)', "", "announces 2 ranges"),
        ('UINT("N", 4, 7, 1)', "", "needs ASCENDC_TPL_UI_LIST"),
        ('UINT("N", 40, 0, 1, 0, 1 << 39)', "", "narrow its ranges"),
        ('UINT("N", 60, 1, 1), DTYPE("D", 1)', "", "needs 68 bits"),
        ('BOOL("B", 0, 2)', "", "has the value 2, but its limit is 1"),
        ('DTYPE("D", kHalf)', "", "has kHalf; CANN takes only numbers and macros"),
        ('BOOL("B", 0)', 'BOOL("B", 1)', "the value 1, which its declaration lacks"),
        ('BOOL("B", 0)', 'DTYPE("B", 0)', "no declaration of its kind"),
        ('BOOL("A", 0), BOOL("B", 0)', 'BOOL("B", 0)', "no values for A"),
        ('BOOL("B", 0, 1)', 'BOOL("B", 0), ARGS() BOOL("B", 0, 1)', "1 and 2 share a combination"),
    ],
)
def test_faulty_template_declarations_are_refused(declared, selected, words):
    texts = (re.sub(r"\w+\(", r"pyacl_\g<0>", text) for text in (declared, selected))
    with pytest.raises(ValueError, match=words):
        TemplateKeys(*map(tokenize, texts))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("REGISTER_TILING_DEFAULT(A); REGISTER_TILING_DEFAULT(B);", "names A and B"),
        ('REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 0", A);', "REGISTER_TILING_DEFAULT too"),
        ("REGISTER_TILING_FOR_TILINGKEY(1, A);", "needs a condition in quotes"),
        (
            'REGISTER_TILING_DEFAULT(A); REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR < 5", B);'
            'REGISTER_TILING_FOR_TILINGKEY("!(TILING_KEY_VAR & 1)", C);',
            "gives tiling key 0 both B and C",
        ),
        ("KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIV_ONLY);", "add a KERNEL_TASK_TYPE_DEFAULT"),
        ("KERNEL_TASK_TYPE_DEFAULT(AIV);", "AIV is no kernel type"),
    ],
)
def test_contradictory_registrations_are_refused(text, words):
    with pytest.raises(ValueError, match=words):
        KernelFacts(tokenize(text)).variant(0)


def test_key_without_a_branch_is_an_error_and_not_a_kernel_that_does_nothing(tmp_path):
    body = "if (TILING_KEY_IS(ONE)) {} else if (TILING_KEY_IS(30UL)) {} else {}"
    source = read(tmp_path, kernel(body, "#define ONE 1"))
    assert [each.key for each in source.variants()] == [1, 30]
    with pytest.raises(NoKernelError, match=r"no branch for tiling key 0, only for 1, 30\. Add"):
        source.variant(0)


def test_kernel_that_tests_no_key_has_only_key_0(tmp_path):
    source = read(tmp_path, kernel("if (TILING_KEY_IS(kOne)) {}", "constexpr int kOne = 1;"))
    assert source.variant(0).key == 0
    with pytest.raises(NoKernelError, match=r"only key is 0.*TILING_KEY_IS\(kOne\) is not"):
        source.variant(1)


def test_keys_that_only_directives_test_work_with_a_warning(tmp_path):
    body = "#if TILING_KEY_IS(ONE)\n#elif TILING_KEY_VAR == 2\n#endif"
    with pytest.warns(RuntimeWarning, match=r"Also write each as a statement: TILING_KEY_IS\(1\);"):
        source = read(tmp_path, kernel(body, "#define ONE 1"))
    assert [each.key for each in source.variants()] == [0, 1, 2]


def test_output_with_an_inputs_name_has_macros_that_end_in_ref(tmp_path):
    definition = define(x=(FLOAT, HALF), y=(HALF, FLOAT), formats=(ND, NCHW))
    in_place = dataclasses.replace(definition.outputs[0], name="x")
    definition = dataclasses.replace(definition, outputs=(in_place,))
    body = "Marker<DTYPE_X, DTYPE_X_REF, ORIG_DTYPE_X, FORMAT_X_REF == FORMAT_NCHW> m;"
    source = read(tmp_path, kernel(body), definition, column=1)
    assert "Marker<half,float,1,0==0>" in "".join(source.tokens)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (kernel(name="prob"), "no __global__ function probe for the operator Probe, only prob"),
        (
            kernel(parameters="GM_ADDR x, GM_ADDR y, GM_ADDR tiling"),
            r"has 3 parameters \(x, y, tiling\), .* calls for 4: x, y, workspace, tiling",
        ),
        (kernel(parameters=PARAMETERS.replace("GM_ADDR y", "__gm__ float* y")), r"y .* is float\*"),
        (kernel(before="template <int n>"), "1 template parameters, but it includes no"),
        (
            TEMPLATE.replace(", bool B", ""),
            "3 template parameters, but ASCENDC_TPL_ARGS_DECL has 4",
        ),
        (TEMPLATE.replace("INPUT(0)", "INPUT(1)"), r"ASCENDC_TPL_INPUT\(1\), but Probe has only 1"),
    ],
    ids=["name", "count", "type", "no declaration", "template count", "tie"],
)
def test_kernel_that_does_not_fit_its_definition_is_refused(tmp_path, text, words):
    with pytest.raises(pg.CompileError, match=words) as caught:
        read(tmp_path, text)
    assert caught.value.file == str(tmp_path / "op_kernel/probe.cpp")


def test_missing_header_is_named_before_what_it_would_have_declared(tmp_path):
    with pytest.raises(pg.CompileError, match=r"probe\.cpp:1:.*keys\.h"):
        read(tmp_path, kernel(before='#include "keys.h"\ntemplate <int n>'))


def test_get_tiling_data_without_a_struct_says_how_to_register_one(tmp_path):
    source = read(tmp_path, kernel("GET_TILING_DATA(data, tiling);"))
    with pytest.raises(pg.CompileError, match=r"REGISTER_TILING_DATA_CLASS\(Probe, Class\)"):
        unit_text(source, source.variants(), {})


def test_nested_class_has_to_be_registered(tmp_path):
    inner = TilingClass("Inner", 8, (TilingField("n", "int64_t", 0, "i8", None, None, False),))
    outer = TilingClass("Outer", 8, (TilingField("inner", "Inner", 0, "", None, inner, False),))
    project = write_project(tmp_path, {"op_kernel/probe.cpp": kernel()})
    with pytest.raises(pg.CompileError, match=r"REGISTER_TILING_DATA_CLASS\(InnerOp, Inner\)"):
        build_variant(project, define(), 0, 0, {"Probe": outer})


def test_kernel_for_cube_cores_is_a_gap_of_ours(tmp_path):
    text = kernel("KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);")
    project = write_project(tmp_path, {"op_kernel/probe.cpp": text})
    with pytest.raises(pg.CompileError, match="the emulator has no Cube unit"):
        build_variant(project, define(), 0, 0, {})


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (["probe.cpp", "other.cpp"], "probe.cpp"),
        (["arch22/probe.cpp", "arch35/probe.cpp"], "arch22/probe.cpp"),
        (["probe/probe_kernel.cpp"], "probe/probe_kernel.cpp"),
        (["a.cpp", "b.cpp"], None),
        (["probe.h"], None),
    ],
)
def test_kernels_file_is_found_by_its_name_or_its_function(tmp_path, files, found):
    project = write_project(tmp_path, {f"op_kernel/{name}": kernel() for name in files})
    if found:
        assert find_kernel_file(project, define()) == project.kernel_folder / found
    else:
        with pytest.raises(pg.CompileError, match=r"has no probe\.cpp for the operator Probe"):
            find_kernel_file(project, define())
