"""SAT with proofs: CaDiCaL in a child process, on a whole formula or on cubes of it."""

import hashlib
import math
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Numbers, Proof
from anova_verify.checker.core.lrat import Cube, assume, define
from anova_verify.model.errors import GaveUp, InputError, OutOfBudget, WorkerLost
from anova_verify.runtime.child import Child
from anova_verify.runtime.jobs import map_jobs
from anova_verify.runtime.run import tick
from anova_verify.solvers import cadical_child
from anova_verify.solvers.trim import trim

COMMAND = (sys.executable, "-P", "-S", cadical_child.__file__)
REQUIREMENT = "python-sat>=1.9.dev16,<=1.9.dev27"
MAX_PROOF_BYTES = 2**30
# CaDiCaL takes its limit as a 32-bit integer.
MAX_CONFLICTS = 2**31
# A cube that takes more conflicts than this is split on this many more variables.
CUBE_CONFLICTS = 150_000
CUBE_DEPTH = 3


@dataclass(frozen=True)
class Model:
    """A solver's word that the formula has this model. The checker tests the witness in it."""

    values: NDArray[np.bool_]
    conflicts: int = 0

    def __getitem__(self, literals: ArrayLike) -> NDArray[np.bool_]:
        array = np.asarray(literals, np.int64)
        result: NDArray[np.bool_] = self.values[np.abs(array) - 1] ^ (array < 0)
        return result


@dataclass(frozen=True)
class Refutation:
    """`proof` is what `checker.lrat.check_refutation` reads."""

    proof: Proof
    conflicts: int = 0


def decide(
    formula: Formula,
    lemmas: Iterable[ArrayLike] = (),
    split: Iterable[int] = (),
    conflicts: int | None = None,
) -> Model | Refutation:
    """Solve the formula. The result, with the conflicts that it took, is the same on any cores.

    `lemmas` are clauses for the solver to prove first, in order. If the formula proves hard, it is
    cut into cubes on the variables of `split`, in order, and those are independent jobs.
    `OutOfBudget` is raised once the cubes, counted in order, have used `conflicts` with no verdict.
    """
    clauses, named = formula.flat(), [np.append(lemma, 0) for lemma in lemmas]
    proof: Proof = {}
    if named:
        definitions = np.concatenate(named).astype(np.int32)
        clauses = np.concatenate([clauses, define(formula.variable_count, definitions)])
        proof["definitions"] = packed_array(definitions)
    variables = tuple(dict.fromkeys(abs(int(literal)) for literal in split))
    solve = partial(_solve, clauses, formula.variable_count, len(named))
    digest = hashlib.sha256(clauses.data).digest() if variables else None
    budget, spent = math.inf if conflicts is None else conflicts, 0
    leaves: dict[Cube, Proof] = {}
    cubes: list[Cube] = [()]
    while cubes:
        depth = len(cubes[0])
        further = variables[depth : depth + CUBE_DEPTH]
        limit = min(budget - spent, CUBE_CONFLICTS if further else math.inf)
        # Most formulas are settled whole, and those leave no checkpoint behind.
        key = (digest, limit) if depth else None
        unrefuted = list(cubes)
        with closing(map_jobs(partial(solve, limit), cubes, threads=True, key=key)) as outcomes:
            for cube, outcome in zip(cubes, outcomes, strict=True):
                spent += outcome["conflicts"]
                if "model" in outcome:
                    return Model(np.frombuffer(bytes.fromhex(outcome["model"]), np.bool_), spent)
                if "steps" in outcome:
                    leaves[cube] = {"steps": outcome["steps"]}
                    unrefuted.remove(cube)
                if unrefuted and spent >= budget:
                    raise OutOfBudget("the SAT solver used up its conflicts")
        signs = list(product(*((variable, -variable) for variable in further)))
        cubes = [cube + more for cube in unrefuted for more in signs]
    return Refutation(proof | _tree(leaves, variables, ()), spent)


def _tree(leaves: dict[Cube, Proof], split: Sequence[int], cube: Cube) -> Proof:
    if cube in leaves:
        return leaves[cube]
    variable = split[len(cube)]
    return {
        "split": variable,
        "true": _tree(leaves, split, (*cube, variable)),
        "false": _tree(leaves, split, (*cube, -variable)),
    }


def _solve(formula: Numbers, variables: int, lemmas: int, limit: float, cube: Cube) -> Proof:
    """The "conflicts" that it took, with "steps" or a "model" unless they ran out."""
    clauses = assume(formula, cube)
    task = clauses.nbytes, variables, lemmas, int(limit) if limit < MAX_CONFLICTS else -1
    with Child([*COMMAND, *map(str, task), *map(str, sys.path)], clauses.tobytes()) as solver:
        code, output = None, solver.output
        while code is None:
            tick(f"solving, {len(output) >> 20} MB of proof")
            code = solver.exit_code()
            if len(output) > MAX_PROOF_BYTES:
                raise GaveUp(f"the solver's proof passed {MAX_PROOF_BYTES >> 20:,} MB")
    last_line = solver.errors.decode(errors="replace").strip().rpartition("\n")[2]
    if code == cadical_child.UNFIT:
        raise InputError(
            f"the installed python-sat cannot write the proofs that we need ({last_line}). "
            f'Install one that can: pip install "{REQUIREMENT}"'
        )
    if code == cadical_child.UNDECIDED and limit < MAX_CONFLICTS:
        return {"conflicts": limit}
    outcome: Proof = {"conflicts": int(last_line) if last_line.isdecimal() else 0}
    if code == cadical_child.SATISFIABLE:
        outcome["model"] = output[-variables:].rjust(variables, b"\0").hex()
    elif code == cadical_child.UNSATISFIABLE:
        outcome["steps"] = packed_array(trim(output, int(np.count_nonzero(clauses == 0))))
    else:
        raise WorkerLost(f"the SAT solver died with code {code}. {last_line}".strip())
    return outcome
