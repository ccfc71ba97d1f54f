"""What the peers' scripts share. Each runs in its own Python, which has NumPy and no Twill.

towel.py writes the task to a file. A script then reads a setting from each line of its input, saves
every frame's positions beside that file, and answers with the seconds that its steps took.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Task(NamedTuple):
    positions: Array  # (vertices, 3), with y up, at rest on the plane y = 0
    triangles: Array
    pins: Array  # two vertices
    path: Array  # (frames while they are held, 2, 3), where they are at each frame's end
    frames: int
    fps: float
    density: float
    bend: float
    thickness: float
    friction: float


class Engine(Protocol):
    def frame(self, start: Array, end: Array) -> None:
        """One frame, in which the pins go from `start` to `end` if they still hold."""

    def release(self) -> None: ...

    def positions(self) -> Array: ...


def play(engine: Engine, task: Task) -> tuple[Array, float]:
    """Every frame's positions, and the processor time of the steps alone."""
    path = np.concatenate([task.positions[task.pins][None], task.path])
    frames, seconds = [], 0.0
    for k in range(task.frames):
        if k == len(task.path):
            engine.release()
        ends = path[min(k, len(path) - 1)], path[min(k + 1, len(path) - 1)]
        start = time.process_time()
        engine.frame(*ends)
        seconds += time.process_time() - start
        frames.append(np.array(engine.positions()))
        if not np.abs(frames[-1]).max() < 10:
            break
    return np.array(frames), seconds


def serve(make: Callable[..., Engine]) -> None:
    file = Path(sys.argv[1])
    task = Task(
        **{name: value if value.ndim else value.item() for name, value in np.load(file).items()}
    )
    for line in sys.stdin:
        frames, seconds = play(make(task, **json.loads(line)), task)
        np.save(file.with_name("frames.npy"), frames)
        print(f"seconds {seconds}", flush=True)
