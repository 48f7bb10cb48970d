"""Lean's rules for queries and codes, where they take other steps than Python's."""

import json
import random
import re
from collections import Counter
from itertools import product
from pathlib import Path

import anova_verify as av
from anova_verify.claims.thesis.sections import thesis_claims
from tests.support.fuzz import restated
from tests.support.second_checker import by_lean, fate

ROOT = Path(__file__).parents[2]


def at_least(bound, proof, **question):
    answer = {"status": "unknown", "lower": bound, "upper": None}
    question = {"kind": "min-queries", **question}
    evidence = {"lower": proof}
    return json.dumps({"format": 1, "question": question, "answer": answer, "evidence": evidence})


def fates(texts):
    found = [fate(text, verdict) for text, verdict in zip(texts, by_lean(texts), strict=True)]
    assert [(text, said) for text, said in zip(texts, found, strict=True) if not said[0]] == []
    return Counter(outcome for outcome, _, _ in found)


def column_search(n, d, **question):
    proof = {"rule": "column-search", "queries": n, "variables": list(range(d))}
    return at_least(n + 1, proof, **question)


def test_column_searches_of_symmetric_families_agree():
    texts = [
        column_search(n, d, family={"d": d, "degree": degree, "sparsity": sparsity})
        for d, degree, sparsity, n in product(range(2, 7), (1, 2, 3), (1, 2), range(2, 8))
    ]
    texts += [
        at_least(
            n + 1,
            {"rule": "code-search", "queries": n},
            family={"d": d, "degree": 1, "sparsity": s},
        )
        for d, s, n in product(range(4, 12), (2, 3), range(4, 9))
    ]
    counted = fates(texts)
    assert set(counted) == {"both prove the same", "both reject"}
    assert min(counted.values()) > 50


def test_column_searches_of_listed_monomials_and_points_agree():
    rng = random.Random(1)
    texts = []
    for _ in range(150):
        d = rng.randint(3, 4)
        masks = rng.sample(range(2**d), rng.randint(3, 8))
        listed = [[i for i in range(d) if mask >> i & 1] for mask in masks]
        shape = rng.choice([{"monomials": listed}, {"degree": 2}])
        allowed = rng.choice([None, [f"{x:0{d}b}" for x in rng.sample(range(2**d), 7)]])
        family = {"d": d, "sparsity": rng.randint(1, 2), **shape}
        texts.append(column_search(rng.randint(2, 5), d, family=family, allowed=allowed))
    counted = fates(texts)
    assert set(counted) == {"both prove the same", "both reject"}
    assert min(counted.values()) > 20


def test_the_bounds_that_the_search_finds_pass():
    with av.running(jobs=1):
        cases = [(17, 2), (11, 3), (15, 3)]
        answers = [av.min_queries(av.Family(d, degree=1, sparsity=s)) for d, s in cases]
    assert {"griesmer", "classification"} <= {rule for answer in answers for rule in answer.rules}
    assert fates([answer.certificate.text for answer in answers]) == {"both prove the same": 3}


def test_compressed_ball_has_a_field_of_each_size():
    texts = []
    for d, degree, sparsity in [(3, 1, 1), (7, 1, 3), *((2**m, 2, 1) for m in range(3, 14))]:
        family = {"d": d, "degree": degree, "sparsity": sparsity}
        certificate = json.loads(at_least(0, None, family=family))
        certificate["evidence"] = {"upper": {"rule": "compressed-ball"}}
        texts.append(restated(json.dumps(certificate)))
    assert fates(texts) == {"both prove the same": len(texts)}


def test_each_named_theorem_is_stated_and_in_the_manual():
    source = (ROOT / "anova_verify/lean/AnovaVerify/Thesis.lean").read_text("utf-8")
    stated = {f"Thesis.{name}" for name in re.findall(r"(?m)^theorem (\w+)", source)}
    page = (ROOT / "docs/results.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (`.*`) \| `(Thesis\.\w+)` \|", page)
    listed = {claim: name for claims, name in rows for claim in re.findall("`(.*?)`", claims)}
    assert listed == {claim.id: claim.lean for claim in thesis_claims().values() if claim.lean}
    assert {"theorem-2", "theorem-3", "theorem-4", "theorem-5", "lemma-4"} <= set(listed)
    assert set(re.findall(r"`(Thesis\.\w+)`", page)) - {"Thesis.lean"} <= stated
