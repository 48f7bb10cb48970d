"""Fit few terms by meeting in the middle: match sums of half of them against sums of the rest."""

from math import comb

import numpy as np

from anova_verify.algebra.subset_sums import fingerprints, sums_equal_to
from anova_verify.runtime.run import tick
from anova_verify.search.fit.observations import Observations
from anova_verify.search.work import Work

MOST_STORED = 2**23
MOST_STREAMED = 2**33
LOOKUP_WORK = 20


def by_matching(observed: Observations, work: Work) -> bool:
    """A wrong answer is one more column: the one that is 1 in its row alone."""
    if not (observed.sparse and observed.listable):
        return False
    # A random linear map to 64 bits loses no solution, and a false one does not fit.
    masks = np.random.default_rng(0).integers(0, 2**64, len(observed.rows), np.uint64)
    hashes = fingerprints(observed.matrix.T, masks)
    columns = np.array([*hashes, *(masks if observed.errors else ())], np.uint64)
    target = np.bitwise_xor.reduce(masks[observed.answers[observed.rows] == 1])
    heaviest = min(observed.family.max_terms + observed.errors, len(columns))
    for weight in range(observed.complete_to + 1, heaviest + 1):
        stored, streamed = (comb(len(columns), k) for k in (weight // 2, weight - weight // 2))
        if stored > MOST_STORED or streamed > MOST_STREAMED:
            return False
        work.spend(LOOKUP_WORK * streamed)
        for chosen in sums_equal_to(target, columns, weight, tick):
            tick("testing sums of terms")
            work.spend(observed.trial_work)
            observed.consider(observed.polynomial([j for j in chosen if j < len(hashes)]))
        observed.complete_to = weight
    return True
