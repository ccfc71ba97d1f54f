"""Runs a batch's rollouts as tasks on a Ray cluster that the caller has connected to."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import ray

from .errors import ArgumentError, ArgumentTypeError
from .rollout import Job, Rollout, Variation, failure

RETRIES = 3  # of a rollout whose worker died. One that raises is not run again.


def _task(job: Job, index: int, variation: Variation, failed: Rollout | None) -> Rollout:
    return failed or job.run(index, variation)


def _require_connection() -> None:
    """Almost any call of Ray's would otherwise start a cluster of its own."""
    if not ray.is_initialized():
        raise ArgumentError(
            "Ray is not connected, and Twill never starts it; call ray.init() first"
        )


class Cluster:
    def __init__(self, context: object, job: Job, count: int | None) -> None:
        _require_connection()
        if not hasattr(context, "disconnect"):
            raise ArgumentTypeError(f"cluster must be what ray.init() returned, not {context!r}")
        self._limit = count
        self._cores = int(job.options.get("threads", 1))
        self._job = ray.put(job)
        self._task = ray.remote(num_cpus=self._cores, max_retries=RETRIES)(_task)

    @property
    def ahead(self) -> int:
        """It is asked each time, so that a cluster that grows is kept busy."""
        _require_connection()
        return self._limit or 2 * max(int(ray.cluster_resources().get("CPU", 0)) // self._cores, 1)

    def submit(self, index: int, variation: Variation) -> Any:
        _require_connection()
        try:
            return self._task.remote(self._job, index, variation, None)
        except TypeError as error:  # it does not pickle
            return self._task.remote(self._job, index, {}, failure(index, error))

    def collect(self, tickets: Mapping[Any, int]) -> tuple[Any, Rollout]:
        _require_connection()
        ticket = ray.wait(list(tickets))[0][0]
        try:
            rollout: Rollout = ray.get(ticket)
        except ray.exceptions.RayError as error:
            return ticket, failure(tickets[ticket], error)
        # Ray's arrays are read-only, and hold on to its store.
        return ticket, replace(rollout, values={k: v.copy() for k, v in rollout.values.items()})

    def close(self, tickets: Iterable[Any]) -> None:
        if ray.is_initialized():
            for ticket in tickets:
                ray.cancel(ticket)
