"""An ordinary kernel test, which needs no GPU under `pytest --aref-target=sm_90`. One of its two kernels hangs."""

import numpy as np
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia.hopper import mbarrier

ROW = gl.constexpr(gl.BlockedLayout([1], [32], [4], [0]))


@gluon.jit
def producer(source, slot, empty, full, n, FIRST_PHASE: gl.constexpr):
    for i in range(n):
        mbarrier.wait(empty, (i & 1) ^ FIRST_PHASE)
        slot.store(gl.load(source + i * 128 + gl.arange(0, 128, ROW)))
        mbarrier.arrive(full)


@gluon.jit
def consumer(out, slot, empty, full, n):
    for i in range(n):
        mbarrier.wait(full, i & 1)
        gl.store(out + i * 128 + gl.arange(0, 128, ROW), slot.load(ROW))
        mbarrier.arrive(empty)


@gluon.jit
def copy_rows(source, out, n, FIRST_PHASE: gl.constexpr):
    slot = gl.allocate_shared_memory(gl.float32, [128], gl.SwizzledSharedLayout(1, 1, 1, [0]))
    empty = gl.allocate_shared_memory(gl.int64, [1], mbarrier.MBarrierLayout())
    full = gl.allocate_shared_memory(gl.int64, [1], mbarrier.MBarrierLayout())
    mbarrier.init(empty, count=1)
    mbarrier.init(full, count=1)
    gl.warp_specialize(
        [(consumer, (out, slot, empty, full, n)), (producer, (source, slot, empty, full, n, FIRST_PHASE))], [4], [40]
    )


def copy(first_phase):
    source = np.arange(5 * 128, dtype=np.float32)
    out = np.zeros_like(source)
    copy_rows[(1,)](source, out, 5, FIRST_PHASE=first_phase)
    np.testing.assert_array_equal(out, source)


def test_the_slot_starts_empty():
    copy(first_phase=1)


def test_the_slot_starts_full():
    copy(first_phase=0)
