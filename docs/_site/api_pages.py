"""A MkDocs hook that fills the page of docstrings from the tables of the API overview.

The overview decides which names are shown, and in which order; a test keeps it complete. Its names
become links to their docstrings, so one that does not exist fails the build.
"""

import re

from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

OVERVIEW, DETAILS = "reference/api.md", "reference/docstrings.md"
FIRST_CELL = re.compile(r"^\| `[^|]*", re.MULTILINE)
NAME = re.compile(r"`([\w.]+)([^`]*)`")
MEMBER = re.compile(r"\b([A-Z]\w*)\.\w+$")


def on_page_markdown(markdown: str, page: Page, files: Files, **_: object) -> str:
    """Link the overview's names, and add their docstrings to the other page."""
    if page.file.src_uri == OVERVIEW:
        return FIRST_CELL.sub(lambda cell: NAME.sub(r"[\g<0>][pyacl_gather.\1]", cell[0]), markdown)
    if page.file.src_uri == DETAILS:
        return markdown + directives(files.src_uris[OVERVIEW].content_string)
    return markdown


def directives(overview: str) -> str:
    """Return the overview's headings, each with a mkdocstrings directive for each of its names."""
    text, shown = "", set()
    for section in overview.split("\n## ")[1:]:
        text += f"\n## {section.splitlines()[0]}\n"
        for listed, arguments in NAME.findall("".join(FIRST_CELL.findall(section))):
            name = MEMBER.sub(r"\1", listed)  # A class brings its members along.
            module = name.rpartition(".")[0]
            if module and module not in shown:
                text += directive(module, "members: false")
            if name not in shown:
                # Users construct only those classes that the overview lists with arguments.
                is_called = name == listed and bool(arguments)
                text += directive(name, f"merge_init_into_class: {is_called}")
            shown |= {module, name}
    return text


def directive(name: str, option: str) -> str:
    """Return the lines that show one docstring, under the name that follows ``pg.``."""
    options = f"heading: {name}, toc_label: {name}, {option}"
    return f"\n::: pyacl_gather.{name}\n    options: {{{options}}}\n"
