"""Many variations of a scene in one call, on this machine's cores or on a Ray cluster."""

import os
import threading
import warnings
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from operator import length_hint
from typing import Any, Protocol, Unpack

import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

from ._convert import known
from .errors import ArgumentError, ArgumentTypeError, RolloutWarning
from .rollout import Job, Policy, Rollout, Variation
from .scene import LoadOptions, Source


class BatchOptions(LoadOptions, total=False):
    """Keywords of `batch` and `stream`. Those of `load` apply to every rollout.

    Attributes:
        record: "positions", "velocities" or "normals", of every cloth's vertices in turn; or
            "body_" and a name that `read_bodies` takes; or several of them ["positions"].
        every: record the start, and then after every so many frames [only the end].
        start: a snapshot of the scene, from which each rollout takes its `frames`.
        rollout: a function of the loaded scene and the rollout's index. It steps the scene
            itself, and returns a dict of arrays or numbers in place of `record`'s.
        workers: rollouts at a time [the cores that this process, or the cluster, may use].
        cluster: what `ray.init()` returned. Twill never starts Ray.
        progress: show a bar [in a terminal or a notebook].
    """

    record: str | Sequence[str]
    every: int
    start: bytes
    rollout: Policy
    workers: int
    cluster: object
    progress: bool


class Workers(Protocol):
    """Somewhere to run a job's rollouts."""

    @property
    def ahead(self) -> int:
        """How many to have started or waiting."""

    def submit(self, index: int, variation: Variation) -> Any:
        """Starts one, and gives a ticket for it."""

    def collect(self, tickets: Mapping[Any, int]) -> tuple[Any, Rollout]:
        """Waits for any one of them."""

    def close(self, tickets: Iterable[Any]) -> None:
        """Abandons those that are left."""


class Threads:
    """A step releases the GIL, so threads use every core, and nothing has to be pickled."""

    def __init__(self, job: Job, count: int | None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        count = count or cores or 1
        self.ahead = 2 * count
        self._job = job
        self._pool = ThreadPoolExecutor(count, "twill")
        self._stop = threading.Event()

    def submit(self, index: int, variation: Variation) -> Future[Rollout]:
        return self._pool.submit(self._job.run, index, variation, self._stop)

    def collect(self, tickets: Mapping[Any, int]) -> tuple[Any, Rollout]:
        done = wait(tickets, return_when=FIRST_COMPLETED).done
        first = min(done, key=tickets.__getitem__)
        return first, first.result()

    def close(self, tickets: Iterable[Any]) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)


def stream(
    scene: Source, variations: Iterable[Variation], **options: Unpack[BatchOptions]
) -> Generator[Rollout, None, None]:
    """As `batch`, but yields each Rollout as it ends, and keeps none.

    `variations` is read only a little ahead, so it may be a generator of any length. Closing the
    stream, or dropping it, stops the rollouts that are running.
    """
    known(options, BatchOptions)
    if isinstance(variations, Mapping):
        raise ArgumentTypeError(
            "variations must hold a dict for each rollout, and is itself a dict"
        )
    given: dict[str, Any] = dict(options)
    count, cluster, progress = (
        given.pop(name, None) for name in ("workers", "cluster", "progress")
    )
    if count is not None and count < 1:
        raise ArgumentError(f"workers is {count}; it must be at least 1")
    job = Job(scene, given)
    if cluster is None:
        return _run(Threads(job, count), variations, progress)
    from ._ray import Cluster

    return _run(Cluster(cluster, job, count), variations, progress)


def _run(
    workers: Workers, variations: Iterable[Variation], progress: bool | None
) -> Generator[Rollout, None, None]:
    waiting = enumerate(variations)
    tickets: dict[Any, int] = {}
    hidden = None if progress is None else not progress
    try:
        with tqdm(total=length_hint(variations) or None, unit="rollout", disable=hidden) as bar:
            while True:
                for index, variation in islice(waiting, max(workers.ahead - len(tickets), 0)):
                    tickets[workers.submit(index, variation)] = index
                if not tickets:
                    return
                ticket, rollout = workers.collect(tickets)
                del tickets[ticket]
                bar.update()
                yield rollout
    finally:
        workers.close(tickets)


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """What `batch` gives. `batch["positions"]` is `batch.arrays["positions"]`.

    Attributes:
        arrays: each recorded value, with the rollout as its first axis. A rollout that failed has
            NaN there, or 0 where the array cannot hold that.
        hashes: each rollout's last hash, or None if it failed.
        errors: why, by the index of each rollout that failed.
        warnings: the scene's, by the index of each rollout that had any.
    """

    arrays: dict[str, NDArray[Any]]
    hashes: list[str | None]
    errors: dict[int, str]
    warnings: dict[int, tuple[str, ...]]

    @property
    def ok(self) -> NDArray[np.bool_]:
        """A mask of the rollouts that did not fail."""
        return np.array([found is not None for found in self.hashes], bool)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if self.errors and len(self.errors) == len(self):
            raise ArgumentError(f"every rollout failed; the first with {self.errors[0]}")
        return self.arrays[name]

    def __len__(self) -> int:
        return len(self.hashes)

    def __repr__(self) -> str:
        return f"<twill.Batch of {len(self)} rollouts, of which {len(self.errors)} failed>"


def batch(
    scene: Source,
    variations: Iterable[Variation],
    *,
    out: Mapping[str, NDArray[Any]] | None = None,
    **options: Unpack[BatchOptions],
) -> Batch:
    """Runs a rollout of the scene for each variation, and stacks what they record.

    A rollout that fails is listed in the result's `errors` and raises a RolloutWarning, and the
    others go on. The bits do not depend on the workers or on the cluster.

    Args:
        scene: as for `load`.
        variations: a dict for each rollout. A key is a keyword of `load`, such as "fabric", or a
            path into the scene, such as "cloths.0.pins.1.release".
        out: arrays to write in place, by name, such as memory-mapped files.
        **options: see BatchOptions.
    """
    listed = variations if isinstance(variations, Mapping) else list(variations)
    stack = _Stack(len(listed), out or {})
    with closing(stream(scene, listed, **options)) as rollouts:
        # The lowest index that succeeds sets the shapes, whichever rollout happens to end first.
        early: dict[int, Rollout] = {}
        first = 0
        for rollout in rollouts:
            early[rollout.index] = rollout
            while stack.names is None and first in early:
                stack.add(early.pop(first))
                first += 1
            while stack.names is not None and early:
                stack.add(early.popitem()[1])
    return stack.finish()


class _Stack:
    def __init__(self, count: int, out: Mapping[str, NDArray[Any]]) -> None:
        for name, array in out.items():
            if not isinstance(array, np.ndarray) or not array.flags.writeable:
                raise ArgumentTypeError(f"out[{name!r}] must be a writable array")
            if array.shape[:1] != (count,):
                raise ArgumentError(
                    f"out[{name!r}] has the shape {array.shape}; there are {count} rollouts"
                )
        self.names: set[str] | None = None
        self.result = Batch(dict(out), [None] * count, {}, {})

    def add(self, rollout: Rollout) -> None:
        result = self.result
        if rollout.warnings:
            result.warnings[rollout.index] = rollout.warnings
        if self.names is None and not rollout.error:
            self._lay_out(rollout.values)
        if error := rollout.error or self._misfit(rollout.values):
            result.errors[rollout.index] = error
            return
        for name, value in rollout.values.items():
            result.arrays[name][rollout.index] = value
        result.hashes[rollout.index] = rollout.hash

    def _lay_out(self, values: Mapping[str, NDArray[Any]]) -> None:
        arrays = self.result.arrays
        self.names = set(values)
        self.given = set(arrays)
        for name in self.given - self.names:
            raise ArgumentError(f"out has {name!r}, and the rollouts record {sorted(values)}")
        for name in self.names - self.given:
            arrays[name] = np.zeros((len(self.result), *values[name].shape), values[name].dtype)
        if misfit := self._misfit(values):
            raise ArgumentError(f"out does not fit: {misfit}")

    def _misfit(self, values: Mapping[str, NDArray[Any]]) -> str | None:
        """Widens an array of its own if that is enough, as after a first result of 0."""
        arrays = self.result.arrays
        if set(values) != self.names:
            return f"it records {sorted(values)}, and the first records {sorted(arrays)}"
        for name, value in values.items():
            if value.shape != arrays[name].shape[1:]:
                return f"{name} has the shape {value.shape}, not {arrays[name].shape[1:]}"
            if not np.can_cast(value.dtype, arrays[name].dtype):
                if name in self.given:
                    return f"{name} is {value.dtype}, and its stack holds {arrays[name].dtype}"
                arrays[name] = arrays[name].astype(
                    np.promote_types(value.dtype, arrays[name].dtype)
                )
        return None

    def finish(self) -> Batch:
        result = self.result
        errors = dict(sorted(result.errors.items()))
        for array in result.arrays.values():
            array[list(errors)] = np.nan if array.dtype.kind in "fc" else 0
        if errors:
            first = min(errors)
            text = f"{len(errors)} of {len(result)} rollouts failed; the first is {first}: "
            warnings.warn(text + errors[first], RolloutWarning, stacklevel=3)
        return replace(result, errors=errors, warnings=dict(sorted(result.warnings.items())))
