"""`aref.run` on text."""

import numpy as np
import pytest

import aref

# to[i] = 2 * from[i * stride], for i below 4.
DOUBLE = """
tt.func public @double(%from: !tt.ptr<f32>, %to: !tt.ptr<f32>, %stride: i32) {
  %i = tt.get_program_id x : i32
  %offset = arith.muli %i, %stride : i32
  %source = tt.addptr %from, %offset : !tt.ptr<f32>, i32
  %target = tt.addptr %to, %i : !tt.ptr<f32>, i32
  %value = tt.load %source : !tt.ptr<f32>
  %twice = arith.addf %value, %value : f32
  tt.store %target, %twice : !tt.ptr<f32>
  tt.return
}
"""


def test_the_grid_comes_first_or_by_name():
    x, first, second = np.arange(8, dtype=np.float32), np.zeros(4, np.float32), np.zeros(4, np.float32)
    aref.run(DOUBLE, 4, x[::2], first, 2)
    aref.run(DOUBLE, x[::-1], second, -1, grid=(4, 1))
    assert (first.tolist(), second.tolist()) == ([0, 4, 8, 12], [14, 12, 10, 8])


def test_arrays_may_overlap():
    x = np.arange(8, dtype=np.float32)
    aref.run(DOUBLE, 4, x, x[4:], 1)
    assert x.tolist() == [0, 1, 2, 3, 0, 2, 4, 6]


def test_a_fault_changes_nothing():
    out = np.zeros(4, np.float32)
    with pytest.raises(aref.KernelError, match="tt.load"):
        aref.run(DOUBLE, 4, np.ones(3, np.float32), out, 1)
    assert not out.any()


def test_wrong_arguments_are_refused():
    x = np.ones(4, np.float32)
    with pytest.raises(aref.InputError):
        aref.run(DOUBLE, 4, x, x)
    with pytest.raises(aref.InputError, match="read-only"):
        aref.run(DOUBLE, 4, x, np.frombuffer(bytes(16), np.float32), 1)
    with pytest.raises(TypeError, match="not list"):
        aref.run(DOUBLE, 4, [1.0], x, 1)
    with pytest.raises(TypeError, match="the keyword 'BLOCK'"):
        aref.run(DOUBLE, 4, x, x, 1, BLOCK=4)
