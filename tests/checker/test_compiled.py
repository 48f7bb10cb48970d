"""The compile helper: the same results on each path, whatever the state of numba's cache."""

import os
import subprocess
import sys
import zlib

import pytest

from anova_verify.checker.replay import compiled

HELPER = """
from anova_verify.checker.replay.compiled import helper, popcount

@helper
def twice(word):
    return 2 * popcount(word)
"""
PROGRAM = """
import sys
import numpy as np
from anova_verify.checker.replay.compiled import Kernel, popcount
from doubling import twice

@Kernel
def count(signed, unsigned):
    return twice(signed[0]) + twice(signed[1]) + popcount(unsigned[0])

if sys.argv[2:]:
    sys.modules["numba"] = None
function = count.sized(int(sys.argv[1]))
total = function(np.array([-1, 44]), np.array([2**63 + 1], np.uint64))
print(total, len(function.stats.cache_hits) if sys.modules.get("numba") else "plain")
"""


def run(folder, *arguments, cache="cache"):
    if not (program := folder / "counting.py").exists():
        program.write_text(PROGRAM)
        (folder / "doubling.py").write_text(HELPER)
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / cache), "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, program, *map(str, arguments)]
    return subprocess.check_output(command, env=environment, text=True).strip()


def test_a_small_job_or_a_missing_numba_runs_the_plain_function(tmp_path):
    assert run(tmp_path, 10) == run(tmp_path, 10**9, "without numba") == "136 plain"


def test_a_damaged_or_outdated_cache_is_mended(tmp_path):
    assert run(tmp_path, 10**9) == "136 0"
    (index,), (code,) = tmp_path.rglob("*.nbi"), tmp_path.rglob("*.nbc")
    index.write_bytes(index.read_bytes()[:40])
    assert run(tmp_path, 10**9) == "136 0"
    data = bytearray(code.read_bytes())
    data[data.index(b"\0" * 16)] ^= 1
    code.write_bytes(data)
    assert [run(tmp_path, 10**9), run(tmp_path, 10**9)] == ["136 0", "136 1"]
    (tmp_path / "doubling.py").write_text(HELPER.replace("2 *", "10 *"))
    assert run(tmp_path, 10**9) == "672 0"


@pytest.mark.skipif(sys.platform != "linux", reason="sets the cache folder through XDG")
def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "__pycache__").touch()  # A file in its place stops root too.
    assert run(tmp_path, 10**9, cache="__pycache__") == "136 0"
    assert run(tmp_path, 10**9) == "136 0"
    assert list((tmp_path / "cache").rglob("*.nbc"))


@pytest.mark.parametrize("off", [-1, 1])
def test_machine_code_with_any_other_checksum_is_not_read(off):
    entry = b"no pickle", zlib.crc32(b"no pickle") + off
    assert compiled._cache(compiled.popcount)._impl.rebuild(None, entry) is None
