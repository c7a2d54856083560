#!/usr/bin/env python3
"""Break an image's flash down by Rust module, or list its largest symbols.

    flash_map.py $(./run --elf stm32f405) [--depth 3] [--symbols tintype_core::ctypes]

A function that the compiler inlined counts for its caller. Literals and most tables have no symbol.
"""

import argparse
import re
import subprocess
from collections import Counter
from pathlib import Path


def flash_size(elf: Path) -> int:
    text, data = subprocess.check_output(["size", elf], text=True).splitlines()[1].split()[:2]
    return int(text) + int(data)


def symbols(elf: Path) -> list[tuple[int, str]]:
    """The size and name of each thing in flash, once, whatever its aliases."""
    listing = subprocess.check_output(["nm", "--print-size", "--demangle", elf], text=True)
    rows = re.findall(r"(?m)^(\w+) (\w+) [tTrRdDwW] (.*)$", listing)
    return list({address: (int(size, 16), name) for address, size, name in rows}.values())


def module(symbol: str, depth: int) -> str:
    """The first `depth` parts of the module path that a symbol belongs to."""
    if symbol.startswith("OUTLINED_FUNCTION"):
        return "(shared instruction sequences)"
    path = re.match(r"[<&\[(]*(?:mut |dyn )?((?:\w+::)+)", symbol) or re.search(r"((?:\w+::)+)", symbol)
    if not path:
        return "(start-up and compiler support)"
    parts = [part for part in path[1].split("::") if part.islower()]
    return "::".join(parts[: depth if path[1].startswith("tintype") else 2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("elf", type=Path)
    parser.add_argument("--depth", type=int, default=3, help="parts of the module path to keep")
    parser.add_argument("--symbols", metavar="TEXT", help="list the symbols whose name holds TEXT")
    arguments = parser.parse_args()

    found = symbols(arguments.elf)
    shares: Counter[str] = Counter()
    for size, name in found:
        if arguments.symbols is None:
            shares[module(name, arguments.depth)] += size
        elif arguments.symbols in name:
            shares[name] += size
    if arguments.symbols is None:
        shares["(data without a symbol)"] = flash_size(arguments.elf) - shares.total()
    for name, size in shares.most_common():
        print(f"{size:8,}  {name}")
    print(f"{shares.total():8,}  total")


if __name__ == "__main__":
    main()
