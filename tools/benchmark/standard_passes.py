"""The standard passes beside mlir-opt-22, on modules of about 200,000 ops."""

from collections.abc import Callable, Iterator
from pathlib import Path

import inputs
import measure
from measure import AREF_OPT

OPS = 200_000
PIPELINES = ["--canonicalize --cse", "--sccp", "--loop-invariant-code-motion"]

# Offsets to combine, a twin to merge, a constant branch, a branch that is a select, and a needless loop argument.
STEP = """\
%a{i} = arith.addi %v{last}, %c1 : i32
%b{i} = arith.addi %a{i}, %c2 : i32
%twin{i} = arith.muli %b{i}, %n : i32
%m{i} = arith.muli %b{i}, %n : i32
%less{i} = arith.cmpi slt, %m{i}, %n : i32
%pick{i} = scf.if %less{i} -> i32 {{ scf.yield %twin{i} : i32 }} else {{ scf.yield %b{i} : i32 }}
%always{i} = arith.cmpi slt, %c1, %c2 : i32
scf.if %always{i} {{ "test.keep"(%pick{i}) : (i32) -> () }}
%loop{i}:2 = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %pick{i}, %same = %n) -> (i32, i32) : i32 {{
  %fixed = arith.xori %m{i}, %n : i32
  %term = arith.muli %k, %fixed : i32
  %scaled = arith.muli %term, %same : i32
  %next = arith.addi %sum, %scaled : i32
  scf.yield %next, %same : i32, i32
}}
%zero{i} = arith.subi %loop{i}#1, %n : i32
%v{i} = arith.addi %loop{i}#0, %zero{i} : i32"""
OPS_IN_STEP = 19


def mixed(functions: int, ops: int) -> str:
    """Functions of arithmetic, branches and loops, in which the passes find something every few ops."""
    steps = ops // functions // OPS_IN_STEP
    body = [f"%c{value} = arith.constant {value} : i32" for value in range(3)]
    body += [STEP.format(i=i + 1, last=i) for i in range(steps)]
    body += [f"return %v{steps} : i32"]
    text = "\n".join(body)
    return "\n".join(f"func.func @f{index}(%v0: i32, %n: i32) -> i32 {{\n{text}\n}}" for index in range(functions))


def timings(write: Callable[[str, str], Path]) -> Iterator[tuple[str, float, float]]:
    """What was run, and the seconds of mlir-opt-22 and of aref-opt. Each has one thread, and their outputs agree."""
    cases = [
        ("one block of arithmetic", inputs.arith(OPS), PIPELINES[:1]),
        ("200 functions with loops and branches", mixed(200, OPS), PIPELINES),
    ]
    for name, text, pipelines in cases:
        path = write("passes.mlir", text)
        for pipeline in pipelines:
            arguments = [str(path), *pipeline.split(), "--allow-unregistered-dialect", "--mlir-disable-threading"]
            peer, ours = ["mlir-opt-22", *arguments], [AREF_OPT, *arguments, "--triton-version=3.7"]
            measure.check_same_output(ours, peer)
            peer_seconds, our_seconds = measure.whole_processes([peer, ours], 3)
            yield f"`{pipeline}`, {name}", peer_seconds, our_seconds
