"""What ``pyacl-gather selftest`` runs: checks against NumPy, and probes of uncertain behaviour.

Every module of `checks` and `probes` that has `CASES` is a group. A case is a function that takes
a `Log`, and runs in a process of its own. The first line of its docstring is its title.
"""
