"""`aref.check`."""

from collections.abc import Mapping, Sequence
from typing import Any

from aref import _driver, _hook, _launch, _report, _tools
from aref._report import FaultError, Report, UndecidedError
from aref._tools import CompiledKernel, InputError


def check(
    kernel: str | CompiledKernel | Sequence[CompiledKernel] | _launch.Function,
    *arguments: Any,
    grid: _launch.Grid | None = None,
    target: _driver.Target | None = None,
    args: Mapping[str, int] | None = None,
    assume: str | Sequence[str] = (),
    strict: bool = False,
    timeout: float | None = None,
    effort: int | None = None,
    join_awaits_commits: bool = False,
    tcgen05_in_order: bool = False,
    triton_version: str | None = None,
    **constants: Any,
) -> Report:
    """Checks a kernel for hangs, races and barrier misuse, and returns only if it finds the kernel right.

    A function is compiled as a launch with `arguments` and `constants` would compile it, but with no GPU. The verdict
    holds for every launch of that compiled kernel, unless `args` or `assume` restrict it.

    Args:
        kernel: TTGIR text; a compiled kernel or a list of them; or a Triton or Gluon function. An autotuned function
            is checked in each configuration.
        arguments: A function's arguments: numbers, numpy arrays, torch tensors, and descriptors.
        grid: The launch's grid. It does not restrict the check, and may be left out.
        target: What to compile a function for. By default, `"sm_100"`.
        args: Values to pin arguments to, by name.
        assume: Restrictions on arguments, such as `"k>=1"`.
        strict: Make a warning a fault.
        timeout: The seconds that one kernel may take. By default, 30.
        effort: Try this many times as many values for a bounded verdict.
        join_awaits_commits: Assume that a partition's tcgen05 commits land before it ends, as Triton 3.6 to 3.8 do.
        tcgen05_in_order: Assume that a partition's tcgen05 MMAs and copies finish in the order that they were issued.
        triton_version: The release that wrote it. By default, the one that compiled it, or the newest that fits.
        constants: A function's arguments by name, and launch options such as `num_warps`.

    Raises:
        FaultError: With the report, if there is a counterexample.
        UndecidedError: With the report, if the checker cannot tell.
        InputError: If the text is not valid.
    """
    __tracebackhide__ = True  # pytest then shows the report at the caller's line
    launch = _launch.Launch(kernel, arguments, constants)
    target = launch.claim("target", target)
    flags = [f"--arg={name}={int(value)}" for name, value in (args or {}).items()]
    flags += [f"--assume={condition}" for condition in ([assume] if isinstance(assume, str) else assume)]
    flags += _tools.flags(
        strict=strict,
        timeout=launch.claim("timeout", timeout),
        effort=launch.claim("effort", effort),
        join_awaits_commits=join_awaits_commits,
        tcgen05_in_order=tcgen05_in_order,
    )

    if _launch.is_function(kernel):
        with _hook.checked_by_caller():
            kernels = launch.compile_each(target, grid)
    elif arguments or constants or grid is not None or target is not None:
        given = f"the keyword '{next(iter(constants))}'" if constants else "the arguments of a launch"
        raise TypeError(f"only a `@triton.jit` function takes {given}")
    elif isinstance(kernel, list | tuple):
        kernels = {f"{index + 1} of {len(kernel)}": compiled for index, compiled in enumerate(kernel)}
    else:
        kernels = {"": kernel}
    if not kernels:
        raise InputError("there is no kernel to check")

    reports = {}
    for heading, compiled in kernels.items():
        text, compiled_by = _tools.ttgir_of(compiled)
        reports[heading] = _report.Check(text, flags, triton_version or compiled_by).report()
    report = _report.merge(reports)
    if not report.ok:
        raise (FaultError if report.has_new_fault else UndecidedError)(report)
    return report
