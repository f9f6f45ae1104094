"""OpDef, its columns, and the API that is generated from it."""

import ctypes
import itertools
import math
import re
from pathlib import Path

import pytest
from support import ROOT

from pyacl_gather._opproject import generated_api
from pyacl_gather._opproject.definition import read_definitions
from pyacl_gather._toolchain import operator_host
from pyacl_gather._toolchain.environment import Environment
from pyacl_gather.errors import CompileError

FLOAT, HALF, INT8, INT32, INT64, BOOL, BF16 = 0, 1, 2, 3, 9, 12, 27
NCHW, ND = 0, 2
PAGE = dict(
    re.findall(
        r"^```(\w+)\n(.*?)^```",
        (ROOT / "docs/reference/projects/definitions.md").read_text(),
        re.DOTALL | re.MULTILINE,
    )
)

# Each changes an operator that has the float input x and output y.
INVALID = {
    'Input("b");': "input b has no dtypes",
    'Input("b").DataTypeList({DT_INT8, DT_INT8});': "CANN ignores a DataTypeList .* that repeats",
    'Input("b").Follow("y");': "CANN ignores a Follow that leads to no input",
    'Input("b").Follow("c"); Input("c").Follow("b");': "a Follow that leads to no input",
    'Input("b").Follow("x"); Output("z").Follow("b", FollowType::DTYPE);': "FollowType changes",
    'Input("b").To(DT_INT8).Scalar();': "To without Scalar or ScalarList before it",
    'Input("x").Format({FORMAT_ND, FORMAT_ND});': "Format of input x has a length of 2, .* of 1",
    'Input("b").Scalar().To("y");': r'To\("y"\), which must name an input',
    'Input("b").DataTypeList({DT_INT8}).Scalar().To("c"); Input("c").Follow("b");': "in a circle",
    'Output("y").Scalar();': "output y cannot be a Scalar",
    'Input("x").ParamType(IGNORE);': "the ParamType of input x must be",
    'Input("x").DataType({DT_UNDEFINED});': "x has the dtype 28",
    'Output("y").InitValue(7);': "is 7; any but 0 needs a type",
    'Output("y").InitValue(0).InitValue({ScalarType::INT8, 1});': "both as a number and",
    'Output("y").InitValue({{ScalarType::INT8, 1}, {ScalarType::INT8, 1}});': "2 values for 1",
    'Attr("pads").ListListInt();': "attribute pads is a ListListInt",
    'Attr("a); b").Int();': r'an attribute\'s name is "a\); b"',
    "Attr(nullptr);": 'an attribute\'s name is ""',
    'for (char n[] = "A"; *n < 90; ++*n) Input(n).DataTypeList({DT_INT8, DT_BOOL});': "than 65536",
    'throw std::runtime_error("not today");': "(?s)the definition of Changed.*not today",
    "*(volatile int*)8 = 1;": "the definition of Changed crashed",
}
WITHOUT_API = {
    'Input("b").DataType({DT_FLOAT16}).ValueDepend(REQUIRED);': "must be all DT_FLOAT",
    'Input("b").DataType({DT_INT32}).ValueDepend(OPTIONAL);': "add a column like column 0",
    'Input("x").Scalar().ValueDepend(REQUIRED);': "which a Scalar or ScalarList cannot have",
    'Output("y").ValueDepend(REQUIRED);': "ValueDepend, which is for inputs",
    'Input("x").OutputShapeDependOnCompute();': "which is for outputs",
    'Input("x").Version(1);': "input x has a Version, and so must be OPTIONAL",
    'Attr("a").Int().Version(1);': "attribute a has a Version, and so must be OPTIONAL",
    'Output("y").Version(1);': "which outputs cannot have",
    'Input("x").AutoContiguous().IgnoreContiguous();': "both AutoContiguous and IgnoreContiguous",
    'Input("y").ParamType(OPTIONAL).Follow("x");': "y is both an input and an output",
    'Attr("group").Int(); MC2().HcclGroup("group");': "must name a String attribute",
    'Attr("out").Int();': "a parameter `out`, a name that is taken",
    'Attr("default").Int();': "a parameter `default`, a name that is taken",
    'other.Input("x").AutoContiguous();': "on ascend950, input x needs its own dtypes",
    'other.Input("b").DataType({DT_INT8});': "input b is in the OpAICoreConfig, but not in",
    'other.Input("x").DataType({DT_INT8, DT_BOOL});': "on ascend950, the DataType of output y",
}
CHANGES = [*INVALID, *WITHOUT_API]
CHANGED = """
#include "register/op_def_registry.h"
using namespace ge;
static int chosen;
extern "C" [[gnu::visibility("default")]] void choose(int change) { chosen = change; }
struct Changed : ops::OpDef {
  explicit Changed(const char* name) : OpDef(name) {
    using namespace ops;
    Input("x").DataType({DT_FLOAT});
    Output("y").DataType({DT_FLOAT});
    OpAICoreConfig other;
    switch (chosen) { CASES }
    AICore().AddConfig("ascend910b").AddConfig("ascend950", other);
  }
};
OP_ADD(Changed);
"""


def build(folder, *texts):
    """A library of the texts, which must compile without warnings."""
    sources = [folder / f"{number}.cpp" for number in range(len(texts))]
    for source, text in zip(sources, texts, strict=True):
        source.write_text(text)
    options, environment = ["-O0", "-Wall", "-Wextra", "-Werror"], Environment.current()
    objects = operator_host.compile_objects(sources, options, environment)
    return operator_host.link([each.file for each in objects], environment)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    valid = Path(__file__).with_name("definitions") / "valid.cpp"
    return build(tmp_path_factory.mktemp("valid"), valid.read_text(), PAGE["cpp"])


@pytest.fixture(scope="module")
def valid(library):
    return {each.type: each for each in read_definitions(library, "ascend910b")}


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """A function that reads the definition with one of the changes."""
    cases = "".join(f"case {number}: {each} break;\n" for number, each in enumerate(CHANGES))
    built = build(tmp_path_factory.mktemp("changed"), CHANGED.replace("CASES", cases))

    def read(change):
        ctypes.CDLL(str(built)).choose(CHANGES.index(change))
        (definition,) = read_definitions(built, "ascend910b")
        return definition

    return read


def declared(definition, version=0, **form):
    return [each.type + each.name for each in generated_api.parameters(definition, version, **form)]


def test_lists_multiply_the_written_columns(valid):
    x, index, like_x = valid["Lists"].inputs
    y, count, mask = valid["Lists"].outputs
    expected = list(itertools.product([INT32, INT64, INT8], [HALF, FLOAT], [ND, NCHW]))

    assert list(zip(index.dtypes, x.dtypes, x.formats, strict=True)) == expected
    assert valid["Lists"].columns == 12
    assert (like_x.dtypes, like_x.formats) == (y.dtypes, y.formats) == (x.dtypes, x.formats)
    assert (count.dtypes, count.formats) == (index.dtypes, (ND,) * 12)
    assert mask.dtypes == (BOOL,) * 12


def test_an_output_follows_the_input_at_the_end_of_the_chain(valid):
    followed = [(each.follows_shape, each.follows_dtype) for each in valid["Lists"].outputs]
    assert followed == [(0, 0), (None, 1), (0, None)]


def test_scalars_take_the_dtype_that_they_are_converted_to(valid):
    alpha, _, steps = valid["Scalars"].inputs
    assert (alpha.to_input, alpha.dtypes, alpha.formats) == (1, (HALF, FLOAT), (ND, ND))
    assert (steps.to_dtype, steps.dtypes) == (INT32, (INT32, INT32))
    assert valid["Scalars"].outputs[0].has_init_value


def test_a_chip_changes_the_columns_of_a_scalar_and_not_its_conversion(valid):
    (alpha,) = valid["ScalarByChip"].inputs
    assert (alpha.to_dtype, alpha.dtypes) == (FLOAT, (HALF,))


def test_following_a_list_outweighs_the_chips_own_dtypes(valid):
    assert valid["FollowByChip"].outputs[0].dtypes == (BF16, INT8)


def test_a_column_shares_a_kernel_only_with_one_that_exists(valid):
    assert valid["SharedKernels"].kernel_columns == (1, 1, 2, 3)


def test_defaults_keep_their_values_and_types(valid):
    optional = [each for each in valid["Attributes"].attributes if not each.is_required]
    assert repr([each.default for each in optional]) == repr(
        [True, -(2**63), 1e-5, '"a\\\n中', (1, -2), (0.1, math.inf), (False, True, True)]
    )


@pytest.mark.parametrize(
    ("chip", "dtypes", "file", "function"),
    [
        ("ascend910b", (FLOAT,), "by_chip", "by_chip"),
        ("ascend910_93", (FLOAT,), "by_chip", "other"),
        ("ascend950", (BF16, FLOAT), "by_chip_apt", "by_chip"),
    ],
)
def test_each_chip_has_its_own_configuration(library, chip, dtypes, file, function):
    (found,) = (each for each in read_definitions(library, chip) if each.type == "ByChip")
    assert found.chips == ("ascend910_93", "ascend910b", "ascend950")
    assert (found.chip, found.kernel_file, found.kernel_function) == (chip, file, function)
    assert found.inputs[0].dtypes == found.outputs[0].dtypes == dtypes
    assert found.inputs[0].auto_contiguous == (chip == "ascend950")


def test_an_operator_for_the_ai_cpu_names_no_chip(valid):
    assert valid["OnlyOnCpu"].chips == ()


def test_each_library_has_only_its_own_operators(library, valid, changed):
    assert changed('Attr("out").Int();').type == "Changed"
    assert [each.type for each in read_definitions(library, "ascend950")] == list(valid)
    assert "Changed" not in valid


@pytest.mark.parametrize("change", INVALID)
def test_an_invalid_definition_is_refused(changed, change):
    with pytest.raises(CompileError, match=INVALID[change]):
        changed(change)


@pytest.mark.parametrize("change", WITHOUT_API)
def test_a_definition_for_which_cann_generates_no_api_is_named(changed, change):
    definition = changed(change)
    with pytest.raises(CompileError, match=f"no API for Changed: .*{WITHOUT_API[change]}"):
        generated_api.check(definition)


def test_the_manual_shows_the_generated_prototype(valid):
    assert PAGE["c"] in generated_api.headers(valid["ScaleRows"])["aclnn_scale_rows.h"]


def test_only_attributes_that_are_pointers_are_called_optional(valid):
    assert declared(valid["Attributes"]) == [
        *("int64_t axis", "bool keepDims", "int64_t seed", "double epsilon", "char *modeOptional"),
        *("const aclIntArray *padsOptional", "const aclFloatArray *rangeOptional"),
        *("const aclBoolArray *flipsOptional", "const aclIntArray *sizes", "const aclTensor *out"),
    ]


def test_scalars_and_a_lone_optional_output(valid):
    assert declared(valid["Scalars"]) == [
        *("const aclScalar *alpha", "const aclTensor *x"),
        *("const aclScalarList *stepsOptional", "const aclTensor *outOptional"),
    ]


def test_an_in_place_parameter_stands_for_an_input_and_an_output(valid):
    found = generated_api.parameters(valid["LSTMStepV2"])
    assert [(each.type + each.name, each.input, each.output) for each in found] == [
        ("aclTensor *stateRef", 0, 1),
        ("const aclTensorList *allGates", 1, None),
        ("const aclTensor *biasOptional", 2, None),
        ("const aclTensorList *newGatesOut", None, 0),
        ("const aclTensor *meanOutOptional", None, 2),
    ]


def test_files_are_named_in_snake_case(valid):
    assert valid["LSTMStepV2"].kernel_file == "lstm_step_v2"
    text = generated_api.headers(valid["LSTMStepV2"])["aclnn_lstm_step_v2.h"]
    assert "#ifndef ACLNN_LSTMSTEP_V2_H_\n" in text


def test_a_computed_shape_takes_the_const_from_every_tensor(valid):
    assert declared(valid["Compress"]) == ["aclTensor *x", "aclTensor *out"]


def test_each_version_adds_its_parameters(valid):
    versioned, out = valid["Versioned"], "const aclTensor *out"
    start = ["const aclTensor *x", "const aclIntArray *sizes"]
    weights, mode = "const aclFloatArray *weightsOptional", "char *modeOptional"

    assert list(generated_api.headers(versioned)) == [
        f"aclnn_versioned{each}.h" for each in ("", "_v1", "_v2")
    ]
    assert declared(versioned) == [*start, out]
    assert declared(versioned, 1) == [*start, mode, out]
    assert declared(versioned, 2) == [*start, weights, mode, out]
    assert declared(versioned, 2, tensor_form=True)[1:3] == [
        *("const aclTensor *sizes", "const aclTensor *weightsOptional")
    ]


def test_the_source_defines_what_the_headers_declare(valid, changed, tmp_path):
    accepted = [each for each in valid.values() if each.chips]
    for each in accepted:
        generated_api.check(each)
    definitions = [*accepted, changed('Attr("default").Int();')]
    headers = "".join(text for each in definitions for text in generated_api.headers(each).values())

    api = ctypes.CDLL(str(build(tmp_path, headers + generated_api.source(definitions))))

    lacking = [name for name in re.findall(r"aclnnStatus (\w+)", headers) if not hasattr(api, name)]
    assert lacking == [f"aclnnVersioned{each}TensorGetWorkspaceSize" for each in ("", "V1")]
