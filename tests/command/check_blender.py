#!/usr/bin/env python3
"""Checks that Blender shows the positions that twill wrote, in a .pc2 and in a .glb.

    tests/command/check_blender.py build/twill [MESH.obj [twill run flags...]]

Without a mesh it uses a generated one. It needs `blender` on the PATH, and runs again inside it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent))
from support import Point, read_pc2, sheet_obj  # noqa: E402

FRAMES = 30
TOLERANCE = 1e-5  # m: float rounding, through a morph target and Blender's axes


def shown(bpy: Any, thing: Any, frame: int, turned: bool) -> list[Point]:
    """World positions, back on the file's axes. Both importers turn y up into z up, which for a
    z-up run undoes the turn that its GLB holds."""
    bpy.context.scene.frame_set(frame)
    evaluated = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = (evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices)
    return [(p.x, p.z, -p.y) if turned else tuple(p) for p in points]


def open_pc2(bpy: Any, folder: Path) -> Any:
    bpy.ops.wm.obj_import(filepath=str(folder / "mesh.obj"))
    thing = bpy.context.selected_objects[0]
    cache = thing.modifiers.new("cache", "MESH_CACHE")
    cache.cache_format = "PC2"
    cache.filepath = str(folder / "out.pc2")
    return thing


def open_glb(bpy: Any, folder: Path) -> Any:
    import numpy

    vars(numpy).setdefault("bool", bool)  # Blender 3.4's importer needs what NumPy 1.24 dropped
    bpy.ops.import_scene.gltf(filepath=str(folder / "out.glb"))
    return next(o for o in bpy.context.scene.objects if o.type == "MESH" and o.data.shape_keys)


def inside_blender(folder: Path, z_up: bool) -> None:
    import bpy

    samples = read_pc2(folder / "out.pc2")
    assert samples[0] != samples[-1], "the cloth did not move, so the check would prove nothing"
    for name, load in (("pc2", open_pc2), ("glb", open_glb)):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.context.scene.render.fps = 60
        thing = load(bpy, folder)
        worst = 0.0
        for frame, sample in enumerate(samples):
            points = shown(bpy, thing, frame, turned=name == "pc2" or not z_up)
            assert len(points) == len(sample), f"{name}: {len(points)} of {len(sample)} vertices"
            gaps = (
                abs(a - b)
                for p, q in zip(points, sample, strict=True)
                for a, b in zip(p, q, strict=True)
            )
            worst = max(worst, *gaps)
        print(f"check: {name}: {len(samples)} frames, at most {worst:.1e} m apart")
        assert worst <= TOLERANCE, f"{name}: Blender shows other positions"


def main(twill: str, mesh: str = "", *flags: str) -> int:
    program = shutil.which("blender") or sys.exit("blender is not on the PATH")
    # Debian's Blender takes its modules from the first Python on the PATH: make that the system's.
    os.environ["PATH"] = f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source = Path(mesh).read_bytes() if mesh else sheet_obj(12).encode()
        (folder / "mesh.obj").write_bytes(source)
        outputs = ["--out", str(folder / "out.pc2"), "--out", str(folder / "out.glb")]
        run = [twill, "run", str(folder / "mesh.obj"), "--pin", "top", "--frames", str(FRAMES)]
        subprocess.run([*run, *outputs, *flags], check=True)
        up = "z" if "--up z" in " ".join(flags).replace("=", " ").lower() else "y"
        blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
        done = subprocess.run(
            [*blender, "--python", __file__, "--", up, scratch], capture_output=True, text=True
        )
    lines = [line for line in done.stdout.splitlines() if line.startswith("check: ")]
    print("\n".join(lines) if done.returncode == 0 else done.stdout + done.stderr)
    return done.returncode


if __name__ == "__main__":
    if "bpy" in sys.modules:
        inside_blender(Path(sys.argv[-1]), z_up=sys.argv[-2] == "z")
    else:
        sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
