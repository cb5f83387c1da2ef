"""A Gluon kernel with a race: a slot is released while the wgmma that reads it is still running.

Running this file with Triton 3.9 prints early_release.ttgir. It needs no GPU.
"""

from pathlib import Path

import triton
from triton.backends.compiler import GPUTarget
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon._runtime import GluonASTSource
from triton.experimental.gluon.language.nvidia import hopper
from triton.experimental.gluon.language.nvidia.hopper import mbarrier, tma

SLOTS = gl.constexpr(2)
MMA = gl.constexpr(gl.NVMMADistributedLayout([3, 0], [4, 1], [16, 64, 16]))


@gluon.jit
def load(src: gl.tensor, tiles: gl.tensor, full: gl.tensor, empty: gl.tensor, n: gl.tensor) -> None:
    for i in range(n):
        slot = i % SLOTS
        mbarrier.wait(empty.index(slot), (i // SLOTS & 1) ^ 1)
        mbarrier.expect(full.index(slot), 64 * 64 * 2)
        tma.async_load(src, [i * 64, 0], full.index(slot), tiles.index(slot))


@gluon.jit
def multiply(out: gl.tensor, tiles: gl.tensor, full: gl.tensor, empty: gl.tensor, n: gl.tensor) -> None:
    total = gl.zeros([64, 64], gl.float32, MMA)
    for i in range(n):
        slot = i % SLOTS
        mbarrier.wait(full.index(slot), i // SLOTS & 1)
        running = hopper.warpgroup_mma(tiles.index(slot), tiles.index(slot), total, is_async=True)
        mbarrier.arrive(empty.index(slot))  # One line too early.
        total = hopper.warpgroup_mma_wait(0, deps=[running])
    gl.store(out, gl.sum(gl.sum(total, 0), 0))


@gluon.jit
def squares(src: gl.tensor, out: gl.tensor, n: gl.tensor) -> None:
    tiles = gl.allocate_shared_memory(gl.float16, [SLOTS, 64, 64], src.layout)
    full = gl.allocate_shared_memory(gl.int64, [SLOTS, 1], mbarrier.MBarrierLayout())
    empty = gl.allocate_shared_memory(gl.int64, [SLOTS, 1], mbarrier.MBarrierLayout())
    for slot in gl.static_range(SLOTS):
        mbarrier.init(full.index(slot), count=1)
        mbarrier.init(empty.index(slot), count=1)
    gl.warp_specialize([(multiply, (out, tiles, full, empty, n)), (load, (src, tiles, full, empty, n))], [1], [24])


if __name__ == "__main__":
    descriptor = f"tensordesc<fp16[64, 64],{gl.NVMMASharedLayout(128, 16, rank=2)!r}>"
    source = GluonASTSource(squares, {"src": descriptor, "out": "*fp32", "n": "i32"}, {})
    kernel = triton.compile(source, target=GPUTarget("cuda", 90, 32))
    text = kernel.asm["ttgir"].replace(f"{Path(__file__).resolve().parent}/", "")
    print(text.replace(f"{Path(triton.__file__).parent.parent}/", "").rstrip())
