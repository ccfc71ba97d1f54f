"""Rigid bodies, in a world of n = 2 to 6 dimensions.

Things turn in planes, so spin and torque are bivectors. One has a number for each of the
k = n (n - 1) / 2 pairs of axes: (0 1), (0 2), (1 2) in 3D. A positive one turns the first axis
toward the second. In 3D, `swap_axial` converts from the usual axial vectors, and back.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._convert import Floats, filled, floats, known, maybe_floats
from ._space import from_struct, planes, to_struct
from .errors import ArgumentError, ArgumentTypeError
from .part import Part

SolidShape: TypeAlias = Literal["sphere", "capsule", "box", "hull"]


@dataclass(frozen=True, eq=False)
class Solid:
    """A convex part of a body. Its shape is about its own origin, in m.

    Attributes:
        radius: of a sphere or a capsule.
        half_size: of a box.
        a, b: the centres of a capsule's ends.
        points: (points, n), of which a hull is the convex hull.
        position, rotation, quaternion: take it to the body's space, as in BodyState.
    """

    shape: SolidShape
    radius: float | None = None
    half_size: ArrayLike | None = None
    a: ArrayLike | None = None
    b: ArrayLike | None = None
    points: ArrayLike | None = None
    position: ArrayLike | None = None
    rotation: ArrayLike | None = None
    quaternion: ArrayLike | None = None

    def _to_c(self, n: int) -> dict[str, Any]:
        given = {f.name: v for f in fields(self) if (v := getattr(self, f.name)) is not None}
        if self.points is not None:
            given["points"] = floats("points", self.points, None, n)
            given["point_count"] = len(given["points"])
        return to_struct(given, n)


Solids: TypeAlias = SolidShape | Solid | Sequence[Solid]


class BodyState(TypedDict, total=False):
    """Keywords of `add_body` and `Body.set_state`.

    Attributes:
        position: m, of the origin of its own space.
        rotation: (n, n), which takes that space to the world.
        velocity: m/s, of its centre of mass.
        spin: rad/s, a bivector on the world's axes.
        quaternion, angular_velocity: in 3D, in place of `rotation` and `spin`.
    """

    position: ArrayLike
    rotation: ArrayLike
    velocity: ArrayLike
    spin: ArrayLike
    quaternion: ArrayLike
    angular_velocity: ArrayLike


class BodySettings(TypedDict, total=False):
    """Keywords of `add_body` and `Body.configure`. Defaults are the library's, in brackets.

    Attributes:
        friction: Coulomb's coefficient. A pair uses the geometric mean [0.4].
        restitution: 0 to 1. A pair uses the larger, and a collider's is 0 [0].
        linear_damping, angular_damping: 1/s [0].
        gravity_scale: [1].
        layers: it meets whatever shares a bit with this [all].
        sleep: it may sleep, once it and all that it touches are still [False].
        events: list its contacts in `body_events` as they begin and end [False].
    """

    friction: float
    restitution: float
    linear_damping: float
    angular_damping: float
    gravity_scale: float
    layers: int
    sleep: bool
    events: bool


class BodyOptions(BodyState, BodySettings, total=False):
    """Keywords of `add_body`, beside those of BodyState and BodySettings.

    Attributes:
        mass: kg [from the density].
        density: kg for each mⁿ. Where solids overlap, both count [1000].
        radius, half_size, a, b, points: as in Solid, for a shape that is given by its name.
    """

    mass: float
    density: float
    radius: float
    half_size: ArrayLike
    a: ArrayLike
    b: ArrayLike
    points: ArrayLike


def taken(options: dict[str, Any], keywords: type) -> dict[str, Any]:
    """Moves the keys that a class has out of `options`."""
    return {name: options.pop(name) for name in options.keys() & keywords.__annotations__.keys()}


def definition(shape: Solids, options: Mapping[str, Any], n: int) -> dict[str, Any]:
    known(options, BodyOptions)
    made = dict(options)
    state, settings = taken(made, BodyState), taken(made, BodySettings)
    sizes = taken(made, Solid)
    if isinstance(shape, str):
        shape = Solid(shape, **sizes)
    elif sizes:
        raise ArgumentError(f"{min(sizes)} belongs in a Solid, when the shape is made of those")
    solids: list[Any] = list(shape) if isinstance(shape, Sequence) else [shape]
    if not all(isinstance(solid, Solid) for solid in solids):
        raise ArgumentTypeError("shape must be a name, a Solid, or a list of Solids")
    parts = [solid._to_c(n) for solid in solids]
    return made | {
        "parts": parts,
        "part_count": len(parts),
        "state": to_struct(state, n),
        "settings": settings,
    }


def swap_axial(vector: ArrayLike) -> Floats:
    """In 3D, the bivector of an axial vector, or the axial vector of a bivector."""
    swapped = np.empty(3, np.float32)
    _core.swap_axial(floats("vector", vector, 3), swapped)
    return swapped


class _State:
    """One member of BodyState, as a property."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, body: "Body | None", owner: type) -> Floats:
        if body is None:
            return self  # type: ignore[return-value]
        state, n = filled(_core.body_get_state, body._handle), body.world.dimensions
        if self.name not in ("quaternion", "angular_velocity"):
            return from_struct(state, self.name, n)
        if n != 3:
            raise ArgumentError(f"a body has {self.name} only in 3 dimensions, and this has {n}")
        array = np.array(state[self.name], np.float32)
        array.flags.writeable = False
        return array

    def __set__(self, body: "Body", value: ArrayLike) -> None:
        change: Any = {self.name: value}
        body.set_state(**change)


class Body(Part):
    """A rigid body. `add_body` makes it. Its state is read-only arrays, which can be assigned."""

    __slots__ = ()
    _c_name = "body"

    position = _State("m, of the origin of its own space.")
    rotation = _State("(n, n), which takes its own space to the world.")
    velocity = _State("m/s, of its centre of mass.")
    spin = _State("rad/s, a bivector on the world's axes.")
    quaternion = _State("In 3D, its rotation as x, y, z, w.")
    angular_velocity = _State("In 3D, its spin in rad/s as an axial vector.")

    def set_state(self, **changes: Unpack[BodyState]) -> None:
        """Changes some of its BodyState at once. It sweeps nothing on its way."""
        known(changes, BodyState)
        n = self.world.dimensions
        if changes.keys() <= {"velocity", "spin"}:  # which keeps every bit of its pose
            velocity = maybe_floats("velocity", changes.get("velocity"), n)
            spin = maybe_floats("spin", changes.get("spin"), planes(n))
            _core.body_set_velocity(self._handle, velocity, spin)
        else:
            state = filled(_core.body_get_state, self._handle)
            _core.body_set_state(self._handle, state | to_struct(changes, n))

    @property
    def settings(self) -> BodySettings:
        """A copy of them all. `configure` changes them."""
        return filled(_core.body_get_settings, self._handle)

    def configure(self, **changes: Unpack[BodySettings]) -> None:
        """Changes some of its BodySettings."""
        _core.body_set_settings(self._handle, {**self.settings, **changes})

    def _info(self) -> dict[str, Any]:
        return filled(_core.body_get_info, self._handle)

    @property
    def mass(self) -> float:
        """kg."""
        return self._info()["mass"]

    @property
    def center(self) -> Floats:
        """m, of mass, in its own space."""
        return from_struct(self._info(), "center", self.world.dimensions)

    @property
    def inertia(self) -> Floats:
        """(k, k) in kg·m², on bivectors, about its centre and on its own axes."""
        return from_struct(self._info(), "inertia", self.world.dimensions)

    @property
    def angular_momentum(self) -> Floats:
        """kg·m²/s, a bivector about its centre, on the world's axes."""
        return from_struct(self._info(), "angular_momentum", self.world.dimensions)

    @property
    def kinetic_energy(self) -> float:
        """J."""
        return self._info()["kinetic_energy"]

    @property
    def asleep(self) -> bool:
        return self._info()["asleep"]

    def wake(self) -> None:
        """Any change wakes it too, and so does whatever comes to touch it."""
        _core.body_wake(self._handle)

    def add_force(self, force: ArrayLike, point: ArrayLike | None = None) -> None:
        """N, all through the next step, at a point of the world in m [its centre of mass]."""
        n = self.world.dimensions
        _core.body_add_force(
            self._handle, floats("force", force, n), maybe_floats("point", point, n)
        )

    def add_torque(self, torque: ArrayLike) -> None:
        """A bivector in N·m, all through the next step."""
        _core.body_add_torque(self._handle, floats("torque", torque, planes(self.world.dimensions)))

    def add_impulse(self, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """N·s, at once, at a point of the world in m [its centre of mass]."""
        n = self.world.dimensions
        _core.body_add_impulse(
            self._handle, floats("impulse", impulse, n), maybe_floats("point", point, n)
        )

    def add_angular_impulse(self, impulse: ArrayLike) -> None:
        """A bivector in N·m·s, at once."""
        turn = floats("impulse", impulse, planes(self.world.dimensions))
        _core.body_add_angular_impulse(self._handle, turn)

    def triangles(
        self,
        *,
        w: float = 0,
        view: ArrayLike | None = None,
        detail: int = 8,
        state: BodyState | None = None,
    ) -> tuple[Floats, Floats]:
        """What to draw in 3D: positions in m and normals, each (triangles, 3, 3).

        In 4D that is a slice, and above that a shadow. In 2D it is given some depth.

        Args:
            w: m, where the slice crosses axis 3.
            view: (n, n), a rotation of the whole world, which comes first.
            detail: 1 to 64, the steps in a quarter turn around a round solid.
            state: a pose to show it in [where it is].
        """
        n = self.world.dimensions
        how = {
            "w": w,
            "view": maybe_floats("view", view, n, n),
            "detail": detail,
            "state": None if state is None else to_struct(state, n),
        }
        count = np.zeros(1, np.uint32)
        _core.body_get_triangles(self._handle, how, None, None, 0, count)
        positions, normals = np.zeros((2, count[0], 3, 3), np.float32)
        _core.body_get_triangles(self._handle, how, positions, normals, len(positions), count)
        return positions[: count[0]], normals[: count[0]]


BodyField: TypeAlias = Literal[
    "positions", "rotations", "velocities", "spins", "quaternions", "matrices", "rotors"
]


def read_all(world: _core.Handle, name: BodyField, n: int) -> Floats:
    shapes = {
        "positions": (n,),
        "rotations": (n, n),
        "velocities": (n,),
        "spins": (planes(n),),
        "quaternions": (4,),
        "matrices": (4, 4),
        "rotors": (2 ** (n - 1),),
    }
    if name not in shapes:
        raise ArgumentError(f"name is {name!r}; it must be one of {', '.join(shapes)}")
    array = np.empty((_core.world_body_count(world), *shapes[name]), np.float32)
    _core.world_read_bodies(world, 0, len(array), {name: array})
    return array.transpose(0, 2, 1) if name == "matrices" else array


@dataclass(frozen=True, eq=False)
class BodyContacts:
    """Where bodies touch each other or colliders, a row for each.

    Attributes:
        body: an index into the world's `bodies`.
        other_body, collider: what it touches, as an index; the other of the two is -1.
        touch: "began" or "ended" in an event, and otherwise "goes_on".
        position: (contacts, n) in m.
        normal: (contacts, n), toward `body`.
        force: (contacts, n) in N on `body`, with friction.
        depth: m of overlap, or under 0 a gap.
        speed: m/s at which they closed, in an event that began.
    """

    body: NDArray[np.intp]
    other_body: NDArray[np.intp]
    collider: NDArray[np.intp]
    touch: NDArray[np.str_]
    position: Floats
    normal: Floats
    force: Floats
    depth: Floats
    speed: Floats

    def __len__(self) -> int:
        return len(self.body)


@dataclass(frozen=True, eq=False)
class BodyHit:
    """Where a cast first meets a body.

    Attributes:
        part: which of its Solids.
        point: m, on its surface; or the origin, if the cast starts in touch.
        normal: out of it.
        distance: m that the cast went.
    """

    body: Body
    part: int
    point: Floats
    normal: Floats
    distance: float
