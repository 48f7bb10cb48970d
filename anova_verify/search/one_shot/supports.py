"""The supports that a search has listed so far, and the tree of cases that it proves a bound by."""

from dataclasses import dataclass

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.groups import enough_for_orbits, orbit_labels
from anova_verify.checker.core.fields import MAX_VALUES, Proof
from anova_verify.checker.core.rules.hitting_sets import Case, copies, every_plan
from anova_verify.model.errors import within
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.symmetry import Symmetries


class Supports:
    """`rows[i]` has the queries that meet `labels[i]`: a family's difference, or a table's pair."""

    def __init__(self, differences: Differences | Pairs, first: Indices) -> None:
        self.differences, self.labels = differences, first[:0]
        self.rows = np.zeros((0, differences.width), np.uint8)
        self._known: set[bytes] = set()
        self.add(first)

    def add(self, labels: Indices) -> int:
        """Keep the rows that are new, and count them."""
        rows, new = self.differences.supports(labels), []
        for place, packed in enumerate(np.packbits(rows, axis=1)):
            if (key := packed.tobytes()) not in self._known:
                self._known.add(key)
                new.append(place)
        self.rows = np.vstack([self.rows, rows[new]])
        self.labels = np.vstack([self.labels, labels[new]])
        return len(new)

    def written(self, rows: list[int] | slice = slice(None)) -> Proof:
        return self.differences.written(self.labels[rows])

    def submit_forced(self) -> None:
        """The bound from the rows with no query to spare."""
        context, times = self.differences.context, copies(self.differences.question)
        tight = np.flatnonzero(self.rows.sum(axis=1) * times <= self.differences.demand).tolist()
        if (bound := int(self.rows[tight].any(axis=0).sum()) * times) > context.lower:
            context.submit("lower", {"rule": "forced-points", **self.written(tight)}, bound)


@dataclass(frozen=True)
class Branch:
    """A case, which the symmetries that fix the queries `asked` keep.

    `declined` says that it came from not asking a query.
    """

    case: Case
    asked: tuple[int, ...] = ()
    declined: bool = False


class CaseTree:
    """A proof's `tree`, built depth first. Each call deals with the last of the `open` branches."""

    def __init__(self, symmetries: Symmetries) -> None:
        self.symmetries, self.nodes = symmetries, list[Proof]()
        self.open = [Branch(every_plan(symmetries.question, symmetries.width))]
        self._size, self._written = 0, list[object]()
        self._orbits: dict[tuple[int, ...], Indices] = {}
        self._under: dict[tuple[int, ...], list[int]] = {}

    def orbits(self) -> Indices:
        """For each query, the first one that a symmetry of the branch maps it to."""
        asked = self.open[-1].asked
        if asked not in self._orbits:
            self._orbits[asked] = orbit_labels(self._images(asked), self.symmetries.width)
        return self._orbits[asked]

    def split(self, query: int) -> None:
        orbits, branch = self.orbits(), self.open.pop()
        alike = np.flatnonzero(orbits == orbits[query]).tolist()
        node = {"point": query} | ({"under": self._listed(branch.asked)} if len(alike) > 1 else {})
        without, with_it = branch.case.split(query, alike)
        asked = (*branch.asked, query) if len(alike) > 1 else branch.asked
        self.open += [Branch(without, branch.asked, True), Branch(with_it, asked)]
        self._add(node)

    def close(self, leaf: Proof) -> None:
        self.open.pop()
        self._add(leaf)

    def proof(self) -> Proof:
        return {"tree": self.nodes} | ({"symmetries": self._written} if self._written else {})

    def _add(self, node: Proof) -> None:
        self.nodes.append(node)
        self._size += 6 + 2 * len(node.get("rows", ())) + len(node.get("under", ()))
        within("numbers in a branching tree", self._size, MAX_VALUES // 2)

    def _images(self, asked: tuple[int, ...]) -> list[Indices]:
        return [*map(self.symmetries.query_images, self.symmetries.fixing(asked).elements)]

    def _listed(self, asked: tuple[int, ...]) -> list[int]:
        """The places in the proof of enough symmetries that fix these queries."""
        if asked not in self._under:
            elements, start = self.symmetries.fixing(asked).elements, len(self._written)
            for place in enough_for_orbits(self._images(asked), self.symmetries.width):
                self._written.append(self.symmetries.written(elements[place]))
            self._under[asked] = list(range(start, len(self._written)))
        return self._under[asked]
