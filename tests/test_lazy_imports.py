"""What a first gather does not need is imported when it is first used."""

import pytest
from support import run_python

import pyacl_gather as pg


def test_a_gather_imports_no_compiler_and_no_experiments():
    code = """
        pg.gather([5, 6, 7], 0, [2, 0])
        print(*sorted({name.split(".")[1] for name in sys.modules if "pyacl_gather." in name}))
    """
    loaded = set(run_python(code).stdout.split())
    assert "aclnn" in loaded
    assert not loaded & {"_ascendc", "_toolchain", "_opproject", "compiler", "experiments"}


def test_every_name_is_listed_before_it_is_imported():
    run_python("assert set(pg.__all__) <= set(dir(pg)); from pyacl_gather import *; kernels, sweep")
    with pytest.raises(AttributeError, match="no attribute 'swep'"):
        _ = pg.swep
