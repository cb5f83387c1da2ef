# mypy: ignore-errors
"""The kernels that aref-run and Triton's interpreter both run. They use only what the two can share."""

import triton
import triton.language as tl


@triton.jit
def matmul(a, b, out, side):
    row, column = tl.program_id(0) * 128, tl.program_id(1) * 128
    total = tl.full((128, 128), 0, tl.float32)
    for k in tl.range(0, side, 64, warp_specialize=True):
        total = tl.dot(a.load([row, k]), b.load([k, column]), total)
    out.store([row, column], total.to(tl.float16))


@triton.jit
def pointer_matmul(a, b, out, side):
    rows = tl.program_id(0) * 128 + tl.arange(0, 128)[:, None]
    columns = tl.program_id(1) * 128 + tl.arange(0, 128)[None, :]
    ks = tl.arange(0, 64)
    total = tl.full((128, 128), 0, tl.float32)
    for k in range(0, side, 64):
        left = tl.load(a + rows * side + (k + ks)[None, :])
        right = tl.load(b + (k + ks)[:, None] * side + columns)
        total = tl.dot(left, right, total)
    tl.store(out + rows * side + columns, total.to(tl.float16))


@triton.jit
def attention(q, k, v, out):
    row = tl.program_id(0) * 128
    query = q.load([row, 0])
    peak, mass = tl.full((128,), -float("inf"), tl.float32), tl.full((128,), 0, tl.float32)
    mix = tl.full((128, 64), 0, tl.float32)
    for key in tl.range(0, row + 128, 128, warp_specialize=True):
        score = tl.dot(query, k.load([key, 0]).T) * 0.18
        is_visible = (row + tl.arange(0, 128))[:, None] >= (key + tl.arange(0, 128))[None, :]
        score = tl.where(is_visible, score, -1e6)
        higher = tl.maximum(peak, tl.max(score, 1))
        weight, fade = tl.exp2(score - higher[:, None]), tl.exp2(peak - higher)
        mass = mass * fade + tl.sum(weight, 1)
        mix = tl.dot(weight.to(tl.float16), v.load([key, 0]), mix * fade[:, None])
        peak = higher
    out.store([row, 0], (mix / mass[:, None]).to(tl.float16))
