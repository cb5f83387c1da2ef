"""What `aref.install()` adds to `triton.compile`, on the hard kernels that Triton can compile alone.

    python3 tools/benchmark/hook.py

It needs numpy, and takes the release binaries if they are built, or else those on PATH.
"""

import contextlib
import importlib
import os
import runpy
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from measure import BUILT, ROOT


class Cost(NamedTuple):
    """In seconds. Processor time includes that of ptxas and of our tools, of which the checker runs beside Python."""

    elapsed: float
    processor: float


def compile_once(source: Any, options: dict[str, int]) -> Cost:
    triton = importlib.import_module("triton")
    started, used = time.perf_counter(), sum(os.times()[:4])
    triton.compile(source, triton.backends.compiler.GPUTarget("cuda", 100, 32), options)
    return Cost(time.perf_counter() - started, sum(os.times()[:4]) - used)


def costs() -> Iterator[tuple[str, Cost, Cost]]:
    """Each kernel's name, and the cost of compiling it without aref and with it."""
    wheel = runpy.run_path(str(ROOT / "tools/reference/triton-opt"))["wheel_dir"]("3.9")
    sys.path[:0] = [str(wheel), str(ROOT / "python"), str(ROOT / "python/tests/with_triton")]
    aref, launch, pipeline = map(importlib.import_module, ("aref", "aref._launch", "aref._pipeline"))
    for name, case in importlib.import_module("hard_kernels").CASES.items():
        options = {"num_stages": case.stages, "num_warps": case.warps}
        with contextlib.suppress(pipeline.PipelineError):
            with pipeline.tentatively(verbose=False):  # This first compile also warms up.
                compiled = launch.Launch(case.kernel, case.arguments()[0], options | {"WS": True}).compile_each(
                    100, None
                )
            alone = compile_once(compiled[""].src, options)
            with aref.install():
                hooked = compile_once(compiled[""].src, options)
            yield name, alone, hooked


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        path = f"{BUILT}{os.pathsep}{os.environ['PATH']}"
        os.environ.update(PATH=path, TRITON_CACHE_DIR=cache, TRITON_ALWAYS_COMPILE="1", TRITON_DEFAULT_FP_FUSION="1")
        rows = list(costs())
    print("| Kernel | Triton alone | With aref | Processor time, alone | With aref |\n|---|---|---|---|---|")
    for name, alone, hooked in rows:
        seconds = alone.elapsed, hooked.elapsed, alone.processor, hooked.processor
        print(f"| `{name}` |", *(f"{value * 1000:.0f} ms |" for value in seconds))
    for index, kind in enumerate(Cost._fields):
        ratio = statistics.median(hooked[index] / alone[index] for _, alone, hooked in rows)
        print(f"\nThe median of {len(rows)} kernels takes {ratio - 1:+.1%} of {kind} time.")


if __name__ == "__main__":
    main()
