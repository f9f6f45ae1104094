"""``python -m pyacl_gather`` is the ``pyacl-gather`` command."""

from .cli import main

raise SystemExit(main())
