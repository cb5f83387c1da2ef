"""Runs these tests under LLVM's own lit and FileCheck.

    lit lit --param bin=target/debug --path /usr/lib/llvm-22/bin

`cargo test` runs the same files with tools/lit-runner, which needs neither.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import lit.formats

if TYPE_CHECKING:  # lit provides both when it executes this file.
    config: Any = None
    lit_config: Any = None

tests = Path(__file__).resolve().parent
binaries = Path(lit_config.params.get("bin", tests.parent / "target" / "debug")).resolve()

config.name = "aref"
config.suffixes = [".mlir"]
config.excludes = ["Inputs"]
config.test_format = lit.formats.ShTest()
config.test_source_root = str(tests)
config.test_exec_root = str(binaries / "lit")
config.environment["PATH"] = os.pathsep.join([str(binaries), config.environment["PATH"]])
