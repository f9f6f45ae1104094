"""C++ that bisheng takes because it is Clang must also compile where the host has only GCC."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from simd_support import compile_errors, only_2201

import pyacl_gather as pg

pytestmark = pytest.mark.emulator


@only_2201
@pytest.mark.parametrize("compiler", list(filter(shutil.which, ["g++", "clang++"])))
def test_each_call_reaches_its_specialisation(soc, compiler, monkeypatch):
    monkeypatch.setenv("CXX", compiler)
    out = pg.asarray(np.zeros(7, np.int32))
    pg.compile(Path(__file__).with_name("clang_forms.asc")).kernel("pick")(out, blocks=1)
    assert out.numpy().tolist() == [7, 117, 34, 203, 56, 21, 9]


@only_2201
def test_a_template_with_no_body_has_only_its_specialisations(soc):
    errors = compile_errors(
        "struct A { template <int n> int f(); template <> int f<1>() { return 1; } };\n"
        "__global__ __vector__ void k(__gm__ int* out) { *out = A().f<2>(); }"
    )
    assert "f has no definition for these arguments" in errors


@only_2201
def test_a_member_named_after_its_type_excuses_no_other_error(soc):
    errors = compile_errors("struct T {}; struct A { T T; }; int* f(const int* p) { return p; }")
    assert "const int" in errors
