"""Finds and runs the programs that the wheel holds."""

import functools
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import traceback
import warnings
import weakref
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple, Protocol

# The exit statuses with which each tool blames its input, and those with which it has a result.
REFUSALS = {"aref-opt": {1, 2}, "aref-check": {2}, "aref-run": {2}}
RESULTS = {"aref-opt": {0}, "aref-check": {0, 1, 3}, "aref-run": {0, 1, 3}}


class InputError(ValueError):
    """The text is not valid IR, a pass refused it, or an option is wrong. The message says where."""


class ToolError(RuntimeError):
    """A tool died."""


class Output(NamedTuple):
    """How a tool ended."""

    status: int
    text: str
    messages: str


class CompiledKernel(Protocol):
    """What `triton.compile`, `kernel.warmup` and a launch return."""

    @property
    def asm(self) -> Mapping[str, Any]:
        """The kernel at each stage of compilation."""


def ttgir_of(kernel: Any) -> tuple[str, str | None]:
    """The kernel's text, and the release that compiled it if the kernel says."""
    if isinstance(kernel, str):
        return kernel, None
    if "ttgir" not in getattr(kernel, "asm", ()):
        raise TypeError(
            f"expected TTGIR text, a `@triton.jit` function or a compiled kernel, not {type(kernel).__name__}; "
            "what `triton.compile(...)` or `kernel.warmup(...)` returns is a compiled kernel"
        )
    return kernel.asm["ttgir"], getattr(getattr(kernel, "metadata", None), "triton_version", None)


@functools.cache
def find(tool: str) -> str:
    """The copy of `tool` that was installed with this module, even if its environment is not active."""
    try:
        installed = [Path(str(file.locate())).parent for file in metadata.files("aref") or [] if file.stem == tool]
    except metadata.PackageNotFoundError:
        installed = []
    beside = Path(__file__).parents[1] / "bin"  # where `pip install --target` puts programs
    path = shutil.which(tool, path=os.pathsep.join(map(str, [beside, *installed]))) or shutil.which(tool)
    if path is None:
        raise FileNotFoundError(f"{tool} is neither installed with the aref package nor on PATH")
    return path


class Process:
    """A tool at work on a text, while Python goes on. It is killed if it is dropped before its end."""

    def __init__(self, tool: str, text: str, flags: Sequence[str], triton_version: str | None) -> None:
        self.tool = tool
        version = [] if triton_version is None else [f"--triton-version={triton_version}"]
        with tempfile.TemporaryFile() as stdin:  # A pipe would need a thread to feed it.
            stdin.write(text.encode())
            stdin.seek(0)
            self.child = subprocess.Popen(
                [find(tool), "-", *version, *flags],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                env={**os.environ, "NO_COLOR": "1"},
            )
        weakref.finalize(self, _end, self.child)

    def wait(self) -> Output:
        """What the tool printed. Raises an error unless it has a result."""
        stdout, stderr = self.child.communicate()
        output = Output(self.child.returncode, stdout, stderr.rstrip())
        if output.status in REFUSALS[self.tool]:
            raise InputError(output.messages)
        if output.status not in RESULTS[self.tool]:
            raise ToolError(f"{self.tool} ended with status {output.status}: {output.messages}")
        return output


def _end(child: "subprocess.Popen[str]") -> None:
    with child:
        child.kill()


def pass_on(messages: str) -> None:
    """Gives a tool's warnings to the nearest caller outside this package."""
    if messages:
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        ours = itertools.takewhile(lambda frame: frame.f_globals.get("__package__") == __package__, frames)
        warnings.warn(messages, stacklevel=len(list(ours)) + 1)


def flags(**options: object) -> list[str]:
    """Keywords as flags: `step_limit=9` is `--step-limit=9` and `strict=True` is `--strict`; None or False, none."""
    given = {
        name.replace("_", "-"): value for name, value in options.items() if value is not None and value is not False
    }
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items()]
