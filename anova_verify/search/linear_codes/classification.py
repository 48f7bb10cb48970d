"""Classify the even codes of one redundancy and distance, adding a column of checks at a time."""

from collections import defaultdict
from collections.abc import Generator

import numpy as np

from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.code_cases import CodeCase, Shape
from anova_verify.checker.core.fields import MAX_VALUES, Numbers, Proof
from anova_verify.checker.core.rules.linear_codes import MAX_MAPS
from anova_verify.model.errors import GaveUp, InputError, within
from anova_verify.model.no_code import NoCode
from anova_verify.runtime.run import tick
from anova_verify.search.linear_codes.labelling import Integers, label
from anova_verify.search.work import Work

MAX_DIMENSION = 22  # All words of a case's code are listed.
MAX_MAPS_IN_ALL = 2**23
SYMMETRIES = 4
# The most candidates to thin out, and the most pairs to count in choosing the next column.
THINNED, MOST_PAIRS = 300, 2**16
# The work of a case and each live vector, and of each word of a labelled code and the rest of it.
CASE_WORK, VECTOR_WORK, WORD_WORK, LABEL_WORK = 300_000, 60, 4, 10_000
CHILD_WORK, PAIR_WORK = 100_000, 5


class Classification:
    """Looks for a code with the question's even parameters. It resumes after a turn ends."""

    def __init__(self, question: NoCode) -> None:
        try:
            self.shape = Shape(question)
        except InputError as error:
            raise GaveUp(str(error)) from None
        self.redundancy = self.shape.redundancy
        self.steps: list[Proof] = []
        self._maps = 0
        # The columns of the code, if there is one.
        self.columns: Numbers | None = None
        # For each form, the number of its closed case and the places of that case's units.
        self._closed: dict[bytes, tuple[int, Integers]] = {}
        self._sizes: dict[int, int] = defaultdict(int)
        self._costs = self._close(CodeCase.first(self.shape))
        self._due = 0.0

    def run(self, work: Work) -> Proof | None:
        """The proof that there is no such code, or None once `columns` holds one."""
        while self.columns is None:
            tick(f"classifying codes: {len(self._closed):,} done")
            work.spend(self._due)
            if (due := next(self._costs, None)) is None:
                return {"rule": "classification", "steps": self.steps}
            self._due = due
        return None

    def _close(self, case: CodeCase) -> Generator[float, None, None]:
        """Write the steps that close this case. Yields the work that it is about to do."""
        size = len(case.columns)
        within("steps in a classification", len(self.steps), MAX_VALUES // 6)
        if size + 1 == self.shape.length and len(case.live):
            self.columns = np.append(case.columns, case.live[0])
            yield 0
        if self._stays_open(case):
            within("the dimension in a classification", size - self.redundancy, MAX_DIMENSION)
            self._add_symmetries(case)
            vectors = case.live[case.live == case.orbits]
            if case.inner_needed > 0:
                vectors = vectors[vectors < self.shape.boundary]
            labelling = LABEL_WORK + (WORD_WORK << size - self.redundancy)
            yield (CASE_WORK + VECTOR_WORK * len(case.live) + len(vectors) * labelling)
            yield from self._strike(case, vectors)
        self.steps.append({"close": True})

    def _stays_open(self, case: CodeCase) -> bool:
        """Whether enough candidates are left, once those with too few partners are dropped."""
        if (count := len(case.live)) <= THINNED and not case.lacks_vectors:
            case.thin()
            if len(case.live) < count:
                self.steps.append({"thin": True})
        return not case.lacks_vectors

    def _strike(self, case: CodeCase, vectors: Numbers) -> Generator[float, None, None]:
        """Strike candidates until too few are left: by a map where one is known, else by a case."""
        orders, forms = self._label(case.columns, vectors)
        keys = [form.tobytes() for form in forms]
        size, waiting = len(case.columns) + 1, np.arange(len(vectors))
        if (pairs := len(vectors) * len(case.live)) <= MOST_PAIRS * 2**8:
            yield PAIR_WORK * pairs
            waiting = case.fits(vectors[:, None]).sum(axis=1).argsort(kind="stable")
        while self._stays_open(case):
            live = case.live
            waiting = waiting[case.are_live(vectors[waiting])]
            if known := [i for i in waiting.tolist() if keys[i] in self._closed]:
                known = known[: size + len(live) - self.shape.length]
                self._like(case, vectors[known], [keys[i] for i in known], orders[known])
                continue
            # The candidate with the fewest partners is the quickest to rule out.
            some = waiting[: max(MOST_PAIRS // len(live), 1)]
            i = some[case.fits(vectors[some, None]).sum(axis=1).argmin()]
            yield CHILD_WORK + PAIR_WORK * len(some) * len(live) + (1 << self.redundancy)
            self.steps.append({"add": int(vectors[i])})
            yield from self._close(case.extended(vectors[i]))
            case.strike(vectors[i : i + 1])
            self._closed[keys[i]] = self._sizes[size], orders[i].argsort()[: self.redundancy]
            self._sizes[size] += 1

    def _like(self, case: CodeCase, vectors: Numbers, keys: list[bytes], orders: Integers) -> None:
        numbers, units = zip(*(self._closed[key] for key in keys), strict=True)
        rows = np.column_stack([vectors, numbers, np.take_along_axis(orders, np.array(units), 1)])
        self._maps += len(rows)
        within("maps in a classification", self._maps, MAX_MAPS_IN_ALL)
        for start in range(0, len(rows), MAX_MAPS):
            self.steps.append({"like": packed_array(rows[start : start + MAX_MAPS])})
        case.strike(vectors)

    def _add_symmetries(self, case: CodeCase) -> None:
        """Two labellings of one code that give the same form differ by a symmetry."""
        units = np.arange(self.redundancy)
        if case.parent is None:
            inner, outer = np.split(units, [self.shape.boundary.bit_length() - 1])
            moves = [np.roll(inner, 1), np.append(inner[1::-1], inner[2:])]
            moves += [np.random.default_rng(seed).permutation(inner) for seed in range(2)]
            found = [np.append(move, outer) for move in moves]
        else:
            lasts = np.repeat(case.columns[-1], SYMMETRIES + 1)
            orders, forms = self._label(case.columns[:-1], lasts)
            found = list(orders[(forms == forms[0]).all(axis=1)][:, orders[0].argsort()[units]])
        if moving := [places for places in found if (places != units).any()]:
            self.steps.append({"symmetries": packed_array(moving)})
            case.use_symmetries(case.columns[np.array(moving)])

    def _label(self, columns: Numbers, lasts: Numbers) -> tuple[Integers, Integers]:
        """A column after the units gives a word: its own place, and those of its ones.

        The `lasts` are all inner vectors, or all outer ones.
        """
        size = len(columns)
        basis = (columns | 1 << np.arange(size))[self.redundancy :]
        outer = np.flatnonzero(np.append(columns, lasts[:1]) >= self.shape.boundary)
        marks = int((1 << outer).sum())
        loops = label.counted(len(lasts) * LABEL_WORK)
        return loops(basis, lasts.astype(np.int64) | 1 << size, size + 1, marks, len(self.steps))
