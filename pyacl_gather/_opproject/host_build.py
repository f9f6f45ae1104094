"""A project's host library, with the code that it borrows from other folders."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .._text import source_text
from .._toolchain import cache, operator_host
from ..errors import CompileError
from . import generated_api
from .definition import Definition
from .project import Project, host_files
from .table import Row

# opbase keeps the headers of atvoss under the first, and their functions under the second.
_OPBASE_HEADERS, _OPBASE_SOURCES = "/pkg_inc/op_common/", "/src/op_common/"


def build_host(project: Project) -> Path:
    """Return the cached library of the project's definitions, inference and tiling.

    A repository links all its operators into one library, so an operator may call a function of
    another. Such files are added one by one, as the linker asks for them.
    """
    options, environment = [*project.host_options, *project.options], project.environment
    sources = list(project.host_sources)
    while True:
        objects = operator_host.compile_objects(sources, options, environment)
        try:
            files = [each.file for each in objects]
            return operator_host.link(files, environment, project.link_options)
        except CompileError as error:
            others = [each for each in _candidates(project, objects) if each not in sources]
            if not (more := _that_define(operator_host.undefined_symbols(error), others)):
                raise
            sources += more


def build_api(
    definitions: Iterable[Definition],
    project: Project,
    table: Mapping[str, list[Row]] | None = None,
) -> Path:
    """Return the cached library of the generated API. `table` has a package's other libraries."""
    source = cache.keep_text(generated_api.source(definitions, table), "aclnn_api.cpp")
    (compiled,) = operator_host.compile_objects([source], [], project.environment)
    return operator_host.link([compiled.file], project.environment)


def _candidates(project: Project, objects: Sequence[cache.Entry]) -> list[Path]:
    """Return the files near the headers that were read, the nearest first."""
    headers = sorted({path for each in objects for path in each.dependencies.files})
    near, around = [], [project.root / "op_host"]
    repository = project.repository
    for header in (Path(each).resolve() for each in headers):
        hosts = [each for each in header.parents if each.name == "op_host"]
        if _OPBASE_HEADERS in str(header):
            near.append(Path(str(header.parent).replace(_OPBASE_HEADERS, _OPBASE_SOURCES)))
        elif hosts and any(map(header.is_relative_to, (project.root, repository or project.root))):
            near.append(header.parent)
            around.append(hosts[0])
    if repository:
        near += _dependencies(project.root, repository)
        around += [repository / "common/src/op_host", repository / "common/src/common"]
    files = [file for folder in dict.fromkeys(near) for file in host_files(folder, project.arch)]
    files += (file for folder in dict.fromkeys(around) for file in host_files(folder, None))
    return list(dict.fromkeys(files))


def _dependencies(root: Path, repository: Path) -> list[Path]:
    """Return op_host of the operators that the project's CMake files give as DEPENDENCIES."""
    lists = [folder / "CMakeLists.txt" for folder in (root, root / "op_host")]
    text = "".join(source_text(each.read_bytes()) for each in lists if each.is_file())
    names = " ".join(re.findall(r'\bDEPENDENCIES((?:\s+"?[a-z]\w*"?)+)', text)).replace('"', "")
    places = [root.parent, *sorted(repository.iterdir())]
    folders = (place / name / "op_host" for name in names.split() for place in places)
    return [each for each in folders if each.is_dir()]


def _that_define(symbols: Iterable[str], files: Sequence[Path]) -> list[Path]:
    """Return the first file that seems to define each symbol."""
    texts = {file: source_text(file.read_bytes()) for file in files}
    found = []
    for pattern in map(_definition, sorted(symbols)):
        found += [file for file, text in texts.items() if pattern.search(text)][:1]
    return list(dict.fromkeys(found))


def _definition(symbol: str) -> re.Pattern[str]:
    """Return a pattern for the start of a function's body, or of a variable's value."""
    plain = re.sub(r"\[abi:\w+\]|<[^()]*>", "", symbol).partition("(")[0].split()[-1]
    *scopes, name = map(re.escape, plain.split("::"))
    if symbol.startswith(("vtable for", "typeinfo for")):
        return re.compile(rf"\b{name}::~?\w+\s*\([^;{{]*\{{")
    # After a type, it is in a namespace. Else it has its class or namespace before it.
    scope = rf"|\b{scopes[-1]}(<[^>]*>)?::" if scopes else ""
    end = r"\([^;{]*\)[^;{()]*[{:]" if "(" in symbol else r"(\[[^]]*\])?\s*[={]"
    return re.compile(rf"([\w>]\s+|[*&]\s*{scope}){name}\s*{end}")
