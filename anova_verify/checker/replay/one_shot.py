"""Lower bounds on one-shot queries by a column search. docs/rules/one-shot.md proves them."""

from collections.abc import Sequence

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.replay.columns import (
    MAX_COLUMNS,
    MAX_PLACED,
    ColumnSearch,
    is_linear,
    is_symmetric,
)
from anova_verify.model.errors import within
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries

ONE_SHOT = f"{FAMILY} allowed errors repeats"


def subfamily(family: Family, variables: Sequence[int]) -> Family:
    """The members that use these variables alone, which are numbered anew in this order."""
    place = {variable: i for i, variable in enumerate(variables)}
    inside = (term for term in family.monomials or () if place.keys() >= set(term))
    listed = None if family.monomials is None else [[place[i] for i in term] for term in inside]
    return Family(len(place), degree=family.degree, sparsity=family.sparsity, monomials=listed)


def projected(question: MinQueries, variables: Sequence[int]) -> tuple[str, ...]:
    """The allowed points on these variables alone, where the column search can use them."""
    points = question.allowed if len(variables) <= MAX_PLACED else None
    return tuple("".join(point[i] for i in variables) for point in points or ())


def has_halves(family: Family) -> bool:
    return family.d > 1 and is_symmetric(family) and not is_linear(family)


def halves(family: Family) -> tuple[MinQueries, MinQueries]:
    """What the queries with some variable at 0, and those with it at 1, must identify."""
    d, degree, terms = family.d - 1, family.max_degree - 1, family.max_terms
    zeros, ones = (Family(d, degree=degree, sparsity=most) for most in (terms // 2, terms))
    return MinQueries(zeros), MinQueries(ones)


def code_family(family: Family) -> Family:
    """The family with a variable of its own in place of each monomial."""
    within("columns in a column search", count := family.monomial_count, MAX_COLUMNS)
    return Family(count, sparsity=family.sparsity, monomials=[[i] for i in range(count)])


@rule(MinQueries, "lower", "column-search", basis="replay", handles=ONE_SHOT)
def column_search(session: Session, question: MinQueries, proof: Field) -> Bound:
    family = question.family
    variables = [item.integer(0, family.d - 1) for item in proof["variables"].items()]
    proof.require(0 < len(set(variables)) == len(variables), "expected distinct variables")
    among = projected(question, variables)
    part, least = subfamily(family, variables), (0, 0)
    if given := proof.get("halves"):
        given.require(has_halves(part), "expected every monomial up to a degree, in two variables")
        zeros, ones = halves(part)
        least = int(session.lower(zeros, given["zeros"])), int(session.lower(ones, given["ones"]))
    search = ColumnSearch(part, proof["queries"].integer(1), False, among, least)
    return _replay(session, search, proof) + 2 * question.errors


@rule(MinQueries, "lower", "code-search", basis="replay", handles=ONE_SHOT)
def code_search(session: Session, question: MinQueries, proof: Field) -> Bound:
    family = code_family(question.family)
    search = ColumnSearch(family, proof["queries"].integer(1), heavy=True)
    return _replay(session, search, proof) + 2 * question.errors


def _replay(session: Session, search: ColumnSearch, proof: Field) -> int:
    if columns := session.resume(search).run(session):
        proof.reject(f"the columns {columns} need only {search.rows} queries")
    return search.rows + 1
