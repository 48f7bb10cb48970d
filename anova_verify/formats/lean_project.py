"""Certificates as a Lake project, with a theorem for each that other Lean work can import."""

import re
from pathlib import Path

from anova_verify.formats import output
from anova_verify.lean.build import sources
from anova_verify.lean.verdicts import Verdict

LAKEFILE = """\
name = "AnovaVerify"
defaultTargets = ["Statements"]

[[lean_lib]]
name = "AnovaVerify"

[[lean_lib]]
name = "Statements"
globs = ["Statements.+"]
# Without this, `native_decide` would interpret the checker, some hundred times slower.
precompileModules = true
"""
THEOREM = """\
import AnovaVerify.Sound
open AnovaVerify

set_option maxRecDepth 100000 in
/-- {sentence} -/
theorem Statements.{name} : Statement.Holds (
    {term}) :=
  proves_sound (include_str "../certificates/{name}.json") (by native_decide)
"""


def write_checker(out: Path) -> None:
    """The specification, the checker and its proofs, and the file that has Lake build them."""
    for name, text in (sources() | {"lakefile.toml": LAKEFILE}).items():
        if name != "Main.lean":
            output.write(out / name, text)


def identifier(stem: str) -> str:
    name = re.sub(r"\W", "_", stem, flags=re.ASCII)
    return name if name[0].isalpha() else f"c_{name}"


def theorem(name: str, verdict: Verdict) -> str:
    """The module `Statements.NAME`, for the certificate `certificates/NAME.json`."""
    term = verdict.term.replace("\n", "\n    ")
    return THEOREM.format(sentence=verdict.statement, name=name, term=term)
