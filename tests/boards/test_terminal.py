"""The host's console on a terminal: completion, history and Ctrl-C."""

import os
import pty
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from board import PROMPT, ROOT, Link


class Terminal(unittest.TestCase):
    def open(self, home: str) -> Link:
        subprocess.check_call(["cargo", "build", "--package", "tintype"], cwd=ROOT)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command: list[str | Path] = [
            ROOT / "target/debug/tintype",
            "--trace",
            "--svd",
            ROOT / "examples/firmware/boards/microbit.svd",
        ]
        environment = {"HOME": home, "TERM": "xterm"}
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        os.close(theirs)
        link = Link(ours, ours)
        link.until(PROMPT)
        return link

    def enter(self, link: Link, keys: bytes, answer: bytes) -> bytes:
        """Types a line, and returns what came before the answer."""
        link.send(keys + b"\r")
        before = link.until(answer)
        link.until(PROMPT)
        return before

    def test_completion_history_and_ctrl_c(self) -> None:
        with tempfile.TemporaryDirectory() as home:
            link = self.open(home)
            self.enter(link, b"from chip import GPI\t", b"\n")
            # The trace shows one access: completion made none.
            self.assertNotIn(b"R32", self.enter(link, b"GPI\t.PIN_C\t[4].DI\t", b"R32 0x50000710"))

            link.send(b"while print('go' * 2) or 1:\r")
            link.until(b"... ")
            link.send(b"  while True: pass\r")
            link.until(b"\n")
            link.until(b"... ")
            link.send(b"\r")
            link.until(b"gogo")
            self.process.send_signal(signal.SIGINT)
            link.until(b"KeyboardInterrupt")
            link.until(PROMPT)

            self.enter(link, b"6 * 7", b"42")
            link.send(b"\x04")
            self.assertEqual(self.process.wait(60), 0)
            self.enter(self.open(home), b"\x1b[A", b"42")
