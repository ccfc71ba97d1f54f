"""Rigid bodies in scenes: their keys, what they meet, and the files that show them."""

import itertools
import json
import math
import struct
from collections import Counter
from typing import Any

from support import ROOT, CommandTest, Json

EVERY_KEY = ROOT / "tests/command/later_keys/bodies.json"


def at(n: int, *first: float) -> list[float]:
    return [*first, *[0.0] * n][:n]


def shapes(n: int, size: float) -> list[Json]:
    corners = [[s * size * (i == k) for i in range(n)] for k in range(n) for s in (-1, 1)]
    return [
        {"type": "sphere", "radius": size},
        {"type": "box", "half_size": [size] * n},
        {"type": "capsule", "a": at(n, -size), "b": at(n, size), "radius": size},
        {"type": "hull", "points": corners},
    ]


class BodyTest(CommandTest):
    def bodies(self, bodies: list[Json], n: int = 3, **keys: Any) -> str:
        return self.write("s.json", json.dumps({"dimensions": n, "bodies": bodies} | keys))

    def rows(self, *words: object) -> list[dict[str, float]]:
        self.twill("run", *words, "--threads", 1, "--out", "b.csv")
        header, *lines = self.read("b.csv").decode().splitlines()
        names = header.split(",")
        return [dict(zip(names, map(float, line.split(",")), strict=True)) for line in lines]


class Keys(BodyTest):
    def test_a_quaternion_and_an_axial_spin_mean_what_turns_and_a_bivector_do(self) -> None:
        box = {"type": "box", "half_size": [0.1, 0.2, 0.3]}
        first = box | {"turns": [[1, 2, 0.6]], "plane_spin": [3, -2, 1]}
        second = box | {"rotation": [math.sin(0.3), 0, 0, math.cos(0.3)], "spin": [1, 2, 3]}
        a, b = (self.rows(self.bodies([body], frames=10)) for body in (first, second))
        self.assertEqual([row["frame"] for row in a], list(range(11)))
        self.assertAlmostEqual(a[0]["rotation_21"], math.sin(0.6), 6)
        for name, value in a[-1].items():
            self.assertAlmostEqual(value, b[-1][name], 4, name)

    def test_a_joint_reports_its_load_and_when_it_broke(self) -> None:
        weights = [shapes(2, 0.1)[0] | {"mass": 2, "position": [k, 0]} for k in range(2)]
        joints = [
            {"type": "point", "a": k, "anchor": [k, 0.1], "break_force": most}
            for k, most in enumerate((30, 10))
        ]
        strong, weak = self.report(self.bodies(weights, 2, joints=joints, frames=30))["joints"]
        self.assertAlmostEqual(strong["force"][1], 2 * 9.81, delta=0.2)
        self.assertEqual((len(strong["torque"]), strong["broken_at"]), (1, None))
        self.assertLess(weak["broken_at"], 0.1)

    def test_a_fault_is_named(self) -> None:
        ball = shapes(3, 1)[0]
        flat = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
        hinge = {"type": "hinge", "a": 0, "anchor": [0, 0, 0]}
        faults: list[tuple[Json, str]] = [
            ({"bodies": []}, "there are none"),
            ({"dimensions": 7}, "dimensions: it is 7"),
            ({"bodies": [ball | {"position": [0, 0]}]}, "position: it must be a list of 3"),
            ({"bodies": [ball | {"mass": 0}]}, "mass: it is 0"),
            ({"bodies": [ball | {"mass": 1, "density": 1}]}, "not both"),
            ({"bodies": [ball | {"turns": [[1, 1, 2]]}]}, "two different axes"),
            ({"bodies": [ball | {"spin": [0, 0, 1]}], "dimensions": 4}, '"plane_spin"'),
            ({"bodies": [ball, {"type": "hull", "points": flat}]}, "bodies[1]: points lie flat"),
            ({"bodies": [{"type": "compound", "parts": []}]}, "parts: there are none"),
            ({"joints": [hinge | {"b": 1}]}, "there is no body 1"),
            ({"joints": [hinge]}, '"plane" or "axis"'),
            ({"joints": [hinge | {"plane": [[1, 0, 0], [1, 1, 0]]}]}, "perpendicular"),
            ({"slice": {"w": 1}}, "for 4 dimensions"),
            ({"dimensions": 2, "cloths": [{"grid": {}}]}, "cloth needs 3 dimensions"),
            ({"dimensions": 4, "colliders": [{"type": "mesh"}]}, "plane, sphere or box"),
            ({}, "write .csv"),
        ]
        for keys, cause in faults:
            with self.subTest(cause):
                self.refused([self.write("s.json", json.dumps({"bodies": [ball]} | keys))], cause)


class Colliders(BodyTest):
    def test_every_shape_rests_on_a_box_and_a_wall_in_every_dimension(self) -> None:
        for n in (2, 4, 5):
            last = [0.0] * (n - 1) + [1.0]
            wall = {"type": "plane", "normal": last}
            block = {"type": "box", "center": [-v for v in last], "half_size": [9] * (n - 1) + [1]}
            bodies = [
                shape | {"mass": 1, "position": at(n - 1, k) + [0.15]}
                for k, shape in enumerate(shapes(n, 0.1)[:3])
            ]
            for collider in (wall, block):
                gravity = [-10 * v for v in last]
                scene = self.bodies(bodies, n, colliders=[collider], gravity=gravity, frames=40)
                for row in self.rows(scene, "--report", "r.json")[-3:]:
                    self.assertAlmostEqual(row[f"position_{n - 1}"], 0.1, delta=0.002)
                force = json.loads(self.read("r.json"))["colliders"][0]["force"]
                self.assertAlmostEqual(force[n - 1], -30, delta=0.5)

    def test_nothing_tunnels_through_a_mesh_or_a_thin_box(self) -> None:
        grid = {"corner": [-5, 0, -5], "u": [10, 0, 0], "v": [0, 0, 10]}
        walls = [{"type": "mesh", "grid": grid}, {"type": "box", "half_size": [5, 0.001, 5]}]
        for wall, speed in itertools.product(walls, (10, 300)):
            throw = {"velocity": [0, -speed, 0], "turns": [[0, 1, 0.3], [1, 2, 1]]}
            bodies = [
                s | throw | {"position": [k / 2, 2, 0]} for k, s in enumerate(shapes(3, 0.02))
            ]
            rows = self.rows(self.bodies(bodies, colliders=[wall], frames=20))
            self.assertGreater(min(row["position_1"] for row in rows), 0, (wall, speed))

    def test_bodies_that_ricochet_stay_in_a_room(self) -> None:
        walls = ["1 3 7 5", "2 6 8 4", "1 5 6 2", "3 4 8 7", "1 2 4 3", "5 7 8 6"]
        lines = [f"v {k & 1} {k >> 1 & 1} {k >> 2}" for k in range(8)] + [f"f {w}" for w in walls]
        room = {"type": "mesh", "mesh": self.write("room.obj", "\n".join(lines) + "\n")}
        for throw in range(1, 9):
            bodies = [
                shape
                | {
                    "position": [0.2 + 0.2 * (k % 4), 0.3 + 0.2 * (k // 4), 0.5],
                    "velocity": [150 * math.sin(k * step + throw) for step in (1, 2, 3)],
                    "restitution": 0.8 * (k % 3 == 0),
                }
                for k, shape in enumerate(3 * shapes(3, 0.04))
            ]
            for row in self.rows(self.bodies(bodies, colliders=[room], frames=40)):
                self.assertLess(max(abs(row[f"position_{i}"] - 0.5) for i in range(3)), 0.5)
                # All the energy that they start with would take the lightest to under 3 km/s.
                self.assertLess(math.hypot(*(row[f"velocity_{i}"] for i in range(3))), 3000)

    def test_a_box_slides_over_the_seams_of_a_mesh_as_over_a_plane(self) -> None:
        grid = {"corner": [-1, 0, -1], "u": [6, 0, 0], "v": [0, 0, 3], "jitter": 0.2}
        box = {"type": "box", "half_size": [0.2, 0.05, 0.2], "position": [0, 0.05, 0]}
        floor = {"type": "mesh", "grid": grid}
        rows = self.rows(self.bodies([box | {"velocity": [4, 0, 0]}], colliders=[floor], frames=90))
        self.assertAlmostEqual(rows[-1]["position_0"], 16 / (2 * 0.4 * 9.81), delta=0.08)
        self.assertLess(max(abs(row["position_1"] - 0.05) for row in rows), 0.002)


class Surfaces(BodyTest):
    def volume(self, body: Json, n: int, **keys: Any) -> float:
        """Of the OBJ's surface, which must be closed."""
        self.twill("run", self.bodies([body], n, frames=0, **keys), "--out", "b.obj")
        lines = [line.split() for line in self.read("b.obj").decode().splitlines()]
        points = [[float(w) for w in line[1:]] for line in lines if line[0] == "v"]
        faces = [[int(w) - 1 for w in line[1:]] for line in lines if line[0] == "f"]
        sides = Counter((f[k], f[k - 1]) for f in faces for k in range(3))
        self.assertEqual(sides, Counter((b, a) for a, b in sides.elements()))
        return sum(
            a[k] * (b[k - 2] * c[k - 1] - b[k - 1] * c[k - 2]) / 6
            for a, b, c in ([points[v] for v in f] for f in faces)
            for k in range(3)
        )

    def test_the_cuts_of_a_tesseract(self) -> None:
        turns = [[k, 3, math.asin((k + 2) ** -0.5)] for k in range(3)]
        corners = list(itertools.product((-0.5, 0.5), repeat=4))
        cubes: list[Json] = [shapes(4, 0.5)[1], {"type": "hull", "points": corners}]
        for cube in cubes:
            for k, volume in enumerate((1, 2**0.5, 0.75 * 3**0.5, 4 / 3)):
                self.assertAlmostEqual(self.volume(cube | {"turns": turns[:k]}, 4), volume, 4)
            self.assertAlmostEqual(self.volume(cube, 4, slice={"w": 0.5}), 1, 4)
            self.assertEqual(self.volume(cube, 4, slice={"w": 0.6}), 0)

    def test_round_cuts_and_shadows(self) -> None:
        ball = 4 / 3 * math.pi
        slanted = {"type": "capsule", "a": [-9, 0, 0, -9], "b": [9, 0, 0, 9], "radius": 1}
        for volume, expected in (
            (self.volume(shapes(4, 1)[0], 4, slice={"w": 0.6}), ball * 0.8**3),
            (self.volume(slanted, 4), ball * 2**0.5),
            (self.volume(shapes(3, 1)[2], 3), ball + 2 * math.pi),
            (self.volume(shapes(6, 1)[3], 6), 4 / 3),
            (self.volume(shapes(2, 1)[1], 2), 8),
        ):
            self.assertAlmostEqual(volume / expected, 0.985, delta=0.02)

    def test_a_glb_moves_each_body_and_pictures_show_them(self) -> None:
        def nodes(scene: object) -> list[Json]:
            outputs = [w for name in ("b.glb", "b.png", "b.gif") for w in ("--out", name)]
            self.twill("run", scene, *outputs, "--size", "48x48")
            data = self.read("b.glb")
            gltf = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
            moved = {c["target"]["node"] for c in gltf["animations"][0]["channels"]}
            return [n for k, n in enumerate(gltf["nodes"]) if k in moved and n["name"][:3] == "bod"]

        self.assertEqual(len(nodes(EVERY_KEY)), 4)
        pictures = set()
        for shape in shapes(3, 0.1):
            (node,) = nodes(self.bodies([shape | {"position": [1, 2, 3]}], frames=2))
            self.assertEqual(node["translation"], [1, 2, 3])
            pictures.add(self.read("b.png"))
        self.assertEqual(len(pictures), 4)
