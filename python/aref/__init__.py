"""Compile warp-specialised Triton kernels, check them for hangs and races, and run them, with no GPU."""

from aref._check import check
from aref._execute import Descriptor, KernelError, UnsupportedError
from aref._hook import CheckWarning, Installation, SpecializationWarning, install, uninstall
from aref._lower import compile, lower
from aref._report import CheckError, FaultError, Finding, Report, UndecidedError
from aref._run import run
from aref._tensors import as_tensor
from aref._tools import CompiledKernel, InputError

__all__ = [
    "CheckError",
    "CheckWarning",
    "CompiledKernel",
    "Descriptor",
    "FaultError",
    "Finding",
    "InputError",
    "Installation",
    "KernelError",
    "Report",
    "SpecializationWarning",
    "UndecidedError",
    "UnsupportedError",
    "as_tensor",
    "check",
    "compile",
    "install",
    "lower",
    "run",
    "uninstall",
]
