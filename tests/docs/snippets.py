"""Checks that each block of C in the given pages stands in an example, which CI builds and runs."""

import re
import sys
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def unindented(code: str) -> str:
    return "\n".join(line.strip() for line in code.strip().splitlines())


def main(pages: list[str]) -> int:
    sources = [unindented(path.read_text()) for path in EXAMPLES.rglob("*.c")]
    stale = 0
    for page in pages:
        text = Path(page).read_text()
        for block in re.finditer(r"^```c\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            if not any(unindented(block[1]) in source for source in sources):
                line = text.count("\n", 0, block.start()) + 1
                print(f"{page}:{line}: this code is in no file under examples/")
                stale += 1
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
