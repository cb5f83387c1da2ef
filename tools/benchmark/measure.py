"""Runs aref and its peers, and says how long they took and how much memory they used."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
AREF_OPT = str(BUILT / "aref-opt")
EMPTY_PROGRAM = str(BUILT / "examples" / "empty")
TRITON_OPT = [sys.executable, str(ROOT / "tools" / "reference" / "triton-opt"), "--release=3.9"]


def build() -> None:
    command = ["cargo", "build", "--release", "--quiet", "--package=aref-cli", "--bins", "--examples"]
    subprocess.run(command, cwd=ROOT, check=True)


def output(command: list[str]) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def aref_in_process(path: Path, pipeline: str, runs: int) -> float:
    """The median seconds to parse, transform and print, on one thread."""
    command = [str(BUILT / "examples" / "in-process"), str(path), pipeline, str(runs), "3.9"]
    return float(json.loads(output(command))["total"])


def triton_in_process(path: Path, flag: str, runs: int) -> float:
    """The same for Triton's own C++, with Python's start-up left out."""
    return float(json.loads(output([*TRITON_OPT, str(path), flag, f"--time={runs}"]))["total"])


def whole_processes(commands: list[list[str]], runs: int) -> list[float]:
    """The median seconds from start to exit of each command. They take turns, so that noise falls on all alike."""
    discard = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for command, own in zip(commands, times, strict=True):
            start = time.perf_counter()
            _, status = os.waitpid(os.posix_spawnp(command[0], command, os.environ, file_actions=discard), 0)
            own.append(time.perf_counter() - start)
            if status:
                raise subprocess.CalledProcessError(status, command)
    return [statistics.median(own) for own in times]


def peak_megabytes(command: list[str]) -> float:
    """The peak resident memory. GNU time starts the command, since a child of Python inherits Python's peak."""
    run = subprocess.run(
        ["/usr/bin/time", "--format=%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )
    return int(run.stderr.split()[-1]) * 1024 / 1e6


def check_same_output(ours: list[str], theirs: list[str]) -> None:
    """A time counts only if the work was the same."""
    if output(ours).split() != output(theirs).split():
        sys.exit(f"error: the output of `{' '.join(ours)}` differs from the peer's")
