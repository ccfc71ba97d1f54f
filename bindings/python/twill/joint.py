"""Joints between rigid bodies. twill.body explains bivectors."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from numpy.typing import ArrayLike

from . import _core
from ._convert import Floats, filled, floats, known
from ._space import from_struct, padded, to_struct
from .body import taken
from .errors import ArgumentError
from .part import Part

JointType: TypeAlias = Literal["point", "distance", "fixed", "hinge", "subspace"]


class JointSettings(TypedDict, total=False):
    """Keywords of `add_joint` and `Joint.configure`. Defaults are the library's, in brackets.

    Attributes:
        min_distance, max_distance: m, of a distance joint [that at the start].
        min_angle, max_angle: rad from the start, of a hinge [-inf, inf].
        motor_speed: rad/s, of a hinge [0].
        max_motor_torque: N·m; 0 turns the motor off [0].
        break_force, break_torque: N and N·m, past which it breaks for good [inf].
    """

    min_distance: float
    max_distance: float
    min_angle: float
    max_angle: float
    motor_speed: float
    max_motor_torque: float
    break_force: float
    break_torque: float


class JointOptions(JointSettings, total=False):
    """Keywords of `add_joint`. They are in the world, with the bodies where they are now.

    Attributes:
        anchor: m.
        anchor_b: m, a distance joint's end on b.
        axes: (axes, n), perpendicular. A hinge has two, and turns from the first to the second.
            A subspace joint slides along them, and turns in the planes that they span.
        hinge_axis: in 3D, in place of a hinge's `axes`. It turns about this, right-handed.
    """

    anchor: ArrayLike
    anchor_b: ArrayLike
    axes: ArrayLike
    hinge_axis: ArrayLike


def definition(options: Mapping[str, Any], n: int) -> dict[str, Any]:
    known(options, JointOptions)
    made = to_struct(options, n)
    made["settings"] = taken(made, JointSettings)
    axes = floats("axes", made.get("axes", ()), None, n)
    if len(axes) > n:
        raise ArgumentError(f"axes has {len(axes)} rows, and the world has {n} dimensions")
    return made | {"axes": padded(axes, 36), "axis_count": len(axes)}


class Joint(Part):
    """Holds two bodies together, or one to the world. `add_joint` makes it."""

    __slots__ = ()
    _c_name = "joint"

    @property
    def settings(self) -> JointSettings:
        """A copy of them all. `configure` changes them."""
        return filled(_core.joint_get_settings, self._handle)

    def configure(self, **changes: Unpack[JointSettings]) -> None:
        """Changes some of its JointSettings. It keeps the forces that it has built up."""
        _core.joint_set_settings(self._handle, {**self.settings, **changes})

    def _state(self) -> dict[str, Any]:
        return filled(_core.joint_get_state, self._handle)

    @property
    def force(self) -> Floats:
        """N on its first body, as a mean over the last step."""
        return from_struct(self._state(), "force", self.world.dimensions)

    @property
    def torque(self) -> Floats:
        """N·m on its first body about the anchor, likewise: a bivector, with the motor's."""
        return from_struct(self._state(), "torque", self.world.dimensions)

    @property
    def angle(self) -> float:
        """rad, a hinge's from the start, through any number of turns."""
        return self._state()["angle"]

    @property
    def distance(self) -> float:
        """m between its two anchors."""
        return self._state()["distance"]

    @property
    def broken_at(self) -> float | None:
        """s on the world's clock, or None while it holds."""
        state = self._state()
        return state["broken_at"] if state["broken"] else None
