"""What one block may take of a GPU."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Limits(NamedTuple):
    shared_bytes: int
    tensor_columns: int
    warps: int


# From the CUDA programming guide's table of compute capabilities. The GPUs that are not listed have 227 KiB.
SHARED_KIB = {75: 64, 80: 163, 86: 99, 87: 163, 89: 99, 120: 99, 121: 99}


def limits(capability: int) -> Limits:
    return Limits(SHARED_KIB.get(capability, 227) * 1024, 576 if capability == 107 else 512, 32)


def excess(metadata: Mapping[str, Any], capability: int) -> str | None:
    """What a compiled kernel needs more of than there is."""
    needs = metadata["shared"], metadata["tmem_size"] or 0, metadata["num_warps"]
    units = "bytes of shared memory", "columns of tensor memory", "warps"
    for need, limit, unit in zip(needs, limits(capability), units, strict=True):
        if need > limit:
            return f"it would need {need:,} {unit}, and sm_{capability} has {limit:,}"
    return None
