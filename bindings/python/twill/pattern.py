"""Patterns, which are meshes baked once, and the render meshes that are tied to them."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._convert import (
    Buffer,
    Floats,
    filled,
    floats,
    handle_of,
    indices,
    known,
    maybe_each,
    maybe_floats,
    octets,
    output,
    record,
    saved,
    vertex_list,
)
from .errors import ArgumentError
from .fabric import HARD, Fabric, FabricLike, to_c
from .mesh import Mesh

if TYPE_CHECKING:
    from .cloth import Cloth


@dataclass(frozen=True)
class PatternInfo:
    """What baking made of a mesh.

    Attributes:
        particle_count: after welding, without unused vertices.
        unused_vertices: in no triangle that was kept; they stay where they start.
        dropped_triangles: degenerate or repeated.
        grain_fallbacks: woven triangles whose UVs were given but useless.
        lane_occupancy: the share of the lanes' work that is not padding, 0 to 1.
        area: m².
        mass: kg.
    """

    vertex_count: int
    particle_count: int
    welded_vertices: int
    unused_vertices: int
    triangle_count: int
    dropped_triangles: int
    non_manifold_edges: int
    grain_fallbacks: int
    row_count: int
    colour_count: int
    lane_occupancy: float
    area: float
    mass: float
    bytes: int


class RopeOptions(TypedDict, total=False):
    """Keywords of `Pattern.rope`. Defaults are the library's, in brackets.

    Attributes:
        density: kg/m [0.05].
        radius: m [0.004].
        stretch: N, force over strain [HARD].
        bend: N·m², moment over curvature. With it a line wants to be straight [0].
        friction: Coulomb's coefficient [0.4].
        damping: of bending, 0 to 1 [0].
        drag: air coefficient across it; a cylinder has about 1.2 [0].
    """

    density: float
    radius: float
    stretch: float
    bend: float
    friction: float
    damping: float
    drag: float


def _packed_stitches(stitches: ArrayLike) -> NDArray[Any]:
    shares = floats("stitches", stitches, None, 4)[:, 3]
    packed = np.zeros(len(shares), _core.STITCH)
    ends = indices("stitches", np.reshape(stitches, (-1, 4))[:, :3], None, 3)
    packed["vertex"], packed["a"], packed["b"] = ends.T
    packed["t"] = shares
    return packed


class Pattern:
    """A baked mesh. It never changes, so any number of cloths, worlds and threads may share it."""

    _handle: _core.Handle
    info: PatternInfo

    def __init__(
        self,
        positions: Mesh | ArrayLike,
        triangles: ArrayLike | None = None,
        *,
        fabric: FabricLike | Sequence[FabricLike] = Fabric(),  # noqa: B008 (it is frozen)
        triangle_fabrics: ArrayLike | None = None,
        grain: Literal["uv", "direction", "flat"] = "uv",
        warp: ArrayLike = (1, 0, 0),
        uvs: ArrayLike | None = None,
        clamped: ArrayLike = (),
        stitches: ArrayLike | None = None,
        sewing_speed: float = 0.5,
        weld: bool = True,
    ) -> None:
        """Bakes a mesh.

        Args:
            positions: (vertices, 3) in m, the start pose and the rest shape. Or a Mesh, which
                also gives the triangles, UVs and stitches that are not given here.
            triangles: (triangles, 3), in any winding.
            fabric: a Fabric, or text for Fabric.parse; or a list of them.
            triangle_fabrics: (triangles,), an index into that list.
            grain: a woven fabric's warp lies along the u axis, along `warp`, or along the u axis
                of UVs in metres that are also the rest shape.
            warp: a direction, projected on each triangle.
            uvs: (triangles, 3, 2).
            clamped: vertices that start pinned, and hold bending as a clamp does.
            stitches: rows of vertex, a, b and t. Each sews the vertex to (1 - t) a + t b.
            sewing_speed: m/s at which stitches close.
            weld: whether to join vertices that lie at one point.
        """
        if isinstance(positions, Mesh):
            triangles = positions.triangles if triangles is None else triangles
            uvs = positions.uvs if uvs is None else uvs
            stitches = positions.stitches if stitches is None else stitches
            positions = positions.positions
        if triangles is None:
            raise ArgumentError("a pattern needs a Mesh, or positions and triangles")
        points = floats("positions", positions, None, 3)
        faces = indices("triangles", triangles, None, 3)
        several = isinstance(fabric, Sequence) and not isinstance(fabric, str)
        fabrics: Any = fabric if several else [fabric]
        held = vertex_list("clamped", clamped, len(points))
        sewn = _packed_stitches(() if stitches is None else stitches)
        if triangle_fabrics is not None:
            triangle_fabrics = indices("triangle_fabrics", triangle_fabrics, len(faces))
        definition = {
            "positions": points,
            "vertex_count": len(points),
            "triangles": faces,
            "triangle_count": len(faces),
            "fabrics": [to_c(one) for one in fabrics],
            "fabric_count": len(fabrics),
            "triangle_fabrics": triangle_fabrics,
            "grain": grain,
            "warp": warp,
            "uvs": maybe_floats("uvs", uvs, len(faces), 3, 2),
            "clamped": held,
            "clamped_count": len(held),
            "stitches": sewn.view(np.uint8),
            "stitch_count": len(sewn),
            "sewing_speed": sewing_speed,
            "weld": weld,
        }
        self._take(_core.pattern_create(definition))

    @staticmethod
    def rope(
        positions: ArrayLike,
        *,
        lines: ArrayLike | None = None,
        clamped: ArrayLike = (),
        **material: Unpack[RopeOptions],
    ) -> "Pattern":
        """A rope, a strap or hair, for `add_cloth`. RopeOptions has the other keywords.

        Args:
            positions: (vertices, 3) in m, one line after another. They give the rest lengths.
            lines: how many vertices each line has [one line of all].
            clamped: vertices that start pinned. Two neighbours make a clamp.
        """
        known(material, RopeOptions)
        points = floats("positions", positions, None, 3)
        counts = indices("lines", [len(points)] if lines is None else lines, None)
        held = vertex_list("clamped", clamped, len(points))
        if material.get("stretch") == HARD:
            material["stretch"] = _core.HARD
        arrays = {"positions": points, "lines": counts, "clamped": held}
        sizes = {"vertex_count": len(points), "line_count": len(counts), "clamped_count": len(held)}
        return object.__new__(Pattern)._take(
            _core.pattern_create_rope({**arrays, **sizes, **material})
        )

    def _take(self, handle: _core.Handle) -> "Pattern":
        self._handle = handle
        self.info = record(PatternInfo, filled(_core.pattern_get_info, handle))
        return self

    def to_bytes(self) -> bytes:
        """The pattern's file, which every later release reads."""
        return saved(_core.pattern_save, self._handle)

    @staticmethod
    def from_bytes(data: Buffer) -> "Pattern":
        """Reads a pattern's file, and bakes it again."""
        return object.__new__(Pattern)._take(_core.pattern_from_bytes(*octets(data)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Pattern.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<twill.Pattern of {self.info.vertex_count} vertices>"


class Binding:
    """A finer render mesh, with each vertex tied to the nearest point of a pattern."""

    def __init__(
        self,
        pattern: Pattern,
        positions: ArrayLike,
        normals: ArrayLike | None = None,
        tangents: ArrayLike | None = None,
        blends: ArrayLike | None = None,
    ) -> None:
        """Ties a mesh that is in the pattern's pose.

        Args:
            positions, normals: (vertices, 3); the first in m.
            tangents: (vertices, 4), as in glTF.
            blends: the share, 0 to 1, in which each vertex follows the cloth and not its skinning.
        """
        self.vertex_count = count = len(floats("positions", positions, None, 3))
        rest = {
            "positions": floats("positions", positions, count, 3),
            "normals": maybe_floats("normals", normals, count, 3),
            "tangents": maybe_floats("tangents", tangents, count, 4),
        }
        *arrays, self._blends = copy.deepcopy([*rest.values(), maybe_each("blends", blends, count)])
        self._handle = _core.binding_create_mesh(
            handle_of("pattern", pattern, Pattern),
            dict(zip(rest, arrays, strict=True)),
            self._blends,
            count,
        )
        self._made_from = pattern, *arrays, self._blends

    def apply(
        self,
        cloth: "Cloth",
        out: Floats | None = None,
        *,
        normals: Floats | None = None,
        tangents: Floats | None = None,
        share: float = 1,
    ) -> Floats:
        """The render mesh's positions in m, as it follows any cloth of the pattern.

        They are written to `out` if it is given, and so are `normals` and `tangents`. With blends,
        or a `share` under 1, those hold the skinned mesh, which is moved that far to the cloth.
        """
        if out is None and (self._blends is not None or share != 1):
            raise ArgumentError("a blend needs the skinned mesh's positions in out")
        positions, stride = output("out", out, self.vertex_count)
        mesh = {"positions": positions, "position_stride": stride}
        for name, array, width in (("normal", normals, 3), ("tangent", tangents, 4)):
            if array is not None:
                mesh[f"{name}s"], mesh[f"{name}_stride"] = output(
                    f"{name}s", array, self.vertex_count, width
                )
        _core.binding_blend(self._handle, cloth._handle, share, mesh)
        return positions

    def __reduce__(self) -> tuple[Any, ...]:
        return Binding, self._made_from
