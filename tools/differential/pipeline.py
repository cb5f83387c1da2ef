"""Triton's compiler for sm_100, in two halves: up to warp specialisation, and from there to the final TTGIR."""

import importlib
import runpy
from pathlib import Path
from typing import Any

from kernels import Kernel
from runners import Ending, Run, Triton, in_fork

CAPABILITY = 100
PACKAGE = Path(__file__).resolve().parents[2] / "python" / "aref"


class Pipeline:
    def __init__(self, triton: Triton) -> None:
        self.reference = triton.reference
        self.run_half = runpy.run_path(str(PACKAGE / "_pipeline.py"))["run_half"]
        self.tensor_columns: int = runpy.run_path(str(PACKAGE / "_resources.py"))["limits"](CAPABILITY).tensor_columns
        self.compiler = importlib.import_module("triton.compiler.compiler")
        self.target = self.compiler.GPUTarget("cuda", CAPABILITY, 32)
        self.backend = self.compiler.make_backend(self.target)
        # Loaded here, so that no fork has to.
        importlib.import_module("triton.compiler.code_generator")
        self.backend.get_codegen_implementation(self.backend.parse_options({}))
        self.backend.get_module_map()

    def before(self, kernel: Kernel, path: Path) -> Run:
        """What the pass is given for the kernel, whose source is at `path`."""

        def work() -> None:
            options, context = self.backend.parse_options(kernel.options), self.reference.context(False)
            aligned = {(index,): [["tt.divisibility", 16]] for index in (3, 4, 5)}
            source = self.compiler.ASTSource(runpy.run_path(str(path))["kernel"], kernel.signature(), {}, aligned)
            code, modules = self.backend.get_codegen_implementation(options), self.backend.get_module_map()
            module = source.make_ir(self.target, options, code, modules, context)
            module = self.backend.make_ttir(module, {}, options, CAPABILITY)
            self.reference.print(self.run_half(self.backend, module, {}, options, CAPABILITY, first=True), False, True)

        return in_fork(work)

    def after(self, kernel: Kernel, path: Path) -> Run:
        """The final TTGIR of the module at `path`, which the pass gave."""

        def work() -> None:
            options, module = self.backend.parse_options(kernel.options), self.parse(path)
            self.reference.print(self.run_half(self.backend, module, {}, options, CAPABILITY, first=False), False, True)

        return in_fork(work)

    def exceeds_tensor_memory(self, path: Path) -> bool:
        """Whether Triton's allocator needs more for the final TTGIR at `path` than the GPU has."""

        def work() -> None:
            module = self.parse(path)
            manager = self.reference.lib.ir.pass_manager(module.context)
            self.reference.lib.nvidia.passes.ttnvgpuir.add_allocate_tensor_memory(manager)
            manager.run(module, "allocate")
            print(module.get_int_attr("ttg.tensor_memory_size"), flush=True)

        run = in_fork(work)
        return run.ending is Ending.LOWERED and int(run.output) > self.tensor_columns

    def parse(self, path: Path) -> Any:
        context = self.reference.context(False)
        module = self.reference.lib.ir.parse_mlir_module(str(path), context)
        module.context = context
        return module
