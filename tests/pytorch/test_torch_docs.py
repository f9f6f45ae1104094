"""The pages on PyTorch run, and print what they show."""

import pytest
import test_docs as docs
from with_torch import VARIABLES, run_program


def test_the_guide():
    assert run_program(docs.program_of("docs/how-to/pytorch.md")).stdout == ""


@pytest.mark.dav_3510  # On other chips torch_npu warns of its padding.
def test_the_tutorial(tmp_path):
    page = "docs/tutorials/pytorch.md"
    printed = docs.follow(page, tmp_path, timeout=400, TORCH_EXTENSIONS_DIR=tmp_path, **VARIABLES)
    assert printed == docs.shown(page)
