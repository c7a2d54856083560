"""No script faults or hangs a board, and none leaves anything behind."""

import unittest

from board import BOARDS, PROMPT, SMALL_BOARDS, Board, Image, script

IMAGES = [Image(board, variant) for board in BOARDS for variant in ("full", "lean")]
HEAP_IN_USE = "import board\nprint(board.heap()[0])"

# Each script, with the exceptions that may end it. A 16 KiB board can run out of heap first.
DEEP = ("RecursionError", "MemoryError")
HOSTILE = {
    "x = []\nwhile True: x.append([0] * 9)": ("MemoryError",),
    "x = 'x'\nwhile True: x += x": ("MemoryError",),
    "x = None\nwhile True: x = (x,)": ("MemoryError",),
    "x = {}\nwhile True: x[len(x)] = 0": ("MemoryError",),
    "[0] * (1 << 30)": ("MemoryError",),
    "1 << (1 << 30)": ("MemoryError",),
    "def f(): f()\nf()": ("RecursionError",),
    "class A:\n  def __add__(self, other): return self + other\nA() + 1": ("RecursionError",),
    "class A:\n  def __repr__(self): return f'{[self]}'\nprint(A())": ("RecursionError",),
    "class A:\n  def __getattr__(self, name): return self.x\nA().x": ("RecursionError",),
    "def f():\n  class A:\n    __slots__ = ()\n    f()\nf()": DEEP,
    "x = []\ny = []\nx.append(y)\ny.append(x)\nx == y": ("RecursionError",),
    "(" * 900 + ")" * 900: ("RecursionError", "SyntaxError"),
    "-" * 1500 + "1": ("RecursionError", "SyntaxError"),
    # The compiler has the largest frames. The signs shift where they meet the limit.
    **{
        "x = " + "-(" * shift + "lambda:" * 200 + "1" + ")" * shift: (*DEEP, "SyntaxError")
        for shift in range(6)
    },
    "import mmio\nfrom ctypes import Structure, c_uint32\n"
    "class S(Structure): _fields_ = [('a', c_uint32)]\n"
    "mmio.at(S, 0x70000000).a": ("AccessError", "mmio.AccessError"),
}


class Survival(unittest.TestCase):
    def test_a_hostile_script_ends_in_an_exception_and_leaks_nothing(self) -> None:
        for image in IMAGES:
            with Board(image) as board:
                before = board.run(HEAP_IN_USE)
                for source, exceptions in HOSTILE.items():
                    error = board.fail(source)
                    with self.subTest(image=str(image), source=source[:60]):
                        self.assertIn(error.partition(":")[0], exceptions)
                        self.assertEqual(board.run(HEAP_IN_USE), before)

    def test_a_script_larger_than_the_heap_does_not_start(self) -> None:
        for name in SMALL_BOARDS:
            with self.subTest(name), Board(Image(name, "lean")) as board:
                board.start("print('started')\n" + "#" * 12_000)
                self.assertEqual(board.finish(), ("", "MemoryError\n"))

    def test_the_deepest_frame_can_still_do_costly_things(self) -> None:
        for image in IMAGES:
            with self.subTest(str(image)), Board(image) as board:
                peak, size = map(int, board.run(script("deepest")).split())
                self.assertGreater(size - peak, 128, "an interrupt handler needs room too")

    def test_a_full_heap_can_be_emptied_from_the_console(self) -> None:
        for image in IMAGES:
            with self.subTest(str(image)), Board(image) as board:
                board.until(PROMPT)
                for _ in range(2):
                    board.type(b"x = None\r")
                    self.assertIn("MemoryError", board.type(b"while True: x = (x,)\r\r"))
                    self.assertNotIn("Error", board.type(b"del x\r"))
                    self.assertTrue(board.type(b"len([0] * 200)\r").endswith("\n200\n"))

    def test_a_step_budget_ends_a_script_that_catches_everything(self) -> None:
        stubborn = "while True:\n  try:\n    while True: pass\n  except BaseException: pass"
        for name in BOARDS:
            with self.subTest(name), Board(Image(name)) as board:
                board.run("import board\nboard.limit_steps(10000)")
                self.assertIn("step budget", board.fail(stubborn, reset=False))
                self.assertEqual(board.run("print(sum(range(100)))", reset=False), "4950\n")

    def test_a_bus_fault_is_an_access_error(self) -> None:
        """These maps have a window at an address where QEMU has no device."""
        for name in BOARDS:
            with self.subTest(name), Board(Image(name, "lean", map_file="absent.svd")) as board:
                for access in "ABSENT.WORD", "ABSENT.WORD = 1", "ABSENT.BYTE", "ABSENT.BYTE = 1":
                    self.assertRegex(
                        board.fail(f"from chip import ABSENT\n{access}"), "AccessError.*bus fault"
                    )

    def test_100_000_mixed_operations_do_not_grow_a_16_kib_heap(self) -> None:
        for image in IMAGES:
            if image.board in SMALL_BOARDS:
                with self.subTest(str(image)), Board(image) as board:
                    # The pieces are compiled one by one, as a heap this small requires.
                    for piece in script("churn").split("\n\n\n")[1:]:
                        board.run(piece, reset=False)
                    churn = "churn({})\ngc.collect()\nprint(board.heap()[0])"
                    warm, *later = (int(board.run(churn.format(seed), reset=False)) for seed in range(6))
                    self.assertLessEqual(max(later), warm)
