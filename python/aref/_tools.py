"""Finds and runs the programs that the wheel holds."""

import functools
import os
import shutil
import subprocess
import warnings
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, Protocol

# The exit statuses with which each tool blames its input, and those with which it has a result.
REFUSALS = {"aref-opt": {1, 2}, "aref-check": {2}, "aref-run": {2}}
RESULTS = {"aref-opt": {0}, "aref-check": {0, 1, 3}, "aref-run": {0}}


class InputError(ValueError):
    """The text is not valid IR, a pass refused it, or an option is wrong. The message says where."""


class CompiledKernel(Protocol):
    """What `triton.compile`, `kernel.warmup` and a launch return."""

    @property
    def asm(self) -> Mapping[str, Any]:
        """The kernel at each stage of compilation."""


def ttgir_of(kernel: str | CompiledKernel) -> tuple[str, str | None]:
    """The kernel's text, and the release that compiled it if the kernel says."""
    if isinstance(kernel, str):
        return kernel, None
    if "ttgir" not in getattr(kernel, "asm", ()):
        raise TypeError(
            f"expected TTGIR text or a compiled kernel, not {type(kernel).__name__}; "
            "pass what `triton.compile(...)` or `kernel.warmup(...)` returns"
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


def run(tool: str, text: str, flags: Sequence[str], triton_version: str | None) -> str:
    """What `tool` prints for `text`. Its warnings are passed on to the caller of the public function."""
    result = start(tool, text, flags, triton_version)
    conclude(tool, result, stacklevel=4)
    return result.stdout


def start(tool: str, text: str, flags: Sequence[str], triton_version: str | None) -> subprocess.CompletedProcess[str]:
    """Runs `tool` on `text` to its end."""
    version = [] if triton_version is None else [f"--triton-version={triton_version}"]
    return subprocess.run(
        [find(tool), "-", *version, *flags],
        input=text,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "NO_COLOR": "1"},
        check=False,
    )


def conclude(tool: str, result: subprocess.CompletedProcess[str], stacklevel: int = 3) -> None:
    """Raises an error unless `tool` has a result, and passes its warnings on."""
    message = result.stderr.rstrip()
    if result.returncode in REFUSALS[tool]:
        raise InputError(message)
    if result.returncode not in RESULTS[tool]:
        raise RuntimeError(f"{tool} ended with status {result.returncode}: {message}")
    if message:
        warnings.warn(message, stacklevel=stacklevel)
