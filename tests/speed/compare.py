#!/usr/bin/env python3
"""Times Tintype beside the peers on PATH (python3.14, micropython), and prints how many times faster it is.

The suites are board, device, scripts, wide, api, start and growth; with none named, all run.
The first two count instructions, and fail if a row is under its floor in floors.toml. Other names pick rows.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import chart

sys.path.append(str(Path(__file__).resolve().parents[1] / "boards"))
from board import Board, Image

ROOT = Path(__file__).resolve().parents[2]
BENCH = ROOT / "tests/bench"
RELEASE = ROOT / "target/release"
CPYTHON = shutil.which("python3.14")
MICROPYTHON = shutil.which("micropython")
# MicroPython ignores __slots__, has no structure types, and is far behind CPython on very many strings.
CPYTHON_ONLY = {"class_new", "struct_type_new", "structure_fields", "dict_large", "string_building"}
PEER_COUNTS = dict(line.split() for line in (BENCH / "cortex_m3.tsv").read_text().splitlines())

Command = list[str | Path]
Wanted = Callable[[str], bool]


@dataclass
class Row:
    name: str
    ratio: float
    detail: str


def run(command: Command) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return time.perf_counter() - start, done.stdout


def least(trials: dict[str, Callable[[], float]], repeats: int) -> dict[str, float]:
    """The least time of each trial. They take turns, so that a busy spell hits them all."""
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(repeats)]
    return {name: min(times[name] for times in rounds) for name in trials}


def against_best(name: str, seconds: dict[str, float], unit: float, label: str) -> Row:
    ours = seconds.pop("Tintype")
    peer = min(seconds, key=lambda engine: seconds[engine])
    detail = f"{ours / unit:.1f} {label} against {peer}'s {seconds[peer] / unit:.1f}"
    return Row(name, seconds[peer] / ours, detail)


def engines(name: str) -> dict[str, Command]:
    found: dict[str, Command] = {"Tintype": [RELEASE / "tintype", "run"]}
    if CPYTHON:
        found["CPython"] = [CPYTHON]
    if MICROPYTHON and name not in CPYTHON_ONLY:
        found["MicroPython"] = [MICROPYTHON, "-X", "heapsize=512M"]
    return found


def time_script(name: str, sources: dict[str, str], folder: Path) -> Iterator[Row]:
    """Times a script, less the time of an empty one, and checks that it prints what CPython does."""
    commands, outputs = engines(name), {}
    empty = folder / "empty.py"
    empty.touch()

    def trial(engine: str) -> float:
        script = folder / f"{engine}.py"
        script.write_text(sources.get(engine, sources["Tintype"]))
        seconds, outputs[engine] = run([*commands[engine], script])
        return seconds

    if len(commands) > 1:
        whole = least({engine: partial(trial, engine) for engine in commands}, 5)
        idle = least(
            {engine: partial(seconds_of, [*command, empty]) for engine, command in commands.items()}, 3
        )
        if outputs["Tintype"] != outputs.get("CPython", outputs["Tintype"]):
            sys.exit(f"{name}: the output is not CPython's")
        yield against_best(
            name, {engine: max(whole[engine] - idle[engine], 1e-5) for engine in whole}, 1e-3, "ms"
        )


def seconds_of(command: Command) -> float:
    return run(command)[0]


def reported_seconds(command: Command) -> float:
    return float(run(command)[1])


def workloads(directory: Path, wanted: Wanted, folder: Path) -> Iterator[Row]:
    for script in sorted(directory.glob("*.py")):
        twins = {engine: directory / engine.lower() / script.name for engine in ("CPython", "MicroPython")}
        sources = {"Tintype": script.read_text()} | {
            engine: twin.read_text() for engine, twin in twins.items() if twin.exists()
        }
        if wanted(script.stem):
            yield from time_script(script.stem, sources, folder)


def scripts(wanted: Wanted, folder: Path) -> Iterator[Row]:
    return workloads(BENCH, wanted, folder)


def wide(wanted: Wanted, folder: Path) -> Iterator[Row]:
    yield from workloads(BENCH / "wide", wanted, folder)
    function = "def f{0}(a, b={0}):\n  if a < b:\n    return [a + {0}, 'x{0}']\n  a.y = b * 2\n  return a\n"
    if wanted("compile"):
        yield from time_script("compile", {"Tintype": "".join(map(function.format, range(2000)))}, folder)
    files = list(Path(os.environ.get("TINTYPE_SVD_DIR", folder)).glob("*.svd"))
    if wanted("svd") and CPYTHON and files:
        largest = max(files, key=lambda file: file.stat().st_size)
        parse = "import sys, xml.etree.ElementTree as tree; tree.parse(sys.argv[1])"
        trials: dict[str, Callable[[], float]] = {
            "Tintype": partial(seconds_of, [RELEASE / "tintype", "svd", "list", largest]),
            "CPython": partial(seconds_of, [CPYTHON, "-c", parse, largest]),
        }
        yield against_best("svd", least(trials, 5), 1e-3, "ms")


def growth(wanted: Wanted, folder: Path) -> Iterator[Row]:
    """How each wide workload's time grows with its input: a ratio of 1 is linear, and less is worse."""
    for script in sorted((BENCH / "wide").glob("*.py")):
        if wanted(script.stem):
            size, rest = script.read_text().removeprefix("N = ").split("\n", 1)
            sources = {"whole": f"N = {size}\n{rest}", "tenth": f"N = {int(size) // 10}\n{rest}", "idle": ""}
            trials: dict[str, Callable[[], float]] = {}
            for part, source in sources.items():
                (folder / part).write_text(source)
                trials[part] = partial(seconds_of, [RELEASE / "tintype", "run", folder / part])
            seconds = least(trials, 5)
            factor = (seconds["whole"] - seconds["idle"]) / (seconds["tenth"] - seconds["idle"])
            yield Row(script.stem, 10 / factor, f"ten times the input takes {factor:.1f} times as long")


def api(wanted: Wanted, folder: Path) -> Iterator[Row]:
    if not CPYTHON:
        return
    include = run([CPYTHON, "-c", "import sysconfig; print(sysconfig.get_path('include'))"])[1].strip()
    here = Path(__file__).parent
    run(["cc", "-O2", "-shared", "-fPIC", f"-I{include}", here / "capi.c", "-o", folder / "capi.so"])
    commands: dict[str, Command] = {
        "Tintype": [RELEASE / "api_speed"],
        "CPython": [CPYTHON, here / "capi_rows.py", folder],
    }
    counts = {
        name: max(20, int(0.02 / reported_seconds([*commands["CPython"], name, "200"]) * 200))
        for name in filter(wanted, run(commands["CPython"])[1].split())
    }
    # The rows take turns too: one row's are over so soon that a busy spell could cover them all.
    trials: dict[str, Callable[[], float]] = {
        f"{name} {engine}": partial(reported_seconds, [*command, name, str(count)])
        for name, count in counts.items()
        for engine, command in commands.items()
    }
    seconds = least(trials, 60)
    for name, count in counts.items():
        yield against_best(
            name, {engine: seconds[f"{name} {engine}"] for engine in commands}, count * 1e-9, "ns"
        )


def start(wanted: Wanted, folder: Path) -> Iterator[Row]:
    empty = folder / "empty.py"
    empty.touch()
    commands = {
        engine: [*command[: 2 if engine == "Tintype" else 1], empty]
        for engine, command in engines("").items()
    }
    if len(commands) > 1 and wanted("start"):
        trials: dict[str, Callable[[], float]] = {
            engine: partial(seconds_of, command) for engine, command in commands.items()
        }
        yield against_best("start", least(trials, 1000), 1e-6, "µs")


# Under QEMU's `-icount shift=0` this timer ticks once per instruction.
TIMED = """from chip import TIM2
TIM2.ARR = 0xFFFFFFFF
TIM2.CR1.CEN = 1
start = int(TIM2.CNT)
main()
print((int(TIM2.CNT) - start) & 0xFFFFFFFF)
"""


def count_instructions(scripts: Iterable[Path], wanted: Wanted) -> Iterator[Row]:
    """Instructions per operation on stm32f405: the difference between two loop counts leaves set-up out."""
    with Board(Image("stm32f405")) as device:
        for script in (script for script in scripts if wanted(script.stem)):
            source = script.read_text().rpartition("main()")[0] + TIMED
            operations = int(source.partition("ops per iteration: ")[2].partition(";")[0])
            peer = PEER_COUNTS[source.partition("the peer's row: ")[2].partition("\n")[0] or script.stem]
            turns = 20 if script.stem == "bigint_mul" else 1000
            short, long = (
                int(device.run(re.sub(r"^N = \d+", f"N = {count}", source)).split()[-1])
                for count in (turns + 1, 2 * turns + 1)
            )
            ours = (long - short) / turns / operations
            yield Row(script.stem, int(peer) / ours, f"{ours:.0f} instructions against MicroPython's {peer}")


def board(wanted: Wanted, _folder: Path) -> Iterator[Row]:
    return count_instructions((BENCH / f"{name}.py" for name in PEER_COUNTS), wanted)


def device(wanted: Wanted, _folder: Path) -> Iterator[Row]:
    """Registers on the bus. uctypes does the same at any address, so its counts in RAM serve."""
    return count_instructions(sorted((BENCH / "device").glob("*.py")), wanted)


COUNTED = (board, device)
SUITES = {suite.__name__: suite for suite in (*COUNTED, scripts, wide, api, start, growth)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SUITE_OR_ROW")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw the ratios")
    options = parser.parse_args()
    titles = [title for title in SUITES if title in options.names] or list(SUITES)
    rows = set(options.names) - SUITES.keys()
    if any(SUITES[title] not in COUNTED for title in titles):
        build = ["cargo", "build", "--quiet", "--release", "--package=tintype", "--package=tintype-tests"]
        subprocess.run(build, cwd=ROOT, check=True)
    results: dict[str, dict[str, float]] = {}
    for title in titles:
        ratios = results[title] = {}
        with tempfile.TemporaryDirectory() as folder:
            for row in SUITES[title](lambda name: name in rows or not rows, Path(folder)):
                print(f"{title:8}{row.name:18}{row.ratio:6.2f}x  {row.detail}", flush=True)
                ratios[row.name] = row.ratio
        if len(ratios) > 1:
            mean = statistics.geometric_mean(ratios.values())
            print(f"{title:8}geometric mean {mean:.2f}, worst {min(ratios.values()):.2f}")
    if options.chart:
        against_peers = {title: ratios for title, ratios in results.items() if title != "growth"}
        options.chart.write_text(chart.draw(against_peers))
    floors = tomllib.loads((Path(__file__).parent / "floors.toml").read_text())
    counted = [row for suite in COUNTED for row in results.get(suite.__name__, {}).items()]
    under = [name for name, ratio in counted if ratio < floors[name]]
    print(*(f"{name} is under its floor of {floors[name]}x\n" for name in under), sep="", end="")
    return 1 if under else 0


if __name__ == "__main__":
    sys.exit(main())
