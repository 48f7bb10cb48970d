import json
import re
import subprocess
from pathlib import Path

from anova_verify.lean.build import built_project, sources
from tests.support.fuzz import samples
from tests.support.second_checker import by_lean

STANDARD = {"propext", "Classical.choice", "Quot.sound"}
FORBIDDEN = re.compile(
    r"\b(sorry|sorryAx|admit|axiom|unsafe\w*|extern|implemented_by|native_decide|bv_decide|"
    r"skipKernelTC|run_cmd|run_elab|elab|macro|macro_rules|notation)\b|\+native"
)
# The axioms of every declaration of ours, and not only of the soundness theorem.
AXIOMS = """
import Lean.Util.CollectAxioms
import Lean.Elab.Command
import AnovaVerify
open Lean AnovaVerify

example : ∀ file statement, check file = .ok statement → statement.Holds := sound

run_meta
  let env ← getEnv
  for (module, data) in env.header.moduleNames.zip env.header.moduleData do
    if (`AnovaVerify).isPrefixOf module then
      for name in data.constNames do
        for used in ← collectAxioms name do IO.println used
"""


def code(text):
    return re.sub(r"(?s)/-.*?-/|--[^\n]*", "", text)


def test_everything_rests_on_the_three_standard_axioms(tmp_path):
    (tmp_path / "Axioms.lean").write_text(AXIOMS, "utf-8")
    with built_project() as project:
        command = ["lake", "env", "lean", tmp_path / "Axioms.lean"]
        done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert set(done.stdout.split()) == STANDARD, done.stdout[-2000:] + done.stderr
    assert done.returncode == 0


def test_no_source_steps_outside_the_logic():
    assert FORBIDDEN.search(code("theorem t : False := by /- later -/ sorry"))
    found = {name: FORBIDDEN.search(code(text)) for name, text in sources().items()}
    assert {name: word[0] for name, word in found.items() if word} == {}


def test_every_source_is_built():
    modules = {name[:-5].replace("/", "."): text for name, text in sources().items()}
    reached, waiting = set(), ["AnovaVerify", "Main"]
    while waiting:
        reached.add(module := waiting.pop())
        waiting += set(re.findall(r"(?m)^import (AnovaVerify\S*)", modules[module])) - reached
    assert {module for module in modules if module.startswith("AnovaVerify")} - reached == set()


def test_the_specification_stands_alone():
    assert "import" not in code(sources()["AnovaVerify/Spec.lean"])


def test_the_manual_names_all_that_lean_lacks():
    page = (Path(__file__).parents[2] / "docs" / "lean.md").read_text("utf-8")
    section = page.split("## What Lean lacks")[1].split("\n## ")[0]
    found = by_lean([json.dumps(sample) for sample in samples()])
    assert [verdict.reason for verdict in found if verdict.word == "rejected"] == []
    lacking = {name for verdict in found for name in re.findall(r"'(.*)'", verdict.reason)}
    assert {name for name in lacking if f"`{name}`" not in section} == set()
