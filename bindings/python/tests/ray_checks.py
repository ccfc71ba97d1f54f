"""Batches on a real Ray instance. test_ray.py runs this, where there is no network but loopback."""

import os
import re
import signal
import socket
import sys
import threading
from pathlib import Path

import numpy as np
import ray

import twill

HOME = Path.home()
SCENE = {"frames": 10, "cloths": [{"grid": {"columns": 8, "rows": 6}, "pins": [{"vertices": [0]}]}]}


def dying(scene, index):
    """Rollout 1 loses its first worker, half way. Rollout 3 loses every one."""
    with (HOME / f"tries-{index}").open("a") as tries:
        first = tries.tell() == 0
        tries.write(".")
    scene.step(5)
    if index == 3 or (index == 1 and first):
        os.kill(os.getpid(), signal.SIGKILL)
    scene.step(5)
    return {"positions": scene.cloths[0].positions, "process": os.getpid()}


def check(cluster):
    variations = [{"wind": [k, 1, 0]} for k in range(5)]
    here = twill.batch(SCENE, variations)
    there = twill.batch(
        SCENE, [*variations, {"fabric": "tweed"}, {"wind": threading.Lock()}], cluster=cluster
    )
    assert there.hashes[:5] == here.hashes and len(set(here.hashes)) == 5
    assert np.array_equal(there["positions"][:5], here["positions"])
    assert list(there.errors) == [5, 6] and "tweed" in there.errors[5]

    killed = twill.batch(SCENE, variations, cluster=cluster, rollout=dying)
    assert list(killed.errors) == [3] and "WorkerCrashedError" in killed.errors[3]
    assert np.array_equal(killed["positions"][killed.ok], here["positions"][killed.ok])
    assert os.getpid() not in killed["process"]
    assert [len((HOME / f"tries-{k}").read_text()) for k in range(5)] == [1, 2, 1, 4, 1]

    assert next(twill.stream(SCENE, variations, cluster=cluster))["positions"].flags.writeable

    # The docs' example, which finds this instance running.
    page = Path(sys.argv[1]).read_text()
    (block,) = (
        b for b in re.findall(r"^```python\n(.*?)^```", page, re.M | re.S) if "import ray" in b
    )
    names = {"twill": twill, "scene": SCENE, "variations": variations}
    exec(block.replace('address="auto"', "ignore_reinit_error=True"), names)
    assert names["result"].hashes == here.hashes


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"] or not (
        HOME / "ray_bootstrap_config.yaml"
    ).exists():
        sys.exit(
            "Ray asks cloud metadata addresses as it starts, so run this only through test_ray.py"
        )
    with ray.init(
        address="local",
        num_cpus=2,
        include_dashboard=False,
        object_store_memory=10**8,
        _node_ip_address="127.0.0.1",
        _temp_dir=str(HOME / "ray"),
    ) as context:
        check(context)
    print("all checked")
