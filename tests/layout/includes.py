"""Checks that includes point only down the list of layers in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ["api", "store", "step", "bodies", "multilevel", "constraints", "collide", "model"]
LAYERS += ["bake", "parallel", "base", "kernels", "twill"]
# These see the library's public headers, and nothing else of it.
CLIENTS = ["cli", "scene"]
# What reads release 1.0's files is reached through this header alone, and only from store/.
FROZEN, DOOR = "store/v1/", "store/v1/v1.h"


def fault(name: str, included: str) -> str | None:
    own, other = name.split("/")[0], included.split("/")[0]
    if own in CLIENTS:
        return None
    if own not in LAYERS or other not in LAYERS:
        return "is in no layer"
    if LAYERS.index(other) < LAYERS.index(own):
        return "points up"
    if included.startswith(FROZEN) and not name.startswith(FROZEN):
        return None if own == "store" and included == DOOR else "is frozen"
    return None


def faults() -> Iterator[str]:
    for base, folder in (ROOT / "src", ROOT / "src"), (ROOT, ROOT / "kernels"):
        for path in sorted(folder.rglob("*.[ch]")):
            name = path.relative_to(base).as_posix()
            client = name.split("/")[0] in CLIENTS
            for included in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
                inner = included.split("/")[0] in LAYERS[:-1] and (
                    (ROOT / "src" / included).exists() or (ROOT / included).exists()
                )
                own = any((ROOT / "src" / c / included).exists() for c in CLIENTS)
                cause = "is private" if client and inner and not own else fault(name, included)
                if cause:
                    yield f"{name}: {included} {cause}"


assert fault("model/cloth.c", "step/step.h") and fault("api/world.c", DOOR)
sys.exit("\n".join(faults()) or 0)
