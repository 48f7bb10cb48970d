"""The committed certificates, against the checker, a fresh audit and the expected verdicts."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import anova_verify as av

FOLDER = Path(__file__).parents[2] / "certificates"
COUNTEREXAMPLES = {
    "and": {"d": 1},
    "indicator": {"d": 1},
    "or": {"d": 1},
    "mod3-fourier": {"d": 2, "fourier_sparsity": 4},
    "mod3-parity": {"k": 0},
    "proposition-4": {"d": 2, "k": 2, "sum": 4, "upper_bound": -1},
    "theorem-5-proof": {"d": 1, "needed": 0, "printed": 1},
    "proposition-7": {"d": 3, "k": 3, "s": 2, "count": 27, "upper": -16},
    "equation-3.4": {"k": 1, "n": 1},
}
ARGUED = """majority-degree sparse-growth sparse-penalty lemma-6 proposition-6 lemma-7 proposition-8
equation-3.4-corrected structure-lifts-the-curse"""
HOLDING = """example-1 example-2 example-3 proposition-1 proposition-2 lemma-1 theorem-1 complement
xor majority-fourier proposition-3 mod3-anf theorem-2 theorem-3 lemma-2 lemma-3 lemma-4 theorem-4
proposition-5 theorem-5 adaptive-lower adaptive-upper lemma-5 one-shot-tight theorem-2-points"""


def records(folder):
    lines = (folder / "verdicts.jsonl").read_text().splitlines()
    return {record["id"]: record for record in map(json.loads, lines)}


@pytest.fixture(scope="module")
def committed():
    return records(FOLDER)


def test_the_verdicts_are_the_expected_ones(committed):
    holding = HOLDING.split() + [f"{name}-corrected" for name in COUNTEREXAMPLES]
    assert {name: record["verdict"] for name, record in committed.items()} == (
        dict.fromkeys(holding, "holds")
        | dict.fromkeys(COUNTEREXAMPLES, "refuted")
        | dict.fromkeys(ARGUED.split(), "argued")
    )
    for name, expected in COUNTEREXAMPLES.items():
        assert expected.items() <= committed[name]["counterexample"].items()
    assert all(record["twins"] for record in committed.values())
    row = {"k": 1, "d": 63, "low_degree_queries": 64, "sparse_at_least": 75_611_761}
    assert any(row.items() <= found.items() for found in committed["sparse-penalty"]["table"])


def test_every_certificate_checks_without_a_solver(committed):
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['pysat', 'pysolvers', 'ortools', 'numba']));"
        "from anova_verify.cli.main import main; main()"
    )
    command = [sys.executable, "-c", script, "check", ".", "--json", "--jobs", "1"]
    done = subprocess.run(command, cwd=FOLDER, capture_output=True, text=True, check=True)
    checked = {line["path"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert len(checked) == len(list(FOLDER.rglob("*.json")))
    assert {line["verdict"] for line in checked.values()} == {"verified"}
    assert {path for r in committed.values() for path in r["certificates"]} <= checked.keys()
    for name, count in [("lemma-4", 44), ("theorem-4", 36)]:
        rules = [checked[path]["rules"] for path in committed[name]["certificates"]]
        assert len(rules) == count
        assert all("lrat" in used and "reed-muller" not in used for used in rules)


def test_the_folder_stays_small():
    assert sum(path.stat().st_size for path in FOLDER.rglob("*")) <= 10**7


def test_a_fresh_audit_gives_the_committed_verdicts(committed, tmp_path):
    av.audit(out=tmp_path)
    assert records(tmp_path) == committed
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(f'<section id="{name}">' in page for name in committed)
    assert page.count("<img") == 2
    assert 'id="adaptive-table"' in page
