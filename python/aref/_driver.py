"""A Triton driver for a GPU that is not there: it names a target, and launches through `aref-run`."""

import contextlib
import contextvars
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any, Protocol

from aref import _execute, _resources, _tensors
from aref._execute import KernelError, UnsupportedError
from aref._tools import InputError


class GPUTarget(Protocol):
    """Triton's class of that name."""

    @property
    def arch(self) -> int | str:
        """The compute capability, such as 100."""


Target = str | int | GPUTarget


# LLVM aborts the process on a name that it does not know, so Triton must never be given one.
CAPABILITIES = (50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 107, 110, 120, 121)


def parse_target(target: Target) -> Any:
    """`"sm_100"`, `"sm_100a"`, `"sm100"` or `100` as a `GPUTarget`."""
    from triton.backends import compiler

    if isinstance(target, compiler.GPUTarget) and target.backend == "cuda" and target.arch in CAPABILITIES:
        return target
    capability = re.fullmatch(r"(?:sm_?)?([1-9]\d\d?)a?", str(target))
    if capability and int(capability[1]) in CAPABILITIES:
        return compiler.GPUTarget("cuda", int(capability[1]), 32)
    known = ", ".join(map(str, CAPABILITIES))
    raise InputError(f"expected an NVIDIA target such as 'sm_90' or 'sm_100', not {target!r}; the numbers are {known}")


class Event:
    """What `triton.testing.do_bench` asks of a `torch.cuda.Event`. It times the executor, not a GPU."""

    def __init__(self, enable_timing: bool = False) -> None:
        self.seconds = 0.0

    def record(self) -> None:
        self.seconds = time.perf_counter()

    def elapsed_time(self, end: "Event") -> float:
        return (end.seconds - self.seconds) * 1000


class CpuDriver:
    """As much of a driver, and of its `utils`, as Triton's JIT, its autotuner and ordinary host code ask for."""

    def __init__(self, target: Target | None, flags: Sequence[str] = (), name: str = "aref") -> None:
        self.target = parse_target("sm_100" if target is None else target)
        self.flags = flags
        # A function keeps its compiled kernels by device, so ours never mix with those of a GPU.
        self.device = f"{name}:sm_{self.target.arch}"
        self.utils = self

    def get_current_target(self) -> Any:
        return self.target

    def get_current_device(self) -> str:
        return self.device

    def get_current_stream(self, device: object = None) -> int:
        return 0

    def get_device_capability(self, device: object = None) -> tuple[int, int]:
        return divmod(int(self.target.arch), 10)

    def get_active_torch_device(self) -> Any:
        import torch

        return torch.device("cpu")

    def get_device_properties(self, device: object = None) -> dict[str, int]:
        return {
            "max_shared_mem": _resources.limits(self.target.arch).shared_bytes,
            "max_num_regs": 65536,
            "warpSize": 32,
            "multiprocessor_count": 4,  # Few, so that a persistent kernel makes several trips on a small input.
        }

    def get_device_interface(self) -> SimpleNamespace:
        return SimpleNamespace(Event=Event, synchronize=lambda device=None: None)

    def get_empty_cache_for_benchmark(self) -> None:
        """There is no L2 cache to flush."""

    def clear_cache(self, cache: None) -> None:
        pass

    def get_benchmarker(self) -> Callable[..., list[float]]:
        """Compiles a configuration and runs nothing. All take the same time, so the first that fits wins."""

        def benchmark(launch: Callable[[], object], quantiles: Sequence[float], **_: object) -> list[float]:
            token = _is_benchmarking.set(True)
            try:
                launch()
            finally:
                _is_benchmarking.reset(token)
            return [1.0] * len(quantiles)

        return benchmark

    def load_binary(self, *_: object) -> tuple[None, None, int, int, int]:
        """No module and no function; then the most registers for a thread, no spills, and the most threads."""
        return None, None, 255, 0, _resources.limits(self.target.arch).warps * 32

    def launcher_cls(self, source: Any, metadata: Any) -> Callable[..., None]:
        from triton.runtime import driver

        # The compiled kernel calls this and does not pass itself, and its files may have left Triton's cache by now.
        text = sys._getframe(1).f_locals["self"].asm.get("ttgir")
        if text is None:
            raise InputError(f"Triton kept no TTGIR of {source.name} to run; is TRITON_STORE_BINARY_ONLY set?")

        def launch(x: int, y: int, z: int, *rest: Any) -> None:
            arguments = rest[6:]  # after the stream, the function, two kinds of metadata and two hooks
            if 0 not in (x, y, z) and not _is_benchmarking.get():
                passed = list(without_constants(source.signature.values(), arguments))
                _execute.execute(text, metadata.triton_version, (x, y, z), passed, driver.active.flags)

        return launch


_is_benchmarking = contextvars.ContextVar("is_benchmarking", default=False)


def without_constants(types: Iterable[Any], arguments: Iterable[Any]) -> Iterator[Any]:
    """The arguments that reach the kernel, with tuples flattened."""
    for kind, argument in zip(types, arguments, strict=True):
        if isinstance(kind, tuple):
            yield from without_constants(kind, argument)
        elif kind != "constexpr":
            yield argument


def launch(run: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Calls a function's `run`, which may then be given numpy arrays. A fault is raised without Triton's frames."""
    __tracebackhide__ = True
    keywords = {name: _tensors.for_triton(value) for name, value in keywords.items()}
    if (grid := keywords.get("grid")) is not None and not keywords.get("warmup", True):
        keywords["grid"] = (lambda named: _execute.checked(grid(named))) if callable(grid) else _execute.checked(grid)
    try:
        return run(*map(_tensors.for_triton, arguments), **keywords)
    except (KernelError, UnsupportedError) as error:
        raise error.with_traceback(None) from None


def chosen_driver() -> Any:
    """Triton's driver, or None if it has not chosen one. Asking for `driver.active` would have it look for a GPU."""
    from triton.runtime import driver

    return vars(driver).get("_active", vars(driver).get("active"))


class Switch:
    """Holds Triton's one slot for a driver while any thread needs ours, so that the other threads keep theirs."""

    def __init__(self) -> None:
        self._ours: contextvars.ContextVar[CpuDriver | None] = contextvars.ContextVar("driver", default=None)
        self._lock = threading.Lock()
        self._users = 0
        self._former: Any = None

    def __getattr__(self, name: str) -> Any:
        from triton.runtime import driver

        return getattr(self._ours.get() or self._former or driver.default, name)

    @contextlib.contextmanager
    def to(self, ours: CpuDriver) -> Iterator[None]:
        from triton.runtime import driver

        with self._lock:
            if self._users == 0:
                self._former = chosen_driver()
                driver.set_active(self)
            self._users += 1
        token = self._ours.set(ours)
        try:
            yield
        finally:
            self._ours.reset(token)
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    driver.set_active(self._former)


in_this_thread = Switch().to
