"""aref-run beside Triton 3.9's interpreter, on a matmul and on causal attention. It needs numpy.

The interpreter is timed inside its process, and aref-run from its start to its exit, files included.
"""

import importlib
import multiprocessing
import os
import runpy
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import measure

KERNELS = Path(__file__).with_name("executed_kernels.py")
SIDE = 1024
TOKENS, HEAD = 2048, 64
RUNS = 9


@dataclass(frozen=True)
class Case:
    work: str
    kernel: str
    grid: tuple[int, ...]
    arguments: dict[str, Any]
    """Arrays and scalars. The array `out` is the result."""
    blocks: dict[str, list[int]]
    """For the arrays that are passed as tensor descriptors."""


def cases() -> Iterator[Case]:
    random = np.random.RandomState(0)

    def arrays(names: str, *shape: int) -> dict[str, Any]:
        inputs = {name: (random.standard_normal(shape) / 2).astype(np.float16) for name in names}
        return {**inputs, "out": np.zeros(shape, np.float16)}

    matmul, grid = {**arrays("ab", SIDE, SIDE), "side": SIDE}, (SIDE // 128, SIDE // 128)
    blocks = {"a": [128, 64], "b": [64, 128], "out": [128, 128]}
    yield Case(f"{SIDE}-cubed fp16 matmul", "matmul", grid, matmul, blocks)
    yield Case("the same through pointers", "pointer_matmul", grid, matmul, {})
    blocks = {name: [128, HEAD] for name in ("q", "k", "v", "out")}
    yield Case(f"causal attention, {TOKENS} tokens", "attention", (TOKENS // 128,), arrays("qkv", TOKENS, HEAD), blocks)


def compile_to_ttgir(case: Case) -> str:
    """The final TTGIR for Blackwell, warp-specialised where the kernel asks for that."""
    triton = importlib.import_module("triton")

    def type_of(name: str, value: Any) -> str:
        if name in case.blocks:
            return f"tensordesc<fp16{case.blocks[name]}>"
        return "*fp16" if isinstance(value, np.ndarray) else "i32"

    signature = {name: type_of(name, value) for name, value in case.arguments.items()}
    aligned = {(index,): [["tt.divisibility", 16]] for index, name in enumerate(signature) if name not in case.blocks}
    source = triton.compiler.ASTSource(runpy.run_path(str(KERNELS))[case.kernel], signature, {}, aligned)
    return str(triton.compile(source, target=triton.backends.compiler.GPUTarget("cuda", 100, 32)).asm["ttgir"])


class Tensor:
    """What the interpreter needs of a torch tensor."""

    def __init__(self, array: Any) -> None:
        self.array, self.dtype = array, importlib.import_module("triton.language").float16

    def data_ptr(self) -> int:
        return int(self.array.ctypes.data)


def interpret(case: Case) -> tuple[float, Any]:
    """The seconds that the interpreter takes, and its result."""
    kernel = runpy.run_path(str(KERNELS))[case.kernel]
    descriptors = importlib.import_module("triton.tools.tensor_descriptor")
    values = {**case.arguments, "out": case.arguments["out"].copy()}

    def argument(name: str, value: Any) -> Any:
        if name in case.blocks:
            return descriptors.TensorDescriptor(Tensor(value), value.shape, [value.shape[1], 1], case.blocks[name])
        return Tensor(value) if isinstance(value, np.ndarray) else value

    # It would copy each tensor from the GPU and back.
    executor = importlib.import_module("triton.runtime.interpreter").GridExecutor
    executor._init_args_hst = lambda _, args, kwargs: (args, kwargs)
    executor._restore_args_dev = lambda *_: None
    start = time.perf_counter()
    kernel[case.grid](*(argument(name, value) for name, value in values.items()))
    return time.perf_counter() - start, values["out"]


def timings(aref_run: str = str(measure.BUILT / "aref-run")) -> Iterator[tuple[str, float, float]]:
    """What was run, and the seconds of the interpreter and of aref-run. Their results agree."""
    sys.path.insert(0, str(runpy.run_path(measure.TRITON_OPT[1])["wheel_dir"]("3.9")))
    # A process that has imported Triton either compiles or interprets.
    with multiprocessing.get_context("fork").Pool(1) as pool:
        compiled = pool.map(compile_to_ttgir, cases())
    os.environ["TRITON_INTERPRET"] = "1"
    for case, ttgir in zip(cases(), compiled, strict=True):
        with tempfile.TemporaryDirectory() as scratch:
            kernel, outputs = Path(scratch, "kernel.ttgir"), Path(scratch, "outputs")
            kernel.write_text(ttgir)
            command = [aref_run, str(kernel), f"--grid={','.join(map(str, case.grid))}", f"--output-dir={outputs}"]
            for name, value in case.arguments.items():
                command.append(f"{scratch}/{name}.npy" if isinstance(value, np.ndarray) else str(value))
                if isinstance(value, np.ndarray):
                    np.save(command[-1], value)
            (ours,) = measure.whole_processes([command], RUNS)
            theirs, expected = interpret(case)
            if not np.allclose(np.load(outputs / "out.npy"), expected, rtol=0.01, atol=0.01):
                sys.exit(f"error: aref-run and the interpreter differ on {case.work}")
            yield case.work, theirs, ours
