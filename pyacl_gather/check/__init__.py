"""Finds mistakes that a run on the emulator would let through."""
