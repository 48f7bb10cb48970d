"""The symmetries of a question about queries. The checker tests each one that a proof uses."""

from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.groups import Group
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.symmetry import exchange, is_symmetry, point_images
from anova_verify.model.bits import to_array
from anova_verify.model.questions import MinQueries, Queries, TableQueries
from anova_verify.model.table import WrittenTable
from anova_verify.runtime.run import tick

# igraph cannot be interrupted, so a larger graph is not tried.
MAX_EDGES = 2**22
# The work of checking a symmetry, for each answer in a table and each point of a family.
ANSWER_WORK, POINT_WORK = 15, 3000


class Symmetries:
    """A permutation lists the images of the *choices*, then those of the members or variables.

    One-shot, a choice is a query. Adaptively it is an answer, numbered as an adversary does.
    """

    def __init__(self, question: Queries, points: tuple[str, ...] = ()) -> None:
        self.question, self.points = question, points
        table = question.table if isinstance(question, TableQueries) else None
        self.width = len(table.query_names if table else points)
        self.arity = (table.arity if table else 2) if question.adaptive else 1
        self.check_work = ANSWER_WORK * table.codes.size if table else POINT_WORK * len(points)
        self._groups: dict[tuple[int, ...], Group] = {}

    def fixing(self, choices: tuple[int, ...]) -> Group:
        """Symmetries that fix each of these choices: nearly always enough to generate them all."""
        if not choices:
            return self._all
        if choices not in self._groups:
            self._groups[choices] = self.fixing(choices[:-1]).stabiliser(choices[-1])
        return self._groups[choices]

    def query_images(self, permutation: Indices) -> Indices:
        return permutation[: self.arity * self.width : self.arity] // self.arity

    def written(self, permutation: Indices) -> Any:
        rest = permutation[self.arity * self.width :] - self.arity * self.width
        if isinstance(self.question, MinQueries):
            return np.argsort(rest).tolist()
        queries = self.query_images(permutation)
        return {"members": packed_array(rest), "queries": packed_array(queries)}

    @cached_property
    def _all(self) -> Group:
        tick("finding symmetries")
        question = self.question
        if isinstance(question, TableQueries):
            pairs = _table_generators(question.table)
        else:
            pairs = [
                (images, point_images(self.points, np.argsort(images).tolist()).astype(np.intp))
                for images in _variable_generators(question)
            ]
        return Group([self._permutation(*pair) for pair in pairs])

    def _permutation(self, rest: Indices, queries: Indices) -> Indices:
        choices = self.arity * queries[:, None] + np.arange(self.arity)
        if isinstance(self.question, TableQueries) and self.question.adaptive:
            codes = self.question.table.codes
            choices[np.arange(self.width), codes] = self.arity * queries + codes[rest][:, queries]
        return np.concatenate([choices.ravel(), choices.size + rest])


def _table_generators(table: WrittenTable) -> list[tuple[Indices, Indices]]:
    """Images of members and queries. A query is joined to its answers, and those to the members."""
    size, width = table.codes.shape
    if not 0 < table.codes.size <= MAX_EDGES:
        return []
    # Queries that part the members alike are one vertex, and one generator turns each such class.
    answers = table.codes + (table.arities.cumsum() - table.arities)
    classes: dict[bytes, list[int]] = {}
    first_members = np.full(table.arities.sum(), size)
    np.minimum.at(first_members, answers.ravel(), np.repeat(np.arange(size), width))
    for query, column in enumerate(first_members[answers.T]):
        classes.setdefault(column.tobytes(), []).append(query)
    groups = list(classes.values())
    order, turned = np.array([*chain(*groups)]), np.empty(width, np.intp)
    turned[order] = [*chain(*(group[1:] + group[:1] for group in groups))]
    generators = [(np.arange(size), turned)] * (len(groups) < width)

    kept = [group[0] for group in groups]
    arities = table.arities[kept]
    answers = table.codes[:, kept] + (arities.cumsum() - arities)
    if _all_look_different(answers):
        return generators
    from anova_verify.solvers.graphs import automorphisms

    start = size + len(kept)
    members = np.repeat(np.arange(size), len(kept)), start + answers.ravel()
    queries = size + np.repeat(np.arange(len(kept)), arities), start + np.arange(arities.sum())
    colours = [0] * size + [1 + len(group) for group in groups] + [1] * int(arities.sum())
    for found in automorphisms(np.hstack([members, queries]).T, colours):
        images = np.empty(width, np.intp)
        images[order] = [*chain(*(groups[i - size] for i in found[size:start]))]
        generators.append((np.array(found[:size]), images))
    return generators


def _all_look_different(answers: Indices) -> bool:
    """Whether a few rounds of colouring tell all queries apart, which spares loading igraph."""
    colours = np.ones(len(answers))
    for _ in range(3):
        sums = np.bincount(answers.ravel(), np.repeat(colours, answers.shape[1]))
        looks = (sums.astype(np.int64) % 1_000_003) ** 3 % 999_983
        colours = looks[answers].sum(axis=1) % 1_000_003
    return len(set(looks[answers].sum(axis=0).tolist())) == len(answers.T)


def _variable_generators(question: MinQueries) -> list[Indices]:
    """Images of the variables. Each is joined to the listed monomials and points that have it."""
    d, monomials, allowed = question.family.d, question.family.monomials, question.allowed
    if monomials is None and allowed is None:
        return [np.roll(np.arange(d), 1), np.array(exchange(d, 0, d > 1))]
    points = [np.flatnonzero(point).tolist() for point in to_array(allowed or (), d)]
    sets = [*(monomials or ()), *points]
    if sum(map(len, sets)) > MAX_EDGES:
        return []
    from anova_verify.solvers.graphs import automorphisms

    edges = np.array([(i, d + j) for j, variables in enumerate(sets) for i in variables], np.intp)
    colours = [0] * d + [1] * len(monomials or ()) + [2] * len(points)
    return [np.array(found[:d]) for found in automorphisms(edges.reshape(-1, 2), colours)]


def twin_classes(question: MinQueries) -> list[list[int]]:
    """Classes of two or more variables, any two of which may be swapped.

    >>> from anova_verify.model.family import Family
    >>> twin_classes(MinQueries(Family(5, monomials=[(0, 1), (0, 2), (3,), (4,)])))
    [[1, 2], [3, 4]]
    """
    d = question.family.d
    classes: list[list[int]] = []
    for variable in range(d):
        tick("finding symmetries")
        for twins in classes:
            if is_symmetry(question, exchange(d, twins[0], variable)):
                twins.append(variable)
                break
        else:
            classes.append([variable])
    return [twins for twins in classes if len(twins) > 1]
