"""The native module. native/module.cpp lists its functions; the package gives them their types."""

from collections.abc import Callable
from typing import Any

BODY_CONTACT: Any
CONTACT: Any
LINE: Any
STITCH: Any
HARD: float

class Handle:
    @property
    def address(self) -> int: ...
    def destroy(self) -> None: ...

def __getattr__(name: str) -> Callable[..., Any]: ...
