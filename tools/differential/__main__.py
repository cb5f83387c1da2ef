"""Compares aref-opt with Triton's own passes on seeded random programs, locations included.

    python3 tools/differential lowering --count 2000
    python3 tools/differential specialization --count 1000
    python3 tools/differential execution --count 1000

Every program that does not match is kept, with both outputs and its flags, in the --keep folder.
The exit status is 1 if there was a mismatch, or a program that only we refuse, crash on or spoil.
"""

import argparse
import multiprocessing
import sys
from collections import Counter
from enum import Enum
from functools import partial
from pathlib import Path

import execution
import lowering
import specialization

SUITES = {"lowering": lowering, "specialization": specialization, "execution": execution}
BATCH = 125


def print_table(outcomes: type[Enum], counts: dict[str, Counter[Enum]]) -> None:
    columns = {**counts, "all": sum(counts.values(), Counter[Enum]())}
    print(f"{'':44}" + "".join(f"{name:>7}" for name in columns))
    for outcome in outcomes:
        print(f"{outcome.value:44}" + "".join(f"{column[outcome]:7}" for column in columns.values()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite", nargs="?", choices=SUITES, default="lowering", help="default: lowering")
    parser.add_argument("--count", type=int, default=200, help="programs in all, shared among the releases")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--release", action="append", help="may be repeated; default: all")
    parser.add_argument(
        "--bin", type=Path, default=Path("target/release/aref-opt"), help="the aref-opt to test, beside the other tools"
    )
    parser.add_argument("--keep", type=Path, default=Path("target/differential"), help="where programs are kept")
    parser.add_argument("--jobs", type=int, default=2, help="programs compared at once")
    args = parser.parse_args()
    if not args.bin.is_file():
        parser.error(f"{args.bin} is missing: run `cargo build --release`, or name another with --bin")

    suite = SUITES[args.suite]
    releases = list(dict.fromkeys(args.release or suite.RELEASES))
    if not set(releases) <= set(suite.RELEASES):
        parser.error(f"the {args.suite} suite has the releases {', '.join(suite.RELEASES)}")
    batches = []
    for index, release in enumerate(releases):
        seeds = range(args.seed, args.seed + len(range(index, args.count, len(releases))))
        batches += [(release, seeds[start : start + BATCH]) for start in range(0, len(seeds), BATCH)]
    args.keep.mkdir(parents=True, exist_ok=True)
    # A process can load one Triton only, so each batch gets a new one.
    context = multiprocessing.get_context("fork")
    with context.Pool(args.jobs, maxtasksperchild=1) as pool:
        results = pool.starmap(partial(suite.compare, args.bin, args.keep), batches, chunksize=1)
    counts = {release: Counter[Enum]() for release in releases}
    for (release, _), result in zip(batches, results, strict=True):
        counts[release] += result
    print_table(suite.Outcome, counts)
    return int(any(result[outcome] for result in results for outcome in suite.FAILURES))


if __name__ == "__main__":
    sys.exit(main())
