"""The Lean checker's verdicts. A statement is made from what Lean read, and says it proved."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from anova_verify.checker.catalogue import RULES
from anova_verify.checker.core.certificate import read_question
from anova_verify.checker.core.fields import Field
from anova_verify.checker.verify import read_text, rejecting
from anova_verify.checker.wording import printable
from anova_verify.lean.build import program, threads
from anova_verify.model.answer import BASES, Statement
from anova_verify.model.errors import Rejected, WorkerLost, brief
from anova_verify.runtime.child import Child
from anova_verify.runtime.run import tick

MATRICES = ("rows", "outside", "observables", "hx", "hz")
LACKING = {
    "rule": "the Lean checker has no rule {} for this question",
    "field": "the Lean checker does not know the field {} of the question",
    "question": "the Lean checker has no question of kind {}",
    "limit": "it is past a limit of the Lean checker: {}",
}


@dataclass(frozen=True)
class Verdict:
    """`verified` has a `statement`, and the others a `reason`. `term` is the statement in Lean."""

    word: Literal["verified", "rejected", "unsupported"]
    statement: Statement | None = None
    reason: str = ""
    term: str = ""


def verdicts(paths: Sequence[Path], *, terms: bool = False) -> Iterator[Verdict]:
    """A verdict for each file, in order. One run of the checker shares the cores among them."""
    command = [str(program()), *["--terms"] * terms, "-"]
    names = json.dumps([str(path) for path in paths]).encode() + b"\n"
    # On bad evidence `a[i]!` may warn of its default value. The proofs account for that value.
    with Child(command, names, variables=threads()) as child:
        lines = child.lines()
        for path in paths:
            tick(path.name)
            try:
                said = json.loads(next(lines))
            except (StopIteration, ValueError):
                raise WorkerLost(
                    f"the Lean checker stopped, with no verdict on {path} or any after it"
                ) from None
            yield _verdict(said, path)


def _verdict(said: dict[str, Any], path: Path) -> Verdict:
    if said["verdict"] == "rejected":
        return Verdict("rejected", reason=printable(said["reason"]))
    if said["verdict"] == "unsupported":
        name = printable(said["name"]) if said["lacks"] == "limit" else brief(said["name"])
        return Verdict("unsupported", reason=LACKING[said["lacks"]].format(name))
    try:
        with rejecting():
            statement = _statement(said, Field.parse(read_text(path)).value)
    except Rejected as limit:
        return Verdict("unsupported", reason=f"Lean's statement cannot be put in words: {limit}")
    return Verdict("verified", statement, term=said.get("term", ""))


def _statement(said: dict[str, Any], written: dict[str, Any]) -> Statement:
    """The file gives only names, of rules and in a table, and which rows are written as strings."""
    question = dict(said["question"])
    for key in set(MATRICES) & set(question):
        question[key] = [
            _bit_string(row, question["length"]) if isinstance(form, str) else row
            for row, form in zip(question[key], written["question"][key], strict=True)
        ]
    if "table" in question:
        table = written["question"]["table"]
        width = len(f"{len(table['symbol_names']) - 1:x}")
        rows = ["".join(f"{answer:0{width}x}" for answer in row) for row in question["table"]]
        question["table"] = table | {"rows": rows}
    names = {side: set(_rule_names(proof)) for side, proof in sorted(written["evidence"].items())}
    rules = {side: [r for r in RULES.values() if r.name in names[side]] for side in names}
    used = [rule for side in rules.values() for rule in side]
    return Statement(
        read_question(Field(question)),
        said["status"],
        said.get("lower"),
        said.get("upper"),
        rules=tuple(sorted({rule.name for rule in used})),
        theorems=tuple(sorted({rule.theorem for rule in used if rule.theorem})),
        basis={side: max((r.basis for r in rules[side]), key=BASES.index) for side in rules},
    )


def _bit_string(columns: list[int], length: int) -> str:
    bits = bytearray(b"0" * length)
    for column in columns:
        bits[column] = ord("1")
    return bits.decode()


def _rule_names(proof: object) -> Iterator[str]:
    if isinstance(proof, dict):
        if isinstance(proof.get("rule"), str):
            yield proof["rule"]
        proof = list(proof.values())
    if isinstance(proof, list):
        for part in proof:
            if isinstance(part, dict | list):
                yield from _rule_names(part)
