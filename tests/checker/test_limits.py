"""Each limit of the checker's core, shrunk, and the guards that only an unsound rule reaches."""

import base64
import tracemalloc
import zlib

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.packed import packed_array
from anova_verify.checker import verify
from anova_verify.checker.core import cnf, fields, lrat, session
from anova_verify.checker.core.certificate import conclude
from anova_verify.checker.core.fields import Field
from anova_verify.model.errors import LimitError, Rejected
from anova_verify.model.questions import BallWeight, NoFunction
from tests.support.certificates import rejected, stating
from tests.support.cnf import formula_of


@pytest.fixture(scope="module")
def text():
    return av.ball_weight(3, 1, method="sat").certificate.text


@pytest.mark.parametrize(
    ("module", "name", "value", "reason"),
    [
        (fields, "MAX_BYTES", 100, "characters in a certificate"),
        (fields, "MAX_VALUES", 10, "JSON values"),
        (fields, "MAX_NESTING", 4, "nested more than 4 deep"),
        (fields, "MAX_NUMBERS", 10, "count: this must be from 0 to 10"),
        (lrat, "MAX_STEPS", 2, "steps in one refutation"),
        (lrat, "MAX_WIDTH", 1, "literals or more"),
        (cnf, "MAX_ENTRIES", 100, "entries in the formula"),
        (verify, "MAX_BYTES", 100, "bytes in a certificate"),
    ],
)
def test_a_certificate_past_a_limit(text, tmp_path, monkeypatch, module, name, value, reason):
    (path := tmp_path / "it.json").write_text(text)
    assert av.check(path).lower == 4
    monkeypatch.setattr(module, name, value)
    with pytest.raises(Rejected, match=reason):
        av.check(path)


def test_each_entry_of_a_formula_is_counted(monkeypatch):
    formula = cnf.Formula()
    variables = formula.variables(3)
    formula.add(variables, -variables)
    formula.clause(variables)
    monkeypatch.setattr(cnf, "MAX_ENTRIES", 3 + 9 + 5)
    formula.reserve(0)
    with pytest.raises(LimitError):
        formula.reserve(1)


def test_a_huge_totalizer_and_long_definitions_are_refused_before_they_are_built(monkeypatch):
    monkeypatch.setattr(cnf, "MAX_ENTRIES", 100)
    refutation = Field({"definitions": packed_array([2, 0] * 20), "steps": packed_array([0, 0])})
    with pytest.raises(LimitError):
        lrat.check_refutation(session.Session(), formula_of(2, []), refutation)
    monkeypatch.setattr(cnf.Formula, "add", lambda *arguments: None)
    monkeypatch.setattr(cnf, "MAX_ENTRIES", 1000)
    formula = cnf.Formula()
    with pytest.raises(LimitError):
        formula.count(formula.variables(64), 0, 63)


def test_running_out_of_memory_is_a_rejection():
    with pytest.raises(Rejected, match="memory"), verify.rejecting():
        raise MemoryError


def test_sides_that_contradict_each_other_prove_nothing():
    def showing(**bounds):
        return {side: session.Shown(bound, frozenset()) for side, bound in bounds.items()}

    with pytest.raises(Rejected, match="above the upper bound"):
        conclude(BallWeight(3, 1), showing(lower=5, upper=4))
    for shown in (showing(lower=None), showing(upper=None)):
        with pytest.raises(Rejected):
            conclude(BallWeight(3, 1), shown)
    with pytest.raises(Rejected, match="both proves and refutes"):
        conclude(NoFunction(1), showing(proved=None, refuted=None))


@pytest.mark.parametrize(
    ("value", "read"),
    [
        ([], Field.keys),
        ({}, Field.items),
        (1, Field.text),
        (-1, Field.integer),
        (["1"], lambda field: field.points(2)),
        ([[0], [0]], lambda field: field.monomials(2)),
        (packed_array([1]) | {"count": 2}, Field.array),
        (packed_array([1, 2]) | {"count": 1}, Field.array),
        (packed_array([]) | {"count": -1}, Field.array),
        (packed_array([1]) | {"data": packed_array([1])["data"][:-4]}, Field.array),
    ],
)
def test_a_field_of_another_shape(value, read):
    with pytest.raises(Rejected):
        read(Field(value))


def test_no_more_than_the_stated_count_is_inflated():
    bomb = Field(packed_array(np.zeros(2**20, np.int32)) | {"count": 0})
    tracemalloc.start()
    with pytest.raises(Rejected, match="stated count"):
        bomb.array()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20
    one_byte_more = base64.b64encode(zlib.compress(bytes(5))).decode()
    with pytest.raises(Rejected, match="stated count"):
        Field({"count": 1, "data": one_byte_more}).array()


def test_unknown_keys_and_kinds():
    data = stating(BallWeight(3, 1), {}, lower={"rule": "reed-muller"})
    rejected(data | {"theorem": 1}, "expected no keys but")
    rejected(data | {"question": {"kind": "other"}}, "no question of kind")


def test_a_long_proof_can_be_stopped():
    notes = []
    steps = packed_array([1, 0, 1, 0] * 600 + [0, 1, 2, 0])
    lrat.check_refutation(
        session.Session(notes.append), formula_of(0, [(-1,)]), Field({"steps": steps})
    )
    assert notes == ["checking step 512 of 601"]


def test_a_path_has_fewer_steps_than_the_limit():
    assert Field("", (0,) * 199).text() == ""
    with pytest.raises(Rejected, match="nested more than 200 deep"):
        Field("", (0,) * 200).text()
