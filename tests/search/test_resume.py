"""Certificates on disk: resumed from, never made worse, and never believed unchecked."""

import errno
import os

import pytest

import anova_verify as av
from anova_verify.model.errors import OutOfTime, SolverError
from anova_verify.model.questions import BallWeight
from anova_verify.search.ledger import Ledger
from anova_verify.search.solve import solve
from anova_verify.solvers import sat

QUESTION = BallWeight(4, 1)


def indicator(context, zeros):
    context.submit("upper", {"rule": "indicator", "zeros": zeros}, 2**zeros)


def run(search, out):
    return solve(QUESTION, search, lambda evidence: None, out=out)


def test_a_finished_case_is_rechecked_and_not_searched(tmp_path, monkeypatch):
    first = av.ball_weight(4, 1, method="sat", out=tmp_path)
    written = first.certificate.path.stat().st_mtime_ns
    monkeypatch.setattr(sat, "COMMAND", ("false",))
    assert av.ball_weight(4, 1, method="sat", out=tmp_path) == first
    assert first.certificate.path.stat().st_mtime_ns == written


def test_another_method_has_its_own_certificate(tmp_path):
    av.ball_weight(4, 1, out=tmp_path)
    assert "reed-muller" not in av.ball_weight(4, 1, method="sat", out=tmp_path).rules


def test_an_unfinished_case_continues_and_never_gets_worse(tmp_path):
    assert run(lambda _, context: indicator(context, 3), tmp_path).upper == 8
    assert run(lambda _, context: indicator(context, 4), tmp_path).upper == 8
    halved = run(lambda _, context: indicator(context, context.upper.bit_length() - 2), tmp_path)
    assert av.check(halved.certificate.path).upper == 4


@pytest.mark.parametrize(
    ("ask", "stated"),
    [
        (lambda out: run(lambda _, context: indicator(context, 3), out), "from 0 to 8"),
        (lambda out: av.search_function(2, any_of=[], out=out), "the status 'proved'"),
    ],
)
def test_saved_bounds_that_there_is_no_time_to_check_are_mentioned(
    tmp_path, monkeypatch, ask, stated
):
    def out_of_time(ledger, text):
        raise OutOfTime("the time limit was reached")

    saved = ask(tmp_path).certificate
    monkeypatch.setattr(Ledger, "adopt", out_of_time)
    answer = ask(tmp_path)
    assert (answer.status, answer.upper, answer.certificate.path) == ("unknown", None, None)
    assert stated in answer.reason and str(saved.path) in answer.reason
    assert saved.path.read_text() == saved.text


def test_two_writers_keep_the_best_of_both(tmp_path):
    def overtaken(question, context):
        run(lambda _, context: indicator(context, 2), tmp_path)
        indicator(context, 3)
        context.submit("lower", {"rule": "reed-muller"}, 4)

    assert av.check(run(overtaken, tmp_path).certificate.path).status == "optimal"


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:50],
        lambda text: text.replace('"lower":4,"upper":4', '"lower":8,"upper":8'),
        lambda text: av.ball_weight(4, 2).certificate.text,
    ],
)
def test_a_damaged_file_is_set_aside(tmp_path, caplog, damage):
    path = av.ball_weight(4, 1, out=tmp_path).certificate.path
    path.write_text(damaged := damage(path.read_text()))
    assert av.ball_weight(4, 1, out=tmp_path).lower == av.check(path).lower == 4
    assert path.with_suffix(".damaged").read_text() == damaged
    assert f"{path} is damaged" in caplog.text


def test_a_full_disk_loses_neither_the_answer_nor_the_old_file(tmp_path, monkeypatch, cli, caplog):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = run(lambda _, context: indicator(context, 3), tmp_path).certificate.path
    monkeypatch.setattr(os, "fsync", full)
    outcome = cli("null-weight", "-d", 4, "--ball", 1, "--out", tmp_path, "--json")
    assert (outcome.code, outcome.json[0]["upper"], outcome.json[0]["certificate"]) == (2, 4, None)
    assert "No space left" in caplog.text
    assert ({*tmp_path.iterdir()}, av.check(path).upper) == ({path}, 8)


@pytest.mark.parametrize("ending", [KeyboardInterrupt, SolverError])
def test_what_was_finished_is_kept(tmp_path, ending):
    def search(question, context):
        indicator(context, 3)
        if ending is KeyboardInterrupt:
            raise KeyboardInterrupt
        context.submit("lower", {"rule": "reed-muller"}, 8)

    with pytest.raises(ending):
        run(search, tmp_path)
    assert [(s.lower, s.upper) for s in av.check(tmp_path)] == [(0, 8)]


def test_the_answer_holds_what_was_checked_and_not_what_the_search_made_of_it():
    def search(question, context):
        context.submit("upper", proof := {"rule": "indicator", "zeros": 3}, 8)
        proof["zeros"] = 1

    assert av.check(run(search, None).certificate).upper == 8
