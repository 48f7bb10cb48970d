import json
from dataclasses import replace

from anova_verify.checker.catalogue import RULES
from anova_verify.checker.core.session import Session
from anova_verify.checker.verify import check_text
from tests.support.fuzz import fuzz, samples


def test_the_samples_use_every_rule():
    used = set()

    class Recording(Session):
        def apply(self, question, side, proof):
            used.add((question.kind, side, proof["rule"].text()))
            return super().apply(question, side, proof)

    for sample in samples():
        check_text(json.dumps(sample), Recording())
    assert set(RULES) - used == set()


def test_no_mutant_crashes_hangs_or_proves_a_falsehood():
    fates, faults = fuzz(range(2000))
    assert faults == []
    assert fates["accepted and true"] > 200


def test_an_unsound_rule_is_found(monkeypatch):
    def careless(session, question, proof):
        return 1 << proof["zeros"].integer(0, question.d)

    key = "ball-weight", "upper", "indicator"
    monkeypatch.setitem(RULES, key, replace(RULES[key], check=careless))
    assert any("the truth is" in cause for seed in range(5000) for _, cause in fuzz([seed])[1])
