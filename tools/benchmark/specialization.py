"""The whole warp-specialisation pass beside Triton 3.9, and loops of growing length to run it on."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import measure
from measure import AREF_OPT, TRITON_OPT

PASS = "tritongpu-automatic-warp-specialization"

KERNEL = """\
#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
!wide = tensor<128x64xf32, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
tt.func @long(%in: !desc, %out: !desc, %b: !b, %n: i32) {
%c0 = arith.constant 0 : i32
%c1 = arith.constant 1 : i32
%true = arith.constant true
%false = arith.constant false
%acc, %start = ttng.tmem_alloc : () -> (!acc, !token)
scf.for %row0 = %c0 to %n step %c1 iter_args(%token = %start) -> !token : i32 {
%tile = tt.descriptor_load %in[%row0, %c0] : !desc -> !tile
%a = ttg.local_alloc %tile : (!tile) -> !a
%done0 = ttng.tc_gen5_mma %a, %b, %acc[%token], %false, %true : !a, !b, !acc
PRODUCTS
%v0, %read = ttng.tmem_load %acc[%doneCOUNT] : !acc -> !wide
ARITHMETIC
%half = arith.truncf %vCOUNT : !wide to !tile
tt.descriptor_store %out[%row0, %c0], %half : !desc, !tile
scf.yield %read : !token
} {tt.warp_specialize}
tt.return
}
}
"""
PRODUCT = """\
%row{i} = arith.muli %row{last}, %n : i32
%tile{i} = tt.descriptor_load %in[%row{i}, %c0] : !desc -> !tile
%a{i} = ttg.local_alloc %tile{i} : (!tile) -> !a
%done{i} = ttng.tc_gen5_mma %a{i}, %b, %acc[%done{last}], %true, %true : !a, !b, !acc"""
ARITHMETIC = """\
%square{i} = arith.mulf %v{last}, %v{last} : !wide
%v{i} = arith.addf %square{i}, %v0 : !wide"""
OPS_IN_STEP = 6


def long_loop(ops: int) -> str:
    """One loop with about this many ops: a chain of loads and MMAs, each with an aref, then a chain of arithmetic."""
    count = ops // OPS_IN_STEP
    text = KERNEL.replace("COUNT", str(count))
    for name, step in (("PRODUCTS", PRODUCT), ("ARITHMETIC", ARITHMETIC)):
        text = text.replace(name, "\n".join(step.format(i=i + 1, last=i) for i in range(count)))
    return text


def timings(kernels: Path, stage_counts: dict[str, int]) -> Iterator[tuple[str, float, float]]:
    """Each kernel that Triton can specialise, and the seconds that it and we take for that. The outputs agree."""
    for path in sorted(kernels.glob("*.pre.mlir")):
        name = path.name.partition(".")[0]
        option = f"num-stages={stage_counts.get(name, 3)}"
        flag = f"--{PASS}={option}"
        theirs = [*TRITON_OPT, str(path), flag]
        if subprocess.run(theirs, capture_output=True, check=False).returncode:
            continue
        measure.check_same_output([AREF_OPT, "--triton-version=3.9", str(path), flag], theirs)
        yield name, measure.triton_in_process(path, flag, 7), measure.aref_in_process(path, f"{PASS}{{{option}}}", 101)
