"""Measures the checker by mutation. docs/design/mutation.md has the method."""
