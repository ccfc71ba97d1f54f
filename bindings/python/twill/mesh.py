"""Triangle meshes, from a file or a grid."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._convert import Floats, Indices, filled, floats
from .errors import ArgumentError

FORMATS: tuple[str, ...] = tuple(_core.mesh_formats().split())
"""The extensions of the mesh files that this build reads."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """A mesh, in its file's vertex order.

    Attributes:
        positions: (vertices, 3), in the pose that the file stores.
        triangles: (triangles, 3).
        uvs: (triangles, 3, 2), with v up; or None.
        rest_positions: (vertices, 3), a skinned mesh's bind pose; or None.
        paint: (vertices,), the red of each colour, 0 to 1; or None.
        stitches: (stitches, 4), rows of vertex, a, b and t; or None.
        lines: of a rope, which has no triangles: each one's vertex count; or None.
    """

    positions: Floats
    triangles: Indices
    uvs: Floats | None = None
    rest_positions: Floats | None = None
    paint: Floats | None = None
    stitches: NDArray[np.float64] | None = None
    name: str = ""
    lines: Indices | None = None


def names(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def copy_mesh(owner: _core.Handle, data: dict[str, Any]) -> Mesh:
    def take(member: str, dtype: Any, *shape: int) -> Any:
        if not data[member]:
            return None
        array = np.empty(shape, dtype)
        array.view(np.uint8).flat = np.frombuffer(
            _core.copy_from(owner, data[member], array.nbytes), np.uint8
        )
        return array

    vertices, triangles = data["vertex_count"], data["triangle_count"]
    sewn = take("stitches", _core.STITCH, data["stitch_count"]) if data["stitch_count"] else None
    faces = take("triangles", np.uint32, triangles, 3)
    return Mesh(
        positions=take("positions", np.float32, vertices, 3),
        triangles=np.empty((0, 3), np.uint32) if faces is None else faces,
        uvs=take("uvs", np.float32, triangles, 3, 2),
        rest_positions=take("rest_positions", np.float32, vertices, 3),
        paint=take("paint", np.float32, vertices),
        stitches=None if sewn is None else np.array(sewn.tolist()),
        name=data["name"],
        lines=take("lines", np.uint32, data["line_count"]),
    )


def load_mesh(
    path: str | os.PathLike[str],
    *,
    nodes: str | Iterable[str] = (),
    without: str | Iterable[str] = (),
) -> Mesh:
    """Reads a file in one of FORMATS, in its own units.

    Args:
        nodes: the nodes of a glTF or FBX file to take, with those under them; none means all.
        without: nodes to leave out.
    """
    wanted = {"nodes": names(nodes) or None, "without": names(without) or None}
    handle = _core.mesh_load({"path": os.fspath(path), **wanted})
    return copy_mesh(handle, filled(_core.mesh_get_data, handle))


def grid(
    columns: int = 32,
    rows: int = 32,
    *,
    corner: ArrayLike = (0, 0, 0),
    u: ArrayLike = (1, 0, 0),
    v: ArrayLike = (0, 0, 1),
) -> Mesh:
    """A sheet that runs from `corner` along `u` and `v`, in m, as a scene's `grid` does.

    Vertex (i, j) is number j * columns + i. The UVs are in metres.
    """
    if min(columns, rows) < 2:
        raise ArgumentError(f"the grid is {columns} x {rows}; each side needs at least 2 vertices")
    start, along, across = (floats(*named, 3) for named in (("corner", corner), ("u", u), ("v", v)))
    j, i = np.divmod(np.arange(columns * rows), columns)
    shares = np.stack([i / (columns - 1), j / (rows - 1)], axis=1)
    a = np.flatnonzero((i < columns - 1) & (j < rows - 1))
    c = a + columns
    flipped = (i + j)[a] % 2 == 1  # so that neither diagonal is favoured
    corners = [a, c, np.where(flipped, a + 1, c + 1), np.where(flipped, c, a), c + 1, a + 1]
    triangles = np.stack(corners, axis=1).reshape(-1, 3).astype(np.uint32)
    flat = shares * np.linalg.norm([along, across], axis=1)
    positions = start + shares[:, :1] * along + shares[:, 1:] * across
    return Mesh(
        positions.astype(np.float32), triangles, flat[triangles].astype(np.float32), name="sheet"
    )
