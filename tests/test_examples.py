"""Every script in examples/ runs."""

import sys

import pytest
from chosen_setting import marked
from support import ROOT, run

SCRIPTS = sorted(path.name for path in ROOT.glob("examples/*.py"))
NEEDS = {"emulator": ["bugs.py"], "dav_3510": ["bugs.py", "sweep_blocks_and_threads.py"]}


@pytest.mark.parametrize("script", marked(SCRIPTS, **NEEDS))
def test_the_script_runs(script, tmp_path):
    result = run([sys.executable, ROOT / "examples" / script], cwd=tmp_path)
    assert result.stdout
    assert result.stderr == ""
