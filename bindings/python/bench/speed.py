"""Times what Python adds to a step, and a batch on one core and on two."""

import argparse
import subprocess
import time
from collections.abc import Callable

import twill
from twill.examples import fold

REPEATS = 7
STEPS = 20000


def least_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.thread_time()
        work()
        return time.thread_time() - start

    return min(once() for _ in range(REPEATS))


def time_steps(program: str) -> None:
    """step.c builds the same world: one triangle on two pins, so that little hides the call."""
    world = twill.World()
    cloth = world.add_cloth(
        twill.Pattern([[0, 0, 0], [1, 0, 0], [0, 0, 1]], [[0, 1, 2]]), substeps=1, iterations=1
    )
    cloth.pin([0, 1])

    def steps() -> None:
        for _ in range(STEPS):
            world.step(1 / 60)

    ours = least_seconds(steps) / STEPS
    answer = subprocess.run(
        [program, str(STEPS), str(REPEATS)], capture_output=True, text=True, check=True
    )
    seconds, their_hash = answer.stdout.split()
    if their_hash != world.hash:
        raise SystemExit("C and Python did not take the same steps")
    theirs = float(seconds)
    print(
        f"a step: {1e6 * theirs:.2f} µs from C, {1e6 * ours:.2f} from Python; "
        f"{1e6 * (ours - theirs):.2f} more"
    )


def time_batches(rollouts: int) -> None:
    """The environment's towel is lifted by a corner and dropped, in a different wind each time."""
    lift = {
        "vertices": [0],
        "release": 1,
        "keys": [{"time": 0}, {"time": 1, "translate": [0.3, 0.4, 0.2]}],
    }
    variations = [{"cloths.0.pins": [lift], "wind": [k / rollouts, 0, 0]} for k in range(rollouts)]
    times: dict[int, list[float]] = {1: [], 2: []}
    hashes = set()
    for workers in 3 * [1, 2]:
        start = time.perf_counter()
        found = twill.batch(fold.SCENE, variations, frames=90, workers=workers, progress=False)
        times[workers].append(time.perf_counter() - start)
        hashes.add(tuple(found.hashes))
    if len(hashes) != 1 or found.errors:
        raise SystemExit("the batches failed, or differ")
    one, two = min(times[1]), min(times[2])
    print(
        f"{rollouts} rollouts: {one:.2f} s on one core, {two:.2f} on two; "
        f"{one / two:.2f} times as fast"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="built from step.c")
    parser.add_argument("--rollouts", type=int, default=24)
    given = parser.parse_args()
    time_steps(given.program)
    time_batches(given.rollouts)
