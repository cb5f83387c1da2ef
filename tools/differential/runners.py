"""Runs one program through Triton or through aref-opt, and says how that ended."""

import os
import resource
import runpy
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

TRITON_OPT = Path(__file__).resolve().parent.parent / "reference" / "triton-opt"
SWITCHES = ("allow-unregistered-dialect", "mlir-print-debuginfo")
SECONDS_PER_RUN = 60


class Ending(Enum):
    LOWERED = 0
    REFUSED = 1
    ABORTED = 2


@dataclass(frozen=True)
class Run:
    ending: Ending
    output: str
    errors: str

    @staticmethod
    def of(status: int, output: bytes, errors: bytes) -> "Run":
        ending = Ending(status) if status in (0, 1) else Ending.ABORTED
        return Run(ending, output.decode().strip() + "\n", errors.decode(errors="replace"))


class Triton:
    """One release, loaded once. Each program runs in a fork, so an abort costs that program only."""

    def __init__(self, release: str) -> None:
        tool = runpy.run_path(str(TRITON_OPT))
        self.release = release
        self.reference = tool["Reference"](release)
        self.process = tool["process"]

    def run(self, path: Path, flags: Sequence[str], switches: Sequence[str] = ()) -> Run:
        passes = [tuple(flag.removeprefix("--").partition("=")[::2]) for flag in flags]
        return in_fork(lambda: self.process(self.reference, str(path), {*SWITCHES, *switches}, passes))


def in_fork(work: Callable[[], object]) -> Run:
    """What `work` writes and how it ends, in a process of its own."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        if (child := os.fork()) == 0:
            status = 2
            try:
                os.dup2(output.fileno(), 1)
                os.dup2(errors.fileno(), 2)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                # LLVM's own handlers would spend seconds on a stack trace.
                for fault in (signal.SIGABRT, signal.SIGSEGV):
                    signal.signal(fault, signal.SIG_DFL)
                signal.alarm(SECONDS_PER_RUN)
                work()
                status = 0
            except Exception as error:
                print(error, file=sys.stderr, flush=True)
                status = 1
            finally:
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        output.seek(0)
        errors.seek(0)
        return Run.of(status, output.read(), errors.read())


def run_aref(binary: Path, release: str, path: Path, flags: Sequence[str]) -> Run:
    command = [str(binary), f"--triton-version={release}", str(path), *(f"--{name}" for name in SWITCHES), *flags]
    try:
        done = subprocess.run(command, capture_output=True, timeout=SECONDS_PER_RUN, check=False)
    except subprocess.TimeoutExpired:
        return Run(Ending.ABORTED, "", f"no result after {SECONDS_PER_RUN} s")
    return Run.of(done.returncode, done.stdout, done.stderr)
