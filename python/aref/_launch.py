"""Compiles or runs a Triton function from the arguments of a launch, with no GPU."""

import numbers
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from aref import _driver

T = TypeVar("T")
Grid = int | Sequence[int] | Callable[[dict[str, Any]], Sequence[int]]


class Function(Protocol):
    """What `@triton.jit`, `@gluon.jit`, `@triton.autotune` and `@triton.heuristics` return."""

    arg_names: list[str]

    def run(self, *args: Any, **kwargs: Any) -> Any:
        """Compiles and launches it."""


def is_function(kernel: object) -> bool:
    jit = sys.modules.get("triton.runtime.jit")
    return jit is not None and isinstance(kernel, jit.KernelInterface)


def is_count(grid: object) -> bool:
    return isinstance(grid, numbers.Integral)


def with_axes(grid: Any) -> Any:
    return (grid,) if is_count(grid) else grid


@dataclass
class Launch:
    """A function with its arguments."""

    function: Any
    arguments: Sequence[Any]
    keywords: dict[str, Any]
    configuration: str = ""

    def claim(self, name: str, value: T | None) -> T | None:
        """The value of one of our keywords, unless the function lacks an argument of that name, and so takes it."""
        if value is not None and is_function(self.function) and name in self.function.arg_names[len(self.arguments) :]:
            self.keywords[name] = value
            return None
        return value

    def compile_each(self, target: _driver.Target | None, grid: Grid | None) -> dict[str, Any]:
        """The compiled kernel of each configuration, by its description."""
        from triton.compiler.errors import CompileTimeAssertionFailure
        from triton.runtime.errors import PTXASError

        kernels, refusal = {}, None
        with _driver.in_this_thread(_driver.CpuDriver(target)):
            for launch in self.configurations():
                try:
                    kernels[launch.configuration] = launch.call(launch.function.warmup, grid=grid)
                except (CompileTimeAssertionFailure, PTXASError) as error:  # The autotuner passes over these too.
                    refusal = error
        if refusal and not kernels:
            raise refusal
        return kernels

    def run(self, target: _driver.Target | None, grid: Grid, flags: Sequence[str]) -> None:
        """Runs the first configuration that the autotuner would not pass over."""
        __tracebackhide__ = True
        from triton.compiler.errors import CompileTimeAssertionFailure
        from triton.runtime.errors import OutOfResources, PTXASError

        refusals = []
        with _driver.in_this_thread(_driver.CpuDriver(target, flags)):
            for launch in self.configurations():
                try:
                    launch.call(launch.function.run, grid=grid, warmup=False)
                    return
                except (CompileTimeAssertionFailure, OutOfResources, PTXASError) as error:
                    refusals.append(error)
        raise refusals[0]

    def configurations(self) -> Iterator["Launch"]:
        """The launches of the plain function that this one stands for. Each is made ready just before it is yielded.

        Triton's own `warmup` will not do: it skips the hooks that set descriptors' block shapes, and it benchmarks an
        autotuned function that is under heuristics.
        """
        from triton.runtime.autotuner import Autotuner, Heuristics
        from triton.runtime.jit import JITFunction

        function, keywords = self.function, dict(self.keywords)
        if isinstance(function, Autotuner):
            named = function.nargs = dict(zip(function.arg_names, self.arguments, strict=False))
            for config in function.prune_configs(keywords):
                tuned = dict(**keywords, **config.all_kwargs())
                if config.pre_hook:
                    config.pre_hook(named | tuned)
                description = ", ".join(f"{name}={value}" for name, value in config.all_kwargs().items())
                yield from Launch(function.fn, self.arguments, tuned, description).configurations()
        elif isinstance(function, Heuristics):
            named = dict(zip(function.arg_names, self.arguments, strict=False))
            for name, heuristic in function.values.items():
                keywords[name] = heuristic(named | keywords)
            yield from Launch(function.fn, self.arguments, keywords, self.configuration).configurations()
        elif isinstance(function, JITFunction):
            yield self
        else:
            raise TypeError(f"cannot compile a {type(function).__name__}; is TRITON_INTERPRET set?")

    def call(self, method: Callable[..., Any], **more: Any) -> Any:
        __tracebackhide__ = True
        return _driver.launch(method, *self.arguments, **self.keywords, **more)
