"""Lower bounds on queries from codes that do not exist. docs/rules/codes.md proves each rule."""

from collections import defaultdict

import numpy as np

from anova_verify.checker.core.code_cases import CodeCase, Shape, mapped
from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.checker.core.registry import ONE_SHOT, rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.errors import within
from anova_verify.model.no_code import NoCode
from anova_verify.model.questions import MinQueries

MAX_SYMMETRIES, MAX_MAPS = 8, 2**12


@rule(MinQueries, "lower", "null-code", basis="proof", handles=ONE_SHOT)
def null_code(session: Session, question: MinQueries, proof: Field) -> Bound:
    family = question.family
    proof.require(family.max_terms, "expected a family with a nonzero member")
    length = proof["length"].integer(1, family.monomial_count)
    rows = proof["queries"].integer(0, length - 1)
    session.proved(NoCode(length, length - rows, difference_terms(family) + 1), proof["proof"])
    return rows + 1 + 2 * question.errors


@rule(MinQueries, "lower", "answer-code", basis="proof", handles=ONE_SHOT)
def answer_code(session: Session, question: MinQueries, proof: Field) -> Bound:
    rows, terms = proof["queries"].integer(), difference_terms(question.family)
    session.proved(NoCode(rows, terms, 2 * question.errors + 1), proof["proof"])
    return rows + 1


@rule(NoCode, "proved", "classification", basis="proof", handles="dual_distance")
def classification(session: Session, question: NoCode, proof: Field) -> None:
    shape = Shape(question)
    case: CodeCase | None = CodeCase.first(shape)
    closed: dict[int, list[Numbers]] = defaultdict(list)  # By size: columns that no matrix has.
    for step in proof["steps"].items():
        session.tick("checking a classification")
        if case is None:
            step.reject("the first case is already closed")
        if added := step.get("add"):
            column = added.integer(0, (1 << shape.redundancy) - 1)
            added.require(column in case.live, "expected a live vector")
            added.require(len(case.columns) + 1 < shape.length, "the columns make such a code")
            case = case.extended(column)
        elif symmetries := step.get("symmetries"):
            places = _rows(symmetries, shape.redundancy, MAX_SYMMETRIES)
            columns = np.tile(case.columns, (len(places), 1))
            case.use_symmetries(_onto(shape, columns, columns, places, symmetries))
        elif like := step.get("like"):
            case.strike(_like_closed(case, closed[len(case.columns) + 1], like))
        elif thin := step.get("thin"):
            thin.require(thin.value is True, "expected true")
            case.thin()
        else:
            step.require(step["close"].value is True, "expected true")
            step.require(case.lacks_vectors, "too many vectors are live")
            closed[len(case.columns)].append(case.columns)
            if case.parent:
                case.parent.strike(case.columns[-1:])
            case = case.parent
    proof.require(case is None, "a case is not closed")


def _like_closed(case: CodeCase, closed: list[Numbers], like: Field) -> Numbers:
    """The listed vectors. With each, the case's columns are the image of a closed case."""
    rows = _rows(like, case.shape.redundancy + 2, MAX_MAPS)
    vectors, earlier, places = rows[:, 0], rows[:, 1], rows[:, 2:]
    like.require(0 <= earlier.min() <= earlier.max() < len(closed), "there is no such closed case")
    targets = np.column_stack([np.tile(case.columns, (len(rows), 1)), vectors])
    like.require(case.are_live(vectors).all(), "expected live vectors")
    sources = np.array([closed[number] for number in earlier.tolist()])
    _onto(case.shape, sources, targets, places, like)
    return vectors


def _rows(field: Field, width: int, most: int) -> Numbers:
    numbers = field.array()
    field.require(len(numbers) and len(numbers) % width == 0, f"expected rows of {width} numbers")
    within("maps in a step", len(numbers) // width, most)
    return numbers.reshape(-1, width)


def _onto(
    shape: Shape, sources: Numbers, targets: Numbers, places: Numbers, field: Field
) -> Numbers:
    """Row by row, the targets at these places. As images of the units, they must map onto all."""
    field.require(0 <= places.min() <= places.max() < targets.shape[1], "there is no such column")
    images = np.take_along_axis(targets, places, axis=1)
    onto = np.array_equal(np.sort(mapped(sources, images)), np.sort(targets))
    field.require(onto, "the map does not take the one set of columns onto the other")
    kept = np.all((images >= shape.boundary) == (sources[:, : shape.redundancy] >= shape.boundary))
    field.require(kept, "the map does not keep the inner vectors inside")
    return images
