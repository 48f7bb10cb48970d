"""Tiny answers whose certificates use the rule `bch`."""

import json
from collections.abc import Iterator
from dataclasses import replace

import anova_verify as av
from anova_verify.model.answer import Answer, Certificate
from anova_verify.search.null_weight.bch import bch_proof
from anova_verify.search.null_weight.space import Space
from scripts.benchmarks.codes import bch


def answers() -> Iterator[Answer]:
    for generator in (False, True):
        answer = av.null_weight(bch(4, 2), generator)
        data = json.loads(answer.certificate.text)
        data["evidence"]["lower"] = bch_proof(Space(answer.question))
        certificate = Certificate(json.dumps(data))
        yield replace(answer, **vars(av.check(certificate)), certificate=certificate)
