import json
import shutil
import subprocess
from pathlib import Path

import pytest

import anova_verify as av
from anova_verify.lean import build

HAMMING = ["1010101", "0110011", "0001111"]


def saved(name, answer, old="", new=""):
    assert old in answer.certificate.text
    Path(name).write_text(answer.certificate.text.replace(old, new))
    return name


def test_the_line_is_pythons_with_the_checkers_name(cli):
    rows = [[0, 2, 4, 6], *HAMMING[1:]]
    name = saved('é "x".json', av.null_weight(HAMMING), json.dumps(HAMMING[0]), json.dumps(rows[0]))
    python, lean = (cli("check", name, "--json", *more) for more in ([], ["--lean"]))
    assert (python.code, lean.code) == (0, 0)
    assert lean.json == [python.json[0] | {"checker": "lean"}]
    assert "Checked in Lean" in cli("check", name, "--lean").out


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ('"reed-muller"', '"later-rule"', "later-rule"),
        ('"ball":1', '"ball":1,"later_field":0', "later_field"),
        ('"ball-weight"', '"later-kind"', "later-kind"),
    ],
)
def test_what_lean_lacks_is_named_and_never_verified(cli, old, new, name):
    outcome = cli("check", "--lean", saved("it.json", av.ball_weight(3, 1), old, new))
    assert outcome.code == 3
    assert name in outcome.out
    assert "verified" not in outcome.out


def test_a_rejection_outweighs_a_missing_rule(cli):
    answer = av.ball_weight(3, 1)
    saved("true.json", answer)
    saved("false.json", answer, ":4", ":8")
    saved("later.json", answer, "reed-muller", "later")
    outcome = cli("check", "--lean", ".")
    assert outcome.code == 1
    assert outcome.out.endswith("1 verified, 1 rejected, 1 unsupported\n")


def test_a_time_limit_stops_the_checker(cli):
    build.program()
    rows = [
        "".join(str(pow(3, 200 * i + j, 1_000_003) % 2) for j in range(200)) for i in range(100)
    ]
    endless = {
        "format": 1,
        "question": {"kind": "null-weight", "length": 200, "rows": rows},
        "answer": {"status": "unknown", "lower": 13, "upper": None},
        "evidence": {"lower": {"rule": "column-sums", "weight": 13}},
    }
    Path("it.json").write_text(json.dumps(endless))
    outcome = cli("check", "--lean", "it.json", "--time-limit", 0.5)
    assert (outcome.code, outcome.out) == (3, "")
    assert "it.json and any after it are not checked" in outcome.err


def test_without_lean_it_says_how_to_install_it(cli, monkeypatch):
    name = saved("it.json", av.ball_weight(3, 1))
    monkeypatch.setenv("PATH", "")
    outcome = cli("check", "--lean", name)
    assert outcome.code == 2
    assert "lean4=4.33.0" in outcome.err
    assert cli("check", name).code == 0


def test_no_checker_is_kept_if_a_proof_fails(cli, monkeypatch, tmp_path):
    files = build.sources()
    broken = {name: files[name] for name in ("lakefile.toml", "lean-toolchain")}
    broken["Main.lean"] = "def main : IO Unit := pure ()"
    broken["AnovaVerify.lean"] = "theorem sound : False := trivial"
    monkeypatch.setattr(build, "sources", lambda: broken)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    outcome = cli("check", "--lean", saved("it.json", av.ball_weight(3, 1)))
    assert outcome.code == 2
    assert "could not build" in outcome.err
    assert list(tmp_path.rglob("checker-*")) == []


def test_an_exported_project_builds_and_a_false_statement_does_not(cli):
    saved("7 end.json", av.null_weight(HAMMING))
    saved("plan.json", av.min_queries(av.Family(3, degree=1), allowed=["111", "011", "101", "110"]))
    assert cli("export", ".", "--out", "project", "--lean").code == 0
    assert "`Statements.c_7_end`" in Path("project/README.md").read_text()
    Path("project/Statements/Use.lean").write_text(
        "import Statements.c_7_end\nopen AnovaVerify\n"
        "example : ∀ n, NullWeight ⟨7, [85, 102, 120], false, .nonzero⟩ n → 3 ≤ n :=\n"
        "  isLower_some.1 Statements.c_7_end.1\n",
        "utf-8",
    )
    true = Path("project/Statements/c_7_end.lean").read_text("utf-8")
    Path("project/Statements/Wrong.lean").write_text(true.replace("some 3", "some 4"), "utf-8")

    # To save minutes, start from the cached build and interpret. The benchmark does neither.
    with build.built_project() as project:
        shutil.copytree(project / ".lake", "project/.lake")
    lakefile = Path("project/lakefile.toml")
    lakefile.write_text(lakefile.read_text().replace("precompileModules = true", ""))
    done = subprocess.run(["lake", "build"], cwd="project", capture_output=True, text=True)
    assert done.returncode == 1
    failed = [line for line in done.stdout.splitlines() if line.startswith("- ")]
    assert failed == ["- Statements.Wrong"], done.stdout
    assert "Built Statements.Use" in done.stdout
    assert "Built Statements.plan" in done.stdout
