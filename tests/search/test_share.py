"""Bounds that come from elsewhere: other cells, the user's set, and one-shot sets."""

import json
import pickle
from dataclasses import replace

import pytest

import anova_verify as av
from anova_verify.checker.replay.columns import ColumnSearch
from anova_verify.model.questions import MinQueries
from anova_verify.search import ledger
from anova_verify.search.share import share_bounds
from tests.support.queries import brute_identifies


def pairs(d):
    return av.Family(d, degree=2, sparsity=1)


def test_an_open_cell_is_closed_by_its_neighbours_with_no_second_replay(tmp_path, monkeypatch):
    cells = [av.min_queries(pairs(d), out=tmp_path) for d in (10, 12)]
    cells.append(av.min_queries(pairs(11), at_most=12, out=tmp_path))
    assert cells[2].status == "unknown"
    with monkeypatch.context() as patch, av.running(time_limit=0):
        patch.delattr(ColumnSearch, "run")
        *kept, closed = share_bounds(cells)
    assert kept == cells[:2]
    assert (closed.status, closed.upper, closed.basis["lower"]) == ("optimal", 8, "replay")
    assert {"easier-question", "harder-question"} <= set(closed.rules)
    assert av.check(closed.certificate.path).status == "optimal"
    assert len(closed.witness) == 8 and brute_identifies(pairs(11), closed.witness, 0)


def test_a_set_for_wrong_answers_has_two_points_to_spare():
    family = av.Family(9, degree=1, sparsity=1)
    robust = av.min_queries(family, errors=1)
    unbounded = av.min_queries(family, method="sat", at_most=0)
    narrowed = share_bounds([robust, unbounded])[1]
    assert narrowed.upper == robust.upper - 2 == len(narrowed.witness)
    assert brute_identifies(family, narrowed.witness, 0)
    assert narrowed.reason == unbounded.reason


def test_an_altered_certificate_is_checked_again():
    known, unknown = av.min_queries(pairs(6)), av.min_queries(pairs(7), at_most=8)
    data = json.loads(known.certificate.text)
    data["evidence"]["lower"] = {"rule": "counting"}
    forged = replace(known, certificate=replace(known.certificate, text=json.dumps(data)))
    with pytest.raises(av.Rejected):
        share_bounds([forged, unknown])
    with pytest.raises(av.InputError, match="answers of min_queries"):
        share_bounds([av.ball_weight(3, 1)])


def test_an_answer_from_another_process_is_checked(monkeypatch):
    stored = pickle.dumps(av.min_queries(pairs(10)))
    unknown, replayed, run = av.min_queries(pairs(11), at_most=12), [], ColumnSearch.run
    monkeypatch.setattr(ledger, "_OURS", {})
    monkeypatch.setattr(ColumnSearch, "run", lambda *given: replayed.append(1) or run(*given))
    assert share_bounds([pickle.loads(stored), unknown])[1].lower == 8 and replayed


def test_a_certificate_holds_for_its_own_question_alone():
    hard, unknown = av.min_queries(pairs(10)), av.min_queries(pairs(7), at_most=8)
    with pytest.raises(av.Rejected, match="another question"):
        share_bounds([replace(hard, question=MinQueries(pairs(6))), unknown])


def test_a_large_adaptive_question_takes_a_one_shot_set():
    answer = av.min_queries(av.Family(16, degree=2, sparsity=3), adaptive=True, at_most=40)
    assert answer.upper <= 40 and "query-set" in answer.rules


def test_the_users_set_is_the_witness_or_is_refused(tmp_path):
    points = av.min_queries(pairs(7), out=tmp_path).witness
    mirrored = [point[::-1] for point in points]
    assert av.min_queries(pairs(7), witness=mirrored).witness == tuple(sorted(mirrored))
    for wrong, more, reason in [
        (mirrored[1:], {}, "does not tell .* from"),
        (mirrored, {"errors": 1}, "does not tell"),
        ([*mirrored, mirrored[0]], {}, "twice"),
        (mirrored, {"allowed": mirrored[1:]}, "not allowed"),
    ]:
        with pytest.raises(av.InputError, match=reason):
            av.min_queries(pairs(7), witness=wrong, out=tmp_path, **more)


@pytest.mark.parametrize("adaptive", [False, True])
def test_a_tables_plan_is_tested_though_the_answer_is_saved(tmp_path, adaptive):
    table = av.Table([[0, 0], [0, 1], [1, 1]], queries=["a", "b"])
    assert av.min_queries(table, adaptive, out=tmp_path).status == "optimal"
    assert av.min_queries(table, adaptive, witness=["a", "b"], out=tmp_path).upper == 2
    with pytest.raises(av.InputError, match="does not tell"):
        av.min_queries(table, adaptive, witness=["a"], out=tmp_path)
