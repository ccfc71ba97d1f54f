"""Writes small glTF files, and reads the GLB files that the command writes."""

import json
import struct
import zlib
from collections.abc import Sequence
from typing import Any

from support import Json

CODES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
UNITS = {"b": 127, "B": 255, "h": 32767, "H": 65535}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
Rows = Sequence[Sequence[float]]

SQUARE: Rows = [(0, 0, 0), (1, 0, 0), (0, 0, 1), (1, 0, 1)]
CORNERS = [2, 3, 0, 0, 3, 1]  # first used out of order, so that renumbering shows


class Gltf:
    """A unit square on node 0, to which a test adds one feature."""

    def __init__(self) -> None:
        self.binary = bytearray()
        self.json: Json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.attributes: Json = {"POSITION": self.array(SQUARE)}
        indices = self.array([[n] for n in CORNERS], "H", padded=False)
        self.primitive: Json = {"attributes": self.attributes, "indices": indices}
        self.nodes: list[Json] = [{"name": "Cloth", "mesh": 0}]
        self.roots = [0]
        self.json |= {"nodes": self.nodes, "scenes": [{"nodes": self.roots}], "scene": 0}
        self.json["meshes"] = [{"primitives": [self.primitive]}]

    def add(self, name: str, item: Any) -> int:
        self.json.setdefault(name, []).append(item)
        return len(self.json[name]) - 1

    def view(self, data: bytes, **keys: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view | keys)

    def array(self, rows: Rows, code: str = "f", unit: bool = False, padded: bool = True) -> int:
        """With `unit`, integers are normalised."""
        width, scale = len(rows[0]), UNITS.get(code, 1) if unit else 1
        stored = [[x if code == "f" else round(x * scale) for x in row] for row in rows]
        size = struct.calcsize(f"<{width}{code}")
        padding = -size % 4 if padded else 0
        data = b"".join(struct.pack(f"<{width}{code}{padding}x", *row) for row in stored)
        accessor = {
            "bufferView": self.view(data, **({"byteStride": size + padding} if padding else {})),
            "componentType": CODES[code],
            "normalized": scale != 1,
            "count": len(rows),
            "type": TYPES[width],
            "min": [min(column) for column in zip(*stored, strict=True)],
            "max": [max(column) for column in zip(*stored, strict=True)],
        }
        return self.add("accessors", accessor)

    def sparse(self, base: Json, changes: dict[int, Sequence[float]]) -> int:
        values = b"".join(struct.pack("<3f", *row) for row in changes.values())
        indices = {"bufferView": self.view(bytes(changes)), "componentType": CODES["B"]}
        sparse = {"count": len(changes), "indices": indices}
        sparse["values"] = {"bufferView": self.view(values)}
        plain = {"componentType": CODES["f"], "count": 4, "type": "VEC3"}
        return self.add("accessors", plain | base | {"sparse": sparse})

    def root(self, **node: Any) -> int:
        self.roots.append(self.add("nodes", node))
        return self.roots[-1]

    def animate(
        self,
        node: int,
        path: str,
        times: list[float],
        values: Rows,
        how: str = "LINEAR",
        code: str = "f",
    ) -> None:
        move = self.json.setdefault(
            "animations", [{"name": "Move", "channels": [], "samplers": []}]
        )[0]
        move["channels"].append(
            {"sampler": len(move["samplers"]), "target": {"node": node, "path": path}}
        )
        move["samplers"].append(
            {
                "input": self.array([[t] for t in times]),
                "output": self.array(values, code, unit=True, padded=False),
                "interpolation": how,
            }
        )

    def require(self, extension: str) -> None:
        self.add("extensionsUsed", extension)
        self.add("extensionsRequired", extension)

    def texture(self, image: Json | None = None) -> None:
        """Gives the square UVs and a material with a picture."""
        self.attributes["TEXCOORD_0"] = self.array([(2 * x + 1, z / 2) for x, _, z in SQUARE])
        self.add("images", image or {"bufferView": self.view(picture()), "mimeType": "image/png"})
        self.add("textures", {"source": 0, "sampler": self.add("samplers", {"magFilter": 9728})})
        shading = {"baseColorTexture": {"index": 0}, "roughnessFactor": 0.25}
        self.primitive["material"] = self.add(
            "materials", {"name": "Tartan", "pbrMetallicRoughness": shading}
        )

    def text(self, uri: str) -> str:
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.binary), "uri": uri}]})

    def glb(self) -> bytes:
        text = json.dumps({"buffers": [{"byteLength": len(self.binary)}]} | self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def picture() -> bytes:
    """A PNG of one red pixel."""
    chunks = [
        b"IHDR" + struct.pack(">II5B", 1, 1, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"\0\xff\0\0"),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


class Written:
    """A GLB whose accessors are tightly packed."""

    def __init__(self, data: bytes) -> None:
        (length,) = struct.unpack_from("<I", data, 12)
        self.json: Json = json.loads(data[20 : 20 + length])
        self.binary = data[28 + length :]

    def view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        return self.binary[view["byteOffset"] :][: view["byteLength"]]

    def rows(self, index: int) -> list[tuple[float, ...]]:
        accessor = self.json["accessors"][index]
        code = next(c for c, number in CODES.items() if number == accessor["componentType"])
        width = next(w for w, name in TYPES.items() if name == accessor["type"])
        return list(struct.iter_unpack(f"<{width}{code}", self.view(accessor["bufferView"])))
