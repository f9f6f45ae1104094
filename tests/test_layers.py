"""Each layer of the package imports only from those before it."""

import ast

from support import ROOT

PACKAGE = ROOT / "pyacl_gather"
LAYERS = [
    *(
        "__version__",
        "errors",
        "_native",
        "_toolkit",
        "runtime",
        "raw",
        "_opcall",
        "array",
        "aclnn",
    ),
    *("compiler", "kernels", "tiling", "emulator", "_checker", "_lint", "experiments"),
    *("_selftest", "_benchmarks", "cli", "__main__", "__init__"),
]


def imported_layers(path):
    folders = path.relative_to(PACKAGE).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level == len(folders) + 1:
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (name.partition(".")[0] for name in names)


def test_no_import_points_to_a_later_layer():
    pairs = {
        (path.relative_to(PACKAGE).parts[0].removesuffix(".py"), imported)
        for path in PACKAGE.rglob("*.py")
        for imported in imported_layers(path)
    }
    assert ("array", "runtime") in pairs
    assert [pair for pair in pairs if LAYERS.index(pair[1]) > LAYERS.index(pair[0])] == []
