"""The adversary's strategy, written down step by step as the minimax loses its states."""

from itertools import chain
from typing import Any

import numpy as np

from anova_verify.algebra.groups import enough_for_orbits
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.symmetry import orbit
from anova_verify.search.adaptive import minimax as m
from anova_verify.search.adaptive.states import COUNT, END, KEY, SLOT, START
from anova_verify.search.symmetry import Symmetries

Path = tuple[int, ...]


class Strategy:
    """A step is three lists: a path of answers, members with disjoint differences, and a symmetry.

    A family has `d` variables, of which the minimax exchanges those that are `movable`. For a table
    `d` is None.
    """

    def __init__(self, d: int | None, movable: list[int], symmetries: Symmetries | None) -> None:
        self._d, self._movable, self._symmetries = d, movable, symmetries
        self._steps: list[list[int]] = []
        self._listed: list[Any] = []  # A table's symmetries, which its steps refer to.
        self._proved: dict[tuple[int, int], int] = {}  # For a state, the queries that are too few.
        self._orders: dict[int, list[int]] = {}  # For a key, the order of the twins in its proof.
        self._losing: dict[Path, list[int]] = {}  # The answers after a path that the learner loses.

    def __len__(self) -> int:
        return len(self._steps) // 3

    def proof(self, count: int) -> Proof:
        """The rule `adversary`, with so many of the first steps."""
        steps = self._steps[: 3 * count]
        sizes = packed_array(np.fromiter(map(len, steps), np.int32))
        numbers = packed_array(np.fromiter(chain.from_iterable(steps), np.int32))
        proof = {"rule": "adversary", "sizes": sizes, "numbers": numbers}
        return proof | {"symmetries": self._listed[:]} if self._d is None else proof

    def start_over(self) -> None:
        """The minimax starts from the root again."""
        self._losing.clear()

    def note_loss(self, stack: m.Stack, path: Path, by_orbits: bool) -> None:
        """Add the step for the state at which the minimax stopped.

        `by_orbits` says that it tried only one query of each orbit there.
        """
        level, reason, budget = stack.control[:3].tolist()
        frame, left = stack.frames[level].tolist(), budget - level
        key, weight = frame[KEY], stack.sums.item(level, frame[SLOT], -1)
        state, lost = (weight & ~COUNT, frame[END] - frame[START]), self._losing.pop(path, [])
        if path and self._symmetries:
            self._losing.setdefault(path[:-1], []).append(path[-1])
        if key and reason != m.RECALLED:
            self._orders[key] = stack.orders[level].tolist()
        if self._proved.get(state, -1) >= left:
            return
        self._proved[state] = left
        members = stack.picks[: left + 2].tolist() if reason == m.DISJOINT else []
        symmetry = []
        if reason == m.RECALLED:
            symmetry = list(range(self._d or 0))
            ours = dict(zip(stack.orders[level].tolist(), self._movable, strict=True))
            for variable, place in zip(self._movable, self._orders[key], strict=True):
                symmetry[variable] = ours[place]
        if reason == m.NO_QUERY and self._symmetries and by_orbits:
            self._note_orbits(self._symmetries, path, lost)
        self._steps += [list(path), members, symmetry]

    def _note_orbits(self, symmetries: Symmetries, path: Path, lost: list[int]) -> None:
        """A step for each image of a losing answer, with the symmetry that leads back to one."""
        count, elements = symmetries.arity * symmetries.width, symmetries.fixing(path).elements
        places = enough_for_orbits([element[:count] for element in elements], count)
        back = [symmetries.written(np.argsort(elements[place])) for place in places]
        if self._d is None:
            self._listed += back
            back = [[i] for i in range(len(self._listed) - len(back), len(self._listed))]
        for answer in lost:
            for image, (_, number) in orbit(answer, [elements[i] for i in places]).items():
                if image != answer:
                    self._steps += [[*path, image], [], back[number]]
