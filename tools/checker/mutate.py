"""Breaks sound kernels in small ways, and reports the share of the breaks that aref-check catches.

    python3 tools/checker/mutate.py FOLDER [--survivors]

Each .ttgir file in FOLDER that is ok gives one mutant for each place where a mutation fits.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

VALUE = r"%[\w.#$-]+"
CONSTANT = r"%c(\d+)_i(32|64)\w*"


def drop(pattern: str) -> Callable[[str], str | None]:
    return lambda line: "" if re.match(rf"\s*ttng\.({pattern}) ", line) else None


def scale(pattern: str, change: Callable[[int], int]) -> Callable[[str], str | None]:
    """Changes the number that follows `pattern`."""

    def mutate(line: str) -> str | None:
        found = re.search(rf"{pattern}(\d+)", line)
        return line[: found.start(1)] + str(change(int(found[1]))) + line[found.end(1) :] if found else None

    return mutate


def drop_inline_commit(line: str) -> str | None:
    found = re.search(rf"tc_gen5_mma.*{VALUE}\[({VALUE})\]", line)
    return f"%never = arith.constant false\n{line[: found.start(1)]}%never{line[found.end(1) :]}" if found else None


def flip_phase(line: str) -> str | None:
    found = re.search(rf"wait_barrier {VALUE}, ({VALUE})", line)
    if not found:
        return None
    # Masking first keeps a sign-extended phase in range, so that only its parity is wrong.
    flip = f"%one = arith.constant 1 : i32\n%bit = arith.andi {found[1]}, %one : i32\n"
    return f"{flip}%flipped = arith.xori %bit, %one : i32\n{line[: found.start(1)]}%flipped{line[found.end(1) :]}"


def wrap_early(line: str) -> str | None:
    found = re.search(rf"arith\.(?:cmpi (?:eq|sge),|remsi) {VALUE}, ({CONSTANT})", line)
    if not found or not 2 <= int(found[2]) <= 7:
        return None
    early = f"%early = arith.constant {int(found[2]) - 1} : i{found[3]}\n"
    return f"{early}{line[: found.start(1)]}%early{line[found.end(1) :]}"


MUTATIONS: list[tuple[str, Callable[[str], str | None]]] = [
    ("drop an arrival", drop("arrive_barrier|tc_gen5_commit|barrier_expect")),
    ("drop an arrival", drop_inline_commit),
    ("drop a wait", drop("wait_barrier|async_tma_store_wait")),
    ("flip a phase", flip_phase),
    ("raise a count", scale(rf"(?:init|arrive)_barrier {VALUE}, ", lambda count: count + 1)),
    ("change a byte size", scale(rf"barrier_expect {VALUE}, ", lambda size: size * 2)),
    ("change a byte size", scale(rf"barrier_expect {VALUE}, ", lambda size: size // 2)),
    ("wrap a ring early", wrap_early),
]


@dataclass
class Mutant:
    kernel: Path
    kind: str
    number: int
    line: str
    text: str


def mutants(kernel: Path) -> Iterator[Mutant]:
    lines = kernel.read_text().splitlines()
    for index, line in enumerate(lines):
        for kind, mutate in MUTATIONS:
            if (changed := mutate(line)) is not None:
                yield Mutant(kernel, kind, index + 1, line, "\n".join([*lines[:index], changed, *lines[index + 1 :]]))


def verdicts(command: list[str], folder: Path) -> dict[Path, str]:
    result = subprocess.run([*command, "--format=json", "--no-fixes", str(folder)], capture_output=True, check=False)
    return {Path(entry["file"]): entry["verdict"] for entry in json.loads(result.stdout)["files"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--checker", default="target/release/aref-check")
    parser.add_argument("--survivors", action="store_true", help="list each mutant that is not a fault")
    args, flags = parser.parse_known_args()
    command = [args.checker, *flags]

    sound = [kernel for kernel, verdict in verdicts(command, args.folder).items() if verdict in ("proved", "bounded")]
    made: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    for kernel in sound:
        with tempfile.TemporaryDirectory() as scratch:
            files = {Path(scratch, f"{index}.ttgir"): mutant for index, mutant in enumerate(mutants(kernel))}
            for path, mutant in files.items():
                path.write_text(mutant.text)
            for path, verdict in (verdicts(command, Path(scratch)) if files else {}).items():
                mutant = files[path]
                made[mutant.kind] += 1
                caught[mutant.kind] += verdict == "fault"
                if verdict != "fault" and args.survivors:
                    op = re.split(r" : | loc\(", mutant.line.strip())[0]
                    print(f"{kernel.name}:{mutant.number}\t{mutant.kind}\t{verdict}\t{op}")
    for kind, count in [*made.items(), ("all", made.total())]:
        found = caught.total() if kind == "all" else caught[kind]
        print(f"{kind:20} {found:5} of {count:5} caught ({found / max(count, 1):.1%})")


if __name__ == "__main__":
    main()
