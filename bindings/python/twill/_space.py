"""Vectors, bivectors and rotations of n dimensions, in structs that have room for six."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._convert import Floats, floats

_MOST = 6
_KINDS = {
    "vector": "position velocity half_size a b center anchor anchor_b force normal origin "
    "direction point",
    "bivector": "spin torque angular_momentum",
    "rotation": "rotation",
    "inertia": "inertia",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}


def planes(n: int) -> int:
    return n * (n - 1) // 2


def shape_of(name: str, n: int) -> tuple[int, ...]:
    k = planes(n)
    return {"vector": (n,), "bivector": (k,), "rotation": (n, n), "inertia": (k, k)}[_KIND_OF[name]]


def padded(array: Floats, room: int) -> list[float]:
    return array.ravel().tolist() + [0] * (room - array.size)


def to_struct(members: Mapping[str, Any], n: int) -> dict[str, Any]:
    """Checks each member that has one of those shapes, and fills its room."""
    made = dict(members)
    for name in members.keys() & _KIND_OF.keys():
        room = int(np.prod(shape_of(name, _MOST)))
        made[name] = padded(floats(name, members[name], *shape_of(name, n)), room)
    return made


def from_struct(members: Mapping[str, Any], name: str, n: int) -> Floats:
    """Read-only, since `body.position[0] = ...` would otherwise be lost in silence."""
    shape = shape_of(name, n)
    array = np.array(members[name][: np.prod(shape)], np.float32).reshape(shape)
    array.flags.writeable = False
    return array


def split(members: Mapping[str, Any], n: int, *names: str) -> dict[str, Any]:
    """For structs whose vectors have three numbers, and go on in a member that is "higher"."""
    made = dict(members)
    for name in members.keys() & names:
        whole = padded(floats(name, members[name], n), _MOST)
        made[name], made[f"higher_{name}"] = whole[:3], whole[3:6]
    return made
