import shutil
import subprocess
from pathlib import Path

import pytest

import anova_verify as av
from tests.support.cnf import strictly_refutes

RELEASED = Path(__file__).parents[1] / "released" / "format-1"
# Lean's own verified checker, on each pair of files whose stem is given.
LEAN_LRAT = """
import Std.Tactic.BVDecide
open Std.Sat Std.Tactic.BVDecide

def clause (line : String) : CNF.Clause Nat :=
  (line.splitOn " ").dropLast.map fun word => (word.toInt!.natAbs - 1, word.toInt! > 0)

def main (stems : List String) : IO Unit := do
  for stem in stems do
    let lines ← IO.FS.lines (stem ++ ".cnf")
    let clauses := lines.filter fun line => !line.startsWith "c" && !line.startsWith "p"
    IO.println (LRAT.check (← LRAT.loadLRATProof (stem ++ ".lrat")) ⟨clauses.map clause⟩)
"""


def exported(cli, answer):
    Path("it.json").write_text(answer.certificate.text)
    outcome = cli("export", "it.json", "--out", "files", "--json")
    assert outcome.code == 0
    return {Path(name).name: Path(name).read_text() for name in outcome.json[0]["files"]}


def test_each_formula_names_its_side_and_comes_with_a_standard_proof(cli):
    files = exported(cli, av.worst_odd_cover(5, 4, method="sat"))
    assert sorted(files) == ["it-1.cnf", "it-1.lrat", "it-2.cnf", "it-2.lrat", "it.tex"]
    assert all(strictly_refutes(files[f"it-{n}.cnf"], files[f"it-{n}.lrat"]) for n in (1, 2))
    assert "odd number of them is 3." in files["it.tex"]
    assert "c For the side `lower`" in files["it-1.cnf"]
    assert "it proves that no Boolean function of 5 variables has sparsity" in files["it-1.cnf"]
    assert "c For the side `upper`" in files["it-2.cnf"]
    assert "it proves the upper bound on the largest size of a subset" in files["it-2.cnf"]


def test_a_tree_is_drawn(cli):
    family = av.Family(3, sparsity=2)
    files = exported(cli, av.min_queries(family, adaptive=True, method="search"))
    assert files["it.dot"].count("shape=box") == family.size


def test_nothing_is_exported_from_a_false_certificate(cli):
    Path("it.json").write_text(av.ball_weight(3, 1).certificate.text.replace(":4", ":8"))
    outcome = cli("export", "it.json", "--out", "files")
    assert outcome.code == 1
    assert "it.json" in outcome.err
    assert not Path("files").exists()


def test_folders_become_one_bundle_that_says_what_has_no_outside_check(cli):
    for folder, method in (("a", "sat"), ("b", "auto")):
        Path(folder).mkdir()
        Path(folder, "same.json").write_text(av.ball_weight(3, 1, method).certificate.text)
    for _ in range(2):
        assert cli("export", ".", "--out", "files").code == 0
    assert [statement.lower for statement in av.check("files")] == [4, 4]
    top, by_sat, by_theorem = Path("files/README.md").read_text().split("\n## ")
    assert "`.lrat`" in top
    assert cli("export", "b", "--out", "plain").code == 0
    assert "`.lrat`" not in Path("plain/README.md").read_text()
    assert "`same.cnf` is for an outside checker" in by_sat
    assert by_sat.count("nothing for an outside checker") == 1
    assert by_theorem.count("nothing for an outside checker") == 2


def test_a_users_own_files_are_kept(cli):
    Path("paper.json").write_text(av.ball_weight(3, 1).certificate.text)
    Path("paper.tex").write_text("mine")
    Path("README.md").write_text("mine too")
    outcome = cli("export", "paper.json", "--out", ".")
    assert outcome.code == 2
    assert "paper.tex" in outcome.err
    Path("paper.tex").rename("draft.tex")
    assert cli("export", "paper.json", "--out", ".").code == 0
    assert [Path(name).read_text() for name in ("draft.tex", "README.md")] == ["mine", "mine too"]
    assert "`paper`" in Path("README-2.md").read_text()


@pytest.mark.skipif(not shutil.which("lean"), reason="Lean is not installed")
def test_leans_checker_accepts_every_exported_proof(cli):
    av.ball_weight(5, 2, method="sat", out="more")
    assert cli("export", RELEASED, "more", "--out", "files").code == 0
    stems = [path.with_suffix("") for path in Path("files").glob("*.cnf")]
    assert len(stems) > 8
    shutil.copy(f"{stems[0]}.cnf", "cut.cnf")
    Path("cut.lrat").write_text("".join(Path(f"{stems[0]}.lrat").read_text().splitlines(True)[:-1]))
    Path("Check.lean").write_text(LEAN_LRAT, "utf-8")
    done = subprocess.run(["lean", "--run", "Check.lean", *stems, "cut"], capture_output=True)
    assert done.stdout.decode().split() == ["true"] * len(stems) + ["false"]
