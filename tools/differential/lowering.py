"""Compares the lowerings of arefs and of warp groups with Triton's."""

import random
import tempfile
from collections import Counter
from enum import Enum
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


def compare(binary: Path, keep: Path, release: str, seeds: range) -> Counter[Enum]:
    triton = Triton(release)
    counts: Counter[Enum] = Counter()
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
