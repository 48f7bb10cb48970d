from anova_verify.claims.thesis import adaptive


def test_both_claims_hold_without_their_own_rules():
    for claim in (adaptive.ADAPTIVE_LOWER, adaptive.ADAPTIVE_UPPER):
        outcome = claim.run(max_d=4)
        rules = {rule for answer in outcome.answers for rule in answer.rules}
        assert outcome.verdict == "holds" and rules <= {"counting", "must-ask", "decision-tree"}


def test_a_planted_bug_in_a_formula_shows(monkeypatch):
    lower, upper = adaptive.adaptive_lower, adaptive.adaptive_upper
    for error in (-1, 1):
        monkeypatch.setattr(adaptive, "adaptive_lower", lambda *case, e=error: lower(*case) + e)
        monkeypatch.setattr(adaptive, "adaptive_upper", lambda *case, e=error: upper(*case) + e)
        assert adaptive.ADAPTIVE_LOWER.run(max_d=3).verdict == "refuted"
        assert adaptive.ADAPTIVE_UPPER.run(max_d=3).verdict != "holds"
