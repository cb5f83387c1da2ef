"""Compares aref-opt with Triton's own passes on seeded random programs, locations included.

    python3 tools/differential --count 2000

Every program that does not match is kept, with both outputs and its flags, in the --keep folder.
The exit status is 1 if there was a mismatch, or a program that only we refuse, crash on or spoil.
"""

import argparse
import multiprocessing
import random
import sys
import tempfile
from collections import Counter
from enum import Enum
from functools import partial
from pathlib import Path

from partitioned import partitioned
from runners import Ending, Run, Triton, run_aref
from structured import branches, captures, indexed
from writer import Program

RELEASES = ("3.4", "3.6", "3.7", "3.8", "3.9")


class Outcome(Enum):
    MATCH = "match"
    ONLY_WE_LOWER = "Triton aborts, we lower"
    THEIRS_IS_UNUSABLE = "Triton rejects its output, not ours"
    BOTH_ARE_UNUSABLE = "Triton rejects both outputs"
    BOTH_REFUSE = "both refuse"
    MISMATCH = "mismatch"
    ONLY_WE_REFUSE = "only we refuse"
    OURS_IS_UNUSABLE = "Triton rejects our output"
    WE_CRASH = "we crash"


FAILURES = (Outcome.MISMATCH, Outcome.ONLY_WE_REFUSE, Outcome.OURS_IS_UNUSABLE, Outcome.WE_CRASH)


def generate(release: str, seed: int) -> Program:
    rng = random.Random(f"{release}/{seed}")
    arefs = indexed if release == "3.4" else partitioned
    return rng.choices((arefs, captures, branches), weights=(80, 15, 5))[0](rng, release)


def judge(triton: Triton, binary: Path, program: Program, path: Path) -> tuple[Outcome, dict[str, Run]]:
    """The outcome, and the runs that led to it."""
    runs = {"triton": triton.run(path, program.passes), "aref": run_aref(binary, triton.release, path, program.passes)}
    theirs, ours = runs.values()
    if ours.ending is Ending.ABORTED:
        return Outcome.WE_CRASH, runs
    if ours.ending is Ending.REFUSED:
        return Outcome.ONLY_WE_REFUSE if theirs.ending is Ending.LOWERED else Outcome.BOTH_REFUSE, runs
    if theirs.ending is Ending.LOWERED:
        if ours.output == theirs.output:
            return Outcome.MATCH, runs
        runs["triton-next"] = triton.run(path, program.passes + program.next_passes)
        if runs["triton-next"].ending is Ending.LOWERED:
            return Outcome.MISMATCH, runs

    # With nothing to compare with, Triton must at least take our output further.
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as lowered:
        lowered.write(run_aref(binary, triton.release, path, (*program.passes, "--print-implicit-terminators")).output)
        lowered.flush()
        runs["aref-next"] = triton.run(Path(lowered.name), program.next_passes)
    if runs["aref-next"].ending is not Ending.LOWERED:
        return Outcome.BOTH_ARE_UNUSABLE if theirs.ending is Ending.LOWERED else Outcome.OURS_IS_UNUSABLE, runs
    return Outcome.THEIRS_IS_UNUSABLE if theirs.ending is Ending.LOWERED else Outcome.ONLY_WE_LOWER, runs


def compare(binary: Path, keep: Path, release: str, seeds: range) -> Counter[Outcome]:
    triton = Triton(release)
    counts: Counter[Outcome] = Counter()
    for seed in seeds:
        program, path = generate(release, seed), keep / f"{release}-{seed}.mlir"
        path.write_text(f"// --triton-version={release} {' '.join(program.passes)}\n{program.text}")
        outcome, runs = judge(triton, binary, program, path)
        counts[outcome] += 1
        if outcome is Outcome.MATCH:
            path.unlink()
            continue
        for name, run in runs.items():
            path.with_suffix(f".{name}").write_text(run.output if run.ending is Ending.LOWERED else run.errors)
        if outcome in FAILURES:
            print(f"{outcome.value}: {path}", flush=True)
    return counts


def print_table(counts: dict[str, Counter[Outcome]]) -> None:
    columns = {**counts, "all": sum(counts.values(), Counter[Outcome]())}
    print(f"{'':36}" + "".join(f"{name:>7}" for name in columns))
    for outcome in Outcome:
        print(f"{outcome.value:36}" + "".join(f"{column[outcome]:7}" for column in columns.values()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=200, help="programs in all, shared among the releases")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--release", action="append", choices=RELEASES, help="may be repeated; default: all")
    parser.add_argument("--bin", type=Path, default=Path("target/release/aref-opt"), help="the aref-opt to test")
    parser.add_argument("--keep", type=Path, default=Path("target/differential"), help="where programs are kept")
    parser.add_argument("--jobs", type=int, default=2, help="releases compared at once")
    args = parser.parse_args()
    if not args.bin.is_file():
        parser.error(f"{args.bin} is missing: run `cargo build --release`, or name another with --bin")

    releases = list(dict.fromkeys(args.release or RELEASES))
    seeds = [
        range(args.seed, args.seed + len(range(index, args.count, len(releases)))) for index in range(len(releases))
    ]
    args.keep.mkdir(parents=True, exist_ok=True)
    # A process can load one Triton only, so each release gets a new one.
    context = multiprocessing.get_context("fork")
    with context.Pool(args.jobs, maxtasksperchild=1) as pool:
        results = pool.starmap(partial(compare, args.bin, args.keep), zip(releases, seeds, strict=True), chunksize=1)
    print_table(dict(zip(releases, results, strict=True)))
    return int(any(counts[outcome] for counts in results for outcome in FAILURES))


if __name__ == "__main__":
    sys.exit(main())
