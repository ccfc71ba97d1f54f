"""Points of a cloth, what a cast hits, and lines for debugging."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from ._convert import Floats
from .errors import ArgumentError

if TYPE_CHECKING:
    from .cloth import Cloth

LineKind: TypeAlias = Literal[
    "edge", "stitch", "contact", "leash", "backstop", "tether", "collider"
]
LINE_KINDS: tuple[LineKind, ...] = get_args(LineKind)  # by their bits in twill_line_kind


class Spot(NamedTuple):
    """A point of a cloth: the mean of three vertices, by weights that are scaled to sum to 1."""

    vertices: tuple[int, int, int]
    weights: tuple[float, float, float]


SpotLike: TypeAlias = Spot | int | np.integer[Any]


def spot_to_c(spot: SpotLike) -> dict[str, Any]:
    return (spot if isinstance(spot, Spot) else Spot((spot,) * 3, (1, 0, 0)))._asdict()  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Hit:
    """Where a cast first meets cloth or rope.

    Attributes:
        triangle: of the mesh; on a rope, the vertex at which the segment starts.
        point: m.
        normal: toward the side that the cast came from.
        distance: m that the cast went; 0 if it starts in touch.
    """

    cloth: "Cloth"
    triangle: int
    spot: Spot
    point: Floats
    normal: Floats
    distance: float


@dataclass(frozen=True, eq=False)
class Lines:
    """Lines for debugging, a row for each.

    Attributes:
        ends: (lines, 2, 3) in m.
        kind: each one's name.
        value: an edge's strain, a contact's N, or m: a stitch's gap, a leash's or a backstop's
            radius, a tether's length.
    """

    ends: Floats
    kind: NDArray[np.str_]
    value: Floats

    def __len__(self) -> int:
        return len(self.kind)


def line_bits(kinds: LineKind | Iterable[LineKind]) -> int:
    chosen = {kinds} if isinstance(kinds, str) else set(kinds)
    for name in chosen - set(LINE_KINDS):
        raise ArgumentError(f"kinds has {name!r}; it takes {', '.join(LINE_KINDS)}")
    return sum(1 << LINE_KINDS.index(name) for name in chosen)


def lines_of(rows: NDArray[Any]) -> Lines:
    names = np.array(LINE_KINDS)[np.log2(rows["kind"]).astype(int)]
    return Lines(np.stack([rows["from"], rows["to"]], axis=1), names, rows["value"].copy())
