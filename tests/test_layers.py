"""Each layer of the package imports only from those before it, and no imports form a circle."""

import ast
import graphlib
from importlib.util import resolve_name

import pytest
from support import ROOT

LAYERS = [
    *("errors", "_warnings", "_text", "_ascendc", "_native", "_toolkit", "_toolchain", "runtime"),
    *("raw", "_opcall", "array", "aclnn", "_launch", "compiler", "_opproject", "kernels", "tiling"),
    "emulator",
    *("_checker", "_lint", "experiments", "__init__", "_selftest", "_benchmarks", "cli"),
    "__main__",
]


def statements(node):
    """All that can run, also inside functions."""
    for child in ast.iter_child_nodes(node):
        is_for_types = isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"
        for each in child.orelse if is_for_types else [child]:
            yield each
            yield from statements(each)


def import_graph(package, walk=statements):
    """For each module, those of the package that it imports."""
    files = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in (*package.rglob("*.py"), *package.glob("*.pyi"))
    }
    files = {name.removesuffix(".__init__"): path for name, path in files.items()}
    graph = {}
    for module, path in files.items():
        parent = module if path.stem == "__init__" else module.rpartition(".")[0]
        names = []
        for node in walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), parent)
                # The build reads the version from the topmost file, so it has to stand there.
                listed = (alias.name for alias in node.names if alias.name != "__version__")
                wanted = (f"{base}.{name}" for name in listed)
                names += [name if name in files else base for name in wanted]
        graph[module] = set(names) & files.keys()
    return graph


def upward_imports(package):
    def rank(module):
        return LAYERS.index([*module.split("."), "__init__"][1])

    graph = import_graph(package, ast.walk)
    return [(a, b) for a, imported in graph.items() for b in imported if rank(b) > rank(a)]


def test_no_import_points_to_a_later_layer():
    assert upward_imports(ROOT / "pyacl_gather") == []


def test_no_imports_form_a_circle():
    graphlib.TopologicalSorter(import_graph(ROOT / "pyacl_gather")).prepare()


@pytest.mark.parametrize(
    "line",
    [
        "from .cli import main",
        "from . import cli",
        "from pkg.cli import main",
        "from pkg import cli",
        "import pkg.cli",
        "def late():\n    import pkg.cli as cli",
    ],
)
def test_every_spelling_of_an_import_is_seen(tmp_path, line):
    (package := tmp_path / "pkg").mkdir()
    (package / "errors.py").write_text(line)
    (package / "cli.py").write_text("from .errors import AclError")
    assert upward_imports(package) == [("pkg.errors", "pkg.cli")]
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(import_graph(package)).prepare()
