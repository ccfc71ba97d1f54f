"""Checks Twill's physics against an independent solver: Newton's VBD, on a sheet of soft springs.

Both get the same masses and springs, no bending, and steps short enough to converge. They should
agree while the springs pull. Twill's edges are softer in compression on purpose, and the second
case shows how much that changes. Run it with `./dev bench newton`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import newton
import numpy as np
import warp

SIDE = 12  # vertices along each side of a 1 m square
DENSITY = 0.2  # kg/m^2
STRETCH = 20.0  # N/m
FPS = 60
FRAMES = 60
SUBSTEPS = 32
ITERATIONS = 10


class Case(NamedTuple):
    name: str
    gravity: tuple[float, float, float]
    pins: list[int]


RIM = [v for v in range(SIDE * SIDE) if {v % SIDE, v // SIDE} & {0, SIDE - 1}]
CASES = [
    Case("held all round, bouncing: the springs pull", (0, -9.81, 0), RIM),
    Case("held by one edge, swinging: some push", (0, -4.905, 8.496), list(range(SIDE))),
]


def sheet() -> tuple[np.ndarray, np.ndarray]:
    """Positions and triangles of a level square."""
    points = [(i / (SIDE - 1), 0, j / (SIDE - 1)) for j in range(SIDE) for i in range(SIDE)]
    triangles = []
    for j in range(SIDE - 1):
        for i in range(SIDE - 1):
            a = j * SIDE + i
            b, c, d = a + 1, a + SIDE, a + SIDE + 1
            triangles += [(a, c, b), (b, c, d)] if (i + j) % 2 else [(a, c, d), (a, d, b)]
    return np.array(points), np.array(triangles)


def run_twill(command: str, case: Case) -> np.ndarray:
    points, triangles = sheet()
    cloth = {
        "mesh": "sheet.obj",
        "fabric": {"density": DENSITY, "stretch": STRETCH, "bend": 0},
        "pins": [{"vertices": case.pins}],
    }
    scene = {
        "version": 1,
        "frames": FRAMES,
        "fps": FPS,
        "gravity": case.gravity,
        "solver": {"substeps": SUBSTEPS, "iterations": ITERATIONS},
        "cloths": [cloth],
    }
    lines = [f"v {x} {y} {z}\n" for x, y, z in points]
    lines += [f"f {a} {b} {c}\n" for a, b, c in triangles + 1]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sheet.obj").write_text("".join(lines))
        (folder / "scene.json").write_text(json.dumps(scene))
        subprocess.run(
            [command, "run", folder / "scene.json", "--out", folder / "out.pc2"],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        return np.fromfile(folder / "out.pc2", "<f4", offset=32).reshape(FRAMES + 1, -1, 3)


def newton_model(case: Case) -> newton.Model:
    """An edge's spring is the stretch stiffness times its triangles' area over its length^2."""
    points, triangles = sheet()
    area = 0.5 / (SIDE - 1) ** 2
    masses = np.bincount(triangles.ravel()) * DENSITY * area / 3
    masses[case.pins] = 0
    sides = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
    builder = newton.ModelBuilder()
    for point, mass in zip(points, masses, strict=True):
        builder.add_particle(warp.vec3(*point), warp.vec3(), float(mass))
    for (a, b), count in zip(*np.unique(sides, axis=0, return_counts=True), strict=True):
        stiffness = STRETCH * count * area / np.sum((points[a] - points[b]) ** 2)
        builder.add_spring(int(a), int(b), float(stiffness), 0.0, 0.0)
    # Springs join only neighbours in the grid, so its four parities are a colouring.
    parity = np.array([i % 2 + 2 * (j % 2) for j in range(SIDE) for i in range(SIDE)])
    builder.set_coloring([np.flatnonzero(parity == colour) for colour in range(4)])
    model = builder.finalize(device="cpu")
    model.set_gravity(case.gravity)
    return model


def run_newton(case: Case) -> np.ndarray:
    model = newton_model(case)
    solver = newton.solvers.SolverVBD(model, iterations=ITERATIONS)
    now, later, control = model.state(), model.state(), model.control()
    frames = [now.particle_q.numpy().copy()]
    for _ in range(FRAMES):
        for _ in range(SUBSTEPS):
            solver.step(now, later, control, None, 1 / (FPS * SUBSTEPS))
            now, later = later, now
        frames.append(now.particle_q.numpy().copy())
    return np.array(frames)


def main(command: str) -> None:
    warp.config.log_level = warp.LOG_WARNING
    print(f"{SIDE} x {SIDE}, {STRETCH:g} N/m, {FRAMES} frames at {SUBSTEPS}x{ITERATIONS}")
    for case in CASES:
        ours, theirs = run_twill(command, case), run_newton(case)
        apart = np.sqrt(((ours - theirs) ** 2).sum(2).mean(1)).max()
        moved = np.sqrt(((theirs - theirs[0]) ** 2).sum(2).mean(1)).max()
        print(
            f"{case.name}. At worst {1e3 * apart:.2f} mm apart (RMS over the vertices), "
            f"{apart / moved:.1%} of the {1e3 * moved:.0f} mm that the sheet moves"
        )


if __name__ == "__main__":
    main(sys.argv[1])
