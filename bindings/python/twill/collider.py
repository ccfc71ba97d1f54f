"""Colliders, and the contacts that cloth makes."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._convert import NO_MOVE, NO_TURN, Floats, Indices, floats, indices, known, matrices, transform
from ._space import planes, split
from .errors import ArgumentError
from .part import Part

Shape: TypeAlias = Literal["plane", "sphere", "capsule", "box", "hull", "mesh"]


class ColliderOptions(TypedDict, total=False):
    """Keywords of `add_collider`. The shape is in the collider's own space, in m.

    A world of other than 3 dimensions takes planes, spheres and boxes, with vectors of its own
    length. A translation and a rotation act on its first three axes.

    Attributes:
        center: of a sphere or a box, or any point of a plane [0, 0, 0].
        normal: of a plane [0, 1, 0].
        a, b: the centres of a capsule's ends.
        radius, radius_b: of a sphere or a capsule; and at b, to taper a capsule.
        half_size: of a box.
        positions, triangles: (vertices, 3) of a hull or a mesh, and (triangles, 3) of a mesh.
        translation, rotation: take its space to the world; m, and a quaternion xyzw [none].
        friction: Coulomb's coefficient [0.4].
        layers: it meets cloths that share a bit with this [all].
        joints, weights, joint_count: (vertices, 4) each, to skin a mesh.
        bind_positions: (vertices, 3), if `positions` is not the bind pose.
        pop_distance, pop_angle: m and rad. If it jumps by this much it arrives at once, and sweeps
            nothing; 0 turns one off [0.5, 0.7].
    """

    center: ArrayLike
    normal: ArrayLike
    a: ArrayLike
    b: ArrayLike
    radius: float
    radius_b: float
    half_size: ArrayLike
    positions: ArrayLike
    triangles: ArrayLike
    translation: ArrayLike
    rotation: ArrayLike
    friction: float
    layers: int
    joints: ArrayLike
    weights: ArrayLike
    joint_count: int
    bind_positions: ArrayLike
    pop_distance: float
    pop_angle: float


def definition(shape: Shape, options: ColliderOptions, n: int) -> dict[str, Any]:
    known(options, ColliderOptions)
    made = split({"shape": shape, **options}, n, "center", "normal", "half_size")
    made["transform"] = transform(made.pop("translation", NO_MOVE), made.pop("rotation", NO_TURN))
    made["positions"] = floats("positions", made.get("positions", ()), None, 3)
    made["triangles"] = indices("triangles", made.get("triangles", ()), None, 3)
    made["vertex_count"] = count = len(made["positions"])
    made["triangle_count"] = len(made["triangles"])
    for name, convert, width in (
        ("joints", indices, 4),
        ("weights", floats, 4),
        ("bind_positions", floats, 3),
    ):
        if name in made:
            made[name] = convert(name, made[name], count, width)
    return made


class Collider(Part):
    """A shape that cloth and bodies cannot enter. `add_collider` makes it."""

    __slots__ = ()
    _c_name = "collider"

    def move(self, translation: ArrayLike = NO_MOVE, rotation: ArrayLike = NO_TURN) -> None:
        """It travels smoothly to this place during the next step: m, and a quaternion xyzw."""
        _core.collider_move(self._handle, transform(translation, rotation))

    def teleport(self, translation: ArrayLike = NO_MOVE, rotation: ArrayLike = NO_TURN) -> None:
        """It is there at once, and sweeps nothing on its way."""
        _core.collider_teleport(self._handle, transform(translation, rotation))

    def deform(self, positions: ArrayLike) -> None:
        """A mesh's vertices travel to these positions, in m in its own space, in the next step."""
        if self._entry.method is None:
            raise ArgumentError("the collider is the scene's own, which gives it its shape")
        count = self._entry.facts["vertex_count"]
        _core.collider_deform(self._handle, floats("positions", positions, count or None, 3), 0)

    def set_joints(self, transforms: ArrayLike) -> None:
        """Deforms a skinned mesh, from (joints, 4, 4) with each translation in the last column."""
        packed = matrices(transforms)
        _core.collider_set_joints(self._handle, packed, len(packed))

    def snap(self) -> None:
        """Teleports it to the place, the positions or the joints that it was last given."""
        _core.collider_snap(self._handle)

    def set_layers(self, layers: int) -> None:
        """It meets the cloths that share a bit with this."""
        _core.collider_set_layers(self._handle, layers)

    def _wrench(self) -> tuple[Floats, Floats]:
        n = self.world.dimensions
        force, torque = np.empty(n, np.float32), np.empty(planes(n), np.float32)
        _core.collider_get_wrench(self._handle, force, torque)
        if n == 3:
            _core.swap_axial(torque, torque)
        return force, torque

    @property
    def force(self) -> Floats:
        """N that was put on it, as a mean over the last step."""
        return self._wrench()[0]

    @property
    def torque(self) -> Floats:
        """N·m about its origin, likewise: an axial vector in 3D, and otherwise a bivector."""
        return self._wrench()[1]


@dataclass(frozen=True, eq=False)
class Contacts:
    """The contacts that pressed in the last substep, a row for each.

    Attributes:
        cloth: an index into the world's `cloths`.
        collider, other_cloth, body: what it touches, as an index; the others are -1.
        vertex: the cloth's vertex nearest to the contact.
        position: (contacts, 3) in m.
        normal: (contacts, 3), toward the cloth.
        force: (contacts, 3) in N on the cloth, with friction.
    """

    cloth: NDArray[np.intp]
    collider: NDArray[np.intp]
    other_cloth: NDArray[np.intp]
    vertex: Indices
    position: Floats
    normal: Floats
    force: Floats
    body: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.vertex)
