"""Fits a fabric's bending and shear to three lengths that a ruler can measure.

Two cantilevers, cut along the warp and the weft, droop by their bending. A strip that is cut on the
bias drapes between two clamps. No yarn runs from one to the other, so it sags by its shear.

`python -m twill.examples.fit` measures a preset in Twill itself, and finds its figures again.
"""

import argparse
import os
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.optimize import least_squares

import twill

Array = NDArray[Any]

CELLS = 12  # along a cantilever, and along half the drape
COLUMNS = 5
SECONDS = 2  # for a specimen to settle
NUDGE = 0.05  # of each figure's logarithm, for a derivative
LEAST, MOST = (1e-8, 1e-8, 0.5), (1e-2, 1e-2, 5000)  # bend in N·m, warp and weft; shear in N/m
NAMES = "cantilever, warp", "cantilever, weft", "drape, on the bias"


@dataclass(frozen=True)
class Rig:
    """The specimens' sizes, in m. Choose an overhang at which the tips drop by about half of it."""

    overhang: float = 0.03
    span: float = 0.4  # between the drape's clamps, where the strip starts level and just taut
    width: float = 0.05  # of the drape

    def scene(self) -> dict[str, Any]:
        def strip(
            length: float, cells: int, width: float, warp: list[int], clamps: int
        ) -> dict[str, Any]:
            """It runs along z, and two more rows at an end make a clamp."""
            cell, rows = length / cells, cells + 1 + 2 * clamps
            vertices = np.arange(rows * COLUMNS)
            return {
                "grid": {
                    "columns": COLUMNS,
                    "rows": rows,
                    "corner": [0, 0, -2 * cell],
                    "u": [width, 0, 0],
                    "v": [0, 0, (rows - 1) * cell],
                },
                "warp": warp,
                "pins": [
                    {"vertices": ends[: 3 * COLUMNS]}
                    for ends in (vertices, vertices[::-1])[:clamps]
                ],
                "linear_damping": 20,
            }

        if self.span < 2 * self.width:
            raise ValueError("the drape's span must be at least twice its width")
        cantilevers = [
            strip(self.overhang, CELLS, self.overhang / 3, warp, 1)
            for warp in ([0, 0, 1], [1, 0, 0])
        ]
        drape = strip(self.span, 2 * CELLS, self.width, [1, 0, 1], 2)
        return {
            "frames": 60 * SECONDS,
            "solver": {"quality": "accurate"},
            "cloths": [*cantilevers, drape],
        }

    def profiles(self, fabrics: list[twill.Fabric]) -> list[Array]:
        """For each specimen, (fabrics, rows, 3): the middle of each row, once it has settled."""

        def settle(scene: twill.Scene, index: int) -> dict[str, Array]:
            scene.run()
            rows = (cloth.positions.reshape(-1, COLUMNS, 3).mean(1) for cloth in scene.cloths)
            return dict(zip(NAMES, rows, strict=True))

        found = twill.batch(
            self.scene(), [{"fabric": f} for f in fabrics], rollout=settle, progress=False
        )
        return [found[name].astype(float) for name in NAMES]

    def drops(self, fabrics: list[twill.Fabric]) -> Array:
        """(fabrics, 3) in m: how far below its clamp each specimen's lowest row lies."""
        return np.stack([-rows[..., 1].min(1) for rows in self.profiles(fabrics)], axis=1)


def fit(rig: Rig, drops: Array, start: twill.Fabric) -> twill.Fabric:
    """The fabric that drops as was measured. It keeps the density and stretch of `start`."""
    drops = np.asarray(drops, float)
    reach = rig.overhang, rig.overhang, rig.span
    if drops.shape != (3,) or not ((drops > 0) & (drops < reach)).all():
        raise ValueError(
            f"drops must be three lengths in m, above 0 and under {reach}; they are {drops}"
        )

    def fabric(logs: Array) -> twill.Fabric:
        warp, weft, shear = np.exp(logs).tolist()
        return replace(start, bend=(warp, weft), shear=shear)

    def errors(points: Array) -> Array:
        return np.log(rig.drops([fabric(logs) for logs in points]) / drops)

    def slopes(logs: Array) -> Array:
        near = errors(logs + NUDGE * np.eye(4, 3))
        return (near[:3] - near[3]).T / NUDGE

    first = np.log(np.clip(np.append(start.bend, start.shear or 50), LEAST, MOST))
    found = least_squares(
        lambda step: errors(np.array([first + step]))[0],
        np.zeros(3),
        lambda step: slopes(first + step),
        bounds=(np.log(LEAST) - first, np.log(MOST) - first),
        xtol=1e-3,
        gtol=1e-4,
        max_nfev=30,
    )
    if np.abs(found.fun).max() > 0.02:
        raise ValueError(
            f"no fabric of that density and stretch drops by {drops}; "
            f"the nearest gives {drops * np.exp(found.fun)}"
        )
    return fabric(first + found.x)


def plot(
    rig: Rig, drops: Array, start: twill.Fabric, fitted: twill.Fabric, path: str | os.PathLike[str]
) -> None:
    """Each specimen from the side, before and after the fit, with the drop that was measured."""
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    panels = figure.subplots(1, 3)
    for axes, name, rows, drop in zip(
        panels, NAMES, rig.profiles([start, fitted]), drops, strict=True
    ):
        first, last = 1000 * rows
        axes.plot(first[:, 2], first[:, 1], ":", color="grey", label="first guess")
        axes.plot(last[:, 2], last[:, 1], label="fitted")
        axes.axhline(-1000 * drop, color="C3", linewidth=0.8, label="measured drop")
        axes.set(title=name, xlabel="mm")
    panels[0].set(ylabel="mm")
    panels[2].legend(loc="upper center")
    figure.savefig(path)


def figures(fabric: twill.Fabric) -> str:
    """As the command's --fabric takes them."""
    warp, weft = np.asarray(fabric.bend)
    return f"bend={warp:.3g}/{weft:.3g},shear={fabric.shear:.3g}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Fits a fabric's bending and shear.")
    parser.add_argument("--fabric", default="cotton", help="gives the density and stretch [cotton]")
    parser.add_argument(
        "--drops",
        type=float,
        nargs=3,
        metavar=("WARP", "WEFT", "BIAS"),
        help="m [those of --fabric in Twill]",
    )
    for name, usual in vars(Rig()).items():
        parser.add_argument(f"--{name}", type=float, default=usual, help=f"m [{usual}]")
    parser.add_argument("--out", default="fit.png", help="the plot [fit.png]")
    given = parser.parse_args()
    try:
        rig, known = Rig(given.overhang, given.span, given.width), twill.Fabric.parse(given.fabric)
        drops = np.array(given.drops) if given.drops else rig.drops([known])[0]
        start = replace(known, bend=3e-5, shear=100)
        fitted = fit(rig, drops, start)
        plot(rig, drops, start, fitted, given.out)
    except (ValueError, OSError) as error:
        parser.exit(1, f"{error}\n")
    if not given.drops:
        print(f"given  {figures(known)}")
    print(f"fitted {figures(fitted)}; see {given.out}")


if __name__ == "__main__":
    main()
