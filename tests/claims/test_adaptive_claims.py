from anova_verify.algebra import bounds
from anova_verify.claims.thesis import adaptive


def test_both_claims_hold_without_their_own_rules():
    for claim in (adaptive.adaptive_lower, adaptive.adaptive_upper):
        outcome = claim.run(max_d=4)
        rules = {rule for answer in outcome.answers for rule in answer.rules}
        assert outcome.verdict == "holds" and rules <= {"counting", "must-ask", "decision-tree"}


def test_a_planted_bug_in_a_formula_shows(monkeypatch):
    lower, upper = bounds.adaptive_lower, bounds.adaptive_upper
    for error in (-1, 1):
        monkeypatch.setattr(bounds, "adaptive_lower", lambda *case, e=error: lower(*case) + e)
        monkeypatch.setattr(bounds, "adaptive_upper", lambda *case, e=error: upper(*case) + e)
        assert adaptive.adaptive_lower.run(max_d=3).verdict == "refuted"
        assert adaptive.adaptive_upper.run(max_d=3).verdict != "holds"
