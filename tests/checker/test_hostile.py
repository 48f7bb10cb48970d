"""Hostile files, in a process that Linux holds to 1 GB of address space and 10 s of CPU."""

import base64
import json
import os
import subprocess
import sys
import zlib

import pytest

from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import MAX_NUMBERS
from tests.support.fuzz import samples

CAPPED = """
import sys
if sys.platform == "linux":  # macOS refuses the cap on memory, and Windows has neither.
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from anova_verify.checker.__main__ import main
sys.exit(main(sys.argv[1:]))
"""
WATCHED = """
import sys
from anova_verify.checker.__main__ import main
main(sys.argv[1:])  # The first pass loads whatever numpy imports late.
watched = ("open", "exec", "compile", "import", "os.", "subprocess", "socket", "ctypes", "pickle")
def hook(name, given):
    if name.startswith(watched):
        print(name, given[0], file=sys.stderr)
sys.addaudithook(hook)
sys.exit(main(sys.argv[1:]))
"""
EMPTY = {"steps": packed_array([0, 0])}


def certificate(question, side, rule, **proof):
    evidence = {side: {"rule": rule, **proof}}
    return json.dumps({"format": 1, "question": question, "answer": {}, "evidence": evidence})


def refuting(refutation, **question):
    question = {"kind": "no-function", "d": 1} | question
    return certificate(question, "proved", "lrat", refutation=refutation)


def bomb(count, megabytes):
    deflater = zlib.compressobj(1, strategy=zlib.Z_RLE)
    data = b"".join(deflater.compress(bytes(2**20)) for _ in range(megabytes)) + deflater.flush()
    return refuting({"steps": {"count": count, "data": base64.b64encode(data).decode()}})


def asking(rule, family, side="lower", **proof):
    return certificate(
        {"kind": "min-queries", "family": family, "adaptive": False}, side, rule, **proof
    )


def identifying(rule, family, **proof):
    return certificate(
        {"kind": "identifies", "family": family, "points": []}, "proved", rule, **proof
    )


HOSTILE = {
    "a bomb that understates its size": (lambda: bomb(10, 1100), "the stated count"),
    "a bomb that states its size": (lambda: bomb(2**28, 1), "from 0 to 67,108,864"),
    "a bomb at the limit": (lambda: bomb(MAX_NUMBERS, 256), "too many steps"),
    "nested lists": (lambda: "[" * 10**6, "nested"),
    "nested splits": (
        lambda: refuting(json.loads('{"split":2,"false":{},"true":' * 400 + "{}" + "}" * 400)),
        "nested",
    ),
    "many small values": (lambda: "[" + "[]," * 2**23 + "0]", "too many JSON values"),
    "a long number": (lambda: '{"format":' + "9" * 10**6 + "}", "not valid JSON"),
    "a huge totalizer": (lambda: refuting(EMPTY, d=16, weight=[30000, 31000]), "in the formula"),
    "a huge butterfly": (lambda: refuting(EMPTY, d=60), "from 1 to 16"),
    "a huge family": (lambda: asking("counting", {"d": 1000, "sparsity": 10**6}), "too many"),
    "a huge query matrix": (
        lambda: asking(
            "query-matrix",
            {"d": 100, "degree": 1, "sparsity": 1},
            queries=10**9,
            swaps=[],
            refutation=EMPTY,
        ),
        "too many",
    ),
    "all monomials": (
        lambda: identifying("difference-lrat", {"d": 1000}, refutation=EMPTY),
        "too many",
    ),
    "all pairs": (lambda: identifying("all-pairs", {"d": 30, "degree": 2}), "too many"),
    "a long enumeration": (
        lambda: certificate(
            {"kind": "null-weight", "length": 5000, "rows": []}, "lower", "column-sums", weight=40
        ),
        "too many",
    ),
}


def run(script, path):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", script, path]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("name", HOSTILE)
def test_it_is_refused_by_a_stated_limit(name, tmp_path):
    make, reason = HOSTILE[name]
    (path := tmp_path / "it.json").write_text(make())
    done = run(CAPPED, path)
    assert (done.returncode, done.stderr) == (1, "")
    assert reason in done.stdout.partition("it.json: ")[2]


def test_the_checker_opens_nothing_else_and_runs_nothing(tmp_path):
    for number, sample in enumerate(samples()):
        (tmp_path / f"{number}.json").write_text(json.dumps(sample))
    done = run(WATCHED, tmp_path)
    assert done.returncode == 0
    assert set(done.stderr.splitlines()) == {
        f"os.scandir {tmp_path}",
        *(f"open {path}" for path in tmp_path.iterdir()),
    }
