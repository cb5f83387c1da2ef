"""Compares the whole of warp specialisation with Triton's, and judges the results by checking and running them."""

import random
import shutil
import subprocess
import warnings
from collections import Counter
from enum import Enum
from pathlib import Path

import numpy as np

import kernels
from pipeline import Pipeline
from runners import SECONDS_PER_RUN, Ending, Run, Triton, run_aref

RELEASES = ("3.8", "3.9")
GENERIC = "mlir-print-op-generic"
TRIPS = ("--assume=n<=4", "--assume=m<=3")
"""More trips than any ring has slots, and few enough to check quickly."""
SAFER = "merge-arefs=false schedule-loops=false"
"""What `aref.install()` falls back to."""
RESULTS = ("out", "sums")


class Outcome(Enum):
    MATCH = "match, and sound"
    ONLY_WE_SPECIALIZE = "Triton fails, ours is sound"
    THEIRS_IS_UNSOUND = "Triton's is unsound, ours is sound"
    THEIRS_IS_TOO_LARGE = "Triton's exceeds tensor memory, ours is sound"
    UNDECIDED = "right values, but the checker cannot tell"
    UNJUDGED = "Triton fails before the pass"
    BOTH_REFUSE = "both refuse"
    NEEDS_SAFER_OPTIONS = "Triton's is unsound or missing, ours needs safer options"
    BOTH_ARE_UNSOUND = "Triton's is unsound or missing, ours too"
    MISMATCH = "Triton's is sound, and ours differs"
    ONLY_WE_REFUSE = "only we refuse"
    WE_CRASH = "we crash"


FAILURES = (Outcome.BOTH_ARE_UNSOUND, Outcome.MISMATCH, Outcome.ONLY_WE_REFUSE, Outcome.WE_CRASH)


class Trial:
    """One kernel, with a folder for all that is made of it."""

    def __init__(self, triton: Triton, pipeline: Pipeline, binary: Path, folder: Path, kernel: kernels.Kernel) -> None:
        self.triton, self.pipeline, self.binary, self.folder, self.kernel = triton, pipeline, binary, folder, kernel
        self.flag = f"--tritongpu-automatic-warp-specialization=num-stages={kernel.options['num_stages']}"
        self.is_undecided = False

    def save(self, name: str, run: Run) -> Path:
        path = self.folder / name
        path.write_text(run.output if run.ending is Ending.LOWERED else run.errors)
        return path

    def judge(self) -> tuple[Outcome, str]:
        """The outcome, and what is wrong with our result, if anything."""
        source = self.folder / "kernel.py"
        source.write_text(f"{self.kernel.source}\n# {self.kernel.options}\n")
        plain = self.pipeline.before(self.kernel, source)
        path = self.save("plain.mlir", plain)
        if plain.ending is not Ending.LOWERED:
            return Outcome.UNJUDGED, ""

        theirs = self.triton.run(path, [self.flag], [GENERIC])
        ours = run_aref(self.binary, self.triton.release, path, [self.flag, f"--{GENERIC}"])
        their_path, our_path = self.save("triton.mlir", theirs), self.save("aref.mlir", ours)
        if ours.ending is Ending.ABORTED:
            return Outcome.WE_CRASH, ours.errors
        is_same = ours == Run(theirs.ending, theirs.output, ours.errors) and ours.ending is Ending.LOWERED
        theirs_is_sound = not is_same and theirs.ending is Ending.LOWERED and not self.fault(their_path)
        if ours.ending is Ending.REFUSED:
            return Outcome.ONLY_WE_REFUSE if theirs_is_sound else Outcome.BOTH_REFUSE, ours.errors
        if fault := self.fault(our_path):
            if theirs_is_sound:
                return Outcome.MISMATCH, fault
            safer = run_aref(self.binary, self.triton.release, path, [f"{self.flag} {SAFER}", f"--{GENERIC}"])
            remaining = self.fault(self.save("safer.mlir", safer))
            return (Outcome.BOTH_ARE_UNSOUND, remaining) if remaining else (Outcome.NEEDS_SAFER_OPTIONS, fault)
        if self.is_undecided and not theirs_is_sound:
            return Outcome.UNDECIDED, ""
        if is_same:
            return Outcome.MATCH, ""
        if theirs.ending is not Ending.LOWERED:
            return Outcome.ONLY_WE_SPECIALIZE, ""
        if not theirs_is_sound:
            return Outcome.THEIRS_IS_UNSOUND, ""
        is_too_large = self.pipeline.exceeds_tensor_memory(their_path.with_suffix(".ttgir"))
        return Outcome.THEIRS_IS_TOO_LARGE if is_too_large else Outcome.MISMATCH, ""

    def fault(self, specialized: Path) -> str:
        """What is wrong with a result, once Triton's later passes have made the final TTGIR of it."""
        run = self.pipeline.after(self.kernel, specialized)
        final = self.save(f"{specialized.stem}.ttgir", run)
        if run.ending is not Ending.LOWERED:
            return f"a later pass fails: {run.errors}"
        # Like Triton, we leave the last commits of a partition in flight unless asked not to.
        check = self.tool("aref-check", final, "--join-awaits-commits", *TRIPS)
        self.is_undecided = check.returncode == 3
        if check.returncode not in (0, 3):
            return f"aref-check: {check.stdout}{check.stderr}"
        expected, found = self.execute(self.folder / "plain.mlir"), self.execute(final)
        if isinstance(expected, str) or isinstance(found, str):
            return f"aref-run: {expected if isinstance(expected, str) else found}"
        for name, wanted, got in zip(RESULTS, expected, found, strict=True):
            if not np.allclose(got, wanted, rtol=0.01, atol=0.01, equal_nan=True):
                return f"aref-run: `{name}` is not what the plain loop computes"
        return ""

    def tool(self, name: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [self.binary.with_name(name), f"--triton-version={self.triton.release}", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=10 * SECONDS_PER_RUN, check=False)

    def execute(self, path: Path) -> list[np.ndarray] | str:
        """The arrays that the kernel writes, or why it does not run."""
        output = self.folder / f"{path.name}.out"
        if not output.exists():
            inputs = kernels.save_arguments(self.kernel, self.folder)
            run = self.tool("aref-run", path, "--grid=1", f"--output-dir={output}", *inputs)
            if run.returncode:
                return run.stderr + run.stdout
        return [np.load(output / f"{name}.npy") for name in RESULTS]


def compare(binary: Path, keep: Path, release: str, seeds: range) -> Counter[Enum]:
    warnings.simplefilter("ignore")
    triton = Triton(release)
    pipeline = Pipeline(triton)
    counts: Counter[Enum] = Counter()
    for seed in seeds:
        folder = keep / f"{release}-kernel-{seed}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        kernel = kernels.generate(random.Random(f"{release}/{seed}"), release)
        outcome, reason = Trial(triton, pipeline, binary, folder, kernel).judge()
        counts[outcome] += 1
        if outcome in (*FAILURES, Outcome.BOTH_REFUSE):
            (folder / "reason.txt").write_text(reason)
            print(f"{outcome.value}: {folder}: {reason.strip().partition(chr(10))[0][:300]}", flush=True)
        else:
            shutil.rmtree(folder)
    return counts
