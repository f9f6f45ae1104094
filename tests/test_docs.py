"""The Python examples in the README and the docs run, each page as one program.

A tutorial must also print what it shows. In one, a block of code that starts with a comment such as
`// twice.asc` begins that file, and a `text` block holds what the Python before it has printed.
To draw the tutorials' pictures again, pass `--basetemp=build/tutorials`, and copy them from there.
"""

import re
import sys

import pytest
from chosen_setting import DEFAULT_SOC, chip, marked
from support import ROOT, run

PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text()
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
NEEDS = {
    # These provoke a fault, or use the checker or the emulator's controls.
    "emulator": [
        *(f"docs/tutorials/first-{name}.md" for name in ("gather", "kernel")),
        "docs/tutorials/operator-project.md",
        "docs/tutorials/tuning.md",
        *(
            f"docs/how-to/{name}.md"
            for name in ("testing", "kernels", "gather", "debugging", "errors")
        ),
    ],
    "dav_3510": [
        "README.md",
        "docs/how-to/kernels.md",
        "docs/how-to/shipped-kernels.md",
        "docs/tutorials/tuning.md",
    ],
}
# Those on PyTorch are left to tests/pytorch.
RUN_HERE = [page for page in PAGES if not page.endswith("/pytorch.md")]
TUTORIALS = [page for page in RUN_HERE if page.startswith("docs/tutorials/")]
END_OF_STEP = "\f"


def blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


def program_of(page):
    return "\n".join(text for language, text in blocks(page) if language == "python")


PROGRAMS = {
    page: program for page in RUN_HERE if page not in TUTORIALS and (program := program_of(page))
}


@pytest.mark.parametrize("page", marked(PROGRAMS, **NEEDS))
def test_the_examples_run(page, tmp_path):
    result = run([sys.executable, "-c", PROGRAMS[page]], cwd=ROOT, PYACL_GATHER_CACHE=tmp_path)
    assert result.stderr == ""


def follow(tutorial, folder, **variables):
    """Save the tutorial's files as a reader would, and return what each step prints."""
    steps = []
    for language, text in blocks(tutorial):
        if language == "cpp":
            (folder / text.split()[1]).write_text(text)
        elif language == "python":
            steps.append(text)
    (folder / "examples").symlink_to(ROOT / "examples")
    program = folder / steps[0].split()[1]
    # This takes the place of the blank line between two steps, so that line numbers hold.
    program.write_text(f"print(end={END_OF_STEP!r})\n".join(steps))
    result = run([sys.executable, program.name], cwd=folder, MPLBACKEND="agg", **variables)
    assert result.stderr == ""
    return result.stdout.split(END_OF_STEP)


def shown(tutorial):
    """What the page shows as the output of each step."""
    outputs = []
    for language, text in blocks(tutorial):
        if language == "python":
            outputs.append("")
        elif language == "text":
            outputs[-1] += text
    return outputs


def comparable(output):
    """Without what changes from run to run, with the chip, or with the profiler's costs."""
    output = re.sub(r"[\d.]+ us \(spread [\d.]+\)", "TIME", output)
    output = re.sub(r" +[\d.]+ \([\d.]+ to [\d.]+\) .*", " ESTIMATE AND BOTTLENECK", output)
    output = re.sub(r" +(estimate_us \(range\))", r" \1", output)
    if chip() != DEFAULT_SOC:
        output = re.sub(r"Ascend\d\w+", "CHIP", output)
        output = re.sub(r"(Device indices must lie in \[)-?\d+", r"\1LOWEST", output)
    return output


@pytest.mark.parametrize("page", marked(TUTORIALS, **NEEDS))
def test_a_tutorial_prints_and_draws_what_it_shows(page, tmp_path):
    for printed, expected in zip(follow(page, tmp_path), shown(page), strict=True):
        assert comparable(printed) == comparable(expected)
    pictures = re.findall(r"\(\.\./images/([\w-]+\.png)\)", PAGES[page])
    assert {path.name for path in tmp_path.glob("*.png")} == set(pictures)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", PAGES[page], flags=re.DOTALL | re.MULTILINE)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_the_readme_links_to_headings_that_exist():
    """`make docs` checks this for the other pages."""
    links = re.findall(r"\]\((docs/[^)#]+)#([^)]+)\)", PAGES["README.md"])
    assert links
    for page, anchor in links:
        headings = re.findall(r"^#+ (.*)", PAGES[page].lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
