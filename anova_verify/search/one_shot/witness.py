"""A witness as the user gives and gets it: a plan, or two members that nothing tells apart."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import ball, pack_masks, unpack
from anova_verify.algebra.bch import Bch
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.algebra.table import Table
from anova_verify.checker.core.fields import Field, Proof
from anova_verify.checker.core.rules.reduction import gap, other_question
from anova_verify.checker.core.session import Session
from anova_verify.checker.theorems.one_shot import sparse_radius
from anova_verify.model.bits import MAX_CELLS, Bits, monomial_mask, to_strings
from anova_verify.model.errors import InputError
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies, MinQueries, TableQueries
from anova_verify.search import identifies
from anova_verify.search.context import Context
from anova_verify.search.ledger import Evidence
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.one_shot.sets import identification
from anova_verify.search.table_identifies import confused_members

MAX_WITNESS_BITS = MAX_CELLS // 4


def submit_points(points: Bits, question: MinQueries, context: Context) -> None:
    """The user's own plan for a family. One that does not work is bad input."""
    listed = tuple(sorted(to_strings(points)))
    twice = [point for point, count in Counter(listed).items() if count > 1]
    if twice and not question.repeats:
        raise InputError(f"the witness lists the point {twice[0]} twice")
    if question.allowed is not None and (extra := set(listed) - set(question.allowed)):
        raise InputError(f"the witness has the point {min(extra)}, which is not allowed")
    evidence = identification(question, context, listed)
    if pair := identifies.witness(Identifies(question.family, listed), evidence):
        raise InputError(f"the witness does not tell {pair[0]} from {pair[1]}")
    proof = {"rule": "query-set", "points": list(listed), "identifies": evidence["proved"]}
    context.submit("upper", proof, len(listed))


def submit_queries(queries: list[int], question: TableQueries, context: Context) -> None:
    """The same for a table."""
    if len(set(queries)) < len(queries) and not question.repeats:
        raise InputError("the witness lists a query twice")
    pairs = Pairs(question, context)
    evidence = pairs.identification(queries, question.errors)
    if pair := confused_members(Table.of(question.table), evidence):
        raise InputError(f"the witness does not tell {pair[0]} from {pair[1]}")
    pairs.submit(pairs.usable[queries])


def table_witness(question: TableQueries, evidence: Evidence) -> tuple[Any, ...] | None:
    """The queries of a plan, or for `impossible` two members."""
    table = Table.of(question.table)
    lower, upper = evidence.get("lower", {}), evidence.get("upper", {})
    if lower.get("rule") == "indistinguishable":
        return confused_members(table, {"refuted": lower["identifies"]})
    return tuple(table.queries[i] for i in upper["queries"]) if "queries" in upper else None


def witness(question: MinQueries, evidence: Evidence) -> object:
    """The points as bit strings, or for `impossible` two members. None if too large to list."""
    family, lower, upper = question.family, evidence.get("lower", {}), evidence.get("upper", {})
    if lower.get("rule") == "rare-term":
        return Polynomial(family.d, lower["terms"]), Polynomial(family.d)
    if lower.get("rule") == "indistinguishable":
        return tuple(Polynomial(family.d, lower["identifies"][key]) for key in ("first", "second"))
    if upper.get("rule") == "query-set":
        return tuple(upper["points"])
    if not upper:
        return None
    if upper["rule"] == "harder-question":
        return _from_harder(question, upper)
    if upper["rule"] == "repeated-queries":
        once = witness(replace(question, errors=0, repeats=None), {"upper": upper["proof"]})
        copies = 2 * question.errors + 1
        if not isinstance(once, tuple) or copies * len(once) * family.d > MAX_WITNESS_BITS:
            return None
        return once * copies
    size = int(Session().upper(question, Field(upper)))
    if size * family.d > MAX_WITNESS_BITS:
        return None
    return to_strings(_formula_points(family, upper["rule"])) if size else ()


def _from_harder(question: MinQueries, proof: Proof) -> tuple[str, ...] | None:
    """The set of a harder question, cut to these variables, less the points that it can spare."""
    harder = other_question(Field(proof))
    points = witness(harder, {"upper": proof["proof"]})
    if not isinstance(points, tuple):
        return None
    kept = [point[: question.family.d] for point in points[gap(question, harder) :]]
    return tuple(kept if question.errors else dict.fromkeys(kept))


def _formula_points(family: Family, rule: str) -> Bits:
    d, degree = family.d, family.max_degree
    if rule == "ball":
        return ball(d, sparse_radius(family))
    if rule == "compressed-ball":
        code = Bch(d, degree * family.max_terms)
        light = 1 - ball(code.redundancy, degree)
        return (light.astype(np.float32) @ code.columns.T).astype(np.uint8) & np.uint8(1)
    if family.monomials is None:
        return ball(d, degree) ^ np.uint8(1)
    return unpack(pack_masks(map(monomial_mask, family.monomials), d), d)
