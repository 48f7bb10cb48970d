"""Each enumeration accepts a code's distance, and rejects one more."""

import json

import numpy as np
import pytest

import anova_verify as av
from scripts.benchmarks import codes, words
from tests.support.graphs import graph_questions
from tests.support.second_checker import by_lean, fate


def lower_alone(answer, more):
    data = json.loads(answer.certificate.text)
    proof = data["evidence"]["lower"]
    data["evidence"] = {"lower": proof}
    for part in (proof, proof.get("X", {}), proof.get("Z", {})):
        if "weight" in part:
            part["weight"] += more
    data["answer"] = {"status": "unknown", "lower": answer.lower + more, "upper": None}
    return json.dumps(data)


def assert_sharp(answers):
    texts = [lower_alone(answer, more) for answer in answers for more in (0, 1)]
    assert [verdict.word for verdict in by_lean(texts)] == ["verified", "rejected"] * len(answers)


@pytest.mark.parametrize("method", ["information-sets", "column-sums", "clusters"])
def test_small_codes(method):
    cases = [(m, g) for m, g in codes.small_cases(90, 5) if not g or method == "information-sets"]
    answers = [av.null_weight(*case, method=method, jobs=1) for case in cases]
    answers = [answer for answer in answers if method in answer.rules and answer.upper]
    assert len(answers) > 15
    assert_sharp(answers)


def test_graphs():
    answers = [
        av.css_distance(*code(size)) for code in (codes.toric, codes.planar) for size in (6, 7)
    ]
    for question in graph_questions(120, seed=2):
        given = {name: getattr(question, name) for name in ("outside", "observables")}
        given = {name: rows for name, rows in given.items() if rows}
        if question.overlap is None:
            answers.append(
                av.null_weight(words.written_out(question.rows, question.length), **given)
            )
    answers = [answer for answer in answers if "cycles" in answer.rules]
    assert len(answers) > 40
    assert_sharp(answers)


def test_codes_with_symmetry_or_a_divisor():
    with av.running(jobs=1):
        answers = [
            av.null_weight(codes.quadratic_residue(47), True, "information-sets"),
            av.null_weight(codes.reed_muller(2, 6), False, "information-sets"),
            av.null_weight(codes.bch(5, 3), method="column-sums"),
            av.null_weight(codes.ldpc(96, np.random.default_rng(0)), method="clusters"),
            av.css_distance(*codes.toric(6), method="clusters"),
        ]
    assert [answer.upper for answer in answers[:3]] == [12, 16, 7]
    assert_sharp(answers)


def test_loads_are_averaged_over_a_group_that_mixes_slowly():
    """Two reflections take 100 steps to reach every column, and the bound has no slack."""
    n = 201
    reflections = [[(shift - j) % n for j in range(n)] for shift in (0, 1)]

    def certificate(permutations):
        proof = {"rule": "information-sets", "weight": n, "automorphisms": permutations}
        return json.dumps(
            {
                "format": 1,
                "question": {
                    "kind": "null-weight",
                    "length": n,
                    "rows": ["1" * n],
                    "generator": True,
                },
                "answer": {"status": "unknown", "lower": n, "upper": None},
                "evidence": {"lower": proof | {"sets": [{"pivots": [], "depth": 0}]}},
            }
        )

    texts = [certificate(reflections), certificate(reflections[:1])]
    fates = [fate(text, verdict)[0] for text, verdict in zip(texts, by_lean(texts), strict=True)]
    assert fates == ["both prove the same", "both reject"]
