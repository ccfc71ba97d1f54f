"""Each form that a valid glTF file can take. The answers follow from the specification by hand."""

import base64
import math
import shutil
import subprocess
import unittest
from typing import Any

from gltf_files import CORNERS, SQUARE, Gltf, Rows, Written
from support import CommandTest, Json, Point

HALF = math.sqrt(0.5)


def moved(x: float = 0, y: float = 0, z: float = 0) -> list[Point]:
    return [(a + x, b + y, c + z) for a, b, c in SQUARE]


def turned(angle: float, points: Rows = SQUARE) -> list[Point]:
    c, s = math.cos(angle), math.sin(angle)
    return [(c * x + s * z, y, c * z - s * x) for x, y, z in points]


class GltfTest(CommandTest):
    def play(self, source: Gltf | str, frames: int = 0, **keys: Any) -> list[list[Point]]:
        """At 10 frames a second, with the cloth held on its animated pose."""
        name = source if isinstance(source, str) else self.write("a.glb", source.glb())
        cloth: Json = {"mesh": name, "weld": False} | keys
        cloth |= {"animation": "Move", "leash": {"radius": 0}} if frames else {}
        return self.frames(self.scene(cloth, fps=10, frames=frames), "--out", "o.obj")

    def same(self, found: list[Point], wanted: Rows, distance: float = 1e-5) -> None:
        self.assertEqual(len(found), len(wanted))
        for a, b in zip(found, wanted, strict=True):
            self.assert_near(a, b, distance)

    def lines(self, keyword: str) -> list[list[str]]:
        lines = [line.split() for line in self.read("o.obj").decode().splitlines()]
        return [words[1:] for words in lines if words[0] == keyword]

    def corners(self) -> list[int]:
        return [int(word.split("/")[0]) - 1 for words in self.lines("f") for word in words]

    def uvs(self) -> list[Point]:
        """Of each vertex, with v down again."""
        found = dict(zip(self.corners(), self.lines("vt"), strict=True))
        return [(float(found[n][0]), 1 - float(found[n][1])) for n in sorted(found)]


class Storage(GltfTest):
    def test_the_order_is_the_files(self) -> None:
        for code in "BHI":
            g = Gltf()
            g.attributes["POSITION"] = g.array([*SQUARE, (7, 7, 7)])
            g.primitive["indices"] = g.array([[n] for n in CORNERS], code, padded=False)
            self.same(self.play(g)[0], [*SQUARE, (7, 7, 7)])
            self.assertEqual(self.corners(), CORNERS)

    def test_strips_fans_and_lines(self) -> None:
        for mode, corners in ((5, [0, 1, 2, 2, 1, 3]), (6, [0, 1, 2, 0, 2, 3])):
            g = Gltf()
            g.primitive["mode"] = mode
            del g.primitive["indices"]
            g.json["meshes"][0]["primitives"].append({"attributes": g.attributes, "mode": 1})
            self.play(g)
            self.assertEqual(self.corners(), corners)

    def test_interleaved_and_sparse(self) -> None:
        g = Gltf()
        wide = g.json["accessors"][g.array([(9, *p) for p in SQUARE])]
        g.json["bufferViews"][wide["bufferView"]]["byteStride"] = 16
        base = {"bufferView": wide["bufferView"], "byteOffset": 4}
        g.attributes["POSITION"] = g.sparse(base, {3: (1, 5, 1)})
        self.same(self.play(g)[0], [*SQUARE[:3], (1, 5, 1)])
        g.attributes["POSITION"] = g.sparse({}, {n: SQUARE[n] for n in (1, 2, 3)})
        self.same(self.play(g)[0], SQUARE)

    def test_quantised_positions(self) -> None:
        for code, unit in ((c, u) for c in "bBhH" for u in (False, True)):
            with self.subTest(code=code, unit=unit):
                g, points = Gltf(), moved(x=-1 if code.islower() else 0)
                g.require("KHR_mesh_quantization")
                g.attributes["POSITION"] = g.array(points, code, unit)
                self.same(self.play(g)[0], points)

    def test_integer_uvs_and_colours(self) -> None:
        uvs = [(0.2 * x, 0.6 * z) for x, _, z in SQUARE]
        for code, width in (("B", 3), ("H", 4)):
            g = Gltf()
            g.attributes["TEXCOORD_0"] = g.array(uvs, code, unit=True)
            g.attributes["COLOR_0"] = g.array([(0.4, 1, 1, 1)[:width]] * 4, code, unit=True)
            self.play(g)
            self.same(self.uvs(), uvs)
            frames = self.frames("a.glb", "--leash", 0.01, "--frames", 30)
            self.same(frames[-1], moved(y=-0.004), 4e-4)

    def test_buffers_beside_the_file_or_in_its_text(self) -> None:
        g = Gltf()
        self.write("dé jà/a+b.bin", bytes(g.binary) + b"more")
        inline = "data:application/gltf-buffer;base64," + base64.b64encode(g.binary).decode()
        for uri in ("d%C3%A9%20jà/a+b.bin", inline):
            for encoding in ("utf-8", "utf-8-sig", "utf-16"):
                self.same(self.play(self.write("a.gltf", g.text(uri).encode(encoding)))[0], SQUARE)


class Nodes(GltfTest):
    def test_a_matrix_under_a_turned_parent(self) -> None:
        g = Gltf()
        g.nodes[0]["matrix"] = [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 1]
        g.roots[:] = [g.add("nodes", {"rotation": [0, 0.707, 0, 0.707], "children": [0]})]
        self.same(self.play(g)[0], turned(math.pi / 2, [(2 * x, 3, z) for x, _, z in SQUARE]))

    def test_a_mirror_keeps_its_axis_and_turns_the_winding(self) -> None:
        g = Gltf()
        g.nodes[0]["scale"] = [1, 1, -2]
        g.animate(0, "rotation", [0, 1], [(0, 0, 0, 1), (0, HALF, 0, HALF)])
        mirrored = [(x, y, -2 * z) for x, y, z in SQUARE]
        self.same(self.play(g, 5)[5], turned(math.pi / 4, mirrored))
        self.assertEqual(self.corners()[:3], [2, 0, 3])

    def test_only_the_default_scene_shows(self) -> None:
        g = Gltf()
        other = g.add("nodes", {"mesh": 0, "translation": [0, 2, 0]})
        g.json["scene"] = g.add("scenes", {"nodes": [other]})
        self.same(self.play(g)[0], moved(y=2))
        del g.json["scene"], g.json["scenes"]
        self.same(self.play(g)[0], moved() + moved(y=2))

    def test_nodes_with_one_name_move_apart_and_are_chosen_together(self) -> None:
        g = Gltf()
        g.animate(g.root(name="Cloth", mesh=0), "translation", [0, 1], [(0, 1, 0), (0, 2, 0)])
        g.root(name="Other", mesh=0)
        self.same(self.play(g, 5, nodes="Cloth")[5], moved() + moved(y=1.5))

    def test_instances(self) -> None:
        g = Gltf()
        g.require("EXT_mesh_gpu_instancing")
        copies = {
            "TRANSLATION": g.array([(0, 0, 0), (0, 1, 0)]),
            "ROTATION": g.array([(0, 0, 0, 1), (0, 1, 0, 0)], "h", unit=True),
            "SCALE": g.array([(1, 1, 1), (3, 3, 3)]),
        }
        g.nodes[0] |= {
            "translation": [0, 4, 0],
            "extensions": {"EXT_mesh_gpu_instancing": {"attributes": copies}},
        }
        self.same(self.play(g)[0], moved(y=4) + [(-3 * x, 5, -3 * z) for x, _, z in SQUARE])


class Animation(GltfTest):
    def skinned(self, weights: list[float], code: str = "f") -> Gltf:
        """Joint n, one of several with the same name, rises by n in a second. Nothing is bound."""
        g = Gltf()
        joints = [g.root(name="Bone") for _ in weights]
        g.nodes[0] |= {"skin": g.add("skins", {"joints": joints}), "translation": [9, 9, 9]}
        for n, joint in enumerate(joints):
            g.animate(joint, "translation", [0, 1], [(0, 0, 0), (0, n, 0)])
        for n in range(0, len(weights), 4):
            g.attributes[f"JOINTS_{n // 4}"] = g.array([range(n, n + 4)] * 4, "B")
            g.attributes[f"WEIGHTS_{n // 4}"] = g.array([weights[n : n + 4]] * 4, code, unit=True)
        return g

    def test_integer_weights(self) -> None:
        for code in "fBH":
            self.same(self.play(self.skinned([0.2, 0, 0.4, 0.4], code), 5)[5], moved(y=1))

    def test_eight_weights_in_cloth_and_in_a_written_collider(self) -> None:
        self.same(self.play(self.skinned([0.125] * 8), 5)[5], moved(y=1.75))
        self.same(self.replay_collider(5), moved(y=1.75))

    def test_a_placed_collider_lifts_cloth_by_joints_or_by_vertices(self) -> None:
        keys = [
            {"time": 0},
            {"time": 1, "translate": [0, 0.1, 0], "rotate": [0, 0.01, 0, 1], "pivot": [3, 1, 2]},
        ]
        body: Json = {"type": "mesh", "mesh": "a.glb", "animation": "Move", "keys": keys}
        body |= {"scale": 0.5, "translate": [2, -1, 2]}
        patch = {"grid": {"columns": 3, "rows": 3, "u": [0.1, 0, 0], "v": [0, 0, 0.1]}}
        patch_at = {"translate": [2.2, -0.995, 2.2]}
        for weights, rise in (([0.25] * 4, 1.5), ([0.125] * 8, 3.5)):
            self.write("a.glb", self.skinned(weights).glb())
            last = self.frames(self.scene(patch | patch_at, colliders=[body], frames=45))[-1]
            self.assertAlmostEqual(last[4][1], -1 + 0.75 * (0.5 * rise + 0.1), delta=0.005)

    def replay_collider(self, frame: int) -> list[Point]:
        """Makes a.glb a collider, writes a GLB, and plays that in turn."""
        body = {"type": "mesh", "mesh": "a.glb", "animation": "Move"}
        self.frames(
            self.scene({"translate": [50, 0, 0]}, colliders=[body], fps=10), "--out", "o.glb"
        )
        again = {"mesh": "o.glb", "nodes": "a", "animation": "twill", "leash": {"radius": 0}}
        return self.frames(self.scene(again, fps=10))[frame]

    def test_a_step_falls_on_its_own_frame(self) -> None:
        g = Gltf()
        g.animate(0, "translation", [0, 0.1, 0.3], [(0, y, 0) for y in (0, 1, 5)], "STEP")
        self.same([frame[0] for frame in self.play(g, 4)], [(0, y, 0) for y in (0, 1, 1, 5, 5)])

    def test_a_cubic_spline_is_a_cubic(self) -> None:
        g = Gltf()  # y = t^3 + t, from 0 to 2 s; the outer tangents are unused
        g.animate(
            0, "translation", [0, 2], [(0, y, 0) for y in (99, 0, 1, 13, 10, 99)], "CUBICSPLINE"
        )
        wanted = [(0, (n / 10) ** 3 + n / 10, 0) for n in range(16)]
        self.same([frame[0] for frame in self.play(g, 15)], wanted)

    def test_rotations_of_every_kind(self) -> None:
        keys, zero = [(0, 0, 0, 1), (0, -HALF, 0, -HALF)], (0, 0, 0, 0)
        for code in "fbh":
            g = Gltf()
            g.animate(0, "rotation", [5, 6], keys, code=code)
            self.same(self.play(g, 2)[2], turned(0.2 * math.pi / 2))
        g = Gltf()
        g.animate(
            0, "rotation", [0, 1], [zero, keys[0], zero, zero, (0, 1, 0, 0), zero], "CUBICSPLINE"
        )
        self.same(self.play(g, 5)[5], turned(math.pi / 2))

    def test_growth_is_held_and_not_repeated(self) -> None:
        g = Gltf()
        g.animate(0, "scale", [0, 0.2], [(1, 1, 1), (2, 2, 2)])
        self.assert_near(self.play(g, 3)[3][1], (2, 0, 0))

    def morphed(self) -> Gltf:
        g = Gltf()
        lift = g.sparse({}, dict.fromkeys(range(4), (0, 1, 0)))
        g.primitive["targets"] = [{"POSITION": g.array([(1, 0, 0)] * 4)}, {"POSITION": lift}]
        g.json["meshes"][0]["weights"] = [0.5, 0.25]
        return g

    def test_default_morph_weights(self) -> None:
        g = self.morphed()
        self.same(self.play(g)[0], moved(0.5, 0.25))
        g.nodes[0] |= {"weights": [0, -1], "scale": [1, 2, 1]}
        self.same(self.play(g)[0], moved(y=-2))

    def test_animated_morph_weights_in_cloth_and_in_a_written_collider(self) -> None:
        g = self.morphed()
        g.animate(0, "weights", [0, 0.4], [[0.2], [0], [0.2], [1]], code="B")
        frames = self.play(g, 5)
        self.same(frames[1], moved(0.2, 0.25))
        self.same(frames[5], moved(0.2, 1))
        self.same(self.replay_collider(2), moved(0.2, 0.5))


class Compression(GltfTest):
    def converted(self, *command: str) -> Written:
        """The points and UVs must be the source's, in whatever order the tool leaves them."""
        g = Gltf()
        g.texture()
        g.animate(0, "rotation", [0, 1], [(0, 0, 0, 1), (0, HALF, 0, HALF)])
        self.write("a.glb", g.glb())
        subprocess.run(
            [*command, "-i", "a.glb", "-o", "b.glb"],
            cwd=self.folder,
            check=True,
            capture_output=True,
        )
        frames = self.play("b.glb", 5)
        order = [round(p[0]) + 2 * round(p[2]) for p in frames[0]]
        self.assertEqual(sorted(order), [0, 1, 2, 3])
        self.same(frames[5], [turned(math.pi / 4)[n] for n in order], 2e-3)
        self.same(self.uvs(), [(2 * SQUARE[n][0] + 1, SQUARE[n][2] / 2) for n in order], 2e-3)
        return Written(self.read("b.glb"))

    def damaged(self, written: Written, extension: str) -> None:
        self.assertIn(extension, written.json["extensionsRequired"])
        self.write("b.glb", self.read("b.glb")[: -len(written.binary)] + bytes(len(written.binary)))
        self.refused(["b.glb"], extension, "damaged")

    @unittest.skipUnless(shutil.which("gltfpack"), "needs gltfpack")
    def test_gltfpack(self) -> None:
        self.assertIn("KHR_mesh_quantization", self.converted("gltfpack").json["extensionsUsed"])
        self.converted("gltfpack", "-c")
        self.damaged(self.converted("gltfpack", "-cc"), "EXT_meshopt_compression")

    @unittest.skipUnless(shutil.which("draco_transcoder"), "needs Draco's tools")
    def test_draco(self) -> None:
        self.damaged(self.converted("draco_transcoder"), "KHR_draco_mesh_compression")


class Refusals(GltfTest):
    def test_only_a_required_extension_that_shapes_the_mesh_is_refused(self) -> None:
        g = Gltf()
        g.add("extensionsUsed", "ACME_optional")
        g.require("KHR_materials_sheen")
        self.same(self.play(g)[0], SQUARE)
        g.require("ACME_bend")
        self.refused([self.write("a.glb", g.glb())], "a.glb", "ACME_bend")

    def test_wrong_files_name_their_fault(self) -> None:
        for cause, path, value in [
            ("accessors[0]: it ends at byte 60", "accessors 0 count", 5),
            ("count must be a whole number", "accessors 0 count", -1),
            ("VEC3 is needed", "accessors 0 type", "VEC2"),
            ("componentType", "accessors 0 componentType", 7),
            ("bufferViews[0]: it ends", "bufferViews 0 byteLength", 4000),
            ("uses vertex 3, but there are 3", "accessors 0 count", 3),
            ("meshes[8]", "nodes 0 mesh", 8),
            ("in the scene twice", "nodes 0 children", [0]),
            ("scale must be a list of 3", "nodes 0 scale", [1]),
            ("not finite", "nodes 0 translation", [1e300, 0, 0]),
            ("only glTF 2", "asset version", "1.0"),
            (
                "more numbers than the limit",
                "accessors 0",
                {"count": 4e9, "type": "VEC3", "componentType": 5126},
            ),
        ]:
            with self.subTest(cause):
                g = Gltf()
                *parents, last = [int(step) if step.isdigit() else step for step in path.split()]
                item: Any = g.json
                for step in parents:
                    item = item[step]
                item[last] = value
                self.refused([self.write("a.glb", g.glb())], "a.glb", cause)

    def test_missing_data(self) -> None:
        g = Gltf()
        self.refused([self.write("a.glb", g.glb()[:-9])], "cut short")
        self.refused([self.write("a.gltf", g.text("gone.bin"))], "buffers[0]", "gone.bin")
        self.refused([self.write("a.gltf", g.text("data:;base64,%"))], "base64")
