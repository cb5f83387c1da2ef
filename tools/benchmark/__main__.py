"""Runs aref beside Triton 3.9 and mlir-opt-22, and prints the ratios as Markdown.

    python3 tools/benchmark [--kernels FOLDER] [SECTION ...]

It needs x86-64 Linux, GNU time and mlir-opt-22. Triton's wheel is installed on first use.
"""

import argparse
import csv
import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import checking
import inputs
import interpreter
import measure
import specialization
import standard_passes
from measure import AREF_OPT, TRITON_OPT

Row = list[str]
ONE_THREAD = "--mlir-disable-threading"
LOWER = "--nvws-lower-aref"
RELEASE = "--triton-version=3.9"
UNREGISTERED = "--allow-unregistered-dialect"


@dataclass
class Bench:
    kernels: Path
    scratch: Path

    @property
    def attention(self) -> Path:
        return self.kernels / "attn_causal.in.mlir"

    def functions(self, count: int) -> str:
        return inputs.functions(count, measure.output([AREF_OPT, str(self.attention)]).decode())

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def stage_counts(self) -> dict[str, int]:
        """From the folder's num-stages.tsv, if it has one."""
        table = self.kernels / "num-stages.tsv"
        rows = csv.reader(table.read_text().splitlines() if table.exists() else [], delimiter="\t")
        return {name.partition(".")[0]: int(stages) for name, stages in rows if stages.isdigit()}


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:.{2 if seconds < 0.01 else 0}f} ms"


def compared(work: str, peer: float, ours: float, *, show: Callable[[float], str] = ms) -> Row:
    return [work, show(peer), show(ours), f"{peer / ours:.1f}x"]


def compared_memory(work: str, peer: list[str], ours: list[str]) -> Row:
    peaks = (measure.peak_megabytes(peer), measure.peak_megabytes(ours))
    return compared(f"{work}, peak memory", *peaks, show=lambda megabytes: f"{megabytes:.0f} MB")


def kernels(bench: Bench) -> Iterator[Row]:
    yield ["Parse, lower and print, in process", "Triton", "aref", "Ratio"]
    ratios, stage_counts = [], bench.stage_counts()
    for path in sorted(bench.kernels.glob("*.in.mlir")):
        name = path.name.partition(".")[0]
        option = f"num-stages={stage_counts.get(name, 3)}"
        flag = f"{LOWER}={option}"
        measure.check_same_output([AREF_OPT, RELEASE, str(path), flag], [*TRITON_OPT, str(path), flag])
        peer = measure.triton_in_process(path, flag, 31)
        ours = measure.aref_in_process(path, f"nvws-lower-aref{{{option}}}", 301)
        ratios.append(peer / ours)
        yield compared(name, peer, ours)
    yield [f"geometric mean of {len(ratios)}", "", "", f"{statistics.geometric_mean(ratios):.1f}x"]


def process(bench: Bench) -> Iterator[Row]:
    yield ["Whole process", "Peer", "aref", "Ratio"]
    peer = measure.triton_in_process(bench.attention, LOWER, 51)
    lowering = [AREF_OPT, str(bench.attention), LOWER]
    starting = [AREF_OPT, str(bench.write("empty.mlir", ""))]
    ours, one_thread, started, floor = measure.whole_processes(
        [lowering, [*lowering, ONE_THREAD], starting, [measure.EMPTY_PROGRAM]], 501
    )
    yield compared("attn_causal, against Triton in process", peer, ours)
    yield compared(f"attn_causal, against aref with {ONE_THREAD}", one_thread, ours)
    yield ["empty file, against an empty Rust program", ms(floor), ms(started), f"+{ms(started - floor)}"]


def large(bench: Bench) -> Iterator[Row]:
    yield ["Large inputs", "Peer", "aref", "Ratio"]
    path = bench.write("functions.mlir", bench.functions(400))
    ours, peer = [AREF_OPT, str(path), LOWER], [*TRITON_OPT, str(path), LOWER]
    measure.check_same_output(ours, peer)
    one_thread, all_threads = measure.whole_processes([[*ours, ONE_THREAD], ours], 25)
    yield compared("400 functions, against Triton in process", measure.triton_in_process(path, LOWER, 1), one_thread)
    yield compared_memory("400 functions", peer, [*ours, ONE_THREAD])
    yield compared("400 functions, all cores against one", one_thread, all_threads)

    arguments = [str(bench.write("arith.mlir", inputs.arith(200_000))), "--cse", UNREGISTERED]
    ours, peer = [AREF_OPT, *arguments, ONE_THREAD], ["mlir-opt-22", *arguments]
    measure.check_same_output(ours, peer)
    yield compared("200,000 ops with --cse, against mlir-opt-22", *measure.whole_processes([peer, ours], 5))
    yield compared_memory("200,000 ops", peer, ours)


def passes(bench: Bench) -> Iterator[Row]:
    yield ["Standard passes on 200,000 ops", "mlir-opt-22", "aref", "Ratio"]
    for work, peer, ours in standard_passes.timings(bench.write):
        yield compared(work, peer, ours)


def scaling(bench: Bench) -> Iterator[Row]:
    def file(grow: Callable[[int], str]) -> Callable[[int], list[str]]:
        return lambda size: [str(bench.write(f"{size}.mlir", grow(size)))]

    def folder(size: int) -> list[str]:
        paths = [bench.write(f"folder{size}/{index}.mlir", bench.attention.read_text()) for index in range(size)]
        return [str(paths[0].parent), f"--output-dir={bench.scratch / 'out'}"]

    dimensions: list[tuple[str, Callable[[int], list[str]], list[int], str]] = [
        ("arefs", file(inputs.arefs), [30, 300, 3000], LOWER),
        ("functions", file(bench.functions), [4, 40, 400], LOWER),
        ("ops in a block", file(inputs.arith), [2000, 20_000, 200_000], "--cse"),
        ("uses of one value", file(inputs.uses), [2000, 20_000, 200_000], "--cse"),
        ("distinct types", file(inputs.types), [1000, 10_000, 100_000], "--cse"),
        ("aliases", file(inputs.aliases), [1000, 10_000, 100_000], "--mlir-print-debuginfo"),
        ("nesting depth", file(inputs.nesting), [25, 250], LOWER),
        ("files in a folder", folder, [4, 40, 400], LOWER),
    ]
    yield ["Ten times the input", "Sizes", "Largest", "Time", "Memory", "Time, detecting", "Memory, detecting"]
    for name, make, sizes, flag in dimensions:
        grown = [[AREF_OPT, *make(size), flag, UNREGISTERED, ONE_THREAD] for size in sizes]
        row = [name, ", ".join(f"{size:,}" for size in sizes)]
        for release in ([RELEASE], []):
            commands = [command + release for command in grown]
            times = measure.whole_processes(commands, 25)
            row += [ms(times[-1])] if release else []
            row += [growth(times), growth([measure.peak_megabytes(command) for command in commands])]
        yield row


def check(bench: Bench) -> Iterator[Row]:
    yield from checking.rows(bench.kernels, bench.scratch)


def execution(bench: Bench) -> Iterator[Row]:
    yield ["Work", "Triton's interpreter", "aref-run", "Ratio"]
    for timing in interpreter.timings():
        yield compared(*timing)


def specializing(bench: Bench) -> Iterator[Row]:
    yield ["Parse, specialise and print, in process", "Triton", "aref", "Ratio"]
    ratios = []
    for name, peer, ours in specialization.timings(bench.kernels, bench.stage_counts()):
        ratios.append(peer / ours)
        yield compared(name, peer, ours)
    yield [f"geometric mean of {len(ratios)}", "", "", f"{statistics.geometric_mean(ratios):.1f}x"]
    paths = [bench.write(f"loop{ops}.mlir", specialization.long_loop(ops)) for ops in (120, 1200, 12_000)]
    times = [measure.aref_in_process(path, specialization.PASS, 7) for path in paths]
    yield ["120, 1,200 and 12,000 ops in a loop", "", ms(times[-1]), growth(times)]


def growth(costs: list[float]) -> str:
    return ", ".join(f"{larger / smaller:.1f}x" for smaller, larger in zip(costs, costs[1:], strict=False))


def main() -> None:
    everything = (kernels, process, large, passes, scaling, execution, specializing, check)
    sections = {section.__name__: section for section in everything}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(sections)}; all by default")
    parser.add_argument(
        "--kernels",
        type=Path,
        default=measure.ROOT / "tests" / "corpus" / "3.9",
        help="a folder of Triton 3.9 *.in.mlir files, attn_causal among them",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(sections):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    measure.build()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sections or sections:
            for index, row in enumerate(sections[name](Bench(arguments.kernels, Path(scratch)))):
                print(f"| {' | '.join(row)} |" + ("" if index else "\n" + "|---" * len(row) + "|"), flush=True)
            print()


if __name__ == "__main__":
    main()
