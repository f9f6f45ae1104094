"""The shape of the tree."""

import os

from support import ROOT

MOST_FILES = 40


def test_no_folder_is_a_long_row_of_files():
    sizes = {
        os.path.relpath(folder, ROOT): len(files)
        for top in ("native", "pyacl_gather", "tests")
        for folder, _, files in os.walk(ROOT / top)
        if not {"include", "ops", "__pycache__"} & set(os.path.relpath(folder, ROOT).split(os.sep))
    }
    assert "native/binding/stream" in sizes
    assert {folder: size for folder, size in sizes.items() if size > MOST_FILES} == {}
