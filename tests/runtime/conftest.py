from types import SimpleNamespace

import pytest

from anova_verify.runtime import cases, progress, run


@pytest.fixture
def clock(monkeypatch):
    """The runtime's clock in this process, which moves only when a test adds to `now`."""
    fake = SimpleNamespace(now=0.0, monotonic=lambda: fake.now)
    for module in (cases, progress, run):
        monkeypatch.setattr(module, "time", fake)
    return fake
