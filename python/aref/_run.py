"""`aref.run`."""

from collections.abc import Sequence
from typing import Any, Literal

from aref import _driver, _execute, _launch, _tools
from aref._tools import CompiledKernel


def run(
    kernel: str | CompiledKernel | _launch.Function,
    *arguments: Any,
    grid: _launch.Grid | None = None,
    target: _driver.Target | None = None,
    schedule: Literal["late", "eager", "random"] | None = None,
    seed: int | None = None,
    step_limit: int | None = None,
    memory_limit: int | None = None,
    triton_version: str | None = None,
    **constants: Any,
) -> None:
    """Runs a kernel on the CPU. Like a launch, it changes the arrays in place. After an error they are as they were.

    Args:
        kernel: TTIR or TTGIR text, a compiled kernel, or a Triton or Gluon function. An autotuned function runs in
            the first configuration that fits the target.
        arguments: Numbers, numpy arrays, CPU tensors, and descriptors. Arrays may be strided, and may overlap. For
            text or a compiled kernel, leave out the arguments that were constants when it was compiled.
        grid: The number of programs along each of up to three axes. It may come before `arguments` instead.
        target: What to compile a function for. By default, `"sm_100"`.
        schedule: When async work lands: as late as it may, which is the default, at once, or at random.
        seed: Of the random schedule.
        step_limit: The steps that one program may take.
        memory_limit: The megabytes that one program's tiles and buffers may take.
        triton_version: The release that wrote it. By default, the one that compiled it, or the newest that fits.
        constants: A function's arguments by name, and launch options such as `num_warps`.

    Raises:
        KernelError: If the kernel has a fault. The message has its line of Python and its line of IR.
        UnsupportedError: If the kernel needs something that is not modelled.
        InputError: If the text is not valid, or the arguments do not fit.
    """
    __tracebackhide__ = True  # pytest then shows the message at the caller's line
    if grid is None and arguments:
        grid, arguments = arguments[0], arguments[1:]
    if not (callable(grid) or isinstance(grid, Sequence) or _launch.is_count(grid)):
        raise TypeError("expected a grid: `grid=(x, y)`, or the same before the kernel's arguments")
    launch = _launch.Launch(kernel, arguments, constants)
    target = launch.claim("target", target)
    flags = _tools.flags(
        schedule=launch.claim("schedule", schedule),
        seed=launch.claim("seed", seed),
        step_limit=step_limit,
        memory_limit=memory_limit,
    )

    if _launch.is_function(kernel):
        launch.run(target, _launch.with_axes(grid), flags)
    elif constants or callable(grid) or target is not None:
        given = f"the keyword '{next(iter(constants))}'" if constants else "a target, or a grid that is a function"
        raise TypeError(f"only a `@triton.jit` function takes {given}")
    else:
        text, compiled_by = _tools.ttgir_of(kernel)
        _execute.execute(text, triton_version or compiled_by, _launch.with_axes(grid), arguments, flags)
