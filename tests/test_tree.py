"""The shape of the tree."""

from collections import Counter

from support import ROOT

MOST_FILES = 40
UNLIMITED = {"include", "__pycache__"}


def test_no_folder_is_a_long_row_of_files():
    paths = [
        path for top in ("native", "pyacl_gather", "tests") for path in (ROOT / top).rglob("*")
    ]
    sizes = Counter(path.parent.relative_to(ROOT) for path in paths if path.is_file())
    assert max(sizes.values()) > 10
    crowded = {folder for folder, size in sizes.items() if size > MOST_FILES}
    assert [folder for folder in crowded if not UNLIMITED & set(folder.parts)] == []
