import pytest

import aref


@pytest.fixture(autouse=True)
def clean_triton(monkeypatch, tmp_path):
    """Each test has a cache of its own, and leaves nothing installed."""
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "triton"))
    monkeypatch.setenv("TRITON_DEFAULT_FP_FUSION", "1")
    yield
    aref.uninstall()
