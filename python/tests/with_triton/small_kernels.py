"""Kernels that compile quickly."""

import triton
import triton.language as tl
from test_copy_rows import copy_rows
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from triton.experimental.gluon._runtime import GluonASTSource

HOPPER, BLACKWELL = GPUTarget("cuda", 90, 32), GPUTarget("cuda", 100, 32)


@triton.jit
def matmul(a, b, c, depth, WS: tl.constexpr):
    total = tl.zeros(c.block_shape, tl.float32)
    for k in tl.range(0, depth, a.block_shape[1], warp_specialize=WS):
        total = tl.dot(a.load([0, k]), b.load([k, 0]), total)
    c.store([0, 0], total.to(c.dtype))


@triton.jit
def copy_tiles(source, out, rows):
    for row in tl.range(0, rows, 16, warp_specialize=True):
        out.store([row, 0], source.load([row, 0]))


def matmul_source(specialize=True, block=(64, 64, 32)):
    m, n, k = block
    types = [f"tensordesc<fp16{shape}>" for shape in ([m, k], [k, n], [m, n])] + ["i32", "constexpr"]
    return ASTSource(matmul, dict(zip(matmul.arg_names, types, strict=True)), {"WS": specialize})


def compile_matmul(specialize=True, block=(64, 64, 32), target=BLACKWELL, **options):
    return triton.compile(matmul_source(specialize, block), target, options)


def compile_copy_tiles():
    tiles = "tensordesc<fp16[16, 64]>"
    return triton.compile(ASTSource(copy_tiles, {"source": tiles, "out": tiles, "rows": "i32"}), BLACKWELL)


def compile_copy_rows(first_phase):
    """A Gluon kernel, which hangs if the phase is 0."""
    signature = {"source": "*fp32", "out": "*fp32", "n": "i32", "FIRST_PHASE": "constexpr"}
    return triton.compile(GluonASTSource(copy_rows, signature, {"FIRST_PHASE": first_phase}), HOPPER)


def is_specialized(kernel):
    return "ttg.warp_specialize(" in kernel.asm["ttgir"]
