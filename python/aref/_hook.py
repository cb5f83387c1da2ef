"""`aref.install`: takes over warp specialisation inside `triton.compile`, and checks what comes out."""

import contextlib
import contextvars
import functools
import hashlib
import os
import subprocess
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from aref import _report, _specialize, _tools
from aref._report import Check, FaultError, Report
from aref._specialize import Build, Metadata, Stage, triton_version

CHECKED_RELEASES = ("3.4", "3.5", "3.6", "3.7", "3.8", "3.9")
SPECIALIZED_RELEASES = ("3.8", "3.9")
NOTICES = "aref_notices"
"""The field of a kernel's metadata that holds its warnings, to be given again when it comes from the cache."""


class SpecializationWarning(UserWarning):
    """A kernel was not specialised as it asked."""


class CheckWarning(UserWarning):
    """A compiled kernel has a fault, or could not be checked."""


_lock = threading.Lock()
_installations: list["Installation"] = []
"""Only the last is in force."""
is_checked_by_caller = contextvars.ContextVar("is_checked_by_caller", default=False)


@dataclass(frozen=True, eq=False)
class Installation:
    """The options of one `install`. As a context manager, it undoes that one at the end of its block."""

    specialize: bool
    check: Literal["warn", "raise", "off"]
    strict: bool
    verbose: bool
    _warned: dict[Any, Any] = field(default_factory=dict, repr=False)

    def __enter__(self) -> "Installation":
        return self

    def __exit__(self, *_: object) -> None:
        remove(lambda installation: installation is self)


def install(
    *,
    specialize: bool = True,
    check: Literal["warn", "raise", "off"] = "warn",
    strict: bool = False,
    verbose: bool = False,
) -> Installation:
    """From here on, aref does Triton's automatic warp specialisation, and checks each kernel that is compiled.

    Where Triton's result is right, the cubin is Triton's. A kernel that cannot be specialised correctly, or that would
    then not fit the GPU, is compiled unspecialised with a `SpecializationWarning`.

    Args:
        specialize: If false, Triton compiles alone, and its kernels are only checked.
        check: What a fault in a compiled kernel gives: a `CheckWarning`, a `FaultError`, or nothing.
        strict: Count the checker's warnings as faults.
        verbose: Also say which loops are left alone and which needed a safer choice, and give the checker's warnings.
    """
    from triton import __version__

    if check not in ("warn", "raise", "off"):
        raise ValueError(f"check must be 'warn', 'raise' or 'off', not {check!r}")
    installation = Installation(specialize, check, strict, verbose)
    if release() not in CHECKED_RELEASES:
        message = f"aref leaves Triton {__version__} alone: it knows {CHECKED_RELEASES[0]} to {CHECKED_RELEASES[-1]}"
        warnings.warn(message, SpecializationWarning, stacklevel=2)
        return installation

    tools_identity()  # If they are missing, say so here and not in a compile.
    with _lock:
        for group, name, link in slots():
            setattr(group, name, link(installation, getattr(group, name)))
        _installations.append(installation)
    return installation


def uninstall() -> None:
    """Undoes every `install`, and gives Triton back the hooks that it had before."""
    remove(lambda _: True)


def remove(is_chosen: Callable[[Installation], bool]) -> None:
    with _lock:
        if not _installations:
            return
        _installations[:] = [installation for installation in _installations if not is_chosen(installation)]
        # A link that someone else's hook has since been chained to stays where it is, and only passes calls on.
        for group, name, _ in slots():
            while isinstance(link := getattr(group, name), Link) and link.installation not in _installations:
                setattr(group, name, link.previous)


def release() -> str:
    return ".".join(triton_version().split(".")[:2])


def slots() -> list[tuple[Any, str, type["Link"]]]:
    from triton import knobs

    found: list[tuple[Any, str, type[Link]]] = [(knobs.compilation, "listener", Listener)]
    if release() in SPECIALIZED_RELEASES:
        found.append((knobs.runtime, "add_stages_inspection_hook", StagesHook))
    return found


@functools.cache
def tools_identity() -> str:
    """The version, and the sizes by which two builds of one version differ."""
    version = subprocess.run([_tools.find("aref-opt"), "--version"], capture_output=True, text=True, check=True).stdout
    return " ".join(
        [version.strip(), *(str(os.path.getsize(_tools.find(tool))) for tool in ("aref-opt", "aref-check"))]
    )


@contextlib.contextmanager
def checked_by_caller() -> Iterator[None]:
    """In this thread, the hook and the pytest plugin say nothing of faults: the caller is about to look for itself."""
    token = is_checked_by_caller.set(True)
    try:
        yield
    finally:
        is_checked_by_caller.reset(token)


class Link:
    """An installation in one of Triton's slots, and whatever was there before it."""

    def __init__(self, installation: Installation, previous: Any) -> None:
        self.installation, self.previous = installation, previous
        self.check_flags = _tools.flags(strict=installation.strict)

    @property
    def is_in_force(self) -> bool:
        return _installations[-1:] == [self.installation]

    @property
    def reports(self) -> bool:
        return self.installation.check != "off" and not is_checked_by_caller.get()

    def warn(self, category: type[Warning], message: str, file: str | None = None, line: int | None = None) -> None:
        """At a line of the kernel. An autotuner's many configurations give the same warning only once."""
        warnings.warn_explicit(message, category, file or "<aref>", line or 0, registry=self.installation._warned)

    def give_notices(self, metadata: Metadata) -> None:
        for notice in metadata.get(NOTICES, ()):
            self.warn(SpecializationWarning, *notice)

    def announce(self, report: Report) -> None:
        __tracebackhide__ = True
        if report.has_new_fault and self.installation.check == "raise":
            raise FaultError(report)
        places = [(finding.file, finding.line) for finding in report.findings if not finding.known]
        if not report.ok or (self.installation.verbose and places):
            self.warn(CheckWarning, report.text.rstrip(), *next(iter(places), (None, None)))


class Listener(Link):
    """Is told of each finished compile, and sees to those that `StagesHook` had no part in."""

    def __init__(self, installation: Installation, previous: Any) -> None:
        super().__init__(installation, previous)
        self.vendors_seen: set[str] = set()

    def __call__(self, **event: Any) -> None:
        __tracebackhide__ = True
        if self.previous is not None:
            self.previous(**event)
        if not self.is_in_force:
            return
        metadata = event["metadata"]
        if (vendor := metadata["target"].backend) != "cuda":
            if vendor not in self.vendors_seen:
                self.vendors_seen.add(vendor)
                self.warn(SpecializationWarning, f"aref knows only NVIDIA's GPUs, and leaves those of '{vendor}' alone")
            return
        if event["cache_hit"] or release() not in SPECIALIZED_RELEASES:
            self.give_notices(metadata)
            if self.reports:
                self.announce(_report.or_undecided(lambda: check_stored(event["metadata_group"], self.check_flags)))


def check_stored(files: Mapping[str, str], flags: list[str]) -> Report:
    """Checks the kernel whose files these are in Triton's cache."""
    for name, path in files.items():
        if name.endswith(".ttgir"):
            return Check(Path(path).read_text(encoding="utf-8"), flags, triton_version()).report()
    return _report.undecided(f"Triton kept no TTGIR of {Path(next(iter(files))).stem}")


class StagesHook(Link):
    """Is given the stages of each compile to change. With no arguments, it is asked for its part of the cache's key."""

    def __init__(self, installation: Installation, previous: Any) -> None:
        super().__init__(installation, previous)
        key = f"{tools_identity()} {installation}"
        self.key = key, hashlib.sha256(key.encode()).hexdigest()

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if not self.is_in_force:
            return ("", "") if self.previous is None else self.previous(*arguments, **keywords)
        if arguments or keywords:
            return self.add_stages(*arguments, **keywords)
        if self.previous is None:
            return self.key
        key, digest = self.previous()
        return self.key[0] + key, self.key[1] + digest

    def add_stages(self, backend: Any, stages: dict[str, Stage], options: Any, language: Any, capability: Any) -> None:
        is_nvidia = backend.target.backend == "cuda"
        compilation = Compilation(self)
        if is_nvidia and self.installation.specialize and language.name == "TRITON" and capability >= 100:
            compilation.take_over(backend, stages, options, capability)
        if self.previous is not None:
            self.previous(backend, stages, options, language, capability)
        if is_nvidia and self.reports:
            compilation.add_check(stages)

    def is_alone(self) -> bool:
        """Whether nothing but the next stage needs the TTGIR as a module."""
        from triton import knobs

        link = knobs.runtime.add_stages_inspection_hook
        while isinstance(link, Link):
            link = link.previous
        return link is None and not knobs.compilation.use_ir_loc


class Compilation:
    """Our stages of one `triton.compile`.

    Whether a specialisation works is known only once it is a cubin. So the TTGIR stage takes each attempt that far, and
    the later stages hand out what it made, unless something has replaced their input.
    """

    def __init__(self, hook: StagesHook) -> None:
        self.hook = hook
        self.build: Build | None = None
        self.check: Check | None = None

    def take_over(self, backend: Any, stages: dict[str, Stage], options: Any, capability: int) -> None:
        names = list(stages)[list(stages).index("ttgir") :]
        stock = {name: stages[name] for name in names}
        flags, verbose = self.hook.check_flags, self.hook.installation.verbose
        specializer = _specialize.Specializer(backend, options, capability, stock, flags, verbose)
        stages["ttgir"] = functools.partial(self.make_ttgir, specializer)
        for before, name in zip(names, names[1:], strict=False):
            stages[name] = functools.partial(self.reuse, before, name, stock[name])

    def make_ttgir(self, specializer: _specialize.Specializer, module: Any, metadata: Metadata) -> Any:
        ttir = str(module)
        if not _specialize.REQUEST.search(ttir):
            return specializer.stages["ttgir"](module, metadata)
        name = module.get_entry_func_name()
        build, obstacle = specializer.choose(module, ttir, metadata)

        notices = build.remarks if self.hook.installation.verbose else []
        if obstacle:
            notices = [f"compiled without warp specialisation: {obstacle}"]
        if notices:
            file, line = _specialize.first_request(ttir)
            subject = f"{name} ({Path(file).name}:{line})" if file else name
            metadata[NOTICES] = [(f"{subject}: {notice}", file, line) for notice in notices]
            self.hook.give_notices(metadata)

        if not self.hook.is_alone():
            return build.make_ttgir(metadata)
        self.build = build
        metadata.update(build.metadata)
        return build.outputs["ttgir"]

    def reuse(self, before: str, name: str, stage: Stage, source: Any, metadata: Metadata) -> Any:
        if self.build and source is self.build.outputs[before]:
            return self.build.outputs[name]
        return stage(source, metadata)

    def add_check(self, stages: dict[str, Stage]) -> None:
        """Checks the TTGIR that is really lowered, while LLVM and ptxas are at work."""
        make_llir, make_cubin = stages["llir"], stages["cubin"]

        def start(module: Any, metadata: Metadata) -> Any:
            if not (self.build and module is self.build.outputs["ttgir"]):
                self.check = Check(str(module), self.hook.check_flags, triton_version())
            return make_llir(module, metadata)

        def finish(ptx: Any, metadata: Metadata) -> Any:
            __tracebackhide__ = True
            cubin = make_cubin(ptx, metadata)
            if self.check:
                self.hook.announce(_report.or_undecided(self.check.report))
            elif self.build:
                self.hook.announce(self.build.report)
            return cubin

        stages["llir"], stages["cubin"] = start, finish
