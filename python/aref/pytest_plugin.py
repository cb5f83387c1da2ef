"""`pytest --aref` checks each kernel that the tests compile, and `--aref-target` runs them with no GPU."""

import contextlib
import functools
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Generator
from typing import Any, NamedTuple

import pytest

from aref import _driver, _hook, _tools
from aref._report import Check, Report, undecided

OUTSIDE_TESTS = "collection"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("aref", "checking and running Triton kernels with no GPU")
    group.addoption("--aref", action="store_true", help="check each kernel that the tests compile for hangs and races")
    group.addoption(
        "--aref-target",
        metavar="TARGET",
        help="compile launches for this GPU, such as sm_100, and run them on the CPU; implies --aref",
    )
    group.addoption("--aref-strict", action="store_true", help="count the checker's warnings as faults; implies --aref")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "no_aref: do not check the kernels that this test compiles or launches")
    target, strict = config.getoption("aref_target"), config.getoption("aref_strict")
    if not (config.getoption("aref") or target or strict):
        return
    try:
        from triton import knobs, runtime

        Check("module {}", [], None).report()  # If the checker is missing or the settings are wrong, say so once.
        driver = _driver.CpuDriver(target, name="pytest") if target else None
    except (ImportError, FileNotFoundError, _tools.InputError) as error:
        raise pytest.UsageError(f"aref: {error}") from None

    undo = contextlib.ExitStack()
    config.add_cleanup(undo.close)
    patch = undo.enter_context(pytest.MonkeyPatch.context())
    checker = Checker(_tools.flags(strict=strict), knobs.compilation.listener)
    patch.setattr(knobs.compilation, "listener", checker.compiled)
    check_uses(patch, checker)
    config.pluginmanager.register(checker)
    if driver:
        undo.callback(runtime.driver.set_active, _driver.chosen_driver())
        runtime.driver.set_active(driver)
        adapt_launches(patch)


def check_uses(patch: pytest.MonkeyPatch, checker: "Checker") -> None:
    """No listener hears of a kernel that is already in memory, and it may have got there in an exempt test."""
    from triton.compiler import CompiledKernel
    from triton.runtime.jit import JITFunction

    launch_metadata, warmup = CompiledKernel.launch_metadata, JITFunction.warmup

    def before_launch(kernel: Any, /, *arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        checker.used(kernel)
        return launch_metadata(kernel, *arguments, **keywords)

    def checked_warmup(*arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        if isinstance(kernel := warmup(*arguments, **keywords), CompiledKernel):
            checker.used(kernel)
        return kernel

    patch.setattr(CompiledKernel, "launch_metadata", before_launch)  # Every kind of launch asks for it first.
    patch.setattr(JITFunction, "warmup", checked_warmup)


def adapt_launches(patch: pytest.MonkeyPatch) -> None:
    """Lets launches take numpy arrays, and keeps the autotuner from storing times that were never measured."""
    from triton.runtime.autotuner import Autotuner
    from triton.runtime.jit import JITFunction

    for kind in (JITFunction, Autotuner):
        patch.setattr(kind, "run", functools.partialmethod(launch, kind.run))
    patch.setattr(Autotuner, "check_disk_cache", lambda self, key, configs, benchmark: benchmark())


def launch(function: Any, run: Any, /, *arguments: Any, **keywords: Any) -> Any:
    __tracebackhide__ = True
    return _driver.launch(run, function, *arguments, **keywords)


class Entry(NamedTuple):
    """A kernel's line in the summary."""

    verdict: str
    has_warnings: bool
    headline: str
    test: str


class Checker:
    """Is told of Triton's compiles and launches, and fails the tests in which a faulty kernel has a part."""

    def __init__(self, flags: list[str], previous: Any) -> None:
        self.flags, self.previous = flags, previous
        self.lock = threading.Lock()
        self.reports: dict[str, Report] = {}
        self.entries: dict[str, Entry] = {}
        self.test: pytest.Item | None = None
        self.failures: list[BaseException] = []
        """Those raised in this phase of the test."""

    def compiled(self, **event: Any) -> None:
        __tracebackhide__ = True
        metadata, files = event["metadata"], event["metadata_group"]
        self.judge(metadata["hash"], metadata["target"], lambda: _hook.check_stored(files, self.flags))
        if self.previous is not None:
            self.previous(**event)

    def used(self, kernel: Any) -> None:
        __tracebackhide__ = True

        def check() -> Report:
            if "ttgir" not in kernel.asm:
                return undecided(f"Triton kept no TTGIR of {kernel.name}")
            text, release = _tools.ttgir_of(kernel)  # Its files may have left Triton's cache.
            return Check(text, self.flags, release).report()

        self.judge(kernel.metadata.hash, kernel.metadata.target, check)

    def judge(self, key: str, target: Any, check: Callable[[], Report]) -> None:
        __tracebackhide__ = True
        is_exempt = _hook.is_checked_by_caller.get() or (self.test and self.test.get_closest_marker("no_aref"))
        if is_exempt or target.backend != "cuda":
            return
        report = self.report(key, check)
        if report.has_new_fault:
            # The kernel is never launched, so it cannot hang a GPU, and `except Exception` does not catch this.
            failure = pytest.fail.Exception(report.text, pytrace=False)
            self.failures.append(failure)
            raise failure

    def report(self, key: str, check: Callable[[], Report]) -> Report:
        with self.lock:
            if key not in self.reports:
                report = self.reports[key] = check()
                test = self.test.nodeid if self.test else OUTSIDE_TESTS
                verdict = "known" if report.verdict == "fault" and report.ok else report.verdict
                has_warnings = any(not finding.known for finding in report.findings)
                self.entries[key] = Entry(verdict, has_warnings, report.headline, test)
                if report.verdict == "undecided":
                    warnings.warn(report.text, _hook.CheckWarning, stacklevel=1)
            return self.reports[key]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.test = item
        try:
            return (yield)
        finally:
            self.test = None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        """Raises a failure again if the test has caught it, or if it ended only another thread."""
        __tracebackhide__ = True
        self.failures.clear()
        try:
            return (yield)
        except (KeyboardInterrupt, pytest.exit.Exception):
            self.failures.clear()
            raise
        finally:
            if self.failures:
                raise self.failures[0] from None

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        has_fault = any(entry.verdict == "fault" and entry.test == OUTSIDE_TESTS for entry in self.entries.values())
        if has_fault and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        if (output := getattr(session.config, "workeroutput", None)) is not None:  # a worker of pytest-xdist
            output["aref"] = {key: tuple(entry) for key, entry in self.entries.items()}

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        for key, entry in getattr(node, "workeroutput", {}).get("aref", {}).items():
            self.entries.setdefault(key, Entry(*entry))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("aref")
        entries = self.entries.values()
        for entry in entries:
            if entry.verdict in ("fault", "undecided") or terminalreporter.verbosity > 0:
                terminalreporter.line(f"{entry.test}: {entry.headline}")
        terminalreporter.line(tally(entries), red=any(entry.verdict == "fault" for entry in entries))


def tally(entries: Collection[Entry]) -> str:
    count = Counter(entry.verdict for entry in entries)
    ok = [entry for entry in entries if entry.verdict in ("proved", "bounded")]
    kinds = f"{count['proved']} proved, {count['bounded']} bounded"
    if warned := sum(entry.has_warnings for entry in ok):
        kinds += f", {warned} with warnings"
    parts = [f"{len(ok)} ok ({kinds})", f"{count['fault']} with a fault", f"{count['undecided']} undecided"]
    if count["known"]:
        parts.append(f"{count['known']} with only known faults")
    return f"{len(entries)} {'kernel' if len(entries) == 1 else 'kernels'} checked: {', '.join(parts)}"
