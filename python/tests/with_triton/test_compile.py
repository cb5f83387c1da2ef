"""`aref.compile`."""

import re
from pathlib import Path

import numpy as np
import pytest
from small_kernels import compile_matmul
from triton.backends.driver import expand_signature
from triton.backends.nvidia.driver import ty_to_cpp

import aref

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "docs/examples"
PTX_TYPES = {"CUtensorMap": ".b8", "CUdeviceptr": ".u64", "int32_t": ".u32", "int64_t": ".u64"}


@pytest.mark.parametrize("example", ["two_consumers", "blackwell_matmul"])
def test_the_launcher_passes_what_the_cubin_takes(example):
    kernel = aref.compile((EXAMPLES / f"{example}.mlir").read_text())
    passed = expand_signature(kernel.src.signature.values(), kernel.metadata.tensordesc_meta, "nvTmaDesc")
    taken = re.findall(r"\.param (?:\.align 64 )?(\.\w+) .*_param_", kernel.asm["ptx"])
    assert [PTX_TYPES[ty_to_cpp(kind)] for kind in passed] == taken[:-2]  # The last two are Triton's scratch memory.
    assert "aref-" not in kernel.asm["ptx"]


def test_tritons_own_ttgir_gets_back_its_signature_and_metadata():
    from_python = compile_matmul()
    kernel = aref.compile(from_python.asm["ttgir"])
    assert kernel.src.signature | {"WS": "constexpr"} == from_python.src.signature
    assert kernel.metadata._replace(hash="") == from_python.metadata._replace(hash="")


def test_the_tutorial_is_true(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL):
        exec(block, names)
    assert names["kernel"].src.signature == {
        "x": "tensordesc<fp32[256]>",
        "sum_out": "*fp32",
        "max_out": "*fp32",
        "n": "i32",
    }
    np.testing.assert_allclose([names["total"][0], names["peak"][0]], [names["x"].sum(), names["x"].max()])


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("tt.func public @k() { tt.return }", "`target` must be given"),
        ("tt.func public @k(%t: tensor<4xf32>) { tt.return }", "%t, of type tensor<4xf32>"),
        ("tt.func private @k() { tt.return }", "exactly one public function"),
    ],
)
def test_what_cannot_be_launched_is_refused(text, complaint):
    with pytest.raises(aref.InputError, match=complaint):
        aref.compile(text)
