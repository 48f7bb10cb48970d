"""Adaptive optima, found and checked, beside a plain minimax; and the adaptive learner."""

import math
import random
from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations

import anova_verify as av
from benchmarks.timing import Row, best_of


def rows(seed: int, long: bool) -> Iterator[Row]:
    generator = random.Random(seed)
    _certify(av.Family(4, degree=3, sparsity=4))  # Load the compiled minimax.
    cells = [(d, terms) for d in (3, 4) for terms in range(1, 9)]
    cells += [(d, terms) for d in (5, 6) for terms in (1, 2, 3)]
    slowest = max(best_of(partial(_certify, av.Family(d, sparsity=n))) for d, n in cells)
    yield Row(
        "D(d, l): the slowest cell with d ≤ 4, or d ≤ 6 and l ≤ 3", slowest, seconds_target=10
    )
    for d, terms in [(5, 4), (5, 5), (6, 4), *[(6, 5), (5, 8)] * long]:
        family, target = av.Family(d, sparsity=terms), 10 if (d, terms) == (5, 4) else None
        seconds = best_of(partial(_certify, family), 3 if family.size < 10**6 else 1)
        note = f"{family.size:,} members"
        yield Row(f"D({d}, {terms}) by a tree", seconds, seconds_target=target, note=note)

    monomials = [term for size in range(6) for term in combinations(range(5), size)]
    families = {
        "d = 4, sparsity 4": av.Family(4, sparsity=4),
        "d = 4, degree 3, sparsity 4": av.Family(4, degree=3, sparsity=4),
        "d = 6, degree 3, sparsity 2": av.Family(6, degree=3, sparsity=2),
        "d = 9, degree 2, sparsity 2": av.Family(9, degree=2, sparsity=2),
        "d = 5, 14 random monomials, sparsity 3": av.Family(
            5, monomials=generator.sample(monomials, 14), sparsity=3
        ),
    }
    for name, family in families.items():
        yield _beside_minimax(name, family)

    for d, terms in (64, 2), (40, 4), (1000, 2):
        family = av.Family(d, sparsity=terms)
        f = av.Polynomial(d, [generator.sample(range(d), d // 2) for _ in range(terms)])
        learn = partial(av.learn, f, family, adaptive=True, extra=0)
        if learn() != f:
            raise RuntimeError(f"the learner missed {f}")
        case, note = f"learn adaptively, d = {d}, sparsity {terms}", f"{learn().queries:,} queries"
        yield Row(case, best_of(learn), note=note)


def _certify(family: av.Family) -> int | None:
    answer = av.min_queries(family, adaptive=True, method="search", jobs=1)
    if answer.status != "optimal":
        raise RuntimeError(f"left open: {answer}")
    return answer.upper


def _beside_minimax(name: str, family: av.Family) -> Row:
    values = {_certify(family)}
    peer_seconds = best_of(lambda: values.add(_minimax(family)), 1)
    if len(values) > 1:
        raise RuntimeError(f"the optima differ for {name}: {values}")
    peer = "memoised Python minimax, no certificate"
    return Row(name, best_of(partial(_certify, family)), peer, peer_seconds, ratio_target=2)


def _minimax(family: av.Family) -> int:
    """Iterative deepening on sets of members, pruned by counting, most even query first."""
    tables = [av.Polynomial(family.d, terms).truth_table().tolist() for terms in family.members()]
    columns = [sum(bit << i for i, bit in enumerate(bits)) for bits in zip(*tables, strict=True)]

    @cache
    def enough(state: int, budget: int) -> bool:
        if state.bit_count() <= budget + 1:
            return True
        cuts = {state & column for column in columns} - {0, state}
        larger = {max(half, state ^ half, key=int.bit_count) for half in cuts}
        return any(
            enough(half, budget - 1) and enough(state ^ half, budget - 1)
            for half in sorted(larger, key=int.bit_count)
            if half.bit_count() <= 2 ** (budget - 1)
        )

    budget = math.ceil(math.log2(len(tables)))
    while not enough((1 << len(tables)) - 1, budget):
        budget += 1
    return budget
