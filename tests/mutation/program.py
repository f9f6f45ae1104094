"""A program of the corpus, and the copies of it that have mutants in them."""

import ctypes
import functools
import hashlib
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .outline import File
from .rules import mutants_of

ROOT = Path(__file__).parents[2]
CHIPS = {"dav-2201": "Ascend910B1", "dav-3510": "Ascend950PR_9579"}
BOTH, ONLY_2201, ONLY_3510 = tuple(CHIPS), ("dav-2201",), ("dav-3510",)

#: Two bytes for each mutant of a program: whether it is on, and whether its place was reached.
SWITCHES = (ctypes.c_ubyte * 4096)()
SWITCHES_VARIABLE = {"MUTANT_SWITCHES": str(ctypes.addressof(SWITCHES))}


@functools.cache
def read(source):
    """`source` is a path, or `page#name#words` for the block of a page that has these words."""
    path, *block = source.split("#")
    text = (ROOT / path).read_text()
    if not block:
        return File(path, Path(path).name, text)
    name, words = block
    pieces = re.finditer(r'^```cpp\n(.*?)^```|"""\n(.*?)"""', text, re.S | re.M)
    piece = next(each for each in pieces if words in each[0])
    code = textwrap.dedent(piece[piece.lastindex])
    return File(path, name, "\n" * text.count("\n", 0, piece.start(piece.lastindex)) + code)


@functools.cache
def _mutants(source):
    return mutants_of(read(source))


@dataclass(frozen=True)
class Program:
    #: Takes the paths of the sources, builds them, and yields the cases.
    driver: Callable
    archs: tuple
    #: All in one folder.
    sources: tuple
    #: Files that it needs, but that are not mutated.
    others: tuple = ()
    #: The functions that are mutated, or else all.
    functions: tuple = ()

    @property
    def name(self):
        return self.driver.__name__

    @property
    def files(self):
        return list(map(read, self.sources))

    @functools.cached_property
    def mutants(self):
        every = [mutant for source in self.sources for mutant in _mutants(source)]
        wanted = self.functions
        return [each for each in every if not wanted or each.statements[0].function.name in wanted]

    def cases(self, folder, alone=None):
        """Build it with the one mutant `alone`, or else with all that have a switch."""
        texts = {_copy_of(file): self._mutated(file, alone) for file in self.files}
        texts |= {_copy_of(file): file.text for file in map(read, self.others)}
        header = Path(__file__).with_name("switch.h").read_text()
        texts[_copy_of(self.files[0]).with_name("switch.h")] = header
        folder /= f"{self.name}-{hashlib.sha256(repr(texts).encode()).hexdigest()[:12]}"
        for path, text in texts.items():
            if not (folder / path).exists():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text)
        return list(self.driver(*(folder / _copy_of(file) for file in self.files)))

    def _mutated(self, file, alone):
        """Every line keeps its number."""
        changes = []
        for number, mutant in enumerate(self.mutants):
            if mutant.file is not file or alone not in (None, mutant):
                continue
            for start, end, plain, before, after in mutant.edits:
                if alone:
                    lost = file.text.count("\n", start, end) - plain.count("\n")
                    changes.append(((start,), end, plain + "\n" * lost))
                elif before is None:  # It only notes that the declaration is reached.
                    start = mutant.statements[0].start
                    changes.append(((start,), start, f"IsMutant({number}); "))
                else:
                    before, after = (
                        re.sub(r"\bON\b", f"IsMutant({number})", each) for each in (before, after)
                    )
                    # At one place, inner spans close first and open last.
                    changes.append(((start, 1, -end, number), start, before))
                    changes.append(((end, 0, -start, -number), end, after))
        text = file.text
        for (start, *_), end, new in sorted(changes, reverse=True):
            text = text[:start] + new + text[end:]
        return f'#include "switch.h"\n#line 1\n{text}' if changes else text


def _copy_of(file):
    return Path(file.path).with_name(file.name)
