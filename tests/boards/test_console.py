"""The console on each board: typing, interrupts, and `mpremote`."""

import os
import pty
import select
import subprocess
import tempfile
import tty
import unittest
from pathlib import Path

from board import BOARDS, PROMPT, Board, Image

IMAGES = [Image(board, variant) for board in BOARDS for variant in ("full", "lean")]

TIMER = """
import board
ticks = []
board.every(2, ticks.append)
while len(ticks) < 5:
    pass
board.every(0, None)
print(ticks[:5])
"""


class Console(unittest.TestCase):
    def test_input_sent_before_boot_or_faster_than_it_runs_is_kept(self) -> None:
        lines = b"".join(b"total = total + len([0 for _ in range(200)]) + %d\r" % n for n in range(100))
        for image in IMAGES:
            with self.subTest(str(image)), Board(image) as board:
                board.send(b"total = 0\r" + lines + b"print('sum', total)\r")
                board.until(b"\nsum ")
                self.assertEqual(board.until(b"\r\n"), b"%d" % (100 * 200 + sum(range(100))))

    def test_a_block_is_edited_completed_and_run(self) -> None:
        for image in IMAGES:
            with self.subTest(str(image)), Board(image) as board:
                board.until(PROMPT)
                board.type(b"def double(x):\r  return x * 3\x7f2\r\r")
                board.send(b"doub\t(1)\x1b[D\x1b[D2\r")
                board.until(b"double(21)")
                board.until(b"\r\n")
                self.assertEqual(board.until(PROMPT), b"42\r\n")

    def test_ctrl_c_stops_a_loop_and_keeps_other_input(self) -> None:
        loops = [b"while True: pass\r\r", b"sum(range(1 << 60))\r"]
        for image in IMAGES:
            with self.subTest(str(image)), Board(image) as board:
                board.until(PROMPT)
                for loop in loops if image.variant == "full" else loops[:1]:
                    self.assertIn("KeyboardInterrupt", board.type(loop + b"len('" + b"x" * 300 + b"\x03"))
                    self.assertTrue(board.type(b"')\r").endswith("\n300\n"))

    def test_a_timer_interrupt_calls_a_script_function(self) -> None:
        for image in IMAGES:
            with self.subTest(str(image)), Board(image) as board:
                self.assertEqual(board.run(TIMER), "[1, 2, 3, 4, 5]\n")
                # The board is idle here, and the callback wakes it.
                board.run("board.every(20, lambda count: print('tick', count))", reset=False)
                board.until(b"tick 3\r\n")

    def test_a_soft_reset_forgets_names_and_stops_the_timer(self) -> None:
        for image in IMAGES:
            with self.subTest(str(image)), Board(image) as board:
                board.run("import board\nboard.every(1, lambda count: None)\nx = 1")
                self.assertEqual(board.fail("for _ in range(200000): pass\nx")[:9], "NameError")

    def test_the_latest_bus_accesses_are_kept(self) -> None:
        source = "import board\nfrom chip import TIM2\nTIM2.ARR = 7\nint(TIM2.ARR)\nprint(board.accesses())"
        with Board(Image("stm32f405")) as board:
            self.assertEqual(
                board.run(source), f"{[(True, 32, 0x4000002C, 7), (False, 32, 0x4000002C, 7)]}\n"
            )

    def test_mpremote_runs_and_executes(self) -> None:
        for name in BOARDS:
            uart, terminal = pty.openpty()
            self.addCleanup(os.close, uart)
            self.addCleanup(os.close, terminal)
            tty.setraw(terminal)
            client = ["mpremote", "connect", os.ttyname(terminal)]
            with self.subTest(name), Board(Image(name), uart), tempfile.TemporaryDirectory() as folder:
                self.assertTrue(select.select([terminal], [], [], 60)[0])
                script = Path(folder, "timer.py")
                script.write_text(TIMER)
                output = subprocess.check_output([*client, "run", str(script)], timeout=60)
                self.assertEqual(output, b"[1, 2, 3, 4, 5]\r\n")
                output = subprocess.check_output([*client, "exec", "print(6 * 7)"], timeout=60)
                self.assertEqual(output, b"42\r\n")
                failed = subprocess.run([*client, "exec", "1 // 0"], timeout=60, capture_output=True)
                self.assertEqual(failed.returncode, 1)
                self.assertIn(b"ZeroDivisionError", failed.stdout + failed.stderr)


class CoreAlone(unittest.TestCase):
    def test_it_drives_a_timer_by_name(self) -> None:
        with Board(Image("stm32f405", "core")) as board:
            self.assertEqual(board.until(b"\r\n"), b"TIM2 counts")
