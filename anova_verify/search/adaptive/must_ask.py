"""Seek a member around which many points must be asked, without listing the family.

Changing a member at one point adds that point's indicator. The best centres that we know hold the
terms that lack fewest variables, out of the first few variables, so those are the ones tried.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices, ball
from anova_verify.model.bits import Bits, ball_size, to_strings
from anova_verify.model.family import Family
from anova_verify.runtime.run import tick
from anova_verify.search.context import Context

MAX_POINTS = 512
SHORTLIST = 8


def must_ask(family: Family, context: Context) -> None:
    """Submit the best bound of the rule `must-ask` among the centres tried, if the rule suits."""
    d, most = family.d, family.max_terms
    if family.monomial_count < 1 << d or ball_size(d, most.bit_length()) > MAX_POINTS:
        return
    tick("seeking points that must be asked")
    # A point of the ball also stands for the monomial of its ones. No other indicator is as short
    # as the sum of two members.
    points = ball(d, most.bit_length())
    indicators = (points[:, None] <= points).all(axis=2)
    centres = _centres(points, most)
    signs = 1 - 2 * indicators.astype(np.float32)
    centre_signs = 1 - 2 * centres.astype(np.float32)
    # The product of two vectors of signs counts agreements less disagreements.
    enough = len(points) - 2 * most
    forced = centre_signs @ signs.T >= enough
    best: tuple[int, int, Indices] = (0, 0, np.zeros(0, np.intp))
    for centre in [0, *np.argsort(-forced.sum(axis=1), kind="stable")[:SHORTLIST]]:
        tick("seeking points that must be asked")
        pairs = (signs * centre_signs[centre]) @ signs.T >= enough
        bound, first = _first_points(np.flatnonzero(forced[centre]), pairs)
        if bound > best[0]:
            best = bound, centre, first
    bound, centre, first = best
    proof = {
        "rule": "must-ask",
        "centre": [np.flatnonzero(term).tolist() for term in points[centres[centre]]],
        "points": list(to_strings(points[first])),
        "further": list(to_strings(np.delete(points, first, axis=0))) if bound > len(first) else [],
    }
    context.submit("lower", proof, bound)


def _centres(points: Bits, most: int) -> NDArray[np.bool]:
    """Zero first; then, for each k, the first terms among those that have every variable past k."""
    centres = [np.zeros((1, len(points)), bool)]
    for k in range(points.shape[1] + 1):
        among = points[:, k:].all(axis=1)
        sizes = np.arange(1, min(most, among.sum()) + 1)
        centres.append(among & (among.cumsum() <= sizes[:, None]))
    return np.concatenate(centres)


def _first_points(first: Indices, pairs: NDArray[np.bool]) -> tuple[int, Indices]:
    """The best bound, and its `points`, as the point that is worst to end on is dropped in turn.

    `pairs[p, q]` says that the centre changed at both p and q is a member.
    """
    further = np.delete(pairs, first, axis=1).sum(axis=1)
    best = 0, first
    while len(first):
        worst = further[first].argmin()
        if len(first) + further[first[worst]] > best[0]:
            best = len(first) + int(further[first[worst]]), first
        further += pairs[:, first[worst]]
        first = np.delete(first, worst)
    return best
