"""Tiny answers whose certificates use every rule for the least weight."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from anova_verify.model.answer import Answer, Certificate
from anova_verify.search.null_weight.public import css_distance, null_weight
from anova_verify.search.null_weight.search import METHODS
from scripts.benchmarks.codes import bch, toric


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
    yield from _outside_a_subspace()


def _outside_a_subspace() -> Iterator[Answer]:
    # Shor's code, whose checks are lighter than its logical operators.
    hx = ["111111000", "000111111"]
    hz = ["110000000", "011000000", "000110000", "000011000", "000000110", "000000011"]
    for method in METHODS[1:]:
        yield null_weight(hx, outside=hz, method=method)
    yield null_weight(hx, observables=["111111111"], count=True, method="clusters")
    yield css_distance(hx, hz)
    yield css_distance(*toric(3))
    yield null_weight(["110010", "011000", "001101", "000110"], observables=["100000", "000100"])
    steane = ["1010101", "0110011", "0001111"]
    yield css_distance(steane, steane, method="sat")
    yield null_weight(bch(4, 2), syndrome="11010001", count=True)
    yield null_weight(steane, generator=True, coset="1110000")
    on_extension = {"rule": "column-sums", "weight": 4}
    yield with_lower(null_weight(steane), {"rule": "extended", "proof": on_extension})
    ladder = ["1100001", "0110000", "0001101", "0000110"]
    merged = {"rule": "clusters", "weight": 3}
    relaxation = {"rule": "relaxation", "sums": [[0, 2], [1, 3]], "proof": merged}
    yield with_lower(null_weight(ladder, observables=["1001000"]), relaxation)


def with_lower(answer: Answer, proof: dict[str, object]) -> Answer:
    data = json.loads(answer.certificate.text)
    data["evidence"]["lower"] = proof
    return replace(answer, certificate=Certificate(json.dumps(data)))
