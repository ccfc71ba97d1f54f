"""`./dev test python` installs a wheel for the other tests. This installs from a git URL."""

import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import twill

USE = """
import twill
scene = twill.load({"cloths": [{"grid": {"columns": 4, "rows": 4}}]})
scene.step(30)
print(twill.__file__, scene.cloths[0].bounds[1, 1])
"""


def test_the_wheel_is_installed_with_its_types(root):
    package = Path(twill.__file__).parent
    assert package != root / "bindings/python/twill"
    assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
    assert metadata.version("twill-physics") == twill.__version__


def test_pip_installs_from_a_git_url(root, tmp_path):
    """pip sees the last commit, not the working tree. It does not optimise, to save time."""
    url = f"git+{root.as_uri()}#subdirectory=bindings/python"
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-index",
        "--no-build-isolation",
        "--no-deps",
        "--no-cache-dir",
    ]
    unoptimised = [
        "-Ccmake.build-type=Debug",
        "-Ccmake.define.CMAKE_C_FLAGS_DEBUG=-DTWILL_NO_FORCED_INLINE",
        "-Ccmake.define.CMAKE_CXX_FLAGS_DEBUG=-O0",
    ]
    subprocess.run(
        [*pip, *unoptimised, "--target", tmp_path / "site", url], cwd=tmp_path, check=True
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    ran = subprocess.run(
        [sys.executable, "-c", USE],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    file, height = ran.stdout.rsplit(maxsplit=1)
    assert Path(file).is_relative_to(tmp_path) and float(height) < -0.5
