"""Whether listed queries identify a family. docs/rules/identifies.md proves each rule.

They do exactly when every *difference*, a nonzero sum of at most twice as many allowed monomials
as a member has, is 1 on more than 2E of them, where E answers can be wrong.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_, xor

from anova_verify.checker.core.encodings.identifies import difference_terms, light_difference
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.linear import masks
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.session import Bound, Monitor, Session
from anova_verify.model.bits import Monomial, ball_size, evaluation_matrix, to_array, to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import brief, within
from anova_verify.model.family import Family
from anova_verify.model.questions import BallWeight, Identifies

MAX_COLUMNS = 2**20


def reliable_points(question: Identifies) -> list[str]:
    """The points that are asked so often that most of their answers are right."""
    counts = Counter(question.points)
    return [point for point, count in counts.items() if count > 2 * question.errors]


def null_question(points: Sequence[str], family: Family, generator: bool = False) -> NullWeight:
    """The thesis's matrix A for these points or, as a generator, its transpose."""
    within("monomials in the evaluation matrix", family.monomial_count, MAX_COLUMNS)
    matrix = evaluation_matrix(to_array(points, family.d), family.allowed_monomials)
    matrix = matrix.T if generator else matrix
    return NullWeight(matrix.shape[1], to_strings(matrix), generator)


def values(question: Identifies, terms: Iterable[Monomial], tick: Monitor) -> Iterable[int]:
    """Each monomial's values at the listed points, as the bits of an integer."""
    columns = masks(to_array(question.points, question.family.d).T)
    ones = (1 << len(question.points)) - 1
    for term in terms:
        tick("evaluating monomials")
        yield reduce(and_, (columns[i] for i in term), ones)


@rule(Identifies, "refuted", "two-members", basis="proof", handles=f"{FAMILY} errors")
def two_members(session: Session, question: Identifies, proof: Field) -> None:
    family = question.family
    first, second = (set(proof[key].monomials(family.d)) for key in ("first", "second"))
    proof.require(family.has(first) and family.has(second), "expected two members of the family")
    proof.require(first != second, "expected two members, found the same one twice")
    differ = reduce(xor, values(question, first ^ second, session.tick)).bit_count()
    most = 2 * question.errors
    proof.require(differ <= most, f"the members differ on {differ} queries, not at most {most}")


@rule(
    Identifies,
    "proved",
    "contains-ball",
    basis="proof",
    handles=f"{FAMILY} errors",
    theorem="lemma-2",
)
def contains_ball(session: Session, question: Identifies, proof: Field) -> None:
    d = question.family.d
    ball = proof["ball"].integer(0, d)
    found = sum(point.count("0") <= ball for point in reliable_points(question))
    size = ball_size(d, ball)
    proof.require(found == size, f"the ball has {brief(size)} points, and {found} are reliable")
    _no_difference(session.lower(BallWeight(d, ball), proof["weight"]), question, proof)


@rule(
    Identifies,
    "proved",
    "null-weight",
    basis="proof",
    handles=f"{FAMILY} errors",
    theorem="lemma-2",
)
def null_weight(session: Session, question: Identifies, proof: Field) -> None:
    _independent(session, question, proof, reliable_points(question))


@rule(Identifies, "proved", "answer-distance", basis="proof", handles=f"{FAMILY} errors")
def answer_distance(session: Session, question: Identifies, proof: Field) -> None:
    _independent(session, question, proof, question.points)
    distance = session.lower(
        null_question(question.points, question.family, True), proof["distance"]
    )
    most = 2 * question.errors
    proof.require(distance > most, f"expected a distance above {most}, found {distance}")


@rule(
    Identifies,
    "proved",
    "difference-lrat",
    basis="proof",
    handles=f"{FAMILY} errors",
    theorem="lemma-2",
)
def difference_lrat(session: Session, question: Identifies, proof: Field) -> None:
    check_refutation(session, light_difference(question, session.tick)[0], proof["refutation"])


def _independent(
    session: Session, question: Identifies, proof: Field, among: Sequence[str]
) -> None:
    """No difference vanishes on the proof's `points`, which are some of those given."""
    points = proof["points"].points(question.family.d)
    proof.require(set(points) <= set(among), "a point is not listed, or not often enough")
    weight = session.lower(null_question(points, question.family), proof["weight"])
    _no_difference(weight, question, proof)


def _no_difference(weight: Bound, question: Identifies, proof: Field) -> None:
    terms = difference_terms(question.family)
    proof.require(weight > terms, f"expected a weight above {brief(terms)}, found {brief(weight)}")
