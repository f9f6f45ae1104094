"""What ``pyacl-gather selftest`` runs: checks against NumPy, and probes of uncertain behaviour.

A group is a module of `checks` or `probes`, with a list of `CASES`. A case is a function that
takes a `Log`, and runs in a process of its own. The first line of its docstring is its title.
"""
