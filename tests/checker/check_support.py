"""What the checker's tests share."""

import contextlib
import functools
from pathlib import Path

import pytest

import pyacl_gather as pg

A2, A5 = "Ascend910B1", "Ascend950PR_9579"
FOLDER = Path(__file__).parent


@functools.cache
def _module(file, arch):
    return pg.compile(FOLDER / file)


def kernel(file, name):
    return _module(file, pg.backend().arch).kernel(name)


def marked_line(file, mark):
    """The number of the line of a file in this folder that ends with the comment `mark`."""
    lines = (FOLDER / file).read_text().splitlines()
    (number,) = (at for at, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))
    return number


@contextlib.contextmanager
def finds(*rules):
    """Run the block under the checker, which must find exactly these. Yields the list to fill."""
    found = []
    with pytest.raises(pg.CheckError) as caught, pg.check():
        yield found
    found += caught.value.findings
    assert [finding.rule for finding in found] == list(rules), str(caught.value)
