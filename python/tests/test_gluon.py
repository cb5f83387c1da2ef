"""Checks a Gluon kernel that Triton itself compiles. It needs `pip install triton==3.9.0`, and no GPU."""

import pytest

import aref

triton = pytest.importorskip("triton", minversion="3.9")

from triton.backends.compiler import GPUTarget  # noqa: E402
from triton.experimental import gluon  # noqa: E402
from triton.experimental.gluon import language as gl  # noqa: E402
from triton.experimental.gluon._runtime import GluonASTSource  # noqa: E402
from triton.experimental.gluon.language.nvidia.hopper import mbarrier  # noqa: E402

ROW = gl.constexpr(gl.BlockedLayout([1], [32], [4], [0]))


@gluon.jit
def producer(source, slot, empty, full, n, FIRST_PHASE: gl.constexpr):
    for i in range(n):
        mbarrier.wait(empty, (i & 1) ^ FIRST_PHASE)
        slot.store(gl.load(source + i * 128 + gl.arange(0, 128, ROW)))
        mbarrier.arrive(full)


@gluon.jit
def consumer(target, slot, empty, full, n):
    for i in range(n):
        mbarrier.wait(full, i & 1)
        gl.store(target + i * 128 + gl.arange(0, 128, ROW), slot.load(ROW))
        mbarrier.arrive(empty)


@gluon.jit
def copy_rows(source, target, n, FIRST_PHASE: gl.constexpr):
    slot = gl.allocate_shared_memory(gl.float32, [128], gl.SwizzledSharedLayout(1, 1, 1, [0]))
    empty = gl.allocate_shared_memory(gl.int64, [1], mbarrier.MBarrierLayout())
    full = gl.allocate_shared_memory(gl.int64, [1], mbarrier.MBarrierLayout())
    mbarrier.init(empty, count=1)
    mbarrier.init(full, count=1)
    gl.warp_specialize(
        [(consumer, (target, slot, empty, full, n)), (producer, (source, slot, empty, full, n, FIRST_PHASE))], [4], [40]
    )


def compile_copy(first_phase):
    signature = {"source": "*fp32", "target": "*fp32", "n": "i32", "FIRST_PHASE": "constexpr"}
    source = GluonASTSource(copy_rows, signature, {"FIRST_PHASE": first_phase})
    return triton.compile(source, target=GPUTarget("cuda", 90, 32))


def test_the_right_kernel_is_proved():
    assert aref.check(compile_copy(first_phase=1)).verdict == "proved"


def test_a_wrong_first_phase_hangs_at_its_line_of_python():
    with pytest.raises(aref.FaultError, match="deadlock") as raised:
        aref.check(compile_copy(first_phase=0))
    assert "mbarrier.wait(empty, (i & 1) ^ FIRST_PHASE)" in str(raised.value)
