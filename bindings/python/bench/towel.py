"""Times the towel task in Twill, in MuJoCo's flex cloth and in Newton's VBD, on one core.

Each engine gets the environment's mesh, and the path that the scripted policy gave the grippers.
A peer runs at its cheapest setting that folds the towel and keeps the peak mean strain under
STRAIN. `--search` finds those again, and keeps them in settings.json.
"""

import argparse
import itertools
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from peer import Array, Task, play

import twill
from twill.examples import fold

HERE = Path(__file__).parent
SETTINGS = HERE / "settings.json"
STRAIN = 0.01
ERROR = 2 * fold.TOLERANCE  # the path is Twill's, so a peer may end twice as far from the goal
SETTLING_FRAMES = 30

CHOICES: dict[str, dict[str, list[Any]]] = {
    "MuJoCo": {
        "substeps": [3, 4],
        "iterations": [20, 30, 40],
        "impedance": [0.9, 0.99],
        "search": ["bvh"],
    },
    "Newton": {"substeps": [5, 6, 7], "iterations": [1, 2], "stiffness": [500], "contact": [30]},
}

Run = Callable[[dict[str, Any]], tuple[Array, float]]


class Result(NamedTuple):
    seconds: float
    strain: float
    error: float  # m, from the folded shape
    crossings: int  # the most in a frame
    last_crossings: int

    @property
    def counts(self) -> bool:
        return self.strain < STRAIN and self.error < ERROR


def record_task() -> tuple[Task, Array]:
    env = fold.FoldTowel()
    observation, _ = env.reset(seed=0)
    start, pins = env.cloth.positions, np.array(fold.KEYPOINTS)[[0, 2]]
    points: list[Array] = []
    while None not in env.task.held or not points:
        observation = env.step(fold.scripted_policy(observation))[0]
        if None not in env.task.held:
            points.append(env.task.grippers)
    knots = np.array([start[pins], *points]).reshape(-1, 6)
    times = np.arange(1, len(points) * fold.FRAMES_IN_A_STEP + 1) / fold.FRAMES_IN_A_STEP
    path = np.stack([np.interp(times, np.arange(len(knots)), k) for k in knots.T], axis=1).reshape(
        -1, 2, 3
    )
    terry = twill.Fabric.preset("terry")
    figures = terry.density, float(np.mean(terry.bend)), terry.thickness, terry.friction
    mesh = env.scene.mesh()
    return Task(
        start.astype(float),
        mesh.triangles.astype(int),
        pins,
        path,
        len(path) + SETTLING_FRAMES,
        fold.FPS,
        *figures,
    ), env.task.goal


class OnTwill:
    def __init__(self, task: Task, **options: Any) -> None:
        env = fold.FoldTowel(**options)
        env.reset(seed=0)
        self.scene, self.cloth, self.pins = env.scene, env.cloth, task.pins
        self.cloth.pin(self.pins)

    def frame(self, start: Array, end: Array) -> None:
        if len(self.pins):
            self.cloth.move_pins(self.pins, end)
        self.scene.step()

    def release(self) -> None:
        self.cloth.unpin(self.pins)
        self.pins = self.pins[:0]

    def positions(self) -> Array:
        return self.cloth.positions


def edges_of(triangles: Array) -> Array:
    return np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)


def count_crossings(points: Array, triangles: Array) -> int:
    """Edges that pass through a triangle with which they share no vertex."""
    edges = edges_of(triangles)
    ends, corners = points[edges].astype(float), points[triangles].astype(float)
    near = np.ones((len(edges), len(triangles)), bool)
    for axis in range(3):
        a, b = ends[..., axis], corners[..., axis]
        near &= (a.min(1)[:, None] <= b.max(1)) & (a.max(1)[:, None] >= b.min(1))
    e, t = np.nonzero(near)
    apart = (edges[e][:, :, None] != triangles[t][:, None, :]).all((1, 2))
    (p, q), (a, b, c) = ends[e[apart]].swapaxes(0, 1), corners[t[apart]].swapaxes(0, 1)

    def volume(w: Array, x: Array, y: Array, z: Array) -> Array:
        return (np.cross(x - w, y - w) * (z - w)).sum(1)

    sides = np.sign([volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)])
    return int(((volume(a, b, c, p) * volume(a, b, c, q) < 0) & (np.abs(sides.sum(0)) == 3)).sum())


def judge(task: Task, goal: Array, frames: Array, seconds: float) -> Result:
    """Strain is the tensile strain of the edges along the warp and the weft."""
    if len(frames) < task.frames or not np.isfinite(frames).all():
        return Result(seconds, np.inf, np.inf, 0, 0)
    a, b = edges_of(task.triangles).T
    yarns = np.isin(b - a, (1, fold.COLUMNS))
    a, b = a[yarns], b[yarns]
    rest = np.linalg.norm(task.positions[a] - task.positions[b], axis=-1)
    strain = (np.linalg.norm(frames[:, a] - frames[:, b], axis=-1) / rest - 1).clip(0).mean(1).max()
    crossings = [count_crossings(frame, task.triangles) for frame in frames]
    error = np.linalg.norm(frames[-1] - goal, axis=1).mean()
    return Result(seconds, float(strain), float(error), max(crossings), crossings[-1])


@contextmanager
def peer(name: str, task: Task) -> Iterator[Run]:
    python = Path(os.environ[f"{name.upper()}_ROOT"], "bin", "python")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "task.npz")
        np.savez(file, **task._asdict())
        command = [python, HERE / f"on_{name.lower()}.py", file]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as child:

            def run(setting: dict[str, Any]) -> tuple[Array, float]:
                assert child.stdin and child.stdout
                print(json.dumps(setting), file=child.stdin, flush=True)
                for line in child.stdout:
                    if line.startswith("seconds "):
                        return np.load(file.with_name("frames.npy")), float(line.split()[1])
                raise RuntimeError(f"{name} stopped, at {setting}")

            yield run


def row(name: str, result: Result, ours: float, setting: dict[str, Any]) -> str:
    chosen = ", ".join(f"{key} {value}" for key, value in setting.items())
    return (
        f"{name:12} {result.seconds:8.3f} {result.seconds / ours:7.1f} {result.strain:8.2%} "
        f"{1000 * result.error:9.1f} {result.crossings:9} {result.last_crossings:7}  {chosen}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the towel task beside its peers.")
    parser.add_argument("--search", action="store_true", help="find the peers' settings again")
    parser.add_argument("--peers", nargs="*", choices=CHOICES, default=list(CHOICES))
    parser.add_argument("--repeats", type=int, default=2, help="a time is the least of these [2]")
    given = parser.parse_args()
    task, goal = record_task()

    def measure(run: Run, setting: dict[str, Any], repeats: int = given.repeats) -> Result:
        frames, seconds = min((run(setting) for _ in range(repeats)), key=lambda found: found[1])
        return judge(task, goal, frames, seconds)

    print(f"{len(task.positions)} vertices, {task.frames} frames at {task.fps} a second")
    print("engine        seconds  /Twill   strain error, mm crossings  at end  setting")
    ours = measure(lambda setting: play(OnTwill(task, **setting), task), {})
    print(row("Twill", ours, ours.seconds, {}), flush=True)
    quick = {"contact": "quick"}
    result = measure(lambda setting: play(OnTwill(task, **setting), task), quick)
    print(row("Twill", result, ours.seconds, quick), flush=True)
    settings = json.loads(SETTINGS.read_text())
    for name in given.peers:
        with peer(name, task) as run:
            if given.search:
                tried = []
                for values in itertools.product(*CHOICES[name].values()):
                    setting = dict(zip(CHOICES[name], values, strict=True))
                    tried.append((measure(run, setting, 1), setting))
                    print(row("  trying", tried[-1][0], ours.seconds, setting), flush=True)
                settings[name] = min((t for t in tried if t[0].counts), key=lambda t: t[0])[1]
                SETTINGS.write_text(json.dumps(settings, indent=2) + "\n")
            result = measure(run, settings[name])
            print(row(name, result, ours.seconds, settings[name]), flush=True)
            if not result.counts:
                print(f"{name} no longer meets the limits at that setting; run with --search")


if __name__ == "__main__":
    main()
