"""The Boolean learners at scale, and the sparse decoder against SAT on the same answers."""

import io
import random
from collections.abc import Iterator
from functools import partial
from itertools import chain, combinations, count, islice
from time import process_time

import numpy as np
from pysat.solvers import Solver

from anova_verify import Family, Polynomial, learn, plan
from anova_verify.learners.boolean import low_degree
from anova_verify.learners.boolean.plans import decode
from benchmarks.timing import Row, best_of


def rows(seed: int, long: bool) -> Iterator[Row]:
    draw = random.Random(seed)
    family = Family(64, sparsity=15)
    for name, target in _sparse_targets(64, 15, draw).items():
        seconds = best_of(lambda target=target: _require(learn(target, family), target))
        case = f"learn d = 64, sparsity 15: {name}"
        note = "679,121 answers and 256 checks, with the oracle's time"
        yield Row(case, seconds, seconds_target=2, note=note)
    terms = low_degree.points(200, 3)
    dense = Polynomial.from_masks(200, terms[np.random.default_rng(seed).random(len(terms)) < 0.5])
    few = Polynomial(1000, [draw.sample(range(1000), 2) for _ in range(5)])
    both = Family(1000, degree=2, sparsity=5)
    yield from _beyond_oracle("d = 1000, degree 2, sparsity 5", both, few, None)
    for d, sparsity in [(24, 7), (32, 7)] + long * [(16, 15), (64, 7)]:
        targets = _sparse_targets(d, sparsity, draw)
        for name in ("random terms", "a sub-cube"):
            yield _against_sat(Family(d, sparsity=sparsity), name, targets[name], long)
    yield from _beyond_oracle("d = 200, degree 3", Family(200, degree=3), dense, 1)


def _sparse_targets(d: int, sparsity: int, draw: random.Random) -> dict[str, Polynomial]:
    def random_term() -> set[int]:
        return {i for i in range(d) if draw.getrandbits(1)}

    def first_subsets(variables: list[int]) -> list[set[int]]:
        by_size = chain.from_iterable(combinations(variables, size) for size in count())
        return [set(subset) for subset in islice(by_size, sparsity)]

    corner, everything = random_term(), set(range(d))
    sides = draw.sample(range(d), sparsity.bit_length())
    terms = {
        "random terms": [random_term() for _ in range(sparsity)],
        "a sub-cube": [corner ^ subset for subset in first_subsets(sides)],
        "the longest terms": [everything - subset for subset in first_subsets([*range(d)][::-1])],
    }
    return {name: Polynomial(d, chosen) for name, chosen in terms.items()}


def _beyond_oracle(
    name: str, family: Family, target: Polynomial, limit: float | None
) -> Iterator[Row]:
    """The oracle replays recorded answers, so it takes no time while the plan is still built."""
    recorded = []
    found = learn(lambda points: recorded.append(target(points)) or recorded[-1], family)
    _require(found, target)
    answers = np.concatenate(recorded).astype(np.uint8).tobytes()

    def replayed(extra: int | None) -> None:
        tape = io.BytesIO(answers)
        learn(lambda points: np.frombuffer(tape.read(len(points)), np.uint8), family, extra=extra)

    for extra, asked in (0, "extra=0"), (None, f"{found.checks:,} checks"):
        seconds = best_of(partial(replayed, extra))
        note = f"{found.queries:,} answers, beyond the oracle's time"
        yield Row(f"learn {name}, {asked}", seconds, seconds_target=limit, note=note)


def _against_sat(family: Family, name: str, target: Polynomial, long: bool) -> Row:
    """Our whole decoder, against the solver's search alone: its clauses are loaded beforehand."""
    points = np.asarray(plan(family))
    answers = target(points)
    case = f"decode d = {family.d}, sparsity {family.sparsity}: {name}"
    ours = best_of(lambda: _require(decode(family, answers), target), 20, process_time)
    # Slot t holds a term if variable slots[t, d] is true, and xi is in it if slots[t, i] is.
    slots = 1 + np.arange(family.max_terms * (family.d + 1)).reshape(-1, family.d + 1)
    with Solver("cadical195", bootstrap_with=_clauses(slots, points, answers)) as solver:
        solver.conf_budget(100_000 if long else 50_000)
        theirs = best_of(solver.solve_limited, 1, process_time)
        stopped = solver.get_status() is None
        if not stopped:
            chosen = np.array(solver.get_model())[slots - 1] > 0
            _require(
                Polynomial(family.d, [np.flatnonzero(t[:-1]) for t in chosen if t[-1]]), target
            )
    note = "CaDiCaL's search alone, without making or loading its clauses; CPU time"
    return Row(case, ours, "SAT decoding", theirs, ratio_target=100, note=note, stopped=stopped)


def _clauses(slots: np.ndarray, points: np.ndarray, answers: np.ndarray) -> Iterator[list[int]]:
    """Satisfiable exactly when the terms in the slots add up to the answer at every point."""
    fresh = count(slots.size + 1)
    for point, answer in zip(points, answers, strict=True):
        total = None
        for *missing, used in slots[:, np.append(point == 0, True)].tolist():
            value = next(fresh)
            yield [value, -used, *missing]
            yield from ([-value, literal] for literal in [used, *(-i for i in missing)])
            if total is None:
                total = value
                continue
            before, total = total, next(fresh)
            for a, b in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
                yield [a * before, b * value, -a * b * total]
        yield [total if answer else -total]


def _require(found: Polynomial, target: Polynomial) -> None:
    if found != target:
        raise RuntimeError(f"found {found}, not {target}")
