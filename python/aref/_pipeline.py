"""Opens Triton's TTGIR pipeline at its warp-specialisation pass, without patching Triton or copying its list."""

import contextlib
import io
import os
import re
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any


class PipelineError(RuntimeError):
    """Triton could not compile a module. The message says in which pass, and why, as far as that is known."""


@dataclass
class Gate:
    is_open: bool
    flips: int = 0


class Gated:
    """Stands for a module of `add_*` functions, and drops the calls that are made while the gate is shut."""

    def __init__(self, real: ModuleType, gate: Gate) -> None:
        self._real, self._gate = real, gate

    def __getattr__(self, name: str) -> Any:
        member, gate = getattr(self._real, name), self._gate
        if isinstance(member, ModuleType):
            return Gated(member, gate)
        if not name.startswith("add_"):
            return member

        def add(*arguments: Any, **keywords: Any) -> None:
            if name == "add_warp_specialize":
                gate.is_open, gate.flips = not gate.is_open, gate.flips + 1
            elif gate.is_open:
                member(*arguments, **keywords)

        return add


def run_half(backend: Any, *arguments: Any, first: bool) -> Any:
    """Runs the passes of `backend.make_ttgir(*arguments)` that come before warp specialisation, or those after it.

    It calls a copy of that function, whose globals are private, so other threads may compile meanwhile.
    """
    stock, gate = backend.make_ttgir, Gate(is_open=first)
    gated = {name: Gated(stock.__globals__[name], gate) for name in ("passes", "nvidia")}
    module = FunctionType(stock.__code__, stock.__globals__ | gated)(*arguments)
    if gate.flips != 1:
        raise PipelineError(f"this Triton adds its warp-specialisation pass {gate.flips} times")
    return module


def into_generic_text(module: Any) -> str:
    """The module in generic form, which alone keeps the locations of loop arguments. It spoils the module.

    The bindings have no flag for that form, but MLIR prints in it whatever does not verify, and a module does not if
    it has an attribute without a dialect prefix.
    """
    from triton._C.libtriton import ir

    module.set_attr("_generic", ir.builder(module.context).get_unit_attr())
    head, mark, tail = str(module).rpartition("}) {_generic, ")
    if not mark:
        raise PipelineError("this Triton did not print the module in generic form")
    return head + "}) {" + tail


def parse(text: str, context: Any) -> Any:
    from triton._C.libtriton import ir

    with tempfile.NamedTemporaryFile("w", suffix=".mlir", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        module = ir.parse_mlir_module(file.name, context)
    module.context = context  # a Python attribute that every later stage reads
    return module


@contextlib.contextmanager
def tentatively(verbose: bool) -> Iterator[None]:
    """For a compile that may fail without harm. A failure is a `PipelineError`, and only `verbose` shows its output.

    MLIR survives a pass that crashes, and Triton then prints the whole module and raises an error.
    """
    from triton.runtime.errors import PTXASError

    stdout, stderr = io.StringIO(), io.StringIO()
    failure = None
    try:
        with withhold_output(stdout, stderr):
            yield
    except (RuntimeError, PTXASError) as error:
        failure = PipelineError(describe_failure(error, stderr.getvalue()))
    if verbose or not failure:
        print(stdout.getvalue(), end="")
        print(stderr.getvalue(), end="", file=sys.stderr)
    if failure:
        raise failure


@contextlib.contextmanager
def withhold_output(stdout: io.StringIO, stderr: io.StringIO) -> Iterator[None]:
    """Collects what Triton prints, unless there are other threads, whose output would be taken too."""
    if threading.active_count() > 1:
        yield
        return
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as file, contextlib.redirect_stdout(stdout):
        original = os.dup(2)  # C++ writes to the descriptor itself.
        os.dup2(file.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)
            file.seek(0)
            stderr.write(file.read())


def describe_failure(error: Exception, printed: str) -> str:
    passes = re.findall(r"`(\w+)` on '[\w.]+' operation", printed)
    causes = re.findall(
        r"(?:error|ERROR|fatal) *: (?!Failures have been detected|Internal Triton)(.*)", f"{printed}\n{error}"
    )
    if passes:
        return f"Triton's pass {passes[-1]} " + (f"failed: {causes[0]}" if causes else "crashed")
    return f"Triton failed: {causes[0] if causes else error}"
