"""`aref.check` and `aref.run` on functions, with the arguments of a launch."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import triton
import triton.language as tl
from small_kernels import compile_copy_rows, matmul
from test_copy_rows import copy_rows
from triton.backends.compiler import GPUTarget
from triton.tools.tensor_descriptor import TensorDescriptor

import aref

ROWS = np.arange(3 * 128, dtype=np.float32)


@triton.jit
def scale(x, target, n, seed, BLOCK: tl.constexpr):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(target + places, tl.load(x + places, places < n) * seed, places < n)


def operands(depth=96):
    random = np.random.default_rng(0)
    return [random.standard_normal(shape).astype(np.float16) for shape in ((64, depth), (depth, 64), (64, 64))]


def test_a_gluon_function_is_checked_from_its_launch():
    assert aref.check(copy_rows, ROWS, ROWS, 3, grid=(1,), target="sm_90", FIRST_PHASE=1).verdict == "proved"
    aref.install()  # It does not warn as well.
    with pytest.raises(aref.FaultError, match="deadlock") as raised:
        aref.check(copy_rows, ROWS, ROWS, 3, FIRST_PHASE=0)
    assert "mbarrier.wait(empty, (i & 1) ^ FIRST_PHASE)" in str(raised.value)
    assert "mbarrier.wait(empty" in str(raised.value).partition("fix: flip the phase of this wait")[2]
    assert raised.value.report.findings[0].file.endswith("test_copy_rows.py")


def test_a_reader_that_starts_too_soon_is_the_side_to_flip():
    right = compile_copy_rows(first_phase=1).asm["ttgir"]
    flipped = r"%flipped = arith.xori \1, %c1_i32 : i32\nttng.wait_barrier %full, %flipped"
    with pytest.raises(aref.FaultError) as raised:
        aref.check(re.sub(r"ttng.wait_barrier %full, (%\w+)", flipped, right))
    assert "mbarrier.wait(full" in str(raised.value).partition("fix: flip the phase of this wait")[2]


def test_a_list_of_compiled_kernels_is_checked():
    kernels = [compile_copy_rows(first_phase=1), compile_copy_rows(first_phase=0)]
    assert aref.check(kernels[0]).verdict == "proved"
    with pytest.raises(aref.FaultError, match=r"\[2 of 2\] fault"):
        aref.check(kernels)


def test_each_configuration_is_checked():
    tuned = triton.autotune([triton.Config({"FIRST_PHASE": phase}) for phase in (1, 0)], key=["n"])(copy_rows)
    with pytest.raises(aref.FaultError, match=r"\[FIRST_PHASE=0, num_warps=4.*\] fault") as raised:
        aref.check(tuned, ROWS, ROWS, 3)
    assert [kernel["verdict"] for kernel in raised.value.report.kernels] == ["proved", "fault"]


def test_an_autotuned_matmul_runs_in_the_first_configuration_that_fits():
    def config(step, stages):
        def set_blocks(named):
            named["a"].block_shape, named["b"].block_shape = [64, step], [step, 64]

        return triton.Config({}, num_stages=stages, pre_hook=set_blocks)

    tuned = triton.heuristics({"WS": lambda named: True})(triton.autotune([config(256, 5), config(32, 2)], [])(matmul))
    a, b, c = arrays = operands()
    descriptors = [TensorDescriptor.from_tensor(aref.as_tensor(array), [64, 64]) for array in arrays]
    aref.run(tuned, *descriptors, 96, grid=1)
    assert descriptors[0].block_shape == [64, 32]
    np.testing.assert_allclose(c, a.astype(np.float32) @ b.astype(np.float32), atol=0.05)


def test_a_keyword_of_ours_goes_to_a_function_that_lacks_it():
    out = np.zeros_like(ROWS)
    aref.run(scale, ROWS, target=out, n=np.int32(300), seed=3, BLOCK=64, grid=lambda named: (384 // named["BLOCK"],))
    np.testing.assert_array_equal(out, np.where(ROWS < 300, ROWS * 3, 0))
    aref.run(scale, (6,), ROWS, out, 384, 1, 64, target="sm_90", seed=5, schedule="random")
    np.testing.assert_array_equal(out, ROWS)


def test_tuples_and_none_are_arguments():
    @triton.jit
    def add(pair, absent, out):
        tl.store(out, tl.load(pair[0]) + pair[1][0] + pair[1][1])

    out = np.zeros(1, np.float32)
    aref.run(add, (ROWS[4:], (1, 2.5)), None, out, grid=(1,))
    assert out[0] == 7.5


def test_a_fault_of_a_run_has_its_line_of_python():
    with pytest.raises(aref.KernelError, match=r"test_launch.py:\d+"):
        aref.run(scale, ROWS, np.zeros(10, np.float32), 300, 2, BLOCK=64, grid=(1,))


def test_each_thread_compiles_for_its_own_target_and_the_driver_is_restored():
    @triton.jit
    def is_blackwell(out):
        tl.store(out, tl.target_info.cuda_capability_geq(10))

    def ask(target):
        out = np.full(1, -1, np.int32)
        aref.run(is_blackwell, out, grid=(1,), target=target)
        return out[0]

    before = dict(vars(triton.runtime.driver))
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(ask, ["sm_90", "sm_100a"] * 2)) == [0, 1] * 2
    assert vars(triton.runtime.driver) == before


def test_a_wrong_target_or_no_grid_is_refused():
    with pytest.raises(aref.InputError, match="'sm_100', not 'gfx942'"):
        aref.check(scale, ROWS, ROWS, 3, 2, 64, target="gfx942")
    with pytest.raises(TypeError, match="expected a grid"):
        aref.run(scale, ROWS, ROWS, 3, 2, 64)


def test_torch_tensors_and_descriptors_are_changed_in_place():
    torch = pytest.importorskip("torch")
    a, b, c = (torch.from_numpy(array).bfloat16() for array in operands())
    blocks = {a: [64, 32], b: [32, 64], c: [64, 64]}
    aref.run(matmul, *(TensorDescriptor.from_tensor(*pair) for pair in blocks.items()), 96, WS=True, grid=(1,))
    torch.testing.assert_close(c, (a.float() @ b.float()).bfloat16())

    whole = torch.arange(8.0)
    aref.run(scale, whole[:4], whole[4:], 4, 2, BLOCK=4, grid=(1,))
    assert whole.tolist() == [0, 1, 2, 3, 0, 2, 4, 6]
    with pytest.raises(aref.InputError, match="on 'meta'"):
        aref.run(scale, whole.to("meta"), whole, 4, 2, BLOCK=4, grid=(1,))


@pytest.mark.parametrize("target", ["sm_10", "sm_95", 130, GPUTarget("cuda", 10, 32)])
def test_a_target_that_does_not_exist_never_reaches_llvm(target):
    with pytest.raises(aref.InputError, match="the numbers are .*90, 100"):
        aref.check(scale, ROWS, ROWS, 3, 2, 64, target=target)


@pytest.mark.parametrize("grid", [-1, (-1,), (-1, -1), (0, -1), (), (1, 1, 1, 1), (1.5,), lambda _: (-1,), lambda _: 1])
def test_a_grid_that_no_gpu_could_launch_is_refused(grid):
    with pytest.raises(aref.InputError, match="a grid is one to three integers"):
        aref.run(scale, ROWS, np.zeros_like(ROWS), 3, 2, 64, grid=grid)


def test_an_empty_grid_runs_nothing():
    out = np.zeros_like(ROWS)
    aref.run(scale, ROWS, out, 3, 2, 64, grid=(0,))
    assert not out.any()


@pytest.mark.parametrize(
    ("storage", "dtype", "bits"),
    [
        (np.int32, tl.float32, [0x3F800000, 0]),
        (np.int16, tl.bfloat16, [0x3F80, 0]),
        (np.int8, tl.float8e5, [0x3C, 0]),
        (np.uint8, tl.float16, [0, 0x3C]),
    ],
)
def test_a_reinterpreted_tensor_shares_its_memory(storage, dtype, bits):
    @triton.jit
    def store_one(out):
        tl.store(out, 1.0)

    out = np.zeros(2, storage)
    aref.run(store_one, triton.reinterpret(aref.as_tensor(out), dtype), grid=1)
    assert out.tolist() == bits
