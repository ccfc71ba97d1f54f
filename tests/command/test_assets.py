"""glTF, FBX and PLY: nodes, skins, animations and painted leashes."""

import json
import math
import shutil
import subprocess
import unittest

from support import ROOT, TWILL, CommandTest, Point, character_gltf

READS = json.loads(subprocess.check_output([TWILL, "info", "--json"]))["reads"]
CAPE = ["hero.gltf", "--cloth", "Cape", "--pin", "top"]
PLY = """ply
format ascii 1.0
element vertex 6
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 0
9 9 9
1 0 0
1 -1 0
0 -1 0
0 0 0
4 4 3 2 {last}
"""


def turned(point: Point, angle: float) -> Point:
    x, y, z = point
    return (x * math.cos(angle) + z * math.sin(angle), y, z * math.cos(angle) - x * math.sin(angle))


def posed_character(test: CommandTest) -> str:
    """The scene that version_1/posed.snapshot was saved from, after its 6 frames."""
    posed = json.loads(character_gltf())
    posed["nodes"][0] |= {"rotation": [0.1, 0.7, 0.1, 0.7], "scale": [1.1, 0.9, 1.3]}
    posed["nodes"][1] |= {"rotation": [0.02, 0.1, 0.14, 0.98488578]}
    test.write("posed.gltf", json.dumps(posed))
    moving = {"mesh": "posed.gltf", "animation": "Sway"}
    return test.scene(
        moving | {"nodes": "Body"}, colliders=[moving | {"type": "mesh", "nodes": "Cape"}]
    )


class Assets(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("hero.gltf", character_gltf())

    def check_turn(self, frames: list[list[Point]], vertex: int) -> None:
        for frame in (0, 4, 10, 15):
            angle = min(frame / 10, 1) * math.pi / 2
            self.assert_near(frames[frame][vertex], turned((0.4, 1, -0.2), angle), 1e-4)

    def test_pins_follow_the_joint_and_hold_its_last_pose(self) -> None:
        words = [*CAPE, "--animation", "turn", "--fps", 10, "--frames", 15, "--report", "r.json"]
        self.check_turn(self.frames(*words), 1)
        self.assertEqual(len(json.loads(self.read("r.json"))["colliders"]), 1)

    def test_without_leaves_a_node_out(self) -> None:
        self.assertEqual(self.report(*CAPE, "--without", "Body", "--frames", 0)["colliders"], [])

    def test_an_animation_that_ends_as_it_starts_repeats(self) -> None:
        frames = self.frames(*CAPE, "--animation", "Sway", "--fps", 10, "--frames", 15)
        self.assert_near(frames[15][0], (0.5, 1, -0.2))

    def test_skinning_blends_joints(self) -> None:
        body = {"mesh": "hero.gltf", "without": "Chest", "animation": "Sway", "scale": 2}
        frames = self.frames(self.scene(body | {"pins": [{"top": 1}]}, fps=12))
        for found, wanted in zip(
            frames[6], [(0, -4, 0), (1.2, -4, 0), (0.5, -4, 0.2)], strict=True
        ):
            self.assert_near(found, wanted)

    def test_the_rest_shape_is_the_bind_pose(self) -> None:
        posed = json.loads(character_gltf())
        posed["nodes"][0]["scale"] = [2, 2, 2]
        posed["nodes"][1]["translation"] = [0.2, 1, 0]
        self.write("hero.gltf", json.dumps(posed))
        scene = self.scene({"mesh": "hero.gltf", "nodes": "Body"}, gravity=[0, 0, 0], frames=30)
        frames = self.frames(scene)
        self.assertAlmostEqual(math.dist(*frames[0][:2]), 0.6, 5)
        self.assertAlmostEqual(self.report(scene)["cloths"][0]["area"], 0.02, 6)

    def test_each_step_is_timed(self) -> None:
        report = self.report(*CAPE, "--frames", 7)
        self.assertEqual(len(report["each_step_ms"]), 7)
        self.assertAlmostEqual(sum(report["each_step_ms"]) / 7 / report["step_ms"], 1, 4)

    def test_an_animated_collider_pushes(self) -> None:
        patch = {"grid": {"columns": 4, "rows": 4, "u": [0, 0.1, 0], "v": [0, 0, 0.1]}}
        cloth = patch | {"translate": [0.6, 0.7, -0.5]}
        cape = {"type": "mesh", "mesh": "hero.gltf", "nodes": "Cape", "animation": "Sway"}
        frames = self.frames(self.scene(cloth, colliders=[cape], gravity=[0, 0, 0], frames=30))
        self.assertGreater(max(map(math.dist, frames[0], frames[-1])), 0.05)

    def test_red_scales_the_leash(self) -> None:
        frames = self.frames("hero.gltf", "--cloth", "Cape", "--leash", 0.02, "--frames", 40)
        for vertex, radius in ((0, 0), (2, 0.01), (4, 0.02)):
            reach = max(math.dist(frame[vertex], frames[0][vertex]) for frame in frames)
            self.assertAlmostEqual(reach, radius, delta=0.0015)

    def test_wrong_names_list_the_right_ones(self) -> None:
        self.refused(["hero.gltf", "--cloth", "Cloak"], "Cloak", "Body, Cape")
        self.refused([*CAPE, "--animation", "Walk"], "Walk", "Turn, Sway")

    def test_names_stay_text_in_a_glb(self) -> None:
        name = '"}],\\ é\t'
        self.write("hero.gltf", character_gltf(name))
        self.twill("run", "hero.gltf", "--cloth", name, "--frames", 1, "--out", "o.glb")
        data = self.read("o.glb")
        gltf = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
        self.assertEqual(gltf["meshes"][0]["name"], name)

    def test_a_snapshot_of_release_1_0_goes_on(self) -> None:
        """It took the garment's stored pose as its rest shape, and knows that by its bits."""
        scene = posed_character(self)
        report = self.report(scene, "--resume", ROOT / "tests/command/version_1/posed.snapshot")
        self.assertAlmostEqual(report["time"], 0.2)
        self.assertIn("stored pose", report["warnings"][0])

    def test_damaged_files_are_refused(self) -> None:
        deep = json.loads(character_gltf())
        deep["nodes"] += [{"children": [n + 1]} for n in range(4, 200_000)] + [{}]
        deep["scenes"][0]["nodes"].append(4)
        for name, content in {
            "cut.gltf": character_gltf()[:-40],
            "deep.gltf": json.dumps(deep),
            "empty.glb": "",
        }.items():
            with self.subTest(name):
                self.refused([self.write(name, content)], name)


@unittest.skipUnless(".fbx" in READS, "built without Assimp")
class ThroughAssimp(CommandTest):
    def test_ply_keeps_its_order_and_its_unused_vertices(self) -> None:
        start = self.frames(self.write("m.PLY", PLY.format(last=0)), "--frames", 0)[0]
        self.assertEqual(
            start, [(0, 0, 0), (9, 9, 9), (1, 0, 0), (1, -1, 0), (0, -1, 0), (0, 0, 0)]
        )

    def fbx(self) -> str:
        self.write("hero.gltf", character_gltf())
        convert = ["assimp", "export", "hero.gltf", "hero.fbx", "-ffbxa"]  # labelled as cm
        subprocess.run(convert, cwd=self.folder, check=True, capture_output=True)
        text = self.read("hero.fbx").decode()
        for ticks in (
            46186158000,
            23093079000,
        ):  # 1 s and half that, which it writes 1,000 times over
            text = text.replace(str(1000 * ticks), str(ticks))
        return self.write("hero.fbx", text)

    @unittest.skipUnless(shutil.which("assimp"), "needs Assimp's converter")
    def test_fbx_has_a_vertex_for_each_corner_in_metres(self) -> None:
        start = self.frames(self.fbx(), "--cloth", "Cape", "--frames", 0)[0]
        points = [(x, 1 - y / 4, -0.2 - y / 4) for y in range(3) for x in (0, 0.4)]
        for found, n in zip(start, (0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3), strict=True):
            self.assert_near([100 * x for x in found], points[n], 1e-4)

    @unittest.skipUnless(shutil.which("assimp"), "needs Assimp's converter")
    def test_fbx_animation_plays(self) -> None:
        words = [
            "--cloth",
            "Cape",
            "--animation",
            "Sway",
            "--leash",
            0,
            "--fps",
            10,
            "--frames",
            10,
        ]
        reach = max(frame[0][0] for frame in self.frames(self.fbx(), *words))
        self.assertAlmostEqual(100 * reach, 0.5, delta=0.05)

    def test_damaged_files_are_refused(self) -> None:
        self.refused([self.write("noise.fbx", "Kaydara FBX Binary  \0" + "\x7f" * 99)], "noise.fbx")
        self.refused([self.write("index.ply", PLY.format(last=99))], "index.ply")
