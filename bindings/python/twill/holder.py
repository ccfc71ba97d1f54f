"""How a world or a scene keeps its parts, and how it is copied."""

import copy
import threading
from types import TracebackType
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._convert import octets, saved
from .collider import Collider
from .errors import DataError
from .part import Entry, Part
from .pattern import Pattern

P = TypeVar("P", bound=Part)

PICKLE_VERSION = 1


class Holder:
    """A copy makes each part again, by the call that made it, and then restores a snapshot."""

    _root: _core.Handle  # the world or the scene
    _world: _core.Handle
    _entries: dict[int, Entry]  # by address, in the order made
    _source: dict[str, Any]  # the arguments of _start
    _changing: threading.RLock  # so that no joint is made on a body that is being removed
    _dimensions: int

    def _open(self, root: _core.Handle, world: _core.Handle, source: dict[str, Any]) -> None:
        self._root, self._world, self._source = root, world, source
        self._entries = {}
        self._changing = threading.RLock()
        self._dimensions = _core.world_dimensions(world)

    @property
    def dimensions(self) -> int:
        """2 to 6. Cloth needs 3."""
        return self._dimensions

    def _start(self, source: dict[str, Any]) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Frees it now. It and all that it holds then raise ClosedError."""
        self._root.destroy()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()

    def _add(
        self,
        kind: type[P],
        handle: _core.Handle,
        method: str | None,
        arguments: dict[str, Any],
        **facts: Any,
    ) -> P:
        """Keeps a new part, with the call that a copy of this world must make again."""
        kept = {
            name: value._entry
            if isinstance(value, Part)
            else value
            if isinstance(value, Pattern)
            else copy.deepcopy(value)
            for name, value in arguments.items()
        }
        entry = self._entries[handle.address] = Entry(kind, handle, method, kept, facts)
        return entry.part(self)

    def _remove(self, entry: Entry) -> None:
        with self._changing:
            for other in list(self._entries.values()):
                if any(value is entry for value in other.arguments.values()):
                    self._remove(other)
            self._entries.pop(entry.handle.address, None)
            entry.handle.destroy()

    def _parts(self, kind: type[P]) -> tuple[P, ...]:
        return tuple(
            entry.part(self) for entry in list(self._entries.values()) if entry.kind is kind
        )

    def _numbers(self, kind: type[Part], addresses: NDArray[Any]) -> NDArray[np.intp]:
        """Each one's place among its kind, or -1 for none."""
        known = [at for at, entry in list(self._entries.items()) if entry.kind is kind]
        index = {at: k for k, at in enumerate(known)} | {0: -1}
        return np.array([index[at] for at in addresses.tolist()], np.intp)

    def _part_at(self, address: int) -> Any:
        return self._entries[address].part(self) if address else None

    @property
    def colliders(self) -> tuple[Collider, ...]:
        """In the order that they were made."""
        return self._parts(Collider)

    def snapshot(self) -> bytes:
        """All that changes, for `restore`. Every later release reads it."""
        return saved(_core.world_save, self._world)

    def __getstate__(self) -> dict[str, Any]:
        entries = list(self._entries.values())
        order = {entry: k for k, entry in enumerate(entries)}
        parts = [
            {
                "method": entry.method,
                "arguments": {k: v for k, v in entry.arguments.items() if not isinstance(v, Entry)},
                "parts": {k: order[v] for k, v in entry.arguments.items() if isinstance(v, Entry)},
                "id": entry.part(self).id,
            }
            for entry in entries
        ]
        source = {name: value for name, value in self._source.items() if name != "isa"}
        return {
            "version": PICKLE_VERSION,
            "source": source,
            "parts": parts,
            "snapshot": self.snapshot(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > PICKLE_VERSION:
            raise DataError(
                f"the pickle has version {state['version']}; this reads up to {PICKLE_VERSION}"
            )
        self._start(state["source"])
        parts = [entry.part(self) for entry in self._entries.values()]
        for made in state["parts"]:
            if made["method"]:
                needed = {name: parts[k] for name, k in made["parts"].items()}
                parts.append(getattr(self, made["method"])(**made["arguments"], **needed))
        _core.world_restore(self._world, *octets(state["snapshot"]))
        _give_ids(parts, [made["id"] for made in state["parts"]])


def _give_ids(parts: list[Part], ids: list[int]) -> None:
    """A part may want the id that another has for now, so those that change step aside first."""
    changing = [(part, id) for part, id in zip(parts, ids, strict=True) if part.id != id]
    taken = {*ids, *(part.id for part in parts)}
    spare = (number for number in range(1, len(taken) + len(parts) + 1) if number not in taken)
    for part, _ in changing:
        part.id = next(spare)
    for part, id in changing:
        part.id = id
