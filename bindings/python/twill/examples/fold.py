"""A Gymnasium environment in which two grippers fold a towel, and a scripted policy for it.

Importing this registers "twill/FoldTowel-v0". `python -m twill.examples.fold` films one episode.
"""

import argparse
import copy
from dataclasses import dataclass
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray
from PIL import Image

import twill

Array = NDArray[Any]

ID = "twill/FoldTowel-v0"
LENGTH, WIDTH = 0.6, 0.4  # m
COLUMNS, ROWS = 25, 17
FPS = 60
FRAMES_IN_A_STEP = 4
STEP = FRAMES_IN_A_STEP / FPS  # s
SPEED = 0.6  # m/s of a gripper along each axis, at a full action
REACH = 0.02  # m within which a gripper that closes catches a vertex
SLIP = 1.1  # grippers that pull the cloth between them to this many times its length lose it
TOLERANCE = 0.02  # m, the mean distance from the folded shape that counts as folded
RESTING = 0.02  # m/s
WORKSPACE = np.array([[-0.7, 0.003, -0.7], [0.7, 0.6, 0.7]])  # m, of the grippers

# Three rows of three, from the edge that is to be lifted to the edge that it is laid on.
KEYPOINTS = [
    j * COLUMNS + i for i in (0, COLUMNS // 2, COLUMNS - 1) for j in (0, ROWS // 2, ROWS - 1)
]

SCENE = {
    "fps": FPS,
    "view": {"azimuth": 20, "elevation": 30},
    "cloths": [
        {
            "grid": {
                "columns": COLUMNS,
                "rows": ROWS,
                "corner": [-LENGTH / 2, 0.002, -WIDTH / 2],
                "u": [LENGTH, 0, 0],
                "v": [0, 0, WIDTH],
            },
            "fabric": "terry",
            "self_contact": True,
            "color": [0.25, 0.58, 0.45],
        }
    ],
    "colliders": [{"type": "plane", "friction": 0.8}],
}


@dataclass
class Task:
    """The state that is not the towel's."""

    grippers: Array  # (2, 3) in m
    closed: Array  # (2,)
    held: list[int | None]  # each gripper's vertex
    goal: Array  # (vertices, 3) in m: the towel, folded where it first lay


@dataclass(frozen=True)
class Snapshot:
    world: bytes
    task: Task


class FoldTowel(gymnasium.Env[Array, Array]):
    """A towel lies on a table, at a random place and angle. Fold it in half, and let go.

    Action: for each gripper, a velocity x, y, z as a share of SPEED, and a grip that is closed
    above 0. A gripper is a point that pins the nearest vertex as it closes; it pushes nothing.

    Observation: the 9 KEYPOINTS, the 2 grippers and the 2 corners' goals, each in m; and then
    whether each gripper holds the towel. `cloth` has all the rest.

    Reward: minus the mean distance in m from the folded shape, and 1 more on success. The episode
    ends when the towel is within TOLERANCE, released and at rest.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": FPS // FRAMES_IN_A_STEP}

    def __init__(
        self, render_mode: str | None = None, **options: Unpack[twill.LoadOptions]
    ) -> None:
        """`options` go to `twill.load`: another fabric, quality or kind of contact."""
        self.render_mode = render_mode
        self.action_space = gymnasium.spaces.Box(-1, 1, (8,), np.float32)
        self.observation_space = gymnasium.spaces.Box(-2, 2, (3 * 13 + 2,), np.float32)
        quiet: twill.LoadOptions = {"warn": False}
        self.scene = twill.load(SCENE, **(quiet | options))
        self.cloth = self.scene.cloths[0]
        self._flat = self.cloth.positions
        self.scene.step(10)
        self._settled = self.scene.snapshot()

    def snapshot(self) -> Snapshot:
        """For `reset(options={"snapshot": ...})`, in any process. It keeps every bit."""
        return Snapshot(self.scene.snapshot(), copy.deepcopy(self.task))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        if snapshot := (options or {}).get("snapshot"):
            self.scene.restore(snapshot.world)
            self.task: Task = copy.deepcopy(snapshot.task)
            return self._observe()
        self.scene.restore(self._settled)
        x, z, half_turn = self.np_random.uniform(-1, 1, 3) * (0.08, 0.08, 0.25)
        self.cloth.teleport((x, 0, z), (0, half_turn, 0, 1), keep_motion=False)
        goal = self.cloth.get_positions().reshape(ROWS, COLUMNS, 3)
        goal[:, : COLUMNS // 2] = goal[:, : COLUMNS // 2 : -1]
        grippers = np.array([[-0.3, 0.15, -0.2], [-0.3, 0.15, 0.2]])
        self.task = Task(grippers, np.zeros(2, bool), [None, None], goal.reshape(-1, 3))
        return self._observe()

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        action = np.asarray(action, float)
        if action.shape != (8,) or not np.isfinite(action).all():
            raise ValueError(f"an action is 8 finite numbers, not {action}")
        action = action.clip(-1, 1).reshape(2, 4)
        self._grip(action[:, 3] > 0)
        for _ in range(FRAMES_IN_A_STEP):
            self._move(action[:, :3] * SPEED / FPS)
            self.scene.step()
        observation, info = self._observe()
        return observation, info["is_success"] - info["error"], info["is_success"], False, info

    def _release(self, gripper: int) -> None:
        if (vertex := self.task.held[gripper]) is not None:
            self.cloth.unpin(vertex)
        self.task.held[gripper] = None

    def _grip(self, closed: Array) -> None:
        task = self.task
        for gripper in range(2):
            if not closed[gripper]:
                self._release(gripper)
            elif not task.closed[gripper]:
                positions = self.cloth.positions
                distances = np.linalg.norm(positions - task.grippers[gripper], axis=1)
                nearest = int(distances.argmin())
                if distances[nearest] <= REACH and nearest not in task.held:
                    self.cloth.pin(nearest)
                    task.held[gripper] = nearest
                    task.grippers[gripper] = positions[nearest]
        task.closed = closed

    def _move(self, by: Array) -> None:
        task = self.task
        task.grippers = (task.grippers + by).clip(*WORKSPACE)
        first, second = task.held
        if first is not None and second is not None:
            length = np.linalg.norm(self._flat[first] - self._flat[second])
            if np.linalg.norm(task.grippers[0] - task.grippers[1]) > SLIP * length:
                self._release(0)
                self._release(1)
        for vertex, place in zip(task.held, task.grippers, strict=True):
            if vertex is not None:
                self.cloth.move_pins(vertex, place)

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        task, positions = self.task, self.cloth.positions
        holding = [vertex is not None for vertex in task.held]
        points = positions[KEYPOINTS], task.grippers, task.goal[[KEYPOINTS[0], KEYPOINTS[2]]]
        observation = np.append(np.concatenate(points), holding).clip(-2, 2).astype(np.float32)
        error = float(np.linalg.norm(positions - task.goal, axis=1).mean())
        done = (
            error < TOLERANCE
            and not any(holding)
            and np.linalg.norm(self.cloth.velocities, axis=1).max() < RESTING
        )
        return observation, {"error": error, "is_success": bool(done)}

    def render(self) -> Any:
        """The towel, without the grippers."""
        if self.render_mode is None:
            return None
        return self.scene.draw(width=480, box=((-0.42, 0, -0.35), (0.42, 0.2, 0.35)))

    def close(self) -> None:
        self.scene.close()


def scripted_policy(observation: Array) -> Array:
    """Takes the two near corners over the middle in an arc, and lays them on the far ones."""
    points, holding = observation[:-2].reshape(-1, 3), observation[-2:] > 0
    corners, grippers, goals = points[[0, 2]], points[9:11], points[11:]
    forward = np.cross((0, 1, 0), goals[1] - goals[0]) / WIDTH
    left = float(((goals - corners) @ forward).mean())  # m, until the corners are over their goals
    if holding.all():
        then = max(left - 0.8 * SPEED * STEP, 0)
        height = 0.012 + 0.2 * LENGTH * np.sin(np.pi * min(then / LENGTH, 1))
        aims, grip = goals - then * forward + (0, height, 0), left > 0.002
    elif left > LENGTH / 2:
        aims, grip = corners, bool(np.linalg.norm(corners - grippers, axis=1).max() < REACH / 2)
    else:
        aims, grip = goals + (0, 0.15, 0), False
    velocities = (aims - grippers) / (SPEED * STEP)
    velocities /= max(np.abs(velocities).max(), 1)
    return np.column_stack([velocities, np.full(2, 1 if grip else -1)]).ravel().astype(np.float32)


gymnasium.register(ID, f"{__name__}:FoldTowel", max_episode_steps=100)


def main() -> None:
    parser = argparse.ArgumentParser(description="Folds a towel with the scripted policy.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default="fold.gif", help="the film [fold.gif]")
    given = parser.parse_args()
    with gymnasium.make(ID, render_mode="rgb_array") as env:
        observation, info = env.reset(seed=given.seed)
        pictures: list[Any] = [env.render()]
        ended = False
        while not ended:
            observation, _, success, late, info = env.step(scripted_policy(observation))
            pictures.append(env.render())
            ended = success or late
    first, *rest = map(Image.fromarray, pictures)
    first.save(given.out, save_all=True, append_images=rest, duration=round(1000 * STEP), loop=0)
    verdict = "folded" if info["is_success"] else "not folded"
    error = 1000 * info["error"]
    print(f"{verdict} after {len(rest)} steps, {error:.1f} mm from the goal; see {given.out}")


if __name__ == "__main__":
    main()
