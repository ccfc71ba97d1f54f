"""What cloths, colliders and the other things in a world have in common.

A world keeps an Entry for each, and a Part is a view of one that keeps the world alive. Nothing
points back strongly, so a world's memory goes with its last reference, not at a later collection.
"""

import weakref
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from . import _core
from .errors import ArgumentError, ClosedError

if TYPE_CHECKING:
    from .world import Simulation


@dataclass(eq=False)
class Entry:
    kind: type["Part"]
    handle: _core.Handle
    method: str | None  # of the world, that made it; None if a scene's file did
    arguments: dict[str, Any] = field(default_factory=dict)  # with an Entry for each Part
    facts: dict[str, Any] = field(default_factory=dict)  # that never change
    view: "weakref.ref[Part] | None" = None

    def part(self, world: Any) -> Any:
        found = self.view and self.view()
        if found is None:
            found = self.kind(world, self)
            self.view = weakref.ref(found)
        return found


class Part:
    """Something in a world. It keeps the world alive, and raises ClosedError once it is gone."""

    __slots__ = ("__weakref__", "_entry", "_handle", "world")
    _c_name: ClassVar[str]

    def __init__(self, world: "Simulation", entry: Entry) -> None:
        self.world = world
        self._entry = entry
        self._handle = entry.handle

    @property
    def id(self) -> int:
        """A number that nothing else in its world has, for `restore(by_id=True)`. It can be set."""
        return getattr(_core, f"{self._c_name}_id")(self._handle)

    @id.setter
    def id(self, number: int) -> None:
        getattr(_core, f"{self._c_name}_set_id")(self._handle, number)

    def remove(self) -> None:
        """Takes it out of its world, with any joint or attachment that needs it."""
        if self._entry.method is None:
            raise ArgumentError(f"the {self._c_name} is the scene's own, and cannot be removed")
        self.world._remove(self._entry)

    def __reduce__(self) -> tuple[Any, ...]:
        entries = list(self.world._entries.values())
        if self._entry not in entries:
            raise ClosedError(f"the {self._c_name} was removed, or its world was closed")
        return part_at, (self.world, entries.index(self._entry))


def part_at(world: "Simulation", index: int) -> Any:
    """Pickles name this function."""
    return list(world._entries.values())[index].part(world)
