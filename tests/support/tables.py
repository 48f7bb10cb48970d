"""Questions about tables by brute force, and seeded random tables."""

import math
import random
from functools import cache
from itertools import combinations, product

import numpy as np

import anova_verify as av
from tests.support.queries import value


def least_plan(rows, errors=0, repeats=False):
    """Try every number of copies of every query, on every pair of members."""
    width, copies = len(rows[0]), 2 * errors + 1 if repeats else 1
    plans = np.array(list(product(range(copies + 1), repeat=width)), int)
    for apart in {tuple(map(int, np.not_equal(a, b))) for a, b in combinations(rows, 2)}:
        plans = plans[plans @ np.array(apart, int) > 2 * errors]
    return int(plans.sum(axis=1).min()) if len(plans) else math.inf


def least_depth(rows, errors=0):
    """Plain minimax on the wrong answers that each member has left. It prunes nothing."""
    columns = set(zip(*rows, strict=True))

    @cache
    def depth(spare):
        if sum(left >= 0 for left in spare) <= 1:
            return 0
        best = math.inf
        for column in columns:
            after = {
                tuple(
                    max(left - (own != answer), -1) for left, own in zip(spare, column, strict=True)
                )
                for answer in {*column, "a symbol that nobody gives"}
            }
            if spare not in after:
                best = min(best, 1 + max(map(depth, after)))
        return best

    return depth((errors,) * len(rows))


def truth(rows, adaptive=False, errors=0, repeats=False):
    """None if it is too large to try."""
    if adaptive:
        return least_depth(rows, errors) if (errors + 2) ** len(rows) < 5000 else None
    plans = (2 * errors + 2 if repeats else 2) ** len(rows[0])
    return least_plan(rows, errors, repeats) if plans <= 2**16 else None


def rows_of(family, allowed=None):
    cube = ["".join(bits) for bits in product("01", repeat=family.d)]
    points = cube if allowed is None else allowed
    return [[value(member, point) for point in points] for member in family.members()]


def random_rows(seed, most_members=9, most_queries=7):
    """A third are circulant, and so symmetric. Some repeat a column."""
    choices = random.Random(seed)
    size, width = choices.randint(1, most_members), choices.randint(1, most_queries)
    symbols = choices.choice([[0, 1], [0, 1], [0, 0, 0, 1], [0, 1, 2], [0, 0, 1, 2, 3]])
    if choices.random() < 1 / 3:
        first = choices.choices(symbols, k=min(max(size, width), most_members, most_queries))
        return [first[i:] + first[:i] for i in range(len(first))]
    columns = [choices.choices(symbols, k=size) for _ in range(width)]
    if choices.random() < 0.3:
        columns[0] = [-answer for answer in columns[-1]]
    return [list(row) for row in zip(*columns, strict=True)]


def optimum(answer):
    assert answer.status in ("optimal", "impossible"), answer.reason
    return answer.upper if answer.status == "optimal" else math.inf


def mastermind(pegs, colours):
    codes = list(product(range(colours), repeat=pegs))

    def score(code, guess):
        black = sum(a == b for a, b in zip(code, guess, strict=True))
        return black, sum(min(code.count(c), guess.count(c)) for c in set(code)) - black

    return av.Table.from_function(codes, codes, score)


def yes_or_no(n):
    """One of n numbers, by any question."""
    return av.Table.from_function(range(n), range(2 ** (n - 1)), lambda m, q: q >> m & 1)
