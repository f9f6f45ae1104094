"""The correct kernels that are mutated, each with a driver."""

from . import documented, examples, selftest, shipped, tested

PROGRAMS = [
    program
    for part in (shipped, examples, selftest, documented, tested)
    for program in part.PROGRAMS
]
