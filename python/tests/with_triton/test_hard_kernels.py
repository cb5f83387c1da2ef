"""From Python source to a cubin with aref installed, and then checked and run."""

from pathlib import Path

import numpy as np
import pytest
import triton
from hard_kernels import CASES

import aref


@pytest.mark.parametrize("name", CASES)
def test_it_is_specialized_and_computes_what_its_ttir_does(name, monkeypatch):
    case, stored = CASES[name], {}

    def remember(metadata_group, **_):
        stored.update({Path(path).suffix: Path(path) for path in metadata_group.values()})

    monkeypatch.setattr(triton.knobs.compilation, "listener", remember)
    aref.install(check="raise")
    arguments, results = case.arguments()
    aref.run(case.kernel, *arguments, grid=case.grid, WS=True, num_stages=case.stages, num_warps=case.warps)
    assert "ttg.warp_specialize(" in stored[".ttgir"].read_text()

    arguments, expected = case.arguments()
    aref.run(stored[".ttir"].read_text(), case.grid, *arguments, triton_version=triton.__version__)
    assert any((after != before).any() for after, before in zip(expected, case.arguments()[1], strict=True))
    for result, wanted in zip(results, expected, strict=True):
        np.testing.assert_allclose(result, wanted, rtol=1e-2, atol=1e-2)
