"""Triton's compiler for sm_100, in two halves: up to warp specialisation, and from there to the final TTGIR."""

import importlib
import runpy
from pathlib import Path

from kernels import Kernel
from runners import Run, Triton, in_fork

CAPABILITY = 100
HOOK = Path(__file__).resolve().parents[2] / "python" / "aref" / "_pipeline.py"


class Pipeline:
    def __init__(self, triton: Triton) -> None:
        self.reference = triton.reference
        self.run_half = runpy.run_path(str(HOOK))["run_half"]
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
            options, context = self.backend.parse_options(kernel.options), self.reference.context(False)
            module = self.reference.lib.ir.parse_mlir_module(str(path), context)
            module.context = context
            self.reference.print(self.run_half(self.backend, module, {}, options, CAPABILITY, first=False), False, True)

        return in_fork(work)
