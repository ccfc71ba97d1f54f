"""Ray's default start asks cloud metadata addresses, even with its statistics off. So it starts
here in a network namespace with only loopback, and with a cluster file that stops the asking."""

import os
import subprocess
import sys
import tempfile
import types
from pathlib import Path

import pytest

import twill

# A busy machine may take minutes over what Ray expects in seconds.
PATIENT = {
    "RAY_raylet_start_wait_time_s": "300",
    "RAY_worker_register_timeout_seconds": "300",
    "RAY_agent_register_timeout_ms": "300000",
    "RAY_gcs_server_request_timeout_seconds": "300",
    "RAY_health_check_failure_threshold": "100",
    "RAY_memory_monitor_refresh_ms": "0",
}


def test_on_a_real_cluster(root):
    with tempfile.TemporaryDirectory() as home:  # a short path, since sockets go under it
        Path(home, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
        quiet = {
            "HOME": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith("RAY_")
        }
        inside = ["sh", "-c", 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', "sh"]
        script = [
            sys.executable,
            Path(__file__).with_name("ray_checks.py"),
            root / "docs/python.md",
        ]
        ran = subprocess.run(
            ["unshare", "--map-root-user", "--net", *inside, *script],
            env=inherited | PATIENT | quiet,
            timeout=900,
            cwd=home,
            capture_output=True,
            text=True,
        )
    assert ran.returncode == 0 and "all checked" in ran.stdout, ran.stdout + ran.stderr


def test_twill_never_starts_ray(flag, monkeypatch):
    """This stand-in for Ray is not connected, and has no other function to call."""
    monkeypatch.setitem(sys.modules, "ray", types.SimpleNamespace(is_initialized=lambda: False))
    try:
        with pytest.raises(twill.ArgumentError, match="never starts it"):
            twill.batch(flag, [{}], cluster=object())
    finally:
        sys.modules.pop("twill._ray", None)
