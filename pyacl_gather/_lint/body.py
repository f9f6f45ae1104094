"""What the rules know of the device function that they are looking at."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from .._ascendc.source import Source
from .nodes import Node
from .spaces import Spaces


@dataclass(frozen=True)
class Body:
    """A function, and where it runs."""

    function: Node
    #: "__aicore__" for scalar code and pure SIMT, else the qualifier that its callees need.
    callee: str
    source: Source
    arch: str
    is_pure_simt: bool
    spaces: Spaces
    #: Takes the place, the rule, the message and what the rule's remedy leaves open.
    report: Callable[..., None]

    @property
    def in_vector_function(self) -> bool:
        """Whether it is one, or is called by one."""
        return self.callee != "__aicore__"
