"""SAT with proofs: CaDiCaL in a child process, on a whole formula or on cubes of it."""

import hashlib
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Numbers, Proof
from anova_verify.checker.core.lrat import Cube, assume, define
from anova_verify.checker.writing import packed_array
from anova_verify.model.errors import Unfinished
from anova_verify.runtime.jobs import pieces
from anova_verify.solvers import cadical_child
from anova_verify.solvers.child import converse
from anova_verify.solvers.trim import trim

COMMAND = (sys.executable, "-P", cadical_child.__file__)
MAX_PROOF_BYTES = 2**30
# A cube that takes more conflicts than this is split on this many more variables.
CUBE_CONFLICTS = 150_000
CUBE_DEPTH = 3


@dataclass(frozen=True)
class Model:
    """A solver's word that the formula has this model. The checker tests the witness in it."""

    values: NDArray[np.bool_]

    def __getitem__(self, literals: ArrayLike) -> NDArray[np.bool_]:
        array = np.asarray(literals, np.int64)
        result: NDArray[np.bool_] = self.values[np.abs(array) - 1] ^ (array < 0)
        return result


@dataclass(frozen=True)
class Refutation:
    """`proof` is what `checker.lrat.check_refutation` reads."""

    proof: Proof


@dataclass(frozen=True)
class _Task:
    clauses: Numbers
    variables: int
    lemmas: int
    conflicts: int | None
    split: tuple[int, ...]


def decide(
    formula: Formula,
    lemmas: Iterable[ArrayLike] = (),
    split: Iterable[int] = (),
    conflicts: int | None = None,
) -> Model | Refutation:
    """Solve the formula, or raise `Unfinished`.

    `lemmas` are clauses for the solver to prove first, in order. If the formula proves hard, it is
    cut into cubes on the variables of `split`, in order, and those are independent jobs.
    `conflicts` limits the search of the formula, or of each cube that cannot be split further.
    """
    clauses, named = formula.flat(), [np.append(lemma, 0) for lemma in lemmas]
    proof: Proof = {}
    if named:
        definitions = np.concatenate(named).astype(np.int32)
        clauses = np.concatenate([clauses, define(formula.variable_count, definitions)])
        proof["definitions"] = packed_array(definitions)
    variables = tuple(dict.fromkeys(abs(int(literal)) for literal in split))
    task = _Task(clauses, formula.variable_count, len(named), conflicts, variables)
    key = (hashlib.sha256(clauses.data).digest(), conflicts, variables) if variables else None
    leaves: dict[Cube, Proof] = {}
    cubes: list[Cube] = [()]
    while cubes:
        hard = []
        # Most formulas are settled whole, and those leave no piece behind.
        kept = key if cubes[0] else None
        for cube, outcome in pieces(partial(_solve, task), cubes, threads=True, key=kept):
            if "model" in outcome:
                return Model(np.frombuffer(bytes.fromhex(outcome["model"]), np.bool_))
            if "steps" in outcome:
                leaves[cube] = outcome
            elif len(cube) < len(variables):
                hard.append(cube)
            else:
                raise Unfinished("the solver used up its conflicts")
        further = variables[len(cubes[0]) :][:CUBE_DEPTH]
        cubes = [cube + more for cube in hard for more in product(*((v, -v) for v in further))]
    return Refutation(proof | _tree(leaves, variables, ()))


def _tree(leaves: dict[Cube, Proof], split: Sequence[int], cube: Cube) -> Proof:
    if cube in leaves:
        return leaves[cube]
    variable = split[len(cube)]
    return {
        "split": variable,
        "true": _tree(leaves, split, (*cube, variable)),
        "false": _tree(leaves, split, (*cube, -variable)),
    }


def _solve(task: _Task, cube: Cube) -> Proof:
    """{"steps": …}, {"model": …}, or {} if the conflicts ran out."""
    clauses = assume(task.clauses, cube)
    conflicts = CUBE_CONFLICTS if len(cube) < len(task.split) else task.conflicts
    head = json.dumps({"variables": task.variables, "lemmas": task.lemmas, "conflicts": conflicts})
    request = head.encode() + b"\n" + clauses.tobytes()
    code, output, complaint = converse(COMMAND, request, MAX_PROOF_BYTES)
    if code == cadical_child.SATISFIABLE:
        return {"model": output[-task.variables :].rjust(task.variables, b"\0").hex()}
    if code == cadical_child.UNSATISFIABLE:
        return {"steps": packed_array(trim(output, int(np.count_nonzero(clauses == 0))))}
    if code == cadical_child.UNDECIDED:
        return {}
    raise Unfinished(f"the SAT solver died with code {code}. {complaint}".strip())
