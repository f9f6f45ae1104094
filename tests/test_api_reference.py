"""The reference pages name what exists, and all that is public."""

import functools
import inspect
import re

import pytest
from support import ROOT

import pyacl_gather as pg

REFERENCE = (ROOT / "docs/reference/api.md").read_text()
#: The site shows the docstrings of the names in these.
FIRST_COLUMNS = "".join(re.findall(r"^\| `[^|]*", REFERENCE, re.M))
CALLS = re.findall(r"`([\w.]+)\(([^`]*)\)`", "\n".join(re.findall(r"^\| `.*", REFERENCE, re.M)))


def find(name):
    return functools.reduce(getattr, name.split("."), pg)


def public_names(module=pg, prefix=""):
    for name in module.__all__:
        found = getattr(module, name)
        yield from public_names(found, f"{name}.") if inspect.ismodule(found) else [prefix + name]


@pytest.mark.emulator
@pytest.mark.parametrize("name", list(public_names()))
def test_every_public_name_and_its_members_are_listed(name):
    assert re.search(rf"`{name}\b", FIRST_COLUMNS)
    if not name.startswith("raw.") and inspect.isclass(found := find(name)):
        members = {each for each in dir(found) if each[0] != "_"} - {*dir(OSError), "is_closed"}
        assert [each for each in members - {"close"} if f".{each}" not in REFERENCE] == []


@pytest.mark.parametrize(("name", "listed"), CALLS)
def test_a_signature_is_the_real_one(name, listed):
    signature = inspect.signature(find(name))
    bare = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    real = str(inspect.Signature(bare))[1:-1].replace("<class 'numpy.float32'>", "float32")
    start, is_cut, _ = listed.replace('"', "'").partition(", ...")
    assert real.startswith(start) if is_cut else real == start


def test_the_c_functions_in_the_table_are_bound():
    named = set(re.findall(r"`(acl[A-Za-z]+)`", (ROOT / "docs/how-to/from-acl.md").read_text()))
    assert len(named) > 30
    assert named - set(dir(pg.raw.lib)) == set()
