"""Each scene key does what the manual says."""

import json
import math
import re
import unittest
from collections.abc import Iterator
from typing import Any

from support import ROOT, CommandTest, Json, Point, sheet_obj

try:
    import jsonschema
except ImportError:
    jsonschema = None

PLAIN = {"density": 0.2}  # no air drag
SQUARE: Json = {
    "grid": {"columns": 5, "rows": 5, "u": [0.4, 0, 0], "v": [0, 0, 0.4]},
    "fabric": PLAIN,
}
WEIGHT = 0.2 * 0.16 * 9.81
EVERY_KEY = ROOT / "tests/command/version_1/scene.json"  # frozen: later releases must read it
LATER_KEYS = sorted(ROOT.glob("tests/command/later_keys/*.json"))  # objects that it lacks
SHAPES = ["plane", "sphere", "capsule", "box", "hull", "mesh"]
HEM = [20, 21, 22, 23, 24]


def slide(by: list[float], end: float = 0.1) -> list[Json]:
    return [{"time": 0}, {"time": end, "translate": by}]


class Motion(CommandTest):
    def test_velocity_and_spin(self) -> None:
        cloth = SQUARE | {"translate": [9, 0, 0], "velocity": [0, 1, 0], "spin": [0, 2, 0]}
        last = self.frames(self.scene(cloth, gravity=[0, 0, 0]))[-1]
        self.assert_near(last[12], (9.2, 0.1, 0.2), 1e-4)
        self.assert_near(
            last[14], (9.2 + 0.2 * math.cos(0.2), 0.1, 0.2 - 0.2 * math.sin(0.2)), 1e-3
        )

    def test_pins_turn_steadily_about_the_pivot_and_are_released(self) -> None:
        turn = {"time": 0.1, "rotate": [0, 1, 0, 1], "pivot": [1, 0, 0], "translate": [0, 0.6, 0]}
        pins = [
            {"vertices": [0, 4], "keys": [{"time": 0}, turn], "release": 0.2},
            {"vertices": [0], "keys": [{"time": 0}, turn]},
        ]
        cloth = SQUARE | {"translate": [1, 0, 0], "pins": pins}
        frames = self.frames(self.scene(cloth, frames=20))
        for frame in range(13):
            share = min(frame / 6, 1)
            angle = share * math.pi / 2
            wanted = (1 + 0.4 * math.cos(angle), 0.6 * share, -0.4 * math.sin(angle))
            self.assert_near(frames[frame][4], wanted)
        self.assertGreater(math.dist(frames[13][4], frames[12][4]), 1e-4)
        self.assert_near(frames[20][0], (1, 0.6, 0))

    def test_top_follows_gravity(self) -> None:
        frames = self.frames("m.obj", "--up", "z", "--pin", "top", "--frames", 6)
        self.assertEqual([v for v in range(25) if frames[0][v] == frames[6][v]], HEM)

    def test_gravity_waits(self) -> None:
        frames = self.frames(self.scene(SQUARE, gravity_delay=0.05))
        self.assert_near(frames[3][0], frames[0][0])
        self.assertLess(frames[4][0][1], -1e-3)

    def test_wind(self) -> None:
        cloth = SQUARE | {"fabric": {"density": 0.2, "drag": 1}}
        balance = math.sqrt(2 * 0.2 * 9.81 / 1.2)
        scene = self.scene(cloth | {"wind": [0, 1, 0]})
        last = self.frames(scene, "--wind", f"0,{balance - 1},0")[-1]
        self.assertAlmostEqual(last[12][1], 0, delta=1e-3)

    def test_leash(self) -> None:
        cloth = SQUARE | {"leash": {"radius": 0.02, "keys": slide([0.5, 0, 0], 0.5)}}
        last = self.frames(self.scene(cloth | {"linear_damping": 8}, frames=90))[-1]
        self.assert_near(last[0], (0.5, -0.02, 0), 2e-3)

    def test_a_root_without_inertia_carries_the_cloth(self) -> None:
        root = {"keys": slide([1, 0, 0]), "linear_inertia": 0}
        last = self.frames(self.scene(SQUARE | {"root": root}, gravity=[0, 0, 0]))[-1]
        self.assert_near(last[0], (1, 0, 0), 1e-3)

    def test_a_root_carries_pins_and_leash_after_their_own_keys(self) -> None:
        root = {"keys": [{"time": 0}, {"time": 0.1, "rotate": [0, 1, 0, 1]}]}
        own = slide([0.1, 0, 0])
        cases: list[Json] = [
            {"pins": [{"vertices": [4], "keys": own}]},
            {"leash": {"radius": 0, "keys": own}},
        ]
        for held in cases:
            last = self.frames(self.scene(SQUARE | held | {"root": root}))[-1]
            self.assert_near(last[4], (0, 0, -0.5))

    def test_a_jump_of_the_root_teleports(self) -> None:
        keys = [{"time": 0.06}, {"time": 0.06, "translate": [50, 0, 0], "rotate": [0, 1, 0, 0]}]
        for keep, travelled in ((True, 0.1), (False, 0.05)):
            cloth = SQUARE | {"velocity": [1, 0, 0], "root": {"keys": keys, "keep_motion": keep}}
            last = self.frames(self.scene(cloth, gravity=[0, 0, 0]))[-1]
            self.assert_near(last[4], (49.6 - travelled, 0, 0), 1e-4)

    def test_a_pin_grabs_where_the_cloth_is(self) -> None:
        pins = [{"vertices": [0], "grab": 0.1, "keys": slide([0.3, 0, 0], 0.3)}, {"vertices": []}]
        frames = self.frames(self.scene(SQUARE | {"pins": pins}, frames=20))
        self.assertLess(frames[6][0][1], -0.04)
        self.assert_near(frames[20][0], (0.2, frames[6][0][1], 0))

    def test_forces_add_and_act_for_their_time(self) -> None:
        push = {"vertices": [12], "force": [0.016, 0, 0], "from": 0.1, "until": 0.6}
        cloth = SQUARE | {"forces": [push] * 2, "fabric": PLAIN | {"stretch": 50}}
        scene = self.scene(cloth, gravity=[0, 0, 0], frames=60)
        xs = [sum(p[0] for p in frame) / 25 for frame in self.frames(scene)]
        self.assertAlmostEqual(xs[6], 0.2, 6)
        self.assertAlmostEqual((xs[60] - xs[50]) * 6, 0.032 * 0.5 / (0.2 * 0.16), delta=0.01)

    def test_a_render_mesh_follows_in_every_output(self) -> None:
        fine = {"grid": SQUARE["grid"] | {"columns": 9, "rows": 9}}
        cloth = SQUARE | {"scale": 2, "translate": [1, 0, 0], "pins": [{"vertices": [0, 4]}]}
        coarse = self.frames(self.scene(cloth))[-1]
        others = ["--out", "o.obj", "--out", "o.glb", "--out", "o.png", "--size", "32x24"]
        last = self.frames(self.scene(cloth | {"render_mesh": fine}), *others)[-1]
        for vertex, point in enumerate(coarse):
            self.assert_near(last[vertex // 5 * 18 + vertex % 5 * 2], point)
        self.assertEqual(self.frames("o.obj", "--frames", 0), [last])
        flagged = self.frames("m.obj", "--render-mesh", self.write("f.obj", sheet_obj(7)))
        self.assertEqual(len(flagged[0]), 49)

    def test_stitches_close(self) -> None:
        self.write("m.obj", sheet_obj() + "stitch 20 24 19 0\n")
        cloth = {"stitches": [[15, 19, 14, 0.5]], "sewing_speed": 2, "linear_damping": 5}
        last = self.frames(self.scene(cloth, frames=70, gravity=[0, -1, 0]))[-1]
        self.assert_near(last[20], last[24], 2e-3)
        self.assert_near(
            last[15], [(a + b) / 2 for a, b in zip(last[19], last[14], strict=True)], 2e-3
        )

    def test_a_seam_under_load_stays_shut(self) -> None:
        lower = [f"v {x / 8} {-0.31 - y / 8} 0.4" for y in range(2) for x in range(5)]
        lower += [f"f {a} {a + 5} {a + 6} {a + 1}" for a in range(26, 30)]
        self.write("m.obj", sheet_obj() + "\n".join(lower))
        cloth = {
            "stitches": [[25 + n, 20 + n, 15 + n, 0] for n in range(5)],
            "pins": [{"top": 0.01}],
            "forces": [{"vertices": list(range(30, 35)), "force": [0, -20, 0]}],
            "linear_damping": 5,
        }
        last = self.frames(self.scene(cloth, frames=60))[-1]
        for n in range(5):
            self.assert_near(last[25 + n], last[20 + n], 1e-4)


class Fabrics(CommandTest):
    def mass(self, *words: object) -> Any:
        return self.report(*words, "--frames", 0)["cloths"][0]["mass"]

    def test_panels(self) -> None:
        lines = sheet_obj().splitlines()
        lines[33:33] = ["g hem band"]
        lines[42:42] = ["g rest", "usemtl lace"]
        self.write("m.obj", "\n".join(lines))
        panels = [
            {"name": "hem band", "fabric": {"density": 1}},
            {"name": "lace", "fabric": {"density": 0.1}},
        ]
        scene = self.scene({"fabric": PLAIN, "panels": panels})
        self.assertAlmostEqual(self.mass(scene), 0.25 * (0.2 / 4 + 1 / 4 + 0.1 / 2), 5)

    def test_flat_uvs_are_the_rest_shape(self) -> None:
        self.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nvt 0 0\nvt .8 0\nvt 0 .8\nf 1/1 2/2 3/3\n")
        cloth = {"flat_uvs": True, "scale": 0.5, "fabric": PLAIN}
        self.assertAlmostEqual(self.mass(self.scene(cloth), "--out", "o.obj"), 0.2 * 0.4**2 / 2, 5)
        self.assertAlmostEqual(self.mass("o.obj", "--flat-uvs", "--fabric", "density=1"), 0.08, 5)

    def test_every_way_to_give_figures(self) -> None:
        self.write("f.json", '{"preset": "silk", "density": 0.4}')
        report = {"extension": [2, 3], "bending": 0.1, "shear_rigidity": 1}
        for fabric in (
            "f.json",
            "denim,density=0.4,bend=2e-5/1e-5",
            json.dumps({"fast": report | {"weight": 400}}),
            json.dumps({"kes": report | {"weight": 40}}),
        ):
            self.assertAlmostEqual(self.mass("m.obj", "--fabric", fabric), 0.1, 5)


class Colliders(CommandTest):
    def settle(self, collider: Json, cloth: Json | None = None) -> tuple[list[Point], Json]:
        resting = SQUARE | {"translate": [0, 0.002, 0], "linear_damping": 5} | (cloth or {})
        last = self.frames(self.scene(resting, colliders=[collider], frames=40), "--report", "r")
        return last[-1], json.loads(self.read("r"))["colliders"][0]

    def test_each_shape_bears_the_weight(self) -> None:
        slab = [[x, y, z] for x in (-1, 1) for y in (-1, 0) for z in (-1, 1)]
        cases: list[Json] = [
            {"type": "plane"},
            {"type": "sphere", "center": [0.2, -10, 0.2], "radius": 10},
            {"type": "capsule", "a": [0, -10, 0.2], "b": [1, -10, 0.2], "radius": 10},
            {"type": "box", "center": [0, -1, 0], "half_size": [1, 1, 1]},
            {"type": "hull", "points": slab},
            {"type": "mesh", "grid": {"rows": 3, "columns": 3}, "translate": [-0.3, 0, -0.3]},
        ]
        for collider in cases:
            with self.subTest(collider["type"]):
                last, found = self.settle(collider)
                self.assertAlmostEqual(last[12][1], 0.001, delta=1e-3)
                self.assertAlmostEqual(found["force"][1], -WEIGHT, delta=0.03 * WEIGHT)

    def test_masses_add_and_torque_is_about_the_centre(self) -> None:
        keys = [{"time": 5}, {"time": 6, "rotate": [0, 1, 0, 1], "pivot": [3, 0, 0]}]
        box = {"type": "box", "center": [0, -1, 0.2], "half_size": [1, 1, 1], "keys": keys}
        _, found = self.settle(box, {"masses": [{"vertices": [12], "add": 0.002}] * 2})
        weight = WEIGHT + 0.004 * 9.81
        self.assert_near(found["force"], (0, -weight, 0), 0.03 * weight)
        self.assert_near(found["torque"], (0, 0, -0.2 * weight), 0.01 * weight)

    def test_keys_lift_and_layers_filter(self) -> None:
        lift = {"type": "plane", "keys": slide([0, 0.05, 0], 0.3), "layers": 2}
        self.assertAlmostEqual(self.settle(lift)[0][12][1], 0.051, delta=1e-3)
        self.assertLess(self.settle(lift, {"layers": 5})[0][12][1], -0.1)

    def test_a_collider_is_there_for_its_time(self) -> None:
        self.assertLess(self.settle({"type": "plane", "until": 0.3})[0][12][1], -0.1)
        late = {"type": "plane", "point": [0, -0.2, 0], "from": 0.1}
        self.assertAlmostEqual(self.settle(late)[0][12][1], -0.199, delta=1e-3)

    def test_a_collider_that_jumps_sweeps_nothing(self) -> None:
        keys = [{"time": 0.05}, {"time": 0.05, "translate": [0, 0.4, 0]}]
        ball = {"type": "sphere", "center": [0.2, -0.2, 0.2], "radius": 0.1, "keys": keys}
        frames = self.frames(self.scene(SQUARE, colliders=[ball], gravity=[0, 0, 0]))
        self.assert_near(frames[-1][12], frames[0][12])

    def test_listed_contacts_bear_the_weight(self) -> None:
        colliders = [{"type": "plane", "point": [0, -5, 0]}, {"type": "plane"}]
        scene = self.scene(SQUARE | {"translate": [0, 0.001, 0]}, colliders=colliders, frames=30)
        contacts = self.report(scene, "--contacts")["contacts"]
        self.assertEqual({(c["cloth"], c["collider"]) for c in contacts}, {(0, 1)})
        self.assertAlmostEqual(sum(c["force"][1] for c in contacts), WEIGHT, delta=0.03 * WEIGHT)


class Resume(CommandTest):
    def busy_scene(self, **keys: Any) -> str:
        pins = [
            {"vertices": [0], "release": 0.05},
            {"vertices": [20], "grab": 0.03, "keys": slide([0, 0, -0.1], 0.3)},
            {"vertices": [4], "release": 0.25, "keys": slide([0, 0.1, 0], 0.3)},
        ]
        ball = {"type": "sphere", "center": [0.2, -0.12, 0.2], "radius": 0.1}
        colliders = [ball | {"keys": slide([0.05, 0, 0], 0.3), "from": 0.02, "until": 0.3}]
        forces = [{"vertices": [24], "force": [0, 0.1, 0], "from": 0.02, "until": 0.2}]
        root = {"keys": [{"time": 0.1}, {"time": 0.1, "translate": [0, 0.02, 0]}]}
        cloth = SQUARE | {"pins": pins, "forces": forces, "root": root}
        return self.scene(cloth, colliders=colliders, frames=20, **keys)

    def test_it_gives_the_bits_of_an_unbroken_run(self) -> None:
        scene = self.busy_scene(gravity_delay=0.04)
        whole = self.frames(scene)
        for stop in (0, 1, 3, 10):
            self.twill("run", scene, "--frames", stop, "--save", "state")
            rest = self.frames(scene, "--frames", 20 - stop, "--resume", "state", "--isa", "scalar")
            self.assertEqual(rest, whole[stop:])

    def test_flags_apply_and_wrong_states_are_refused(self) -> None:
        self.twill("run", self.busy_scene(), "--save", "state")
        self.assertEqual(self.report("s.json", "--resume", "state", "--substeps", 9)["substeps"], 9)
        self.refused(["s.json", "--resume", "state", "--fps", "30"], "state", "60 fps")
        self.refused(["m.obj", "--resume", "state"], "state")
        self.refused(["s.json", "--resume", self.write("cut", self.read("state")[:-9])], "cut")


class Recovery(CommandTest):
    def test_the_report_counts_what_is_held_inside_a_collider(self) -> None:
        ball = {"type": "sphere", "center": [0.2, 0, 0.2], "radius": 0.15}
        held = SQUARE | {"pins": [{"vertices": [0, 6, 7, 8, 11, 12, 13, 16, 17, 18]}]}
        self.assertGreaterEqual(
            self.report(self.scene(held, colliders=[ball]))["cloths"][0]["pierced"], 9
        )
        self.assertEqual(self.report(self.scene(held))["cloths"][0]["pierced"], 0)

    def test_the_layer_order_says_which_tube_ends_outside(self) -> None:
        def tube(wide: float, deep: float) -> str:
            angles = [2 * math.pi * (n + 0.3) / 24 for n in range(24)]
            lines = [
                f"v {wide * math.cos(a)} {y / 40} {deep * math.sin(a)}"
                for y in range(5)
                for a in angles
            ]
            quads = ((j + i, j + (i + 1) % 24) for j in range(1, 97, 24) for i in range(24))
            return "\n".join(lines + [f"f {a} {b} {b + 24} {a + 24}" for a, b in quads])

        fabric = {"stretch": 50, "bend": 1e-6}
        tubes = [self.write("a.obj", tube(0.103, 0.097)), self.write("b.obj", tube(0.097, 0.103))]
        for orders in ((1, 2), (2, 1)):
            cloths = [
                {
                    "mesh": name,
                    "layer_order": order,
                    "self_contact": True,
                    "fabric": fabric,
                    "linear_damping": 5,
                }
                for name, order in zip(tubes, orders, strict=True)
            ]
            last = self.frames(self.scene(cloths=cloths, gravity=[0, 0, 0], frames=60))[-1]
            a, b = (
                sum(math.hypot(x, z) for x, _, z in half) / 120 for half in (last[:120], last[120:])
            )
            self.assertGreater((a - b) * (orders[0] - orders[1]), 0.001)


class Pops(CommandTest):
    def test_a_cloth_is_carried_through_a_pop_unless_that_is_off(self) -> None:
        keys = [{"time": 0.05}, {"time": 0.0501, "translate": [3, 0, 0]}]
        cloth = SQUARE | {"pins": [{"vertices": [0, 4], "keys": keys}]}
        limits: list[Json] = [{}, {"pop_distance": 0}, {"pop_distance": 4}]
        for limit, pops in zip(limits, (1, 0, 0), strict=True):
            with self.subTest(limit):
                self.assertEqual(self.report(self.scene(cloth | limit))["cloths"][0]["pops"], pops)

    def test_a_collider_sweeps_only_if_it_does_not_pop(self) -> None:
        keys = [{"time": 0.05}, {"time": 0.0501, "translate": [0, 2, 0]}]
        ball = {"type": "sphere", "center": [0.2, -1, 0.2], "radius": 0.2, "keys": keys}

        def moved(collider: Json) -> float:
            frames = self.frames(self.scene(SQUARE, colliders=[collider], gravity=[0, 0, 0]))
            return max(map(math.dist, frames[0], frames[-1]))

        self.assertLess(moved(ball), 1e-6)
        self.assertGreater(moved(ball | {"pop_distance": 0}), 0.1)

    def test_a_frame_past_the_longest_step_is_cut_short(self) -> None:
        for seconds in (1, 2):
            longest: Json = {"longest_step": 2} if seconds == 2 else {}
            scene = self.scene(SQUARE, fps=0.5, frames=1, solver={"substeps": 200}, **longest)
            self.assertAlmostEqual(self.frames(scene)[1][0][1] / seconds**2, -9.81 / 2, delta=0.05)
            self.assertEqual(len(self.report(scene)["warnings"]), 2 - seconds)


class Format(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("m.obj", EVERY_KEY.with_name("m.obj").read_bytes())
        self.schema = json.loads((ROOT / "docs/scene.schema.json").read_text())

    def test_version_1_keeps_its_meaning(self) -> None:
        frames = self.frames(EVERY_KEY, "--report", "r.json")
        report = json.loads(self.read("r.json"))
        self.assertEqual((len(frames), len(frames[0])), (4, 4 + 7 * 5))
        self.assertEqual([report[k] for k in ("substeps", "iterations", "time")], [2, 3, 0.1])
        self.assertEqual([c["type"] for c in report["colliders"]], SHAPES)
        self.assertAlmostEqual(report["cloths"][0]["mass"], 0.15 * 0.25 * math.sqrt(1.25), 6)
        self.assertAlmostEqual(report["cloths"][1]["area"], 1, 5)
        self.assert_near(frames[0][1], (0.5, 1, 0))
        self.assert_near(frames[0][-1], (3, 0, 1))

    def test_the_reader_the_schema_and_the_manual_have_the_same_keys(self) -> None:
        def objects(value: Any) -> Iterator[Json]:
            if isinstance(value, dict):
                yield value
                value = list(value.values())
            for item in value if isinstance(value, list) else []:
                yield from objects(item)

        read = set()
        for scene in (json.loads(path.read_text()) for path in [EVERY_KEY, *LATER_KEYS]):
            for item in list(objects(scene)):
                item["?"] = 0
                done = self.twill("run", self.write("s.json", json.dumps(scene)), status=1)
                read.add(frozenset(done.stderr.strip().split("are: ")[1].split(", ")))
                del item["?"]
        described = {frozenset(o["properties"]) for o in objects(self.schema) if "properties" in o}
        self.assertEqual(read, described)
        manual = set(re.findall(r"`([$\w]+)`", (ROOT / "docs/scenes.md").read_text()))
        self.assertEqual(set().union(*read) - manual, set())

    @unittest.skipUnless(jsonschema, "needs the jsonschema package")
    def test_the_schema_accepts_sound_scenes_and_no_typo(self) -> None:
        validator = jsonschema.Draft202012Validator(self.schema)
        validator.check_schema(self.schema)
        for path in [EVERY_KEY, *LATER_KEYS, *(ROOT / "examples/scenes").glob("*.json")]:
            validator.validate(json.loads(path.read_text()))
        self.assertFalse(validator.is_valid({"cloths": [{"mesh": "m.obj", "fabirc": "silk"}]}))
