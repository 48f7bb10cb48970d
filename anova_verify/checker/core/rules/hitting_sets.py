"""Lower bounds on one-shot queries, for families and tables. docs/rules/tables.md proves them.

The *support* of two members is the set of queries on which they differ. A plan must meet each
support 2E + 1 times. A proof lists the supports that it needs.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from anova_verify.checker.core.encodings.hitting_set import hitting_set
from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.registry import (
    ONE_SHOT,
    Check,
    rule,
)
from anova_verify.checker.core.rules.one_shot import usable_points
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.core.symmetry import (
    is_symmetry,
    orbit,
    point_images,
    table_symmetry,
)
from anova_verify.model.answer import Basis
from anova_verify.model.bits import MAX_CELLS, Bits, evaluation_matrix, to_array
from anova_verify.model.errors import within
from anova_verify.model.questions import MinQueries, Queries, TableQueries

MAX_OPEN_ENTRIES = 2**26


class Case(NamedTuple):
    """The plans that ask each query q from `least[q]` to `most[q]` times."""

    least: Numbers
    most: Numbers

    def split(self, query: int, alike: list[int]) -> tuple["Case", "Case"]:
        """None of the queries `alike` is asked more than it must be, or else this one is."""
        least, most = self.least.copy(), self.most.copy()
        least[query] += 1
        most[alike] = self.least[alike]
        return Case(self.least, most), Case(least, self.most)


def copies(question: Queries) -> int:
    """How often a least plan can ask one query."""
    return 2 * question.errors + 1 if question.repeats else 1


def every_plan(question: Queries, width: int) -> Case:
    return Case(np.zeros(width, np.int32), np.full(width, copies(question), np.int32))


def hitting_rule(name: str, basis: Basis) -> Callable[[Check], Check]:
    """Enter one function as a lower bound for both kinds of question."""
    family = rule(MinQueries, "lower", name, basis=basis, handles=ONE_SHOT)
    table = rule(TableQueries, "lower", name, basis=basis, handles="errors repeats")
    return lambda check: family(table(check))


@hitting_rule("forced-points", "proof")
def forced_points(session: Session, question: Queries, proof: Field) -> Bound:
    supports = listed_supports(session, question, proof)
    most = (2 * question.errors + 1) // copies(question)
    proof.require(np.all(supports.sum(axis=1) <= most), f"a difference has over {most} points")
    return int(supports.any(axis=0).sum()) * copies(question)


@hitting_rule("dual-weights", "proof")
def dual_weights(session: Session, question: Queries, proof: Field) -> Bound:
    supports, bound = listed_supports(session, question, proof), proof["bound"].integer()
    height, width = supports.shape
    scale, demand = proof["scale"].integer(1, 2**20), 2 * question.errors + 1
    for node, case in leaves(session, question, proof, width):
        rows = [row.integer(0, height - 1) for row in node["rows"].items()]
        weights = [weight.integer(0, 2**36) for weight in node["weights"].items()]
        node.require(len(rows) == len(weights) <= height, "expected a weight for each row")
        proved = dual_bound(supports[rows], weights, scale, demand, case)
        node.require(proved >= bound, f"the weights prove {proved}, not {bound}")
    return bound


@hitting_rule("hitting-lrat", "proof")
def hitting_lrat(session: Session, question: Queries, proof: Field) -> Bound:
    supports, demand = listed_supports(session, question, proof), 2 * question.errors + 1
    most = proof["queries"].integer(0, supports.shape[1] * copies(question))
    formula, _ = hitting_set(supports, demand, copies(question), most)
    check_refutation(session, formula, proof["refutation"])
    return most + 1


def dual_bound(supports: Bits, weights: list[int], scale: int, demand: int, case: Case) -> int:
    """A bound on the size of any plan of this case that meets each support so often."""
    costs = scale - np.array(weights, np.int64) @ supports
    times = np.where(costs < 0, case.most, case.least)
    least: int = sum(map(int.__mul__, costs.tolist(), times.tolist()))
    return -(-(demand * sum(weights) + least) // scale)


def leaves(
    session: Session, question: Queries, proof: Field, width: int
) -> Iterator[tuple[Field, Case]]:
    """The leaves of the proof's tree. Up to symmetry, their cases hold every least plan."""
    listed = proof.get("symmetries")
    symmetries: list[Numbers] = []
    for item in listed.items() if listed else ():
        session.tick("checking symmetries")
        within("entries in the symmetries", len(symmetries) * width, MAX_OPEN_ENTRIES)
        symmetries.append(_query_images(question, item))
    branches = [every_plan(question, width)]
    for node in proof["tree"].items():
        session.tick("checking the cases")
        node.require(branches, "the tree is already complete")
        case = branches.pop()
        if not (split := node.get("point")):
            yield node, case
            continue
        query, under = split.integer(0, width - 1), node.get("under")
        node.require(case.least[query] < case.most[query], "cannot split here")
        within("entries in the open cases", len(branches) * width, MAX_OPEN_ENTRIES)
        used = [
            symmetries[i.integer(0, len(symmetries) - 1)] for i in (under.items() if under else ())
        ]
        for images in used:
            kept = all(np.array_equal(times[images], times) for times in case)
            node.require(kept, "a symmetry does not keep this case")
        branches += case.split(query, list(orbit(query, used)))
    proof.require(not branches, "a branch of the tree is missing")


def _query_images(question: Queries, symmetry: Field) -> Numbers:
    if isinstance(question, TableQueries):
        return table_symmetry(question.table, symmetry)[1]
    variables = [item.integer() for item in symmetry.items()]
    symmetry.require(is_symmetry(question, variables), "the list is no symmetry")
    return point_images(usable_points(question), variables)


def listed_supports(session: Session, question: Queries, proof: Field) -> Bits:
    """A row for each of the proof's pairs or differences, with a column for each query."""
    if isinstance(question, TableQueries):
        numbers, members = question.table.numbers, proof["pairs"].array()
        inside = len(members) % 2 == 0 and np.all((members >= 0) & (members < len(numbers)))
        proof.require(inside, "expected pairs of members")
        within("values of differences", len(members) // 2 * (numbers.shape[1] + 1), MAX_CELLS // 4)
        first, second = members.reshape(2, -1)
        proof.require(np.all(first != second), "a pair has the same member twice")
        return np.asarray(numbers[first] != numbers[second]).view(np.uint8)
    family, items = question.family, proof["differences"].items()
    points = to_array(usable_points(question), family.d)
    within("values of differences", len(items) * len(points), MAX_CELLS // 8)
    supports = np.zeros((len(items), len(points)), np.uint8)
    values = lru_cache(2**8)(lambda term: evaluation_matrix(points, [term])[:, 0])
    most = difference_terms(family)
    for row, item in zip(supports, items, strict=True):
        terms = item.monomials(family.d)
        short = 0 < len(terms) <= most
        item.require(short and all(map(family.allows, terms)), "expected a difference of members")
        session.tick("evaluating differences")
        for term in terms:
            row ^= values(term)
    return supports
