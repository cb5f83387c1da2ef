"""Lets Triton take numpy arrays, and the executor take torch tensors. Neither way copies anything."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from aref._tools import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class DType:
    """What Triton asks of a `torch.dtype`."""

    name: str
    itemsize: int

    @property
    def is_floating_point(self) -> bool:
        return "float" in self.name

    def __str__(self) -> str:
        return self.name


class Tensor:
    """A numpy array with the methods that Triton's host code calls on a torch tensor."""

    def __init__(self, array: NDArray[Any]) -> None:
        self.array = self.data = array
        self.device = "cpu"
        self.dtype = DType(array.dtype.name, array.itemsize)
        self.shape, self.ndim, self.size = array.shape, array.ndim, array.size

    def data_ptr(self) -> int:
        return self.array.ctypes.data

    def element_size(self) -> int:
        return self.array.itemsize

    def numel(self) -> int:
        return self.array.size

    def stride(self, axis: int | None = None) -> Any:
        strides = tuple(stride // self.array.itemsize for stride in self.array.strides)
        return strides if axis is None else strides[axis]

    def clone(self) -> Tensor:
        return Tensor(self.array.copy())

    def copy_(self, other: Tensor) -> None:
        self.array[...] = other.array

    def zero_(self) -> None:
        self.array[...] = 0


def as_tensor(array: NDArray[Any]) -> Tensor:
    """A numpy array in the form that `TensorDescriptor.from_tensor` and `triton.reinterpret` take, with no copy."""
    return Tensor(array)


def for_triton(argument: Any) -> Any:
    """An argument of a launch, with numpy's arrays and scalars in forms that Triton knows."""
    if isinstance(argument, tuple):
        items = map(for_triton, argument)
        return argument._make(items) if hasattr(argument, "_make") else tuple(items)
    if numpy := sys.modules.get("numpy"):
        if isinstance(argument, numpy.ndarray):
            return Tensor(argument)
        if isinstance(argument, numpy.generic):
            return argument.item()
    return argument


def numpy_type(dtype: Any) -> Any:
    """A type of torch's or Triton's. One that numpy lacks becomes unsigned integers of its width."""
    import numpy as np

    name = str(dtype).split(".")[-1].replace("fp", "float")
    if name == "int1":
        return np.dtype(bool)
    if name in ("float16", "float32", "float64", "bool") or name.startswith(("int", "uint")):
        return np.dtype(name)
    return np.dtype(f"u{getattr(dtype, 'itemsize', None) or dtype.primitive_bitwidth // 8}")


def as_array(tensor: Any) -> Any:
    """A tensor's memory as a numpy array. Anything else is returned as it is."""
    import numpy as np

    if isinstance(tensor, Tensor):
        return tensor.array
    if not hasattr(tensor, "data_ptr"):
        return tensor
    device = str(getattr(tensor, "device", "cpu"))
    if not device.startswith("cpu"):
        raise InputError(f"the executor needs tensors on the CPU, and one is on '{device}'")

    dtype = numpy_type(tensor.dtype)
    if hasattr(tensor, "base"):  # from `triton.reinterpret`
        try:
            return as_array(tensor.base).view(dtype)
        except ValueError as error:
            raise InputError(f"cannot reinterpret a tensor of {tensor.base.dtype} as {tensor.dtype}: {error}") from None
    if 0 in tensor.shape:
        return np.empty(tensor.shape, dtype)
    interface = {
        "version": 3,
        "data": (tensor.data_ptr(), False),
        "typestr": dtype.str,
        "shape": tuple(tensor.shape),
        "strides": tuple(stride * dtype.itemsize for stride in tensor.stride()),
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=tensor))
