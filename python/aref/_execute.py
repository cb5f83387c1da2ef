"""Runs IR on numpy arrays, through `aref-run`."""

from __future__ import annotations

import ctypes
import numbers
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from aref import _tensors, _tools
from aref._tools import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray


class KernelError(AssertionError):
    """The kernel hung, left an array, stored undefined values, failed an assertion or ran out of budget."""


class UnsupportedError(NotImplementedError):
    """The kernel needs something that the executor does not model."""


ERRORS = {1: KernelError, 3: UnsupportedError}


@dataclass(frozen=True)
class Descriptor:
    """A tensor descriptor whose shape or strides are not those of its array, or that pads with NaN."""

    base: NDArray[Any]
    shape: Sequence[int]
    strides: Sequence[int]
    """In elements."""
    padding: Literal["zero", "nan"] = "zero"


def checked(grid: Any) -> Any:
    """Triton itself passes over a fourth axis, and launches nothing if the number of programs is negative."""
    sizes = list(grid) if isinstance(grid, Iterable) else []
    if not 1 <= len(sizes) <= 3 or not all(hasattr(size, "__index__") and size >= 0 for size in sizes):
        raise InputError(f"a grid is one to three integers, none of them negative, not {grid!r}")
    return grid


def execute(
    text: str, triton_version: str | None, grid: Sequence[int], args: Sequence[object], flags: Sequence[str]
) -> None:
    """Runs `text`, and changes the arrays and tensors among `args` in place."""
    __tracebackhide__ = True  # pytest then shows the message at the caller's line
    args = [on_host(arg) for arg in args]
    with tempfile.TemporaryDirectory(prefix="aref-") as scratch:
        memory = Memory(Path(scratch), args)
        flags = [*flags, f"--grid={','.join(map(str, checked(grid)))}", f"--output-dir={memory.outputs}"]
        output = _tools.Process("aref-run", text, [*flags, "--", *map(memory.word, args)], triton_version).wait()
        sys.stdout.write(output.text)
        if output.status in ERRORS:
            raise ERRORS[output.status](output.messages)
        _tools.pass_on(output.messages)
        memory.update()


def on_host(arg: Any) -> object:
    """A tensor as a numpy array, and one of Triton's descriptors as one of ours, over the same memory."""
    if isinstance(arg, Descriptor):
        return Descriptor(_tensors.as_array(arg.base), arg.shape, arg.strides, arg.padding)
    if hasattr(arg, "block_shape"):
        if getattr(arg, "round_f32_to_tf32", False):
            raise UnsupportedError("a descriptor that rounds to TF32 is not supported")
        return Descriptor(_tensors.as_array(arg.base), arg.shape, arg.strides, getattr(arg, "padding", "zero"))
    return _tensors.as_array(arg)


@dataclass
class Span:
    """The memory of arrays that overlap, from the first byte of any to the last."""

    start: int
    end: int
    arrays: list[NDArray[Any]]

    @staticmethod
    def of(array: NDArray[Any]) -> Span:
        reaches = [(size - 1) * stride for size, stride in zip(array.shape, array.strides, strict=True)]
        start = array.ctypes.data
        if array.size == 0:
            return Span(start, start, [array])
        low, high = sum(min(reach, 0) for reach in reaches), sum(max(reach, 0) for reach in reaches)
        return Span(start + low, start + high + array.itemsize, [array])

    def elements(self) -> NDArray[Any]:
        """The memory itself, as a flat array of a type that `.npy` has."""
        import numpy as np

        dtype = self.arrays[0].dtype
        if not dtype.isnative or dtype.hasobject:
            raise InputError(f"a kernel cannot take an array of {dtype}")
        if any(array.dtype != dtype or (array.ctypes.data - self.start) % dtype.itemsize for array in self.arrays):
            raise InputError("arrays that overlap must have the same type and alignment")
        if dtype.name.startswith(("bfloat", "float8")):
            dtype = np.dtype(f"u{dtype.itemsize}")
        memory = (ctypes.c_char * (self.end - self.start)).from_address(self.start)
        return np.frombuffer(memoryview(memory), dtype)


class Memory:
    """The arrays among a kernel's arguments, as files. A kernel addresses them as they lie in memory."""

    def __init__(self, folder: Path, args: Sequence[object]) -> None:
        import numpy as np

        self.folder, self.outputs = folder, folder / "out"
        self.spans: list[Span] = []
        arrays = [arg.base if isinstance(arg, Descriptor) else arg for arg in args]
        spans = [Span.of(array) for array in arrays if isinstance(array, np.ndarray)]
        for span in sorted(spans, key=lambda span: span.start):
            if self.spans and span.start < min(self.spans[-1].end, span.end):
                self.spans[-1].end = max(self.spans[-1].end, span.end)
                self.spans[-1].arrays += span.arrays
            else:
                self.spans.append(span)
        for index, span in enumerate(self.spans):
            np.save(folder / f"{index}.npy", span.elements())

    def word(self, arg: object) -> str:
        """`arg` on the command line of `aref-run`."""
        import numpy as np

        if isinstance(arg, Descriptor):
            return self.window(arg.base, arg.shape, arg.strides) + ("nan" if arg.padding == "nan" else "")
        if isinstance(arg, np.ndarray):
            if any(stride < 0 or stride % arg.itemsize for stride in arg.strides):
                return self.window(arg, (), ())  # No descriptor has such strides, but a pointer needs none.
            return self.window(arg, arg.shape, [stride // arg.itemsize for stride in arg.strides])
        if isinstance(arg, numbers.Integral | np.bool_):
            return str(int(arg))
        if isinstance(arg, numbers.Real):
            return repr(float(arg))
        raise TypeError(f"expected a number, an array, a tensor or a descriptor, not {type(arg).__name__}")

    def window(self, array: NDArray[Any], shape: Sequence[int], strides: Sequence[int]) -> str:
        for index, span in enumerate(self.spans):
            if any(array is member for member in span.arrays):
                axes = ",".join(f"{size}:{stride}" for size, stride in zip(shape, strides, strict=True))
                return f"{self.folder / f'{index}.npy'}@{(array.ctypes.data - span.start) // array.itemsize}[{axes}]"
        raise TypeError(f"expected a numpy array as a descriptor's base, not {type(array).__name__}")

    def update(self) -> None:
        """Copies what the kernel wrote back into the arrays."""
        import numpy as np

        changes = []
        for index, span in enumerate(self.spans):
            old, new = span.elements().view(np.uint8), np.load(self.outputs / f"{index}.npy").view(np.uint8)
            if np.array_equal(old, new):
                continue
            if not any(array.flags.writeable for array in span.arrays):
                raise InputError("the kernel writes to an array that is read-only")
            changes.append((old, new))
        for old, new in changes:
            old[:] = new
