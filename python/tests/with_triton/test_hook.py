"""`aref.install`. A warning that a test does not expect fails it."""

import inspect
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import small_kernels
import triton
from hard_kernels import CASES
from small_kernels import HOPPER, compile_copy_rows, compile_copy_tiles, compile_matmul, is_specialized
from triton import knobs
from triton.backends.compiler import GPUTarget

import aref
from aref import _hook, _pipeline, _report, _resources, _specialize

LOOP_LINE = inspect.getsourcelines(small_kernels.matmul.fn)[1] + 3


def hooks():
    return knobs.runtime.add_stages_inspection_hook, knobs.compilation.listener


def hang(text):
    return text.replace("count = 1 : i32", "count = 2 : i32")


def fail_in_ptxas(text):
    attributes = 'asm_string = "nonsense $0;", constraints = "=r", packed_element = 1 : i32, pure = false'
    return text.replace(
        '"tt.return"', f'%bad = "tt.elementwise_inline_asm"() <{{{attributes}}}> : () -> i32 "tt.return"'
    )


def be_refused(text):
    raise aref.InputError("<stdin>:5:1: error: no\n  tt.dot\n  ^\n/home/kernel.py:9:1: note: compiled from here")


@pytest.fixture
def spoil(monkeypatch):
    """Has the pass give a bad result, except with the option that is named as the cure."""

    def arrange(how, cure="none"):
        real = _specialize.Specializer.specialize

        def specialize(self, text, choice):
            output = real(self, text, choice)
            return output if cure in choice else output._replace(text=how(output.text))

        monkeypatch.setattr(_specialize.Specializer, "specialize", specialize)

    return arrange


@pytest.mark.parametrize("options", [{}, {"specialize": False}, {"specialize": False, "target": HOPPER}])
def test_where_triton_is_right_the_kernel_is_tritons(options):
    stock = compile_matmul(**options)
    aref.install()
    ours = compile_matmul(**options)
    assert ours.hash != stock.hash
    assert ours.asm == stock.asm
    assert ours.metadata._replace(hash="") == stock.metadata._replace(hash="")


@pytest.mark.parametrize("how", [hang, fail_in_ptxas, be_refused])
def test_a_safer_choice_comes_first(spoil, how, capfd):
    spoil(how, cure="schedule-loops=false")
    aref.install()
    kernel = compile_matmul()
    assert is_specialized(kernel) and aref.check(kernel).ok
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("how", "reason"),
    [(hang, "deadlock"), (fail_in_ptxas, "Triton failed: .*nonsense"), (be_refused, ": kernel.py:9: no$")],
)
def test_the_last_resort_is_the_plain_kernel_with_one_warning(spoil, how, reason):
    plain = compile_matmul(specialize=False)
    spoil(how)
    aref.install()
    for _ in ("compiled", "from the cache"):
        with pytest.warns(aref.SpecializationWarning, match=rf"small_kernels.py:{LOOP_LINE}\).*{reason}") as caught:
            kernel = compile_matmul()
        assert [(warning.filename, warning.lineno) for warning in caught] == [(small_kernels.__file__, LOOP_LINE)]
        assert kernel.asm["cubin"] == plain.asm["cubin"]


def test_a_pass_that_aborts_is_survived_in_silence(capfd):
    case = CASES["gated_scan"]  # Triton's own pass aborts on it.
    with pytest.raises(_pipeline.PipelineError, match="PartitionScheduling crashed"), _pipeline.tentatively(False):
        aref.check(case.kernel, *case.arguments()[0], WS=True)
    assert capfd.readouterr() == ("", "")


def test_a_kernel_that_fitted_still_fits(monkeypatch):
    monkeypatch.setattr(_resources, "limits", lambda _: _resources.Limits(232448, 512, warps=4))
    aref.install()
    with pytest.warns(aref.SpecializationWarning, match="it would need 8 warps, and sm_100 has 4"):
        assert compile_matmul().metadata.num_warps == 4


def test_a_kernel_that_cannot_be_checked_is_used_only_if_the_plain_one_is_no_better(monkeypatch):
    real = _report.Check.report
    verdicts = iter([_report.undecided("too hard"), None, _report.undecided("too hard"), _report.undecided("this too")])
    monkeypatch.setattr(_report.Check, "report", lambda check: next(verdicts) or real(check))
    aref.install()
    with pytest.warns(aref.SpecializationWarning, match="the result is undecided: too hard"):
        assert not is_specialized(compile_matmul())
    with pytest.warns(aref.CheckWarning, match="too hard"):
        assert is_specialized(compile_matmul(num_stages=2))


def test_a_kernel_that_fits_neither_way_is_left_to_the_autotuner():
    aref.install()
    kernel = compile_matmul(block=(64, 64, 128), num_stages=8)
    assert is_specialized(kernel) and kernel.metadata.shared > 232448


def test_a_loop_that_is_left_alone_is_named_only_if_verbose():
    with aref.install():
        assert not is_specialized(compile_copy_tiles())
    with aref.install(verbose=True), pytest.warns(aref.SpecializationWarning, match=r"small_kernels.py:\d+: .* no MMA"):
        assert not is_specialized(compile_copy_tiles())


def test_a_fault_in_gluon_warns_or_raises_even_from_the_cache():
    for _ in range(2):
        with aref.install(), pytest.warns(aref.CheckWarning, match="deadlock") as caught:
            compile_copy_rows(first_phase=0)
        assert [Path(warning.filename).name for warning in caught] == ["test_copy_rows.py"]
        with aref.install(check="raise"), pytest.raises(aref.FaultError, match="deadlock"):
            compile_copy_rows(first_phase=0)
    with aref.install(check="off"):
        compile_copy_rows(first_phase=0)
    with aref.install(check="raise"):
        compile_copy_rows(first_phase=1)


def test_a_fault_that_the_settings_accept_is_not_reported(tmp_path, monkeypatch):
    (tmp_path / "aref.toml").write_text('kernels.copy_rows.accept = [{ kind = "deadlock" }]')
    monkeypatch.chdir(tmp_path)
    aref.install(check="raise", verbose=True)
    report = aref.check(compile_copy_rows(first_phase=0))
    assert (report.verdict, report.ok, report.findings[0].known) == ("fault", True, True)


def test_an_older_release_is_only_checked(monkeypatch, spoil):
    spoil(be_refused)
    monkeypatch.setattr(_hook, "SPECIALIZED_RELEASES", ())
    aref.install(check="raise")
    assert is_specialized(compile_matmul())
    with pytest.raises(aref.FaultError):
        compile_copy_rows(first_phase=0)


def test_specialize_false_only_checks(spoil):
    spoil(be_refused)
    aref.install(specialize=False)
    assert is_specialized(compile_matmul())


def test_an_override_is_what_gets_compiled_and_checked(tmp_path):
    override = tmp_path / "hangs.ttgir"
    override.write_text(re.sub(r"(ttng.init_barrier \S+), 1", r"\1, 2", compile_matmul().asm["ttgir"]))
    aref.install(check="raise")
    with pytest.raises(aref.FaultError, match="deadlock"):
        compile_matmul(ir_override=str(override))


def test_an_unknown_release_is_left_alone(monkeypatch):
    monkeypatch.setattr(triton, "__version__", "4.0.0")
    with pytest.warns(aref.SpecializationWarning, match="leaves Triton 4.0.0 alone"), aref.install():
        assert hooks() == (None, None)


def test_another_vendor_is_left_alone_with_one_notice():
    @triton.jit
    def fill(out):
        triton.language.store(out, 1)

    aref.install()
    with pytest.warns(aref.SpecializationWarning, match="'hip'") as caught:
        for kind in ("*i32", "*i64"):
            triton.compile(triton.compiler.ASTSource(fill, {"out": kind}), GPUTarget("hip", "gfx942", 64))
    assert len(caught) == 1


def test_earlier_hooks_are_called_and_restored(monkeypatch):
    seen = []

    def stages_hook(backend=None, stages=None, options=None, language=None, capability=None):
        if stages is None:
            return "theirs", "their digest"
        make_llir = stages["llir"]
        stages["llir"] = lambda module, metadata: seen.append(module.verify()) or make_llir(module, metadata)

    def listener(**event):
        seen.append(event["cache_hit"])

    monkeypatch.setattr(knobs.runtime, "add_stages_inspection_hook", stages_hook)
    monkeypatch.setattr(knobs.compilation, "listener", listener)
    stock = compile_matmul()
    aref.install()
    aref.install()
    key, digest = knobs.runtime.add_stages_inspection_hook()
    assert key.endswith("theirs") and digest.endswith("their digest")
    assert compile_matmul().asm == stock.asm
    assert seen == [True, False] * 2
    aref.uninstall()
    assert hooks() == (stages_hook, listener)


def test_a_block_restores_the_installation_around_it():
    aref.install()
    outer, keys = hooks(), {knobs.runtime.add_stages_inspection_hook()}
    for options in ({"check": "raise"}, {"strict": True}, {"specialize": False}, {"verbose": True}):
        with aref.install(**options):
            keys.add(knobs.runtime.add_stages_inspection_hook())
    assert hooks() == outer and len(keys) == 5


def test_threads_compile_what_one_thread_does():
    stock = [compile_matmul(num_stages=stages).asm["cubin"] for stages in (2, 3, 4)]
    aref.install()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda stages: compile_matmul(num_stages=stages).asm["cubin"], (2, 3, 4))) == stock


def test_a_wrong_option_is_refused():
    with pytest.raises(ValueError, match="'warn', 'raise' or 'off'"):
        aref.install(check=True)


@pytest.mark.parametrize("program", [["program.py"], ["-m", "program"]])
def test_an_unchanged_program_runs_under_python_m_aref(tmp_path, program):
    (tmp_path / "sibling.py").write_text("")
    (tmp_path / "program.py").write_text(
        "import sibling, sys, triton\n"
        "print(__name__, sys.argv[1:], triton.knobs.compilation.listener.installation.check)\n"
        "sys.exit(7)\n"
    )
    command = [sys.executable, "-m", "aref", "--check=raise", *program, "--", "-v", "x"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (7, "__main__ ['--', '-v', 'x'] raise\n")


def test_a_script_sees_the_paths_that_python_would_give_it(tmp_path):
    (tmp_path / "program.py").write_text(
        "import os, sys, triton\n"
        "os.chdir('..')\n"
        "@triton.jit\n"
        "def kernel(): pass\n"
        "print(__file__, sys.argv, sys.path[0], __package__, sys.modules['__main__'].kernel.src)\n"
    )
    plain, ours = (
        subprocess.check_output([sys.executable, *flags, "program.py", "x"], cwd=tmp_path)
        for flags in ([], ["-m", "aref"])
    )
    assert ours == plain
