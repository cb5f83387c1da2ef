"""The module, as the wheel installs it."""

import pickle
from pathlib import Path
from types import SimpleNamespace

import pytest

import aref

MATMUL = (Path(__file__).parents[2] / "docs/examples/hopper_matmul.mlir").read_text()

# It hangs if n is over 3: nothing arrives on the barrier.
HANGS = """
!bar = !ttg.memdesc<1xi64, #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>,
                    #ttg.shared_memory, mutable>
tt.func @hang(%n: i32 loc("n")) {
  %even = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %large = arith.cmpi sgt, %n, %three : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  scf.if %large {
    ttng.wait_barrier %bar, %even : !bar
  }
  tt.return
}
"""

# A commit can land after its barrier is invalidated, and before anything else takes those bytes.
WARNS = """
#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!bar = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
tt.func @late() {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  ttng.tc_gen5_commit %bar : !bar
  ttng.inval_barrier %bar : !bar
  tt.return
}
"""


def test_lower_leaves_barriers_and_no_arefs():
    lowered = aref.lower(MATMUL, triton_version="3.4.0", num_stages=2)
    assert "ttng.wait_barrier" in lowered
    assert not any(absent in lowered for absent in ("nvws.aref", "loc(", "ttg.warp_specialize"))
    lowered = aref.lower(MATMUL, warp_groups=True, debug_info=True)
    assert "ttg.warp_specialize" in lowered and "loc(" in lowered


def test_check_passes_our_lowering_and_flags_the_upstream_one():
    assert aref.check(MATMUL).verdict in ("proved", "bounded")
    with pytest.raises(aref.FaultError):
        aref.check(aref.lower(MATMUL, upstream_exact=True, num_stages=3), triton_version="3.4")


def test_a_fault_raises_with_its_report():
    with pytest.raises(AssertionError, match="deadlock") as raised:
        aref.check(HANGS)
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.report.kernels[0]["arguments"] == [{"name": "n", "values": [4]}]


@pytest.mark.parametrize("restriction", [{"args": {"n": 3}}, {"assume": "n<=3"}, {"assume": ["n>=0", "n<2"]}])
def test_arguments_can_be_restricted(restriction):
    assert "hang" in aref.check(HANGS, **restriction).text


def test_a_warning_is_a_finding_and_with_strict_a_fault():
    report = aref.check(WARNS)
    assert report.ok and [(found.severity, found.kind) for found in report.findings] == [("warning", "late_commit")]
    with pytest.raises(aref.FaultError):
        aref.check(WARNS, strict=True)


@pytest.mark.parametrize(("option", "words"), [("join_awaits_commits", "commits"), ("tcgen05_in_order", "in order")])
def test_a_verdict_says_what_it_assumes_of_the_hardware(option, words):
    assert words in aref.check(WARNS, **{option: True}).text


def test_the_budgets_reach_the_checker():
    assert aref.check(HANGS, assume="n<3", timeout=60.5, effort=2).ok
    for budget in ("timeout", "effort"):
        with pytest.raises(aref.InputError, match=budget):
            aref.check(HANGS, **{budget: -1})


def test_an_undecided_kernel_does_not_pass():
    with pytest.raises(aref.UndecidedError, match="no inputs"):
        aref.check(HANGS, assume=["n>1", "n<1"])


def test_a_compiled_kernel_names_its_release():
    kernel = SimpleNamespace(asm={"ttgir": MATMUL}, metadata=SimpleNamespace(triton_version="3.9.0"))
    with pytest.raises(aref.InputError):
        aref.check(kernel)
    assert aref.check(kernel, triton_version="3.4").kernels


@pytest.mark.parametrize("function", [aref.lower, aref.check])
def test_bad_text_is_located(function):
    with pytest.raises(aref.InputError, match="<stdin>:2:1: error"):
        function("// größe\nbroken")


def test_what_is_not_a_kernel_is_refused():
    with pytest.raises(TypeError, match="triton.compile"):
        aref.check(print)
    with pytest.raises(TypeError, match="the keyword 'asume'"):
        aref.check(HANGS, asume="n<3")
    with pytest.raises(aref.InputError, match="no kernel"):
        aref.check([])
