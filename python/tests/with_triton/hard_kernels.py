"""Kernels whose loops have awkward shapes, each with a launch. They were chosen to be hard to specialise."""

from dataclasses import dataclass

import numpy as np
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

import aref


@dataclass
class Tiles:
    """A descriptor over a random array."""

    shape: tuple
    block: tuple
    dtype: type = np.float16


@dataclass
class Case:
    kernel: triton.JITFunction
    grid: tuple
    parameters: tuple
    stages: int
    warps: int

    def arguments(self):
        """Fresh arguments for a launch, and the arrays among them."""
        random, arguments, arrays = np.random.default_rng(0), [], []
        for parameter in self.parameters:
            if isinstance(parameter, Tiles):
                scale = 0.25 if np.issubdtype(parameter.dtype, np.floating) else 3
                arrays.append((random.standard_normal(parameter.shape) * scale).astype(parameter.dtype))
                arguments.append(TensorDescriptor.from_tensor(aref.as_tensor(arrays[-1]), list(parameter.block)))
            elif isinstance(parameter, np.ndarray):
                arrays.append(parameter.copy())
                arguments.append(arrays[-1])
            else:
                arguments.append(parameter)
        return arguments, arrays


CASES = {}


def case(grid, *parameters, stages=3, warps=4):
    def register(function):
        kernel = triton.jit(function)
        CASES[function.__name__] = Case(kernel, grid, parameters, stages, warps)
        return kernel

    return register


def ints(*values):
    return np.array(values, np.int32)


def floats(*shape):
    return np.random.default_rng(1).uniform(0.5, 1.0, shape).astype(np.float32)


A, B, C = Tiles((256, 448), (128, 64)), Tiles((448, 128), (64, 128)), Tiles((256, 128), (128, 128))
Q, KV, W = Tiles((256, 64), (128, 64)), Tiles((448, 64), (64, 64)), Tiles((64, 448), (64, 64))


@case((2,), A, B, B, C, 448, stages=2)
def swiglu(x, gate, up, out, depth, WS: tl.constexpr):
    """Two accumulators that meet in the epilogue."""
    row = tl.program_id(0) * 128
    gated, raised = tl.zeros((128, 128), tl.float32), tl.zeros((128, 128), tl.float32)
    for k in tl.range(0, depth, 64, warp_specialize=WS):
        tile = x.load([row, k])
        gated = tl.dot(tile, gate.load([k, 0]), gated)
        raised = tl.dot(tile, up.load([k, 0]), raised)
    out.store([row, 0], (gated * tl.sigmoid(gated) * raised).to(out.dtype))


@case((2,), A, A, KV, KV, Q, Q, 448, stages=2)
def complex_matmul(a_re, a_im, b_re, b_im, c_re, c_im, depth, WS: tl.constexpr):
    """Four MMAs into two accumulators; one tile is used both as it is and negated."""
    row = tl.program_id(0) * 128
    real, imaginary = tl.zeros((128, 64), tl.float32), tl.zeros((128, 64), tl.float32)
    for k in tl.range(0, depth, 64, warp_specialize=WS):
        p, q, r, s = a_re.load([row, k]), a_im.load([row, k]), b_re.load([k, 0]), b_im.load([k, 0])
        real = tl.dot(-q, s, tl.dot(p, r, real))
        imaginary = tl.dot(q, r, tl.dot(p, s, imaginary))
    c_re.store([row, 0], real.to(c_re.dtype))
    c_im.store([row, 0], imaginary.to(c_im.dtype))


@case((2,), A, Tiles((128, 128), (128, 128), np.float32), 448)
def gram(x, out, depth, WS: tl.constexpr):
    """One tile is both operands of the MMA."""
    total = tl.zeros((128, 128), tl.float32)
    for k in tl.range(0, depth, 64, warp_specialize=WS):
        tile = x.load([tl.program_id(0) * 128, k])
        total = tl.dot(tile, tile.T, total)
    out.atomic_add([0, 0], total)


@case((2,), A, B, C, floats(7, 128), 7)
def block_scaled(a, b, c, scales, steps, WS: tl.constexpr):
    """Each product is scaled in registers before it joins the sum."""
    row = tl.program_id(0) * 128
    total = tl.zeros((128, 128), tl.float32)
    for step in tl.range(steps, warp_specialize=WS):
        product = tl.dot(a.load([row, step * 64]), b.load([step * 64, 0]))
        total += product * tl.load(scales + step * 128 + tl.arange(0, 128))[None, :]
    c.store([row, 0], total.to(c.dtype))


@case((2,), A, Tiles((224, 128), (32, 128), np.uint8), C, 448)
def four_bit_weights(a, packed, c, depth, WS: tl.constexpr):
    """The weights are unpacked, joined and reshaped on their way to the MMA."""
    row = tl.program_id(0) * 128
    total = tl.zeros((128, 128), tl.float32)
    for k in tl.range(0, depth, 64, warp_specialize=WS):
        pairs = packed.load([k // 2, 0])
        weights = tl.join(pairs & 15, pairs >> 4).permute(0, 2, 1).reshape(64, 128)
        total = tl.dot(a.load([row, k]), weights.to(tl.float16) - 8, total)
    c.store([row, 0], total.to(c.dtype))


@case((1,), Tiles((512, 448), (128, 64)), B, Tiles((512, 128), (128, 128)), ints(3, 0, 7, 1), 4)
def ragged_tiles(a, b, c, lengths, tiles, WS: tl.constexpr):
    """Persistent; each tile's trip count is loaded, and may be zero."""
    for tile in tl.range(tl.program_id(0), tiles, tl.num_programs(0), warp_specialize=WS):
        total = tl.zeros((128, 128), tl.float32)
        for step in range(tl.load(lengths + tile)):
            total = tl.dot(a.load([tile * 128, step * 64]), b.load([step * 64, 0]), total)
        c.store([tile * 128, 0], total.to(c.dtype))


@case((1,), Tiles((512, 192), (128, 64)), B, Tiles((512, 128), (128, 128)), ints(2, -1, 0, 1), 4, 192)
def skipped_experts(a, b, c, experts, tiles, depth, WS: tl.constexpr):
    """Persistent; the whole inner loop and its epilogue are under an `if`."""
    for tile in tl.range(tl.program_id(0), tiles, tl.num_programs(0), warp_specialize=WS):
        expert = tl.load(experts + tile)
        if expert >= 0:
            total = tl.zeros((128, 128), tl.float32)
            for k in range(0, depth, 64):
                total = tl.dot(a.load([tile * 128, k]), b.load([expert * 64 + k, 0]), total)
            c.store([tile * 128, 0], total.to(c.dtype))


@case((2,), A, B, Tiles((1024, 128), (128, 128)), ints(0, 1, 0, 0, 1, 1, 1), 7)
def segment_sums(a, b, c, is_last, steps, WS: tl.constexpr):
    """The accumulator is stored and reset wherever a segment ends."""
    total, segment = tl.zeros((128, 128), tl.float32), tl.program_id(0) * 4
    for step in tl.range(steps, warp_specialize=WS):
        total = tl.dot(a.load([tl.program_id(0) * 128, step * 64]), b.load([step * 64, 0]), total)
        if tl.load(is_last + step) != 0:
            c.store([segment * 128, 0], total.to(c.dtype))
            total, segment = tl.zeros((128, 128), tl.float32), segment + 1


@case((2,), Q, KV, KV, Q, 192, 448, stages=2)
def two_phase_attention(q, k, v, out, split, length, WS: tl.constexpr):
    """Two specialised loops in a row, which share an accumulator; only the second is masked."""
    row = tl.program_id(0) * 128
    query = q.load([row, 0])
    mix = tl.zeros((128, 64), tl.float32)
    for key in tl.range(0, split, 64, warp_specialize=WS):
        weight = tl.sigmoid(tl.dot(query, k.load([key, 0]).T))
        mix = tl.dot(weight.to(tl.float16), v.load([key, 0]), mix)
    for key in tl.range(split, length, 64, warp_specialize=WS):
        visible = (split + row + tl.arange(0, 128))[:, None] >= (key + tl.arange(0, 64))[None, :]
        weight = tl.where(visible, tl.sigmoid(tl.dot(query, k.load([key, 0]).T)), 0.0)
        mix = tl.dot(weight.to(tl.float16), v.load([key, 0]), mix)
    out.store([row, 0], mix.to(out.dtype))


@case((2,), Q, KV, KV, A, Q, 448, stages=2)
def biased_attention(q, k, v, bias, out, length, WS: tl.constexpr):
    """A loaded tile starts each score, which is then capped; online softmax."""
    row = tl.program_id(0) * 128
    query = q.load([row, 0])
    mix = tl.zeros((128, 64), tl.float32)
    peak, mass = tl.full((128,), -1.0e30, tl.float32), tl.zeros((128,), tl.float32)
    for key in tl.range(0, length, 64, warp_specialize=WS):
        score = tl.dot(query, k.load([key, 0]).T, bias.load([row, key]).to(tl.float32))
        score = 10 * tl.sigmoid(score / 2.5) - 5
        higher = tl.maximum(peak, tl.max(score, 1))
        weight, fade = tl.exp(score - higher[:, None]), tl.exp(peak - higher)
        mix = tl.dot(weight.to(tl.float16), v.load([key, 0]), mix * fade[:, None])
        mass, peak = mass * fade + tl.sum(weight, 1), higher
    out.store([row, 0], (mix / mass[:, None]).to(out.dtype))


@case((2,), Q, Q, KV, KV, Q, 448, stages=2)
def latent_attention(q, q_position, latent, position, out, length, WS: tl.constexpr):
    """Two MMAs make the score, and one tile serves as both key and value."""
    row = tl.program_id(0) * 128
    query, turned = q.load([row, 0]), q_position.load([row, 0])
    mix, mass = tl.zeros((128, 64), tl.float32), tl.zeros((128,), tl.float32)
    for key in tl.range(0, length, 64, warp_specialize=WS):
        shared = latent.load([key, 0])
        weight = tl.exp(tl.dot(turned, position.load([key, 0]).T, tl.dot(query, shared.T)))
        mass += tl.sum(weight, 1)
        mix = tl.dot(weight.to(tl.float16), shared, mix)
    out.store([row, 0], (mix / mass[:, None]).to(out.dtype))


@case((1,), KV, KV, KV, 448, stages=2)
def delta_rule(k, v, out, length, WS: tl.constexpr):
    """The accumulator is an operand of the next trip's first MMA."""
    state = tl.zeros((64, 64), tl.float32)
    for t in tl.range(0, length, 64, warp_specialize=WS):
        key = k.load([t, 0])
        error = v.load([t, 0]) - tl.dot(key, state.to(tl.float16))
        out.store([t, 0], error.to(out.dtype))
        state = tl.dot(key.T, (error * 0.05).to(tl.float16), state)


@triton.jit
def compose(fade_1, value_1, fade_2, value_2):
    return fade_1 * fade_2, value_1 * fade_2 + value_2


@case((1,), KV, KV, W, KV, 448)
def gated_scan(x, gates, w, y, length, WS: tl.constexpr):
    """A scan with two results follows each product, and its last row is carried."""
    weights = w.load([0, 0])
    carry = tl.zeros((64,), tl.float32)
    for t in tl.range(0, length, 64, warp_specialize=WS):
        fade = tl.sigmoid(gates.load([t, 0]).to(tl.float32))
        fade, state = tl.associative_scan((fade, tl.dot(x.load([t, 0]), weights)), 0, compose)
        state += fade * carry[None, :]
        y.store([t, 0], state.to(y.dtype))
        carry = tl.sum(tl.where(tl.arange(0, 64)[:, None] == 63, state, 0.0), 0)


@case((2,), A, B, B, C, 448, stages=2)
def delayed_tile(x, now, before, y, depth, WS: tl.constexpr):
    """A convolution with two taps: a loaded tile is carried into the next trip."""
    row = tl.program_id(0) * 128
    total, previous = tl.zeros((128, 128), tl.float32), tl.zeros((128, 64), tl.float16)
    for k in tl.range(0, depth, 64, warp_specialize=WS):
        tile = x.load([row, k])
        total = tl.dot(previous, before.load([k, 0]), tl.dot(tile, now.load([k, 0]), total))
        previous = tile
    y.store([row, 0], total.to(y.dtype))


@case((2,), Tiles((256, 448), (1, 64)), B, C, np.arange(256, dtype=np.int32)[::-1] // 2, floats(256), 448)
def gathered_rows(x, w, y, rows, norms, depth, WS: tl.constexpr):
    """A gathered tile goes to the MMA and to a sum of squares."""
    places = tl.program_id(0) * 128 + tl.arange(0, 128)
    chosen = tl.load(rows + places)
    total, squares = tl.zeros((128, 128), tl.float32), tl.zeros((128,), tl.float32)
    for k in tl.range(0, depth, 64, warp_specialize=WS):
        tile = x.gather(chosen, k)
        total = tl.dot(tile, w.load([k, 0]), total)
        squares += tl.sum(tile.to(tl.float32) * tile.to(tl.float32), 1)
    y.store([tl.program_id(0) * 128, 0], total.to(y.dtype))
    tl.store(norms + places, squares)


@case((1,), floats(3, 128, 192).astype(np.float16), B, Tiles((384, 128), (128, 128)), ints(192, 64, 128), 3)
def grouped_descriptors(a, b, c, depths, groups, WS: tl.constexpr):
    """Each trip of the outer loop builds a descriptor."""
    for group in tl.range(groups, warp_specialize=WS):
        depth = tl.load(depths + group)
        tiles = tl.make_tensor_descriptor(a + group * 128 * 192, [128, depth], [192, 1], [128, 64])
        total = tl.zeros((128, 128), tl.float32)
        for k in range(0, depth, 64):
            total = tl.dot(tiles.load([0, k]), b.load([k, 0]), total)
        c.store([group * 128, 0], total.to(c.dtype))


@case((1,), A, B, Tiles((256, 128), (128, 64)), floats(256), 2, 448, warps=8)
def split_epilogue(a, b, c, peaks, tiles, depth, WS: tl.constexpr):
    """Flattened, with eight warps; the epilogue stores two halves, and takes an atomic maximum."""
    for tile in tl.range(tl.program_id(0), tiles, tl.num_programs(0), flatten=True, warp_specialize=WS):
        total = tl.zeros((128, 128), tl.float32)
        for k in range(0, depth, 64):
            total = tl.dot(a.load([tile * 128, k]), b.load([k, 0]), total)
        left, right = total.reshape(128, 2, 64).permute(0, 2, 1).split()
        c.store([tile * 128, 0], left.to(c.dtype))
        c.store([tile * 128, 64], right.to(c.dtype))
        tl.atomic_max(peaks + tile * 128 + tl.arange(0, 128), tl.max(total, 1))


@case((1,), A, KV, W, Q, 2, 448, 192, stages=2)
def two_inner_loops(x, down, up, y, tiles, depth, width, WS: tl.constexpr):
    """Persistent; the first inner loop's sum is an operand throughout the second."""
    for tile in tl.range(tl.program_id(0), tiles, tl.num_programs(0), warp_specialize=WS):
        low = tl.zeros((128, 64), tl.float32)
        for k in range(0, depth, 64):
            low = tl.dot(x.load([tile * 128, k]), down.load([k, 0]), low)
        best = tl.zeros((128, 64), tl.float32)
        for column in range(0, width, 64):
            best = tl.maximum(best, tl.dot(low.to(tl.float16), up.load([0, column])))
        y.store([tile * 128, 0], best.to(y.dtype))


@case((2,), A, KV, Q, Q, ints(0, 1, 1, 0, 1, 0, 0), 7)
def routed_accumulators(a, b, first, second, routes, steps, WS: tl.constexpr):
    """A branch chooses which of two accumulators each product joins."""
    row = tl.program_id(0) * 128
    one, other = tl.zeros((128, 64), tl.float32), tl.zeros((128, 64), tl.float32)
    for step in tl.range(steps, warp_specialize=WS):
        lhs, rhs = a.load([row, step * 64]), b.load([step * 64, 0])
        if tl.load(routes + step) == 0:
            one = tl.dot(lhs, rhs, one)
        else:
            other = tl.dot(lhs, rhs, other)
    first.store([row, 0], one.to(first.dtype))
    second.store([row, 0], other.to(second.dtype))


@case((2,), Q, KV, Q, 5)
def greedy_walk(x, book, y, steps, WS: tl.constexpr):
    """Which tile is loaded next depends on this trip's product."""
    row = tl.program_id(0) * 128
    points = x.load([row, 0])
    total, block = tl.zeros((128, 64), tl.float32), 0
    for _ in tl.range(steps, warp_specialize=WS):
        score = tl.dot(points, book.load([block * 64, 0]).T)
        total += score
        block = (block + 1 + (tl.sum(score) > 0).to(tl.int32)) % 7
    y.store([row, 0], total.to(y.dtype))
