"""The processor time of aref-check, as a whole process, on real kernels and on clusters of growing size."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import measure

AREF_CHECK = str(measure.BUILT / "aref-check")
QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
RUNS = 5

# A persistent loader and a consumer, with a ring of three tiles. Each CTA has its part of a tile and its own barriers.
CLUSTER = """\
#tile = #ttg.nvmma_shared<{{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16{rows}}}>
#word = #ttg.swizzled_shared<{{vec = 1, perPhase = 1, maxPhase = 1, order = [0]{words}}}>
!tiles = !ttg.memdesc<3x256x64xf16, #tile, #ttg.shared_memory, mutable>
!tile = !ttg.memdesc<256x64xf16, #tile, #ttg.shared_memory, mutable>
!ring = !ttg.memdesc<3x{ctas}xi64, #word, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<{ctas}xi64, #word, #ttg.shared_memory, mutable>
!desc = !tt.tensordesc<256x64xf16, #tile>
module attributes {{"ttg.num-ctas" = {ctas} : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"}} {{
tt.func public @copy(%from: !desc, %to: !desc, %tiles: i32, %steps: i32) {{
  %true = arith.constant true
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %data = ttg.local_alloc : () -> !tiles
  %full = ttg.local_alloc : () -> !ring
  %empty = ttg.local_alloc : () -> !ring
  scf.for %i = %c0 to %c3 step %c1 : i32 {{
    %a = ttg.memdesc_index %full[%i] : !ring -> !bar
    ttng.init_barrier %a, 1 : !bar
    %b = ttg.memdesc_index %empty[%i] : !ring -> !bar
    ttng.init_barrier %b, 1 : !bar
  }}
  nvws.warp_group
  partition0 num_warps(4) {{ {consumer} }}
  partition1 num_warps(4) {{ {loader} }}
  tt.return
}} }}
"""
LOOPS = """
    %last = scf.for %t = %c0 to %tiles step %c1 iter_args(%first = %c0) -> (i32) : i32 {{
      %next = scf.for %k = %c0 to %steps step %c1 iter_args(%count = %first) -> (i32) : i32 {{
        %slot = arith.remsi %count, %c3 : i32
        %lap = arith.divsi %count, %c3 : i32
        %phase = arith.andi %lap, %c1 : i32
        %tile = ttg.memdesc_index %data[%slot] : !tiles -> !tile
        %filled = ttg.memdesc_index %full[%slot] : !ring -> !bar
        %emptied = ttg.memdesc_index %empty[%slot] : !ring -> !bar
        {body}
        %more = arith.addi %count, %c1 : i32
        scf.yield %more : i32
      }}
      scf.yield %next : i32
    }}
    nvws.warp_group.return
"""
LOAD = """%before = arith.xori %phase, %c1 : i32
        ttng.wait_barrier %emptied, %before : !bar
        ttng.barrier_expect %filled, {size}, %true : !bar
        ttng.async_tma_copy_global_to_local %from[%t, %k] %tile, %filled, %true : !desc, !bar -> !tile"""
STORE = """ttng.wait_barrier %filled, %phase : !bar
        ttng.async_tma_copy_local_to_global %to[%t, %k] %tile : !desc, !tile
        ttng.async_tma_store_wait {pendings = 0 : i32}
        ttng.arrive_barrier %emptied, 1 : !bar"""


def cluster(ctas: int) -> str:
    bases = [1 << bit for bit in range(ctas.bit_length() - 1)]
    rows = f", CGALayout = {[[basis, 0] for basis in bases]}" if bases else ""
    words = f", CGALayout = {[[basis] for basis in bases]}" if bases else ""
    loader = LOOPS.format(body=LOAD.format(size=256 * 64 * 2 // ctas))
    return CLUSTER.format(ctas=ctas, rows=rows, words=words, loader=loader, consumer=LOOPS.format(body=STORE))


def milliseconds(kernel: Path) -> float:
    """The least of a few runs. One file takes one thread."""
    command = [AREF_CHECK, str(kernel)]
    usages = [os.wait4(os.posix_spawn(AREF_CHECK, command, os.environ, file_actions=QUIET), 0)[2] for _ in range(RUNS)]
    return min(usage.ru_utime + usage.ru_stime for usage in usages) * 1000


def is_proved(kernel: Path) -> bool:
    result = subprocess.run([AREF_CHECK, "--format=json", str(kernel)], capture_output=True, check=False)
    return bool(json.loads(result.stdout)["files"][0]["verdict"] == "proved")


def row(name: str, kernels: list[Path]) -> list[str]:
    times = {kernel: milliseconds(kernel) for kernel in kernels}
    slowest = max(times, key=times.__getitem__)
    proved = f"{sum(map(is_proved, kernels))} of {len(kernels)}"
    return [name, proved, f"{statistics.median(times.values()):.1f} ms", f"{times[slowest]:.0f} ms ({slowest.name})"]


def rows(folder: Path, scratch: Path) -> Iterator[list[str]]:
    yield ["aref-check on", "Proved", "Median", "Slowest"]
    for name, pattern in (("Final TTGIR", "*.ttgir"), ("Kernels with arefs", "*.in.mlir")):
        if kernels := sorted(folder.glob(pattern)):
            yield row(name, kernels)
    for ctas in (1, 2, 4):
        path = scratch / f"ring_{ctas}.mlir"
        path.write_text(cluster(ctas))
        yield row(f"A persistent ring, {ctas} CTA{'s' if ctas > 1 else ''}", [path])
