"""``pyacl-gather lint`` on an operator project."""

import re

import pytest

from pyacl_gather.cli import main

HOST = """
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(Sizes)
TILING_DATA_FIELD_DEF(uint32_t, count);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Twice, Sizes)
}
struct Twice : ops::OpDef {
  explicit Twice(const char* name) : OpDef(name) {
    Input("x").DataTypeList({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x");
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Twice);
"""
KERNEL = """#include "kernel_operator.h"
#include "steps.h"
extern "C" __global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  GET_TILING_DATA_MEMBER(Sizes, count, count, tiling);
  GET_TILING_DATA_PTR_WITH_STRUCT(Sizes, pointer, tiling);
  TILING_KEY_IS(1);
  TILING_KEY_IS(2);
  ((__gm__ DTYPE_Y*)y)[count_of(pointer) - count] = sum(((__gm__ DTYPE_X*)x)[data.count]);
#if TILING_KEY_VAR == 2
  *(int*)y = 1;
#endif
}
"""
STEPS = """#pragma once
__aicore__ inline uint32_t count_of(__tiling_data_ptr__ Sizes* sizes) { return sizes->count; }
template <class T> __aicore__ inline T sum(T value) { return value + value; }
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("lint")
    files = {"op_host/twice.cpp": HOST, "op_kernel/twice.cpp": KERNEL, "op_kernel/steps.h": STEPS}
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture
def lint(project, monkeypatch, capsys):
    monkeypatch.chdir(project)

    def run(*arguments):
        try:
            status = main(["lint", *arguments])
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run


def test_each_dtype_and_key_is_checked_and_the_tiling_macros_pass(lint):
    status, output = lint("op_kernel/twice.cpp")
    found = re.findall(r"^(\S+:\d+):\d+: .*\[(.*)\]$", output, re.MULTILINE)
    assert (status, found) == (
        1,
        [("op_kernel/steps.h:3", "scalar-half"), ("op_kernel/twice.cpp:11", "address-space")],
    ), output


def test_a_chip_that_the_project_does_not_name_is_not_called_clean(lint):
    status, output = lint(".", "--npu-arch=dav-3510")
    assert status == 2
    assert "has a kernel for dav-3510" in output
