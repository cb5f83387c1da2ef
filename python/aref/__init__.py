"""Lower Triton's arefs, check a kernel's barrier protocol for hangs and races, and run it, with no GPU."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from aref import _tools
from aref._run import Descriptor, KernelError, UnsupportedError, run
from aref._tools import CompiledKernel, InputError

__all__ = [
    "CheckError",
    "CompiledKernel",
    "Descriptor",
    "FaultError",
    "InputError",
    "KernelError",
    "Report",
    "UndecidedError",
    "UnsupportedError",
    "check",
    "lower",
    "run",
]


@dataclass(frozen=True)
class Report:
    """What `check` found."""

    verdict: str
    """`"proved"`, `"bounded"`, `"undecided"` or `"fault"`."""
    text: str
    """The report as `aref-check` prints it."""
    kernels: list[dict[str, Any]] = field(repr=False)
    """Each kernel's entry in `aref-check --format=json`."""

    def __str__(self) -> str:
        return self.text


class CheckError(AssertionError):
    """The kernel was not found to be right. Its message is the report."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


class FaultError(CheckError):
    """The kernel can hang, race or misuse a barrier."""


class UndecidedError(CheckError):
    """The checker met something that it does not model, or ran out of budget."""


def lower(
    text: str,
    *,
    triton_version: str | None = None,
    num_stages: int | None = None,
    warp_groups: bool = False,
    upstream_exact: bool = False,
    debug_info: bool = False,
) -> str:
    """Lowers the arefs in `text` to mbarrier waits and arrivals.

    Args:
        text: TTGIR.
        triton_version: The release that wrote it, such as `triton.__version__`. By default, the newest that fits.
        num_stages: The depth of the rings that loads feed. By default, 3.
        warp_groups: Also lower `nvws.warp_group`, so that `triton.compile` takes the result.
        upstream_exact: Reproduce Triton 3.4's output, its two defects included.
        debug_info: Keep locations in the result.

    Raises:
        InputError: If the text is not valid, or cannot be lowered.
    """
    options = [] if num_stages is None else [f"num-stages={num_stages}"]
    options += ["upstream-exact=true"] if upstream_exact else []
    flags = [f"--nvws-lower-aref={' '.join(options)}"]
    flags += ["--nvws-lower-warp-group"] if warp_groups else []
    flags += ["--mlir-print-debuginfo"] if debug_info else []
    return _tools.run("aref-opt", text, flags, triton_version)


def check(
    kernel: str | CompiledKernel,
    *,
    args: Mapping[str, int] | None = None,
    assume: str | Sequence[str] = (),
    join_awaits_commits: bool = False,
    tcgen05_in_order: bool = False,
    triton_version: str | None = None,
) -> Report:
    """Checks a kernel for hangs, races and barrier misuse, and returns only if it finds the kernel right.

    Args:
        kernel: TTGIR text, or a compiled Triton or Gluon kernel.
        args: Values to pin arguments to, by name.
        assume: Restrictions on arguments, such as `"k>=1"`.
        join_awaits_commits: Assume that a partition's tcgen05 commits land before it ends, as Triton 3.6 to 3.8 do.
        tcgen05_in_order: Assume that a partition's tcgen05 MMAs and copies finish in the order that they were issued.
        triton_version: The release that wrote it. By default, the one that compiled it, or the newest that fits.

    Raises:
        FaultError: With the report, if there is a counterexample.
        UndecidedError: With the report, if the checker cannot tell.
        InputError: If the text is not valid.
    """
    __tracebackhide__ = True  # pytest then shows the report at the caller's line
    text, compiled_by = _tools.ttgir_of(kernel)
    flags = [f"--arg={name}={int(value)}" for name, value in (args or {}).items()]
    flags += [f"--assume={condition}" for condition in ([assume] if isinstance(assume, str) else assume)]
    flags += ["--join-awaits-commits"] if join_awaits_commits else []
    flags += ["--tcgen05-in-order"] if tcgen05_in_order else []
    output = _tools.run("aref-check", text, [*flags, "--format=json"], triton_version or compiled_by)
    (found,) = json.loads(output)["files"]
    report = Report(found["verdict"], found["report"], found["kernels"])
    if report.verdict not in ("proved", "bounded"):
        raise (FaultError if report.verdict == "fault" else UndecidedError)(report)
    return report
