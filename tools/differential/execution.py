"""Runs random aref programs before and after each lowering, under several schedules. It needs no Triton."""

import subprocess
import tempfile
from collections import Counter
from enum import Enum
from pathlib import Path

from runnable import Runnable, generate
from runners import SECONDS_PER_RUN, Ending, run_aref

RELEASES = ("3.4", "3.6", "3.7", "3.8", "3.9")
SCHEDULES = (("--schedule=late",), ("--schedule=eager",), *(("--schedule=random", f"--seed={n}") for n in (1, 2)))


class Outcome(Enum):
    SAME = "the same at each stage and schedule"
    FAILS_BEFORE = "fails before lowering"
    REFUSED = "the lowering refuses it"
    FAILS_AFTER = "fails after lowering"
    DIFFERENT = "the results differ"


FAILURES = (Outcome.FAILS_BEFORE, Outcome.REFUSED, Outcome.FAILS_AFTER, Outcome.DIFFERENT)


def execute(binary: Path, release: str, path: Path, words: tuple[str, ...]) -> list[bytes] | str:
    """The arrays that the program leaves, or why it does not run."""
    with tempfile.TemporaryDirectory() as folder:
        command = [
            str(binary.with_name("aref-run")),
            str(path),
            f"--triton-version={release}",
            f"--output-dir={folder}",
        ]
        run = subprocess.run([*command, *words], capture_output=True, text=True, timeout=SECONDS_PER_RUN, check=False)
        if run.returncode:
            return run.stderr
        return [file.read_bytes() for file in sorted(Path(folder).iterdir())]


def judge(binary: Path, release: str, runnable: Runnable, path: Path) -> tuple[Outcome, str]:
    """The outcome and its reason. The program after the first n passes is left beside `path`, as `*.n.mlir`."""
    expected = None
    for count in range(len(runnable.program.passes) + 1):
        stage = path.with_suffix(f".{count}.mlir") if count else path
        if count:
            lowered = run_aref(binary, release, path, runnable.program.passes[:count])
            if lowered.ending is not Ending.LOWERED:
                return Outcome.REFUSED, lowered.errors
            stage.write_text(lowered.output)
        for schedule in SCHEDULES:
            arrays = execute(binary, release, stage, (*schedule, *runnable.arguments))
            if isinstance(arrays, str):
                return Outcome.FAILS_AFTER if count else Outcome.FAILS_BEFORE, f"{' '.join(schedule)}: {arrays}"
            expected = expected or arrays
            if arrays != expected:
                return Outcome.DIFFERENT, f"{stage.name} with {' '.join(schedule)}"
    return Outcome.SAME, ""


def compare(binary: Path, keep: Path, release: str, seeds: range) -> Counter[Enum]:
    counts: Counter[Enum] = Counter()
    for seed in seeds:
        runnable, path = generate(release, seed), keep / f"{release}-run-{seed}.mlir"
        flags = f"--triton-version={release} {' '.join(runnable.program.passes)}"
        path.write_text(f"// {flags}\n// {' '.join(runnable.arguments)}\n{runnable.program.text}")
        outcome, reason = judge(binary, release, runnable, path)
        counts[outcome] += 1
        if outcome in FAILURES:
            print(f"{outcome.value}: {path}: {reason.partition(chr(10))[0][:300]}", flush=True)
            continue
        for stage in keep.glob(f"{path.stem}.*mlir"):
            stage.unlink()
    return counts
