"""The least weight, by enumeration. docs/rules/null-weight.md has the proofs."""

from collections.abc import Sequence
from math import inf

import numpy as np

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.linear import Indices
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Counted, Session
from anova_verify.checker.core.symmetry import orbit
from anova_verify.checker.core.words import SUBSPACE, read_columns, read_permutation
from anova_verify.checker.replay import clusters, column_sums, information_sets
from anova_verify.checker.replay.problem import Problem
from anova_verify.checker.replay.sums import Tally
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import within

MAX_DEPTH = 64
COUNTED = f"{SUBSPACE} count"


def most_sets(rows: int, length: int) -> int:
    """How many information sets a proof may use: their systematic forms must fit in memory."""
    return min(64, 2**29 // ((rows + 32) * length))


def heaviest_of(question: NullWeight, weight: int, divisor: int) -> int:
    """The largest weight to look at: below the stated bound, or to count words, up to it."""
    most = weight if question.count else weight - 1
    return most - most % divisor


def orbits_of(permutations: Sequence[Indices], length: int) -> Indices:
    """For each column, the least column to which the permutations, in any order, can take it."""
    least = np.arange(length)
    for column in range(length if permutations else 0):
        if least[column] == column:
            least[list(orbit(column, permutations))] = column
    return least


def most_load(sets: Sequence[Indices], orbits: Indices, weight: int) -> int:
    """At least the mean, over the group of automorphisms, of a vector's weights on the sets.

    The weights are added over the sets, and the mean is rounded down.
    """
    counts = np.bincount(orbits[np.concatenate(sets)], minlength=len(orbits))
    loads = -(-(counts[orbits] << 30) // np.bincount(orbits)[orbits])
    return int(np.sort(loads)[::-1][:weight].sum()) >> 30


def _automorphisms(problem: Problem, proof: Field) -> list[Indices]:
    one, several = proof.get("automorphism"), proof.get("automorphisms")
    permutations = []
    for field in ([one] if one else []) + (several.items() if several else []):
        permutations.append(read_permutation(problem.length, field))
        kept = problem.is_automorphism(permutations[-1])
        field.require(kept, "the permutation is no automorphism")
    return permutations


def _shown(problem: Problem, tally: Tally, automorphisms: Sequence[Indices]) -> Bound:
    """The bound. An image of each word of that weight was met, so their images are all of them."""
    if not problem.question.count:
        return tally.weight
    maps, waiting = [permutation.tolist() for permutation in automorphisms], list(tally.words)
    while waiting:
        problem.tick("counting")
        word = waiting.pop()
        for image in {tuple(sorted(moved[j] for j in word)) for moved in maps} - tally.words:
            tally.meet(image)
            waiting.append(image)
    return Counted(tally.weight, len(tally.words))


@rule(NullWeight, "lower", "zero-dimension", basis="replay", handles=COUNTED)
def zero_dimension(session: Session, question: NullWeight, proof: Field) -> Bound:
    proof.require(not Problem(question, session.tick).has_word(), "the number of words is not 0")
    return inf


@rule(NullWeight, "lower", "information-sets", basis="replay", handles=COUNTED)
def by_information_sets(session: Session, question: NullWeight, proof: Field) -> Bound:
    problem, length = Problem(question, session.tick), question.length
    items = proof["sets"].items()
    proof.require(items, "expected an information set")
    within("information sets", len(items), most_sets(len(question.rows), length))
    codes = [problem.systematic(read_columns(length, item["pivots"])) for item in items]
    tally = Tally(proof["weight"].integer(1, length))
    heaviest = heaviest_of(question, tally.weight, codes[0].divisor(session.tick))
    k = len(codes[0].information)
    depths = [item["depth"].integer(0, min(k, heaviest, MAX_DEPTH)) for item in items]
    automorphisms = _automorphisms(problem, proof)
    orbits = orbits_of(automorphisms, length)
    load = most_load([code.information for code in codes], orbits, heaviest)
    proof.require(
        k in depths or sum(depths) + len(depths) > load,
        f"the depths are too small to meet every vector of weight up to {heaviest}",
    )
    information_sets.scan(session, codes, depths, heaviest, tally)
    return _shown(problem, tally, automorphisms)


@rule(NullWeight, "lower", "column-sums", basis="replay", handles=COUNTED)
def by_column_sums(session: Session, question: NullWeight, proof: Field) -> Bound:
    problem = Problem(question, session.tick)
    tally = Tally(proof["weight"].integer(1, question.length))
    column_sums.scan(session, problem, heaviest_of(question, tally.weight, problem.divisor), tally)
    return _shown(problem, tally, [])


@rule(NullWeight, "lower", "clusters", basis="replay", handles="outside observables count")
def by_clusters(session: Session, question: NullWeight, proof: Field) -> Bound:
    problem = Problem(question, session.tick)
    tally = Tally(proof["weight"].integer(1, question.length))
    automorphisms = []
    if heaviest := heaviest_of(question, tally.weight, problem.divisor):
        automorphisms = _automorphisms(problem, proof)
        clusters.scan(session, problem, orbits_of(automorphisms, question.length), heaviest, tally)
    return _shown(problem, tally, automorphisms)
