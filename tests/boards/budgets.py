#!/usr/bin/env python3
"""Print each image's flash, RAM and peak stack, and hold stm32f405 to examples/firmware/budgets.toml."""

import sys
import tomllib

from board import BOARDS, ROOT, Board, Image, build, have_vendor_files, script, sizes

BUDGETS = ROOT / "examples/firmware/budgets.toml"
STACK = "import board\nprint(*board.stack(), board.heap()[2])"
RECURSION = "class A:\n  def __repr__(self): return f'{[self]}'\nprint(A())"


def flash(image: Image) -> int:
    return sizes(build(image))[0]


def figure(image: Image, source: str) -> int:
    with Board(image) as board:
        return int(board.run(source))


def boot_heap(image: Image) -> int:
    return figure(image, "import board\nprint(board.heap()[3])")


def report_images() -> None:
    print("Bytes; peak stack after the board's cases, and after recursing until RecursionError")
    print(f"{'':16}{'flash':>9}{'statics':>9}{'heap':>9}{'stack':>9}{'cases':>9}{'recursion':>10}")
    for image in (Image(board, variant) for board in BOARDS for variant in ("full", "lean")):
        with Board(image) as board:
            for case in sorted((ROOT / "tests/cases/boards" / image.board).glob("*.py")):
                board.run(case.read_text())
            cases = int(board.run(STACK).split()[0])
            board.fail(RECURSION)
            deepest, stack, heap = map(int, board.run(STACK).split())
        columns = "".join(f"{number:9,}" for number in (*sizes(build(image)), heap, stack, cases))
        print(f"{image!s:16}{columns}{deepest:10,}", flush=True)


def measure() -> dict[str, int]:
    full, vendor = Image("stm32f405"), Image("stm32f405", vendor_map=True)
    figures = {
        "full": flash(full),
        "lean": flash(Image("stm32f405", "lean")),
        "core": flash(Image("stm32f405", "core")),
        "boot_heap": boot_heap(full),
        "instance": figure(full, script("instance_size")),
        "path_allocations": figure(full, script("path_allocations")),
    }
    if have_vendor_files():
        statics = sizes(build(vendor))[1] - sizes(build(full))[1]
        figures["map_flash"] = flash(vendor) - figures["full"]
        figures["map_ram"] = statics + boot_heap(vendor) - figures["boot_heap"]
    return figures


def verdict(measured: int | None, target: int, reached: int | None) -> tuple[bool, str]:
    """Whether a row passes, and what to say of it."""
    if measured is None:
        return False, "NOT MEASURED: set TINTYPE_SVD_DIR to the folder that holds STM32F405.svd"
    if measured <= target:
        return (True, "met") if reached is None else (False, "met: remove `reached` from the row")
    if reached is None or measured > reached:
        return False, f"OVER by {measured - (target if reached is None else reached):,}"
    return True, f"MISSED by {measured - target:,}, and held to {reached:,}"


def main() -> int:
    report_images()
    figures, passed = measure(), True
    print(f"\n{'measured':>9}{'target':>9}")
    for name, row in tomllib.loads(BUDGETS.read_text()).items():
        passes, words = verdict(figures.get(name), row["target"], row.get("reached"))
        print(f"{figures.get(name, '-'):>9}{row['target']:>9}  {row['what']}: {words}")
        passed &= passes
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
