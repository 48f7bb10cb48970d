import json
import random

import pytest

import anova_verify as av
from anova_verify.checker.core.encodings.odd_cover import encode
from anova_verify.search import odd_cover
from anova_verify.solvers import sat
from tests.support import functions
from tests.support.certificates import document, rejected
from tests.support.cnf import satisfiable


def deep_collection(rng, d):
    """A sum of indicators of points with several zeros, so that its odd covers are small."""
    terms = set()
    for _ in range(rng.randint(1, 3)):
        zeros = rng.sample(range(d), rng.randint(min(d, 1), min(d, 4)))
        terms ^= {tuple(sorted({*range(d)} - {*gone})) for gone in functions.subsets(zeros)}
    return sorted(terms) or [()]


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(odd_cover, "MANY_SETS", 0 if seed % 4 == 1 else 1000)
    rng = random.Random(seed)
    d = rng.randint(1, 6)
    every = functions.subsets(range(d))
    sets = deep_collection(rng, d) if seed % 2 else rng.sample(every, rng.randint(1, len(every)))
    answer, size = av.odd_cover(sets, d=d), functions.largest_odd_cover(sets, d)
    assert (answer.status, answer.upper, len(answer.witness)) == ("optimal", size, size)
    assert functions.covers(answer.witness, sets)
    assert satisfiable(encode(answer.question, size)[0])
    assert not satisfiable(encode(answer.question, size + 1)[0])


@pytest.mark.parametrize("seed", range(40))
def test_the_construction_meets_lemma_4(seed):
    rng = random.Random(seed)
    d = rng.choice([3, 5, 8, 300])
    sets = deep_collection(rng, d)
    chosen = odd_cover.construct_odd_cover(sets, d)
    assert functions.covers(chosen, sets)
    assert 2 ** (d - len(chosen)) <= len(sets)


@pytest.mark.parametrize(("many", "models"), [(0, False), (1000, True)])
def test_a_poor_construction_is_improved_by_cases_or_by_the_solver(monkeypatch, many, models):
    rng = random.Random(0)
    sets = next(
        sets
        for sets in (deep_collection(rng, 6) for _ in range(1000))
        if len(odd_cover.construct_odd_cover(sets, 6)) < functions.largest_odd_cover(sets, 6)
    )
    outcomes, decide = [], sat.decide
    monkeypatch.setattr(sat, "decide", lambda *task: outcomes.append(decide(*task)) or outcomes[-1])
    monkeypatch.setattr(odd_cover, "MANY_SETS", many)
    monkeypatch.setattr(odd_cover, "LITERALS_A_SET", 1000)
    assert av.odd_cover(sets, d=6).upper == functions.largest_odd_cover(sets, 6)
    assert any(isinstance(outcome, sat.Model) for outcome in outcomes) == models


@pytest.mark.parametrize("method", ["auto", "sat"])
@pytest.mark.parametrize(("d", "count"), [(1, 1), (1, 5), (2, 3), (3, 1), (3, 3), (3, 4), (3, 8)])
def test_the_worst_case_agrees_with_brute_force(d, count, method):
    answer = av.worst_odd_cover(d, count, method)
    assert answer.lower == answer.upper == functions.worst_odd_cover(d, count)
    assert len(answer.witness) <= count
    assert functions.largest_odd_cover(answer.witness, d) == answer.upper


def test_edge_cases():
    assert av.odd_cover([], d=3).status == "impossible"
    assert av.worst_odd_cover(1000, 10**30).upper == 901
    with pytest.raises(av.InputError, match=r"\[0, 1\] is given twice"):
        av.odd_cover([(0, 1), (1, 0)], d=3)


def test_false_statements_about_a_collection_are_rejected():
    answer = av.odd_cover([(), (0,), (1,), (0, 1)], d=3)
    for side, proof, reason in [
        ("lower", {"set": [0, 2]}, "covers 2 sets, an even number"),
        ("lower", {"set": [2, 3]}, "from 0 to 2, not 3"),
        ("lower", {"rule": "no-sets"}, "not empty"),
        ("upper", {"bound": 0}, "step"),
    ]:
        data = document(answer)
        data["evidence"][side] |= proof
        rejected(data, reason)
    data = document(answer)
    data["question"]["sets"] = []
    del data["evidence"]["lower"]
    rejected(data, "no set qualifies")


@pytest.mark.parametrize(
    ("method", "sets", "reason"),
    [("auto", 3, r"has 2\^2 sets"), ("sat", 3, "has 4 sets"), ("auto", 8, "8 sets may vanish")],
)
def test_false_worst_cases_are_rejected(method, sets, reason):
    data = document(av.worst_odd_cover(4, 4, method))
    data["question"]["sets"] = sets
    rejected(data, reason)


def test_the_command(cli, tmp_path):
    (tmp_path / "sets.txt").write_text("{}\n0\n1\n0 1\n")
    (row,) = cli("odd-cover", "sets.txt", "-d", 4, "--json").json
    assert (row["status"], row["lower"], row["witness"]) == ("optimal", 2, [2, 3])
    assert cli("check", row["certificate"]).code == 0
    assert cli("odd-cover", "-d", 6, "--sets", 5, "--json").json[0]["upper"] == 4
    assert cli("odd-cover", "sets.txt", "-d", 4, "--sets", 2).code == 2
    assert cli("odd-cover", "sets.txt", "-d", 1).code == 2


def test_a_negative_number_of_zeros_is_rejected():
    data = document(av.worst_odd_cover(4, 4))
    data["evidence"]["upper"]["zeros"] = -1
    rejected(data, "from 0 to 4, not -1")


def test_a_field_that_the_rule_ignores_is_no_witness(tmp_path):
    path = av.odd_cover([], 3, out=tmp_path).certificate.path
    saved = json.loads(path.read_text())
    saved["evidence"]["lower"]["set"] = [7, 7]
    path.write_text(json.dumps(saved))
    answer = av.odd_cover([], 3, out=tmp_path)
    assert (answer.status, answer.witness) == ("impossible", None)
