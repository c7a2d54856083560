"""Firmware images, and a board in QEMU with its UART on a pipe."""

import functools
import os
import select
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RUN = os.environ.get("TINTYPE_RUN_BOARD", ROOT / "examples/firmware/run")
VENDOR_FILES = {"microbit": "nrf51.svd", "stm32f405": "STM32F405.svd", "hifive1": "e310x.svd"}
BOARDS = list(VENDOR_FILES)
SMALL_BOARDS = ["microbit", "hifive1"]
PROMPT = b">>> "
RAW_BANNER = b"raw REPL; CTRL-B to exit\r\n>"

os.environ["CARGO_TERM_QUIET"] = "true"


@dataclass(frozen=True)
class Image:
    """One build of the firmware: `variant` is full, lean or core."""

    board: str
    variant: str = "full"
    vendor_map: bool = False
    map_file: str | None = None

    def __str__(self) -> str:
        return f"{self.board} {self.variant}" + (" with the vendor's map" if self.vendor_map else "")

    def command(self, *options: str) -> list[str]:
        variant = [] if self.variant == "full" else [f"--{self.variant}"]
        svd = [str(Path(os.environ["TINTYPE_SVD_DIR"], VENDOR_FILES[self.board]))] if self.vendor_map else []
        if self.map_file:
            svd = [str(HERE / self.map_file)]
        return [str(RUN), *variant, *options, self.board, *svd]


def have_vendor_files() -> bool:
    return "TINTYPE_SVD_DIR" in os.environ


def script(name: str) -> str:
    return (HERE / "scripts" / f"{name}.py").read_text()


@functools.cache
def build(image: Image) -> Path:
    """Builds the image, and returns its ELF file."""
    return Path(subprocess.check_output(image.command("--elf"), text=True).strip())


def sizes(elf: Path) -> tuple[int, int]:
    """Bytes of flash (text and data) and of static RAM (data and bss, without heap and stack)."""
    text, data = map(int, subprocess.check_output(["size", elf], text=True).splitlines()[1].split()[:2])
    sections = [line.split() for line in subprocess.check_output(["size", "-A", elf], text=True).splitlines()]
    return text + data, sum(int(row[1]) for row in sections if row and row[0] in (".data", ".bss", ".uninit"))


class ScriptError(Exception):
    """A script ended with this traceback."""


class Link:
    """A conversation over two file descriptors."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming, self.outgoing = incoming, outgoing
        self.pending = b""

    def send(self, data: bytes) -> None:
        while data:
            data = data[os.write(self.outgoing, data) :]

    def until(self, marker: bytes, seconds: float = 60) -> bytes:
        """Returns the output before `marker`, and consumes both."""
        deadline = time.monotonic() + seconds
        while marker not in self.pending:
            ready = select.select([self.incoming], [], [], max(0, deadline - time.monotonic()))[0]
            chunk = os.read(self.incoming, 65536) if ready else b""
            if not chunk:
                raise TimeoutError(f"no {marker!r}; the last output was {self.pending[-400:]!r}")
            self.pending += chunk
        before, _, self.pending = self.pending.partition(marker)
        return before


class Board(Link):
    """A running image, with its UART on pipes or on `port`. Use it in a `with` statement."""

    def __init__(self, image: Image, port: int = subprocess.PIPE) -> None:
        build(image)
        self.process = subprocess.Popen(image.command(), stdin=port, stdout=port)
        super().__init__(
            *(end.fileno() if end else port for end in (self.process.stdout, self.process.stdin))
        )
        self.raw = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.kill()

    def type(self, keys: bytes) -> str:
        """Types at the ordinary console, and returns all that comes before the next prompt."""
        self.send(keys)
        return as_text(self.until(PROMPT))

    def start(self, source: str, reset: bool = True) -> None:
        """Starts a script over the raw REPL."""
        if not self.raw:
            self.send(b"\r\x01")
            self.until(RAW_BANNER)
            self.raw = True
        if reset:
            self.send(b"\x04")
            self.until(b"soft reboot\r\n" + RAW_BANNER)
        self.send(source.encode() + b"\x04")
        self.until(b"OK")

    def finish(self, seconds: float = 120) -> tuple[str, str]:
        """Waits for the script to end, and returns its output and its error text."""
        return as_text(self.until(b"\x04", seconds)), as_text(self.until(b"\x04>"))

    def run(self, source: str, reset: bool = True) -> str:
        """Runs a script that must succeed, and returns its output."""
        self.start(source, reset)
        output, error = self.finish()
        if error:
            raise ScriptError(output + error)
        return output

    def fail(self, source: str, reset: bool = True) -> str:
        """Runs a script, and returns the last line of its error text."""
        self.start(source, reset)
        return self.finish()[1].rstrip().rpartition("\n")[2]


def as_text(output: bytes) -> str:
    return output.decode(errors="replace").replace("\r\n", "\n")
