import os
import shutil

import pytest


@pytest.fixture(autouse=True)
def lean():
    if shutil.which("lake") is None:
        if os.environ.get("CI") == "true":
            pytest.fail("Lean is not installed, and CI may skip none of its tests")
        pytest.skip("Lean is not installed: see docs/lean.md")
