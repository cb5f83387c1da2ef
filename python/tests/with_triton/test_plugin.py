"""The pytest plugin, each time in a process of its own."""

import shutil

import pytest
import small_kernels
import test_copy_rows

from aref import _tools


@pytest.fixture
def run(pytester):
    def run(source, *flags):
        for module in (small_kernels, test_copy_rows):
            shutil.copy(module.__file__, pytester.path)
        return pytester.runpytest_subprocess(pytester.makepyfile(test_it=source), *flags)

    return run


COMPILES = """
    import pytest
    from small_kernels import compile_copy_rows

    @pytest.mark.parametrize("phase", [1, 1, 0, 0])
    def test_compile(phase):
        try:
            compile_copy_rows(phase)
        except Exception:
            pass

    @pytest.mark.no_aref
    def test_known_to_hang():
        compile_copy_rows(0)
"""


def test_each_kernel_is_checked_once_and_fails_the_tests_that_compile_it(run):
    result = run(COMPILES)
    result.assert_outcomes(passed=5)
    result.stdout.no_fnmatch_line("*kernels checked*")

    result = run(COMPILES, "--aref")  # from Triton's cache
    result.assert_outcomes(passed=3, failed=2)
    result.stdout.fnmatch_lines(
        [
            "*mbarrier.wait(empty, (i & 1) ^ FIRST_PHASE)",
            "test_it.py::test_compile*: fault (deadlock): @copy_rows*",
            "2 kernels checked: 1 ok (1 proved, 0 bounded*), 1 with a fault, 0 undecided",
        ]
    )
    result.stdout.no_fnmatch_line("*triton/compiler*")


def test_a_baseline_lets_known_faults_pass(run, pytester, tmp_path):
    run(COMPILES)
    pytester.run(_tools.find("aref-check"), tmp_path / "triton", "--write-baseline=known.json")
    pytester.makepyprojecttoml('[tool.aref]\nbaseline = "known.json"')
    result = run(COMPILES, "--aref")
    result.assert_outcomes(passed=5, warnings=0)
    result.stdout.fnmatch_lines(["2 kernels checked: 1 ok*, 0 with a fault, 0 undecided, 1 with only known faults"])

    pytester.makepyprojecttoml('[tool.aref]\nbaselin = "known.json"')
    run(COMPILES, "--aref").stderr.fnmatch_lines(["ERROR: aref:*baselin*"])


def test_the_summary_gathers_the_workers_of_xdist(run):
    pytest.importorskip("xdist")
    run(COMPILES, "--aref", "-n2").stdout.fnmatch_lines(["2 kernels checked: 1 ok*, 1 with a fault*"])


FROM_MEMORY = """
    import numpy as np, pytest
    import aref
    from test_copy_rows import copy_rows

    ROWS = aref.as_tensor(np.zeros(128, np.float32))
    kernels = []

    def launch():
        return copy_rows[(1,)](ROWS, ROWS, 0, FIRST_PHASE=0)  # With no trips, it does not hang.

    @pytest.mark.no_aref
    def test_exempt():
        kernels.append(launch())

    def test_launch():
        launch()

    def test_warmup():
        copy_rows.warmup(ROWS, ROWS, 0, FIRST_PHASE=0, grid=(1,))

    def test_compiled_kernel():
        kernels[0][(1, 1, 1)](ROWS, ROWS, 0, 0)

    @pytest.mark.no_aref
    def test_exempt_again():
        launch()
"""


def test_a_kernel_that_an_exempt_test_compiled_fails_the_others(run):
    result = run(FROM_MEMORY, "--aref-target=sm_90")
    result.assert_outcomes(passed=2, failed=3)
    result.stdout.fnmatch_lines(["test_it.py::test_launch: fault (deadlock)*", "1 kernel checked: 0 ok*"])


SWALLOWS = """
    import contextlib, threading, unittest, pytest
    from small_kernels import compile_copy_rows

    def swallow():
        with contextlib.suppress(BaseException):
            compile_copy_rows(0)
"""
SWALLOWING_TESTS = """
    @pytest.fixture
    def swallowing():
        swallow()
        yield
        swallow()

    def test_in_a_fixture(swallowing):
        pass

    def test_caught():
        swallow()

    def test_skipped():
        swallow()
        pytest.skip()

    def test_in_a_thread():
        thread = threading.Thread(target=swallow)
        thread.start()
        thread.join()

    class Case(unittest.TestCase):
        def test_caught(self):
            swallow()

    @pytest.mark.xfail(strict=True)
    def test_expected_to_fail():
        swallow()

    def test_innocent():
        pass
"""


def test_a_failure_that_is_caught_still_fails_its_test(run):
    result = run(SWALLOWS + SWALLOWING_TESTS, "--aref")
    result.assert_outcomes(passed=1, failed=4, errors=2, xfailed=1)
    result.stdout.fnmatch_lines(["*_ test_caught _*", "fault (deadlock): @copy_rows*"])


@pytest.mark.parametrize("flags", [[], ["-n1"]])
def test_a_failure_that_is_caught_outside_any_test_fails_the_run(run, flags):
    if flags:
        pytest.importorskip("xdist")
    result = run(SWALLOWS + "    swallow()\n    def test_innocent(): pass", "--aref", *flags)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["collection: fault (deadlock)*"])


LAUNCHES = """
    import numpy as np, pytest, triton, triton.language as tl
    import aref
    from test_copy_rows import copy_rows

    def zeros():
        return {zeros}

    @triton.autotune([triton.Config(dict(BLOCK=n)) for n in (32, 64)], ["n"], reset_to_zero=["x"], cache_results=True)
    @triton.jit
    def increment(x, n, BLOCK: tl.constexpr):
        places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.atomic_add(x + places, 1.0, places < n)

    def test_values():
        x = zeros()
        increment[lambda named: (triton.cdiv(100, named["BLOCK"]),)](x, 100)
        {assert_close}(x, zeros() + 1)

    def test_out_of_bounds():
        increment[(4,)](zeros()[:50], 100)

    def test_a_fault_that_is_asked_for():
        with pytest.raises(aref.FaultError):
            aref.check(copy_rows, zeros(), zeros(), 3, FIRST_PHASE=0)

    def test_benchmark():
        x = zeros()
        assert triton.testing.do_bench(lambda: increment[(4,)](x, 100), warmup=1, rep=1) > 0
        assert x[0] >= 8
"""
TORCH_ZEROS = "torch.zeros(100, device=triton.runtime.driver.active.get_active_torch_device())"


@pytest.mark.parametrize(
    ("library", "zeros", "assert_close"),
    [
        ("numpy", "np.zeros(100, np.float32)", "np.testing.assert_allclose"),
        ("torch", TORCH_ZEROS, "torch.testing.assert_close"),
    ],
    ids=["numpy", "torch"],
)
def test_launches_run_on_the_cpu(run, tmp_path, library, zeros, assert_close):
    pytest.importorskip(library)
    source = f"    import {library}" + LAUNCHES.format(zeros=zeros, assert_close=assert_close)
    result = run(source, "--aref-target=sm_100")
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["*KernelError*outside its array*", "*test_it.py:13*", "2 kernels checked: 2 ok*"])
    assert not list(tmp_path.rglob("*.autotune.json"))


def test_a_wrong_target_is_a_usage_error(run):
    result = run(COMPILES, "--aref-target=h100")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*expected an NVIDIA target*"])
