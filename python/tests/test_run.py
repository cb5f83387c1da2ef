"""`aref.run` on IR text and on compiled kernels."""

from types import SimpleNamespace

import numpy as np
import pytest

import aref

# y[id] = x[id * stride] * factor
SCALE = """
tt.func public @scale(%x: !tt.ptr<f32>, %y: !tt.ptr<f32>, %stride: i32, %factor: f32) {
  %id = tt.get_program_id x : i32
  %offset = arith.muli %id, %stride : i32
  %from = tt.addptr %x, %offset : !tt.ptr<f32>, i32
  %to = tt.addptr %y, %id : !tt.ptr<f32>, i32
  %old = tt.load %from : !tt.ptr<f32>
  %new = arith.mulf %old, %factor : f32
  tt.store %to, %new : !tt.ptr<f32>
  tt.return
}
"""

COPY = """
!block = !tt.tensordesc<2x2xf32>
tt.func public @copy(%from: !block, %to: !block) {
  %c0 = arith.constant 0 : i32
  %tile = tt.descriptor_load %from[%c0, %c0] : !block -> tensor<2x2xf32>
  tt.descriptor_store %to[%c0, %c0], %tile : !block, tensor<2x2xf32>
  tt.print " done" {hex = false, isSigned = array<i32>}
  tt.return
}
"""


def counting(size):
    return np.arange(1, size + 1, dtype=np.float32)


def test_it_changes_arrays_in_place():
    x, y = counting(3), np.zeros(3, np.float32)
    aref.run(SCALE, 3, x, y, 1, -1e-3 * 500)
    assert (x.tolist(), y.tolist()) == ([1, 2, 3], [-0.5, -1, -1.5])
    compiled = SimpleNamespace(asm={"ttgir": SCALE}, metadata=SimpleNamespace(triton_version="3.6.0"))
    aref.run(compiled, x, y, np.int64(1), np.float32(2), grid=(2, 1), schedule="random", seed=3)
    assert y.tolist() == [2, 4, -1.5]


def test_a_kernel_sees_views_as_they_lie_in_memory():
    x, y = counting(6), np.zeros(3, np.float32)
    aref.run(SCALE, 3, x[::-2], y, -2, 1)
    assert y.tolist() == [6, 4, 2]
    aref.run(SCALE, 2, x[1:], x[2:], 1, 10)
    assert x.tolist() == [1, 2, 20, 200, 5, 6]


def test_descriptors_take_the_shape_of_a_view_or_their_own(capsys):
    x, y = counting(9).reshape(3, 3), np.zeros((2, 2), np.float32)
    aref.run(COPY, 1, x[1:, 2:], y)
    assert y.tolist() == [[6, 0], [9, 0]]
    assert capsys.readouterr().out == "pid (0, 0, 0) done\n"
    aref.run(COPY, 1, aref.Descriptor(x, [2, 1], [4, 1], "nan"), y)
    np.testing.assert_equal(y, [[1, np.nan], [5, np.nan]])


def test_errors_leave_the_arrays_alone():
    x, y = counting(3), np.zeros(4, np.float32)
    with pytest.raises(aref.KernelError, match="reads element 3 of argument 0"):
        aref.run(SCALE, 4, x, y, 1, 1)
    with pytest.raises(aref.KernelError, match="step budget"):
        aref.run(SCALE, 1, x, y, 1, 1, step_limit=2)
    with pytest.raises(aref.InputError, match="must be an array of f32, not of f64"):
        aref.run(SCALE, 1, x.astype(np.float64), y, 1, 1)
    with pytest.raises(aref.UnsupportedError, match="gpu.thread_id"):
        aref.run(SCALE.replace("tt.return", "%t = gpu.thread_id x\ntt.return"), 1, x, y, 1, 1)
    with pytest.raises(TypeError, match="not list"):
        aref.run(SCALE, 1, [1.0], y, 1, 1)
    with pytest.raises(TypeError, match="the keyword 'BLOCK'"):
        aref.run(SCALE, 1, x, y, 1, 1, BLOCK=4)
    y.flags.writeable = False
    with pytest.raises(aref.InputError, match="read-only"):
        aref.run(SCALE, 1, x, y, 1, 1)
    assert not y.any()
