"""Tiny answers whose certificates use every rule for the least weight."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from anova_verify.model.answer import Answer, Certificate
from anova_verify.search.null_weight.search import METHODS, null_weight
from scripts.benchmarks.codes import bch


def with_shift(answer: Answer, **changes: object) -> Answer:
    """The same answer for a cyclic code, with the shift in its proof."""
    data = json.loads(answer.certificate.text)
    shift = np.roll(np.arange(data["question"]["length"]), 1).tolist()
    data["evidence"]["lower"] |= {"automorphism": shift, **changes}
    return replace(answer, certificate=Certificate(json.dumps(data)))


def answers() -> Iterator[Answer]:
    cyclic = bch(4, 2)
    for method in METHODS[1:]:
        yield null_weight(cyclic, method=method)
    yield with_shift(null_weight(cyclic, method="clusters"))
    yield with_shift(
        null_weight(cyclic, method="information-sets"), sets=[{"depth": 1, "pivots": []}]
    )
    yield null_weight(cyclic, generator=True, method="information-sets")
    yield null_weight(["110", "011", "101"], generator=True, method="sat")
    yield null_weight(np.eye(3))
    yield null_weight(["10"])
