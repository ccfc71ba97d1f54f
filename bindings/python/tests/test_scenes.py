"""Scenes and pictures, beside the command's."""

import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

import twill


def write_obj(path, mesh):
    lines = [f"v {x} {y} {z}" for x, y, z in mesh.positions] + [
        f"f {a} {b} {c}" for a, b, c in mesh.triangles + 1
    ]
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def file(flag, tmp_path):
    path = tmp_path / "bandière.json"
    path.write_text(json.dumps(flag))
    return path


def test_every_example_gives_the_commands_hash(root, command):
    paths = sorted(root.glob("examples/scenes/*.json"))
    assert paths
    for path in paths:
        scene = twill.load(path, warn=False)
        scene.step(6)
        assert scene.hash == command(path, "--frames", 6)["hash"], path


def test_overrides_are_the_commands_flags(file, command, tmp_path):
    flags = (
        "--quality stiff --fps 30 --frames 9 --wind 1,0,2 --fabric denim,bend=1e-4 --contact quick"
    )
    report = command(file, *flags.split(), "--out", tmp_path / "a.pc2")
    fabric = twill.Fabric.preset("denim", bend=1e-4)
    for isa in twill.ISAS:
        scene = twill.load(
            file,
            quality="stiff",
            fps=30,
            frames=9,
            wind=[1, 0, 2],
            fabric=fabric,
            contact="quick",
            isa=isa,
            threads=2,
        )
        scene.run()
        assert (scene.hash, scene.time, scene.isa) == (report["hash"], 0.3, isa)
    last = np.fromfile(tmp_path / "a.pc2", "<f4", offset=32).reshape(10, -1, 3)[-1]
    assert np.array_equal(scene.cloths[0].positions, last)
    assert np.array_equal(scene.mesh().positions, last)


def test_a_dict_may_hold_arrays_and_fabrics(flag, file, command):
    flag["cloths"][0] |= {
        "fabric": twill.Fabric.preset("cotton"),
        "pins": [{"vertices": np.array([0, 7])}],
    }
    flag["frames"] = np.int64(20)
    scene = twill.load(flag)
    scene.run()
    assert scene.hash == command(file)["hash"]


def test_a_bare_mesh(tmp_path, command):
    sheet = twill.grid(6, 5, u=(100, 0, 0), v=(0, 30, 100))
    path = write_obj(tmp_path / "sheet.obj", sheet)
    assert np.array_equal(twill.load_mesh(path).triangles, sheet.triangles)
    assert np.array_equal(twill.load_mesh(path).positions, sheet.positions)
    scene = twill.load(path, scale=0.01, pin="top", up="z", floor=-0.1, self_contact=True)
    scene.step(8)
    flags = "--scale 0.01 --pin top --up z --floor -0.1 --self-contact --frames 8"
    assert scene.hash == command(path, *flags.split())["hash"]
    assert (
        twill.load({"cloths": [{"mesh": "sheet.obj"}]}, folder=tmp_path, warn=False)
        .cloths[0]
        .vertex_count
        == 30
    )


def test_a_grid_is_the_scenes(flag):
    theirs, ours = twill.load(flag).mesh(), twill.grid(8, 6)
    assert np.array_equal(ours.triangles, theirs.triangles)
    assert np.allclose(ours.positions, theirs.positions) and np.allclose(ours.uvs, theirs.uvs)


def test_it_goes_on_from_the_commands_snapshot(file, command, tmp_path):
    command(file, "--frames", 7, "--save", tmp_path / "state")
    scene = twill.load(file)
    scene.restore((tmp_path / "state").read_bytes())
    scene.run()
    assert scene.hash == command(file)["hash"]


def test_errors_and_warnings_carry_the_librarys_text(flag, tmp_path):
    with pytest.raises(twill.DataError, match="missing.json"):
        twill.load(tmp_path / "missing.json")
    with pytest.raises(twill.DataError, match="gravty"):
        twill.load(flag | {"gravty": [0, 0, 0]})
    with pytest.raises(twill.ArgumentError, match="pin is for a bare mesh"):
        twill.load(flag, pin="top")
    with pytest.raises(TypeError, match="qualty"):
        twill.load(flag, qualty="fast")
    scene = twill.load(flag | {"longest_step": 0.01})
    with pytest.warns(twill.SceneWarning) as heard:
        scene.run()
    assert tuple(str(one.message) for one in heard) == scene.warnings


def test_a_picture_is_the_commands(file, command, tmp_path):
    command(file, "--size", "120x80", "--view", "50,10", "--out", tmp_path / "a.png")
    scene = twill.load(file)
    scene.run()
    assert np.array_equal(
        scene.draw(width=120, height=80, azimuth=50, elevation=10), Image.open(tmp_path / "a.png")
    )
    assert Image.open(io.BytesIO(scene._repr_png_())).size == (480, 360)
    for wrong in ({"width": 5}, {"elevation": float("nan")}, {"box": np.full((2, 3), np.inf)}):
        with pytest.raises(twill.ArgumentError):
            scene.draw(**wrong)


def test_a_box_keeps_the_camera_still(flag):
    del flag["cloths"][0]["pins"], flag["colliders"]
    scene = twill.load(flag)

    def cloth_row():
        pixels = scene.draw(width=80, box=[[0, -1, 0], [1, 0, 1]]).astype(int)
        return np.nonzero(pixels[..., 0] > pixels[..., 1] + 40)[0].mean()

    high = cloth_row()
    scene.step(25)
    assert cloth_row() > high + 10


def test_a_film_is_like_the_commands_and_changes_no_bit(file, command, tmp_path):
    report = command(file, "--frames", 9, "--size", "96x72", "--out", tmp_path / "theirs.gif")
    scene = twill.load(file)
    gif = scene.gif(tmp_path / "ours.gif", frames=9, width=96)
    assert scene.hash == report["hash"]
    assert gif == (tmp_path / "ours.gif").read_bytes()
    assert "data:image/gif;base64,R0lGOD" in gif._repr_mimebundle_()["text/html"]
    ours, theirs = (
        np.array(
            [one.convert("RGB") for one in ImageSequence.Iterator(Image.open(tmp_path / name))],
            float,
        )
        for name in ("ours.gif", "theirs.gif")
    )
    assert ours.shape == theirs.shape == (5, 72, 96, 3)
    assert np.abs(ours - theirs).mean() < 3
    with pytest.raises(OSError):
        scene.gif(tmp_path / "missing" / "a.gif")
    assert scene.step_count == 9
    assert Image.open(io.BytesIO(scene.gif(frames=0, width=32))).size == (32, 24)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_docs_code_runs(root, page, tmp_path):
    blocks = re.findall(
        r"^```python\n(.*?)^```", (root / page).read_text(), re.MULTILINE | re.DOTALL
    )
    blocks = [
        block for block in blocks if "ray" not in re.findall(r"\w+", block)
    ]  # see test_ray.py
    assert blocks
    (tmp_path / "examples").symlink_to(root / "examples")
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)
