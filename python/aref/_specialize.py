"""Finds the best way to compile a kernel that asks for warp specialisation."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aref import _pipeline, _resources, _tools
from aref._pipeline import PipelineError
from aref._report import Check, Report, or_undecided

Metadata = dict[str, Any]
Stage = Callable[[Any, Metadata], Any]

REQUEST = re.compile(r", tt\.warp_specialize(?=[,}])|(?<=\{)tt\.warp_specialize(?:, |(?=\}))")

CHOICES = (
    "",
    "await-commits=true",
    "merge-arefs=false",
    "schedule-loops=false",
    "await-commits=true merge-arefs=false schedule-loops=false",
)
"""Options of the pass: first none, which gives Triton's own code, and then those that cost speed and are safer."""


@dataclass
class Build:
    """One way to compile the kernel, taken all the way to a cubin."""

    make_ttgir: Callable[[Metadata], Any]
    outputs: dict[str, Any]
    """By stage. The TTGIR is text, since the next stage consumes its module."""
    metadata: Metadata
    report: Report
    excess: str | None
    """What it needs more of than the GPU has."""
    remarks: list[str] = field(default_factory=list)


@dataclass
class Specializer:
    """The attempts at one kernel."""

    backend: Any
    options: Any
    capability: int
    stages: Mapping[str, Stage]
    """Triton's own, from `ttgir` on."""
    check_flags: Sequence[str]
    verbose: bool
    obstacles: list[str] = field(default_factory=list)
    """Why each attempt was given up."""

    def choose(self, module: Any, ttir: str, metadata: Metadata) -> tuple[Build, str | None]:
        """The build to use, and if that is the unspecialised one, why. `module` is consumed, and `ttir` is its text."""
        plain = functools.cache(lambda: self.plain_build(ttir, module.context, metadata))
        for build in self.specialized_builds(module, metadata):
            if build.report.verdict == "fault":
                self.obstacles.append(f"the result has a {build.report.headline}")
            elif build.excess and not plain().excess:
                self.obstacles.append(build.excess)
            elif build.report.verdict == "undecided" and plain().report.ok and not plain().excess:
                self.obstacles.append(f"the result is {build.report.headline}")
                break  # No safer choice is easier to check.
            else:
                return build, None
        return plain(), self.obstacles[0]

    def plain_build(self, ttir: str, context: Any, metadata: Metadata) -> Build:
        """What Triton makes of the kernel if no loop asks. Asking sways earlier passes, so this starts from TTIR."""
        unasked = REQUEST.sub("", ttir)
        return self.build(lambda into: self.stages["ttgir"](_pipeline.parse(unasked, context), into), metadata)

    def specialized_builds(self, module: Any, metadata: Metadata) -> Iterator[Build]:
        """Each distinct result of `CHOICES` that Triton can finish."""
        try:
            with _pipeline.tentatively(self.verbose):
                before = _pipeline.into_generic_text(self.run_half(module, {}, first=True))
        except PipelineError as error:
            self.obstacles.append(str(error))
            return

        tried = set()
        for choice in CHOICES:
            try:
                output = self.specialize(before, choice)
                if output.text in tried:
                    continue
                tried.add(output.text)
                with _pipeline.tentatively(self.verbose):
                    build = self.build(self.second_half(output.text, module.context), metadata)
            except (_tools.InputError, _tools.ToolError, PipelineError) as error:
                self.obstacles += diagnostics("error", str(error)) or [" ".join(str(error).split())]
                continue
            build.remarks = diagnostics("remark", output.messages)
            if choice:
                build.remarks.append(f"specialised with {choice}, since without that {self.obstacles[0]}")
            yield build

    def specialize(self, text: str, choice: str) -> _tools.Output:
        # Triton runs an atomic in each partition that needs its result, which no check of barriers would notice.
        options = f"num-stages={self.options.num_stages} repeat-atomics=false remarks=true {choice}"
        flags = [
            f"--tritongpu-automatic-warp-specialization={options.rstrip()}",
            "--mlir-print-op-generic",
            "--mlir-print-debuginfo",
        ]
        return _tools.Process("aref-opt", text, flags, triton_version()).wait()

    def second_half(self, text: str, context: Any) -> Callable[[Metadata], Any]:
        return lambda metadata: self.run_half(_pipeline.parse(text, context), metadata, first=False)

    def run_half(self, module: Any, metadata: Metadata, first: bool) -> Any:
        return _pipeline.run_half(self.backend, module, metadata, self.options, self.capability, first=first)

    def build(self, make_ttgir: Callable[[Metadata], Any], metadata: Metadata) -> Build:
        metadata = dict(metadata)
        module = make_ttgir(metadata)
        outputs = {"ttgir": str(module)}
        # An edit that would mend the compiler's barriers is of no use to the author.
        check = Check(outputs["ttgir"], [*self.check_flags, "--no-fixes"], triton_version())
        for name, stage in self.stages.items():
            if name not in outputs:
                module = outputs[name] = stage(module, metadata)
        excess = _resources.excess(metadata, self.capability)
        return Build(make_ttgir, outputs, metadata, or_undecided(check.report), excess)


def triton_version() -> str:
    import triton

    return str(triton.__version__)


def diagnostics(severity: str, printed: str) -> list[str]:
    """The messages of `aref-opt` with that severity, each with its line of Python in place of its line of IR."""
    found = []
    for diagnostic in re.split(r"^(?=(?:<stdin>:\d+:\d+: )?(?:error|warning|remark): )", printed, flags=re.MULTILINE):
        if message := re.match(rf"(?:<stdin>:\d+:\d+: )?{severity}: (.*)", diagnostic):
            origin = re.search(r"^(.*):(\d+):\d+: note: compiled from here", diagnostic, re.MULTILINE)
            found.append(f"{Path(origin[1]).name}:{origin[2]}: {message[1]}" if origin else message[1])
    return found


def first_request(ttir: str) -> tuple[str, int] | tuple[None, None]:
    """The file and line of Python of the first loop that asks to be specialised, if the text has locations."""
    aliases = dict(re.findall(r"^(#loc\d*) = (.*)", ttir, re.MULTILINE))
    request = re.search(rf"(?:{REQUEST.pattern}).*( loc\(.*)", ttir)
    location = request[1] if request else ""
    while not (place := re.search(r'"([^"]*)":(\d+)', location)):
        alias = re.search(r"#loc\d*", location)  # Of a call site's two, the first is the callee.
        if alias is None:
            return None, None
        location = aliases[alias[0]]
    name = re.sub(rb"\\([0-9A-F]{2})", lambda byte: bytes([int(byte[1], 16)]), place[1].encode())
    return name.decode(errors="replace"), int(place[2])
