"""The format: only what the evidence proves is accepted, and only in one spelling."""

import subprocess
import sys

import pytest

import anova_verify as av
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.__main__ import main
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session
from anova_verify.checker.verify import check_text, text_of
from anova_verify.model.errors import Rejected
from tests.support.certificates import accepted, document, rejected


@pytest.fixture(scope="module")
def answer():
    return av.ball_weight(4, 1, method="sat")


@pytest.fixture
def data(answer):
    return document(answer)


def test_the_statement_comes_from_the_question(answer):
    statement = av.check(answer.certificate)
    assert (statement.status, statement.lower, statement.upper) == ("optimal", 4, 4)
    assert statement.rules == answer.rules == ("indicator", "lrat", "no-lighter")
    assert str(statement).endswith(
        "in 4 variables that vanishes on every point with at most 1 zero is 4."
    )


@pytest.mark.parametrize("keys", [("lower",), ("upper",), ("lower", "upper")])
@pytest.mark.parametrize("value", [3, 5, None, "4"])
def test_a_raised_or_lowered_answer(data, keys, value):
    data["answer"] |= dict.fromkeys(keys, value)
    rejected(data, "but the evidence proves 4")


def test_a_wrong_status(data):
    data["answer"]["status"] = "impossible"
    rejected(data, "states 'impossible', but the evidence proves 'optimal'")


def test_half_the_evidence_proves_half(data):
    del data["evidence"]["lower"]
    rejected(data, "states 4, but the evidence proves 0")
    data["answer"] |= {"status": "unknown", "lower": 0}
    assert accepted(data).status == "unknown"
    data["answer"]["lower"] = False
    rejected(data, "states False")
    data["evidence"] = {}
    rejected(data, "nothing is proved")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"ball": 0}, "step"),
        ({"d": 5}, "step"),
        ({"ball": True}, "must be an integer, not True"),
        ({"ball": -1}, "not -1"),
        ({"degree": 2}, "the key 'degree' has no meaning here"),
        ({"family": {"d": 9}}, "the key 'family' has no meaning here"),
        ({"any_of": []}, "the key 'any_of' has no meaning here"),
        ({"kind": "other"}, "no question of kind 'other'"),
        ({"d": 5000}, "from 1 to 16, not 5,000"),
    ],
)
def test_a_changed_question(data, change, reason):
    data["question"] |= change
    rejected(data, reason)


def test_a_cut_proof(data):
    refutation = data["evidence"]["lower"]["none"]["refutation"]
    whole = refutation["steps"]
    refutation["steps"] = packed_array(Field(whole).array()[:-1])
    rejected(data, "cut off")
    refutation["steps"] = whole | {"data": whole["data"][:-8]}
    rejected(data, "does not have the stated count")
    refutation["steps"] = whole | {"count": whole["count"] - 1}
    rejected(data, "does not have the stated count")
    refutation["steps"] = whole | {"data": "!" + whole["data"]}
    rejected(data, "damaged")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"lower":4', '"lower":4.0', "'4.0' is no integer"),
        ('"lower":4', '"lower":Infinity', "'Infinity' is no integer"),
        ('"ball":1', '"ball":3,"ball":1', "repeats a key"),
        (',"ball":1', "", "a key is missing"),
        ('"format":1', '"format":2', "format 2 is not known"),
        ('"format":1', '"format":1,"theorem":"P = NP"', "expected no keys but"),
        ('"lower":4', '"lower":4,"for":"all d"', "expected the keys"),
        ('"evidence":{', '"evidence":{"proved":{},', "alone"),
        ('"indicator"', '"trust-me"', "no rule 'trust-me' for `upper` of ball-weight"),
        ('"indicator"', '"reed-muller"', "no rule 'reed-muller' for `upper`"),
        ('"zeros":2', '"zeros":[2]', "evidence.upper.zeros: this must be an integer"),
        ('"zeros":2', '"zeros":' + "[" * 100_000, "nested"),
        ("}}}\n", "", "not valid JSON"),
    ],
    ids=lambda text: text[:30],
)
def test_other_spellings(answer, old, new, reason):
    assert old in answer.certificate.text
    with pytest.raises(Rejected, match=reason):
        check_text(answer.certificate.text.replace(old, new))


def test_files_and_folders(answer, tmp_path, cli):
    assert cli("check", tmp_path).code == 2
    assert cli("check", "missing.json").code == 2
    (tmp_path / "good.json").write_text(answer.certificate.text, "utf-8-sig", newline="\r\n")
    assert [statement.lower for statement in av.check(tmp_path)] == [4]
    assert cli("check", tmp_path).code == 0
    assert cli("check", tmp_path, "--time-limit", 0).code == 3
    (tmp_path / "bad.json").write_bytes(b"\xff\xfe")
    outcome = cli("check", tmp_path, "--json")
    assert outcome.code == 1
    assert [row["verdict"] for row in outcome.json] == ["rejected", "verified"]
    with pytest.raises(Rejected, match="bad.json"):
        av.check(tmp_path)


def test_the_checker_alone_rejects_without_assertions(answer, tmp_path):
    (tmp_path / "good.json").write_text(answer.certificate.text)
    command = [sys.executable, "-O", "-m", "anova_verify.checker", tmp_path]
    assert subprocess.run(command, capture_output=True).returncode == 0
    (tmp_path / "bad.json").write_text(answer.certificate.text.replace('"ball":1', '"ball":0'))
    assert subprocess.run(command, capture_output=True).returncode == 1
    assert subprocess.run(command[:-1], capture_output=True).returncode == 2


@pytest.mark.parametrize("depth", range(900, 1000, 3))
def test_nesting_near_the_limit_of_the_interpreter(answer, depth):
    with pytest.raises(Rejected):
        check_text(answer.certificate.text.replace('"d":4', '"d":' + "[" * depth + "]" * depth))


@pytest.mark.parametrize("results", [[], [None] * 99])
def test_a_lost_or_stray_piece_proves_nothing(answer, results):
    with pytest.raises(RuntimeError, match="lost"):
        check_text(
            answer.certificate.text, Session(mapper=lambda function, items, threads: results)
        )


def test_what_check_takes(answer):
    assert av.check(answer).lower == 4
    for other in (answer.certificate.text, 5):
        with pytest.raises(av.InputError, match="expected an answer"):
            av.check(other)
    with pytest.raises(av.InputError, match="in no file"):
        open(answer.certificate)  # noqa: SIM115


def test_an_older_format_and_a_missing_key_of_the_answer(data):
    rejected(data | {"format": 0}, "format 0 is not known")
    rejected(data | {"answer": {"status": "optimal"}}, "expected the keys")


def test_a_folder_is_not_one_certificate(answer, tmp_path):
    (tmp_path / "good.json").write_text(answer.certificate.text)
    assert text_of(tmp_path / "good.json") == answer.certificate.text
    with pytest.raises(av.InputError, match="expected an answer"):
        text_of(tmp_path)


def test_the_exit_codes_of_the_checker_alone(answer, tmp_path, capsys):
    (tmp_path / "good.json").write_text(answer.certificate.text)
    assert main([str(tmp_path)]) == 0
    (tmp_path / "bad.json").write_text("{}")
    assert [main([str(tmp_path)]), main([])] == [1, 2]
    out, err = capsys.readouterr()
    assert [line.split()[0] for line in out.splitlines()] == ["verified", "rejected", "verified"]
    assert "usage" in err
