"""The drape error that the README quotes."""

import json
import math
import re

from support import ROOT, CommandTest

# Measured by Petrak, Mahnić Naglić, Rogale and Geršak (2021), Materials 14:6259, CC BY 4.0.
MEASURED = {
    "density=0.1352,stretch=8915/2515,shear=23,bend=4.5e-6/1.9e-6": 0.222,
    "cotton": 0.319,
    "wool": 0.647,
}


class Drape(CommandTest):
    def error(self, quality: str) -> float:
        squares = 0.0
        for fabric, measured in MEASURED.items():
            flags = ("--quality", quality, "--threads", 1, "--size", "32x24", "--json")
            report = json.loads(self.twill("lab", "drape", "--fabric", fabric, *flags).stdout)
            squares += (report["coefficient"] - measured) ** 2
        return math.sqrt(squares / len(MEASURED))

    def test_the_error_is_no_more_than_the_readme_says(self) -> None:
        quoted = re.search(r"RMS error of (0\.\d+)", (ROOT / "README.md").read_text())
        assert quoted
        for quality in ("default", "accurate"):
            with self.subTest(quality):
                self.assertLessEqual(round(self.error(quality), 3), float(quoted[1]))
