"""Every script in examples/ runs."""

import sys

import pytest
from support import ROOT, run


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_the_script_runs(script, tmp_path):
    result = run([sys.executable, script], cwd=tmp_path)
    assert result.stdout
    assert result.stderr == ""
