"""The case scripts, run on the boards over the raw REPL."""

import tomllib
import unittest
from pathlib import Path

from board import BOARDS, ROOT, Board, Image, have_vendor_files

CASES = ROOT / "tests/cases"
EXCLUDED: dict[str, str] = tomllib.loads(Path(__file__).with_name("excluded.toml").read_text())


class Cases(unittest.TestCase):
    maxDiff = None

    def check(self, image: Image, scripts: list[Path]) -> None:
        self.assertTrue(scripts)
        with Board(image) as board:
            for script in scripts:
                name = script.relative_to(CASES).with_suffix("").as_posix()
                board.start(script.read_text())
                outcome, expected = board.finish(), (script.with_suffix(".out").read_text(), "")
                with self.subTest(image=str(image), script=name):
                    if name in EXCLUDED:
                        self.assertNotEqual(outcome, expected, "it passes: remove it from excluded.toml")
                    else:
                        self.assertEqual("".join(outcome), "".join(expected))

    def check_board(self, image: Image) -> None:
        self.check(image, sorted((CASES / "boards" / image.board).glob("*.py")))

    def test_board_cases_with_full_and_lean_firmware(self) -> None:
        for board in BOARDS:
            self.check_board(Image(board))
            self.check_board(Image(board, "lean"))

    @unittest.skipUnless(have_vendor_files(), "needs TINTYPE_SVD_DIR, the folder of the vendors' SVD files")
    def test_board_cases_with_the_vendors_maps(self) -> None:
        for board in BOARDS:
            self.check_board(Image(board, vendor_map=True))

    def test_the_language_objects_and_ctypes_on_stm32f405(self) -> None:
        for area in "language", "objects", "ctypes":
            self.check(Image("stm32f405"), sorted((CASES / area).glob("*.py")))

    def test_each_exclusion_names_a_script(self) -> None:
        self.assertEqual([name for name in EXCLUDED if not (CASES / f"{name}.py").exists()], [])
