"""The index of our headers: what a compile leaves out, and the names that we lack."""

import shutil

import pytest
from simd_support import A2, compile_errors

import pyacl_gather as pg
from pyacl_gather._toolchain.emulator import build
from pyacl_gather._toolchain.emulator.gaps import missing_names
from pyacl_gather._toolchain.emulator.header_index import read_index
from pyacl_gather._toolkit import find_install

pytestmark = [pytest.mark.emulator, pytest.mark.usefixtures("runtime")]

KERNEL = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void kernel() { LocalTensor<float> x; %s; }
"""


@pytest.fixture
def compiled_texts(monkeypatch):
    texts, real = [], build._compile
    monkeypatch.setattr(build, "_compile", lambda *a: texts.append(a[-1]) or real(*a))
    return texts


def test_a_compile_parses_only_the_headers_that_it_needs(compiled_texts):
    pg.compile_source(KERNEL % "Sigmoid(x, x, 8)")
    [text] = compiled_texts
    assert "Sigmoid(" in text
    assert "SoftMax(" not in text


def test_a_name_that_the_index_misses_is_still_found(compiled_texts, monkeypatch):
    index = read_index(find_install().include_dirs[0])
    monkeypatch.setattr(
        build, "read_index", lambda _: {k: v | {"names": {}} for k, v in index.items()}
    )
    pg.compile_source(KERNEL % "Sigmoid(x, x, 16)")
    assert ["Sigmoid(const" in text for text in compiled_texts] == [False, True]


@pytest.mark.parametrize("soc", [A2])
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_name_that_we_lack_is_told_from_a_typo(soc, compiler, monkeypatch):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    monkeypatch.setenv("CXX", compiler)
    uses = "Mmad(x, x, x); AscendC::GetScalarCacheMode(); AscendC::Simt::ThreadBarrier(); Mmod(x)"
    errors = compile_errors(KERNEL % uses)
    assert "`Mmad` is part of Ascend C, but the emulator has no Cube unit" in errors
    assert "`GetScalarCacheMode` is part of Ascend C, but the emulator lacks it" in errors
    assert "`Simt` is part of Ascend C, but only dav-3510 has it" in errors
    assert "`Mmod` is part" not in errors
    assert "no communication between devices" in compile_errors('#include "adv_api/hccl/hccl.h"')


def test_no_name_is_called_missing_that_we_have():
    index = dict(read_index(find_install().include_dirs[0]))
    del index["graph/types.h"]  # Its ge::DT_FLOAT is not the macro that kernels lack.
    declared = {
        name for header in index.values() for each in header["names"].values() for name in each
    }
    assert {"Add", "TPipe", "PIPE_V", "asc_add_sync"} <= declared
    assert not declared & missing_names().keys()
