"""Checked certificates as one folder for a referee: DIMACS and LRAT, DOT, LaTeX and an index."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import repeat
from pathlib import Path

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session, Shown
from anova_verify.checker.verify import check_text, read_text
from anova_verify.checker.wording import basis_words, outcome_words
from anova_verify.formats import lean_project, output
from anova_verify.formats.dimacs import Refutation
from anova_verify.lean.verdicts import Verdict, verdicts
from anova_verify.model.answer import Certificate, Side, Statement
from anova_verify.model.errors import LimitError, Rejected
from anova_verify.model.questions import Question
from anova_verify.runtime.jobs import local_map
from anova_verify.runtime.run import tick, warn

INTRODUCTION = """\
# Certificates for a referee

`certificates/` has each certificate. With the Python package anova-verify {version} or later,
`python -m anova_verify.checker certificates` checks them all, and needs no other package but numpy.
A side's *basis* is `proof` where the checker follows supplied evidence, `theorem` where it
evaluates a formula that its manual proves, and `replay` where it runs an enumeration.
"""
FORMULA_INTRODUCTION = """\
Each `.cnf` file is a formula that its `.lrat` file refutes, for a checker such as cake_lpr or
Lean's. That confirms the refutation. It confirms neither that the formula matches its sub-question,
nor the side's other rules.
"""
LEAN_INTRODUCTION = """\
`lake build` in this folder checks each theorem in `Statements/`, with Lean alone. What they state
is defined in `AnovaVerify/Spec.lean`. Each rests on Lean's three standard axioms, and on one run of
the compiled checker, for which `native_decide` adds an axiom.
"""


@dataclass(frozen=True)
class Refuted:
    """A refutation inside the evidence for `side`, and the sub-question whose rule needs it."""

    side: Side
    purpose: str
    refutation: Refutation


class _Collecting(Session):
    def __init__(self) -> None:
        super().__init__(tick, local_map)
        self.refutations: list[Refuted] = []
        self.rules: dict[Side, list[str]] = {}
        self._open: list[tuple[Question, Side, Field]] = []

    def apply(self, question: Question, side: Side, proof: Field) -> Shown:
        self._open.append((question, side, proof))
        shown = super().apply(question, side, proof)
        self._open.pop()
        if not self._open:
            self.rules[side] = sorted({rule.name for rule in shown.rules})
        return shown

    def refutation_seen(self, formula: Formula, refutation: Field) -> None:
        question, side, proof = self._open[-1]
        aim = {"proved": "that", "refuted": "it false that"}.get(side, f"the {side} bound on")
        purpose = f"By the rule {proof['rule'].text()} it proves {aim} {question}."
        self.refutations.append(Refuted(self._open[0][1], purpose, Refutation(formula, refutation)))


@dataclass(frozen=True)
class Exported:
    """A certificate and its files. `lacking` says why it has no theorem, if one was wanted."""

    path: Path
    files: list[Path]
    lacking: str | None


def export(paths: Sequence[Path], out: Path, lean: bool = False) -> Iterator[Exported]:
    """Check each certificate, then write its files into `out`; with `lean`, a theorem too."""
    taken: dict[str, int] = {}
    by_lean = verdicts(paths, terms=True) if lean else repeat(None)
    for path, verdict in zip(paths, by_lean, strict=False):
        # The name goes into Markdown or Lean, so it keeps plain characters alone.
        stem = lean_project.identifier(path.stem) if lean else re.sub(r"[^\w.+-]", "_", path.stem)
        while (count := taken.get(stem.casefold(), 0)) > 0:
            taken[stem.casefold()], stem = count + 1, f"{stem}_{count + 1}"
        taken[stem.casefold()] = 1
        try:
            files = dict(_files(read_text(path), stem, verdict))
        except Rejected as rejection:
            raise Rejected(f"{path}: {rejection}") from None
        written = [output.write(out / name, text) for name, text in files.items()]
        shown = [file for file in written if file.parent != out / "certificates"]
        yield Exported(path, shown, verdict.reason or None if verdict else None)
    if lean:
        lean_project.write_checker(out)


def write_index(out: Path) -> Path:
    """The page that says what each certificate in `out` proves, earlier exports included."""
    parts = [INTRODUCTION.format(version=version("anova-verify"))]
    if any(out.glob("*.cnf")):
        parts.append(FORMULA_INTRODUCTION)
    if any(out.glob("Statements/*.lean")):
        parts.append(LEAN_INTRODUCTION)
    parts += [path.read_text("utf-8") for path in sorted(out.glob("certificates/*.md"))]
    return output.write(output.free_name(out / "README.md"), "\n".join(parts))


def _files(text: str, stem: str, by_lean: Verdict | None) -> Iterator[tuple[str, str]]:
    session = _Collecting()
    statement = check_text(text, session)
    yield f"{stem}.tex", latex(statement)

    formulas: dict[Side, list[str]] = {side: [] for side in statement.basis}
    for number, found in enumerate(session.refutations, 1):
        name = stem if len(session.refutations) == 1 else f"{stem}-{number}"
        side = f"For the side `{found.side}` of the question with digest {statement.digest}."
        yield f"{name}.cnf", found.refutation.dimacs([side, found.purpose])
        yield f"{name}.lrat", found.refutation.lrat()
        formulas[found.side].append(f"`{name}.cnf` is for an outside checker. {found.purpose}")

    if "decision-tree" in statement.rules:
        from anova_verify.formats.trees import to_dot, tree_graph

        try:
            yield f"{stem}.dot", to_dot(tree_graph(Certificate(text)))
        except LimitError as limit:
            warn(f"the tree is not drawn: {limit}")

    lines = [f"## `{stem}`", "", str(statement), outcome_words(statement), ""]
    for side, outside in formulas.items():
        lines.append(f"- `{side}` rests on the rules {', '.join(session.rules[side])}.")
        lines += (f"  {line}" for line in outside or ["It has nothing for an outside checker."])
    if by_lean and by_lean.word == "rejected":
        raise Rejected(f"the Lean checker says: {by_lean.reason}")
    if by_lean and by_lean.word == "verified":
        yield f"Statements/{stem}.lean", lean_project.theorem(stem, by_lean)
        lines.append(f"- In Lean it is the theorem `Statements.{stem}`.")
    elif by_lean:
        lines.append(f"- It has no theorem in Lean: {by_lean.reason}.")
    yield f"certificates/{stem}.json", text
    yield f"certificates/{stem}.md", "\n".join(lines) + "\n"


def latex(statement: Statement) -> str:
    """A paragraph to `\\input`. A statement holds only our words and numbers: no user's text."""
    rules = ", ".join(rf"\texttt{{{rule}}}" for rule in statement.rules)
    sentence = str(statement).replace("GF(2)", r"$\mathrm{GF}(2)$").replace(" x ", r" $\times$ ")
    groups = r"\allowbreak ".join(re.findall(".{8}", statement.digest))
    sentence = sentence.replace(statement.digest, rf"\texttt{{{groups}}}")
    checked = rf"Checked by \texttt{{anova-verify}} with the rules {rules}"
    return f"{sentence}\n{checked} ({basis_words(statement)}).\n"
