"""Cloths: settings, vertices, pins, and the controls for a character."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._convert import (
    NO_MOVE,
    NO_TURN,
    Floats,
    Indices,
    each,
    filled,
    floats,
    handle_of,
    indices,
    matrices,
    maybe_each,
    maybe_floats,
    output,
    record,
    transform,
    vertex_list,
)
from .body import Body
from .health import WARNINGS, Health
from .part import Part
from .pattern import Binding, Pattern
from .queries import SpotLike, spot_to_c

Quality: TypeAlias = Literal["fast", "default", "stiff", "accurate"]
Multilevel: TypeAlias = Literal["auto", "off", "on"]
ContactKind: TypeAlias = Literal["exact", "quick"]
Figure: TypeAlias = Literal["density", "stretch", "bend", "friction", "drag", "lift"]


class ClothSettings(TypedDict, total=False):
    """Keywords of `add_cloth` and `Cloth.configure`. Defaults are the library's, in brackets.

    Attributes:
        quality: under 5%, 1% or 0.1% mean strain, or that and converged motion ["default"].
        substeps, iterations: in a step and in a substep; 0 leaves it to the quality [0].
        multilevel: whether to use the levels ["auto"].
        linear_damping: 1/s, decay of all velocity, to settle a pose [0].
        linear_inertia, angular_inertia: the share of its frame's acceleration and turning that it
            feels, 0 to 1 [1].
        wind: m/s, added to the world's [0, 0, 0].
        layers: it meets colliders that share a bit with this [all].
        tethers: keep each vertex within its distance along the cloth from the pins [False].
        self_contact: meet itself, and other cloths that have this and share a layer [False].
        sleep: stop simulating at rest, until something changes [False].
        paused: leave it out of steps [False].
        contact: "exact" never crosses; "quick" may for a moment, at a bounded cost ["exact"].
        pop_distance, pop_angle: m and rad. If its pins jump by this much, it is carried along as
            by a teleport; 0 turns one off [0.15, 0.35].
        layer_order: of two cloths that cross, the higher goes outside; 0 is neither [0].
        interpolate: keep each step's start, for `set_moment` [False].
        local_damping: 1/s, decay of velocity against its frame; without one, against its pins, or
            else its pose, or else its own rigid motion [0].
        speed_limit, spin_limit: m/s and rad/s. It is carried along with whatever its frame does
            beyond these; 0 is no limit [0].
        leash_scale: multiplies its leash's radii. At 0 it is reeled in, and then only follows its
            pose, which costs almost nothing [1].
        reel_speed: m/s at which the radii follow a change of that; 0 is at once [1].
        pressure: Pa over the outside's, in a closed mesh [0].
    """

    quality: Quality
    substeps: int
    iterations: int
    multilevel: Multilevel
    linear_damping: float
    linear_inertia: float
    angular_inertia: float
    wind: ArrayLike
    layers: int
    tethers: bool
    self_contact: bool
    sleep: bool
    paused: bool
    contact: ContactKind
    pop_distance: float
    pop_angle: float
    layer_order: int
    interpolate: bool
    local_damping: float
    speed_limit: float
    spin_limit: float
    leash_scale: float
    reel_speed: float
    pressure: float


class Cloth(Part):
    """One moving instance of a pattern. `add_cloth` makes it.

    Arrays have a row for each of the mesh's vertices, in its order. Those that it gives are copies.
    Where a call takes `vertices`, they may be one, a list, or a mask.
    """

    __slots__ = ()
    _c_name = "cloth"

    @property
    def pattern(self) -> Pattern:
        return self._entry.facts["pattern"]

    @property
    def vertex_count(self) -> int:
        return self.pattern.info.vertex_count

    def _read(self, get: Any, out: Floats | None, width: int = 3) -> Floats:
        array, stride = output("out", out, self.vertex_count, width)
        get(self._handle, array, stride)
        return array

    def _copy(self, get: Any) -> Floats:
        """Read-only, since `cloth.positions[0] = ...` would otherwise be lost in silence."""
        array = self._read(get, None)
        array.flags.writeable = False
        return array

    def _vertices(self, vertices: ArrayLike) -> Indices:
        return vertex_list("vertices", vertices, self.vertex_count)

    @property
    def settings(self) -> ClothSettings:
        """A copy of them all. `configure` changes them."""
        return filled(_core.cloth_get_settings, self._handle)

    def configure(self, **changes: Unpack[ClothSettings]) -> None:
        """Changes some of its ClothSettings, from the next step on."""
        _core.cloth_set_settings(self._handle, {**self.settings, **changes})

    @property
    def positions(self) -> Floats:
        """(vertices, 3) in m, read-only. Assigning moves the pins too, and keeps the velocities."""
        return self._copy(_core.cloth_get_positions)

    @positions.setter
    def positions(self, value: ArrayLike) -> None:
        _core.cloth_set_positions(self._handle, floats("positions", value, self.vertex_count, 3), 0)

    @property
    def velocities(self) -> Floats:
        """(vertices, 3) in m/s, read-only. It can be assigned."""
        return self._copy(_core.cloth_get_velocities)

    @velocities.setter
    def velocities(self, value: ArrayLike) -> None:
        _core.cloth_set_velocities(
            self._handle, floats("velocities", value, self.vertex_count, 3), 0
        )

    @property
    def normals(self) -> Floats:
        """(vertices, 3), read-only, of unit length; 0 for a vertex in no triangle."""
        return self._copy(_core.cloth_get_normals)

    def get_positions(self, out: Floats | None = None) -> Floats:
        """`positions`, in a new writable array or in `out`: float32, with packed rows."""
        return self._read(_core.cloth_get_positions, out)

    def get_velocities(self, out: Floats | None = None) -> Floats:
        """`velocities`, as get_positions gives those."""
        return self._read(_core.cloth_get_velocities, out)

    def get_normals(self, out: Floats | None = None) -> Floats:
        """`normals`, as get_positions gives those."""
        return self._read(_core.cloth_get_normals, out)

    def get_tangents(self, out: Floats | None = None) -> Floats:
        """(vertices, 4) as in glTF: a unit vector along u, and a sign. The pattern needs UVs."""
        return self._read(_core.cloth_get_tangents, out, 4)

    def get_rotations(self, out: Floats | None = None, *, root: ArrayLike = NO_TURN) -> Floats:
        """For a chain of bones on a rope: (vertices, 4), each segment's quaternion xyzw.

        It turns the segment from the pattern to the world. `root` is that of what it hangs from.
        """
        array, stride = output("out", out, self.vertex_count, 4)
        _core.cloth_get_rotations(self._handle, floats("root", root, 4), array, stride)
        return array

    def set_moment(self, moment: float) -> None:
        """Until it moves, it reads as at a moment of the last step, 0 to 1. Needs `interpolate`."""
        _core.cloth_set_moment(self._handle, moment)

    @property
    def bounds(self) -> Floats:
        """(2, 3) in m: the low and the high corner of the box around it."""
        corners = np.empty((2, 3), np.float32)
        _core.cloth_get_bounds(self._handle, corners[0], corners[1])
        return corners

    @property
    def asleep(self) -> bool:
        return _core.cloth_asleep(self._handle)

    def health(self) -> Health:
        """Strain, speed, crossings and warnings. It walks the whole cloth."""
        members = filled(_core.cloth_get_health, self._handle)
        raised = {name: 1 << k for k, name in enumerate(WARNINGS) if members["warnings"] >> k & 1}
        members["warnings"] = {name: self._explain(bit) for name, bit in raised.items()}
        return record(Health, members)

    def _explain(self, bit: int) -> str:
        text = np.zeros(256, np.uint8)
        _core.cloth_explain_bit(self._handle, bit, text, text.size)
        return text.tobytes().partition(b"\0")[0].decode()

    def set_forces(self, forces: ArrayLike | None) -> None:
        """A force in N on each vertex, (vertices, 3), until the next call. None clears them."""
        _core.cloth_set_forces(
            self._handle, maybe_floats("forces", forces, self.vertex_count, 3), 0
        )

    def apply_impulse(self, spot: SpotLike, impulse: ArrayLike, radius: float = 0) -> None:
        """Adds momentum in N·s at a vertex or a Spot. All within `radius`, in m, shares it."""
        _core.cloth_apply_impulse(
            self._handle, spot_to_c(spot), floats("impulse", impulse, 3), radius
        )

    def set_masses(self, vertices: ArrayLike, masses: ArrayLike) -> None:
        """The kg that each of `vertices` carries beside its share of the fabric."""
        chosen = self._vertices(vertices)
        _core.cloth_set_masses(
            self._handle, chosen, each("masses", masses, len(chosen)), len(chosen)
        )

    def pin(self, vertices: ArrayLike) -> None:
        """Holds them where they are, until `move_pins` moves them."""
        chosen = self._vertices(vertices)
        _core.cloth_pin(self._handle, chosen, len(chosen))

    def unpin(self, vertices: ArrayLike) -> None:
        """Releases them. They keep their velocity."""
        chosen = self._vertices(vertices)
        _core.cloth_unpin(self._handle, chosen, len(chosen))

    def move_pins(self, vertices: ArrayLike, positions: ArrayLike) -> None:
        """Each pinned vertex travels to its row of `positions`, in m, during the next step."""
        chosen = self._vertices(vertices)
        goals = floats("positions", np.atleast_2d(positions), len(chosen), 3)
        _core.cloth_move_pins(self._handle, chosen, goals, 0, len(chosen))

    def pin_to_body(self, vertices: ArrayLike, body: Body | None) -> None:
        """The body carries them where they are on it now, and they pull on it. None lets go."""
        chosen = self._vertices(vertices)
        carrier = None if body is None else handle_of("body", body, Body)
        _core.cloth_pin_to_body(self._handle, chosen, len(chosen), carrier)

    def pin_forces(self, vertices: ArrayLike) -> Floats:
        """(vertices, 3): the N that it put on each as the last step ended; 0 where not pinned."""
        chosen = self._vertices(vertices)
        forces = np.empty((len(chosen), 3), np.float32)
        _core.cloth_get_pin_forces(self._handle, chosen, forces, 0, len(chosen))
        return forces

    def attach(
        self, other: "Cloth", pairs: Iterable[tuple[SpotLike, SpotLike]], length: ArrayLike = 0
    ) -> None:
        """Sets all that holds it to another cloth or rope. No pairs part them.

        Args:
            pairs: a vertex or a Spot of this one, and then of the other.
            length: m by which each pair may be apart, as on a string.
        """
        ends = list(pairs)
        rows = [
            {"spot": spot_to_c(own), "other_spot": spot_to_c(theirs), "length": apart}
            for (own, theirs), apart in zip(ends, each("length", length, len(ends)), strict=True)
        ]
        _core.cloth_attach(self._handle, handle_of("other", other, Cloth), rows, len(rows))

    def paint(self, figure: Figure, factors: ArrayLike | None) -> None:
        """Multiplies a figure of its fabrics, by one factor or one a vertex. None takes that off.

        "stretch" covers shear too, and what is hard stays hard.
        """
        count = 0 if factors is None else 1 if np.isscalar(factors) else self.vertex_count
        _core.cloth_paint(self._handle, figure, maybe_each("factors", factors, count), count)

    def set_vertex_layers(self, layers: ArrayLike | None) -> None:
        """Each vertex passes through colliders that share no bit with its mask. None: all bits."""
        masks = None if layers is None else indices("layers", layers, self.vertex_count)
        _core.cloth_set_vertex_layers(self._handle, masks)

    def take_motion(self, source: "Cloth", binding: Binding | None = None) -> None:
        """Takes the place, speed, pose and frame of a finer or coarser mesh of the same garment.

        `binding` ties this pattern's vertices to that one's, and saves making one for the call.
        """
        tied = None if binding is None else handle_of("binding", binding, Binding)
        _core.cloth_take_motion(self._handle, handle_of("source", source, Cloth), tied)

    def set_leash(
        self,
        radii: ArrayLike | None = None,
        *,
        backstop_radii: ArrayLike | None = None,
        backstop_distances: ArrayLike | None = None,
        frequencies: ArrayLike | None = None,
    ) -> None:
        """Limits each vertex around its place in the pose. Each is one number, or one a vertex.

        Args:
            radii: m. 0 pins a vertex to the pose, and inf or None leaves it free.
            backstop_radii: m, of a sphere that it stays out of; 0 for none.
            backstop_distances: m back along the normal to that sphere's surface.
            frequencies: Hz, of a spring on its own mass that pulls it to the pose; 0 for none.
        """
        given = {
            "radii": radii,
            "backstop_radii": backstop_radii,
            "backstop_distances": backstop_distances,
            "frequencies": frequencies,
        }
        leash = {name: maybe_each(name, value, self.vertex_count) for name, value in given.items()}
        _core.cloth_set_leash(self._handle, leash)

    def remove_leash(self) -> None:
        """Also releases the pins that the leash made."""
        _core.cloth_set_leash(self._handle, None)

    def set_pose(self, positions: ArrayLike, normals: ArrayLike | None = None) -> None:
        """Where the animation puts each vertex at the end of the next step, in m. Needs a leash."""
        points = floats("positions", positions, self.vertex_count, 3)
        turned = maybe_floats("normals", normals, self.vertex_count, 3)
        _core.cloth_set_pose(self._handle, points, 0, turned, 0)

    def reset(self) -> None:
        """Puts it and its pins on the last pose at once, as for a cut. Needs a leash."""
        _core.cloth_reset(self._handle)

    def set_skin(self, joints: ArrayLike, weights: ArrayLike, joint_count: int) -> None:
        """Four joints and four weights for each vertex, (vertices, 4), given once."""
        shape = self.vertex_count, 4
        skin = indices("joints", joints, *shape), floats("weights", weights, *shape)
        _core.cloth_set_skin(self._handle, *skin, joint_count)

    def set_joints(self, transforms: ArrayLike) -> None:
        """Sets the pose by skinning, from (joints, 4, 4) with each translation in the last column.

        Each takes the pattern's positions to the world at the end of the next step.
        """
        packed = matrices(transforms)
        _core.cloth_set_joints(self._handle, packed, len(packed))

    def move_frame(self, translation: ArrayLike = NO_MOVE, rotation: ArrayLike = NO_TURN) -> None:
        """Where the character's root is at the end of the next step: m, and a quaternion xyzw."""
        _core.cloth_move_frame(self._handle, transform(translation, rotation))

    def teleport(
        self,
        translation: ArrayLike = NO_MOVE,
        rotation: ArrayLike = NO_TURN,
        *,
        keep_motion: bool = True,
    ) -> None:
        """Turns it about the origin by a quaternion xyzw, and then moves it in m, at once.

        Its pins, pose and frame go too. Without `keep_motion` it starts from rest.
        """
        _core.cloth_teleport(self._handle, transform(translation, rotation), keep_motion)
