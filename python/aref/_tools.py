"""Finds and runs the two programs that the wheel holds."""

import functools
import os
import shutil
import subprocess
import warnings
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

# The exit statuses with which each tool blames its input, and those with which it has a result.
REFUSALS = {"aref-opt": {1, 2}, "aref-check": {2}}
RESULTS = {"aref-opt": {0}, "aref-check": {0, 1, 3}}


class InputError(ValueError):
    """The text is not valid IR, a pass refused it, or an option is wrong. The message says where."""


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
    version = [] if triton_version is None else [f"--triton-version={triton_version}"]
    result = subprocess.run(
        [find(tool), "-", *version, *flags],
        input=text,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "NO_COLOR": "1"},
        check=False,
    )
    message = result.stderr.rstrip()
    if result.returncode in REFUSALS[tool]:
        raise InputError(message)
    if result.returncode not in RESULTS[tool]:
        raise RuntimeError(f"{tool} ended with status {result.returncode}: {message}")
    if message:
        warnings.warn(message, stacklevel=3)
    return result.stdout
