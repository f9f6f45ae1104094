"""A MkDocs hook that brings into the site whatever a page links to outside docs/.

Pages link to examples and to the changelog by their paths in the repository, so that the Markdown
works there. Each such target becomes a page under repository/, and the link is pointed at that.
A link to a missing file stays as it is, and fails the build.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

DOCS = Path(__file__).resolve().parent.parent
ROOT = DOCS.parent
LINK_TARGET = re.compile(r"(?<=\]\()[^):#\s]+(?=[)#])")
LANGUAGES = {".asc": "cpp", ".aicpu": "cpp", ".h": "cpp", ".txt": "cmake"}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Rewrite the links of all pages, and of the pages that this adds."""
    pending = [(page, DOCS / page.src_uri) for page in files.documentation_pages()]

    def page_for(path: Path) -> str:
        if path.is_relative_to(DOCS):
            return path.relative_to(DOCS).as_posix()
        uri = f"repository/{path.relative_to(ROOT).as_posix().removesuffix('.md')}.md"
        uri = uri.replace("/.", "/dot-")  # MkDocs leaves out hidden files.
        if files.get_file_from_path(uri) is None:
            page = File.generated(config, uri, content=as_markdown(path))
            files.append(page)
            if path.suffix == ".md":
                pending.append((page, path))
        return uri

    while pending:
        page, source = pending.pop()
        text, folder = page.content_string, source.parent
        for link in reversed(list(LINK_TARGET.finditer(text))):
            target = (folder / link[0]).resolve()
            if target.exists() and target.is_relative_to(ROOT):
                relative = posixpath.relpath(page_for(target), posixpath.dirname(page.src_uri))
                text = text[: link.start()] + relative + text[link.end() :]
        page.content_string = text
    return files


def as_markdown(path: Path) -> str:
    """Return a page that lists a folder, or shows a file."""
    title = f"# `{path.relative_to(ROOT)}`\n\n"
    if path.is_dir():
        names = sorted(each.name for each in path.iterdir() if each.name != "__pycache__")
        return title + "".join(f"- `{name}`\n" for name in names)
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return text
    return f"{title}````{LANGUAGES.get(path.suffix, path.suffix[1:])}\n{text}````\n"
