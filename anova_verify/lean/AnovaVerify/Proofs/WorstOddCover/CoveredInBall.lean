import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.WorstOddCover.CoveredInBall
namespace AnovaVerify.WorstOddCover

theorem coveredInBall_sound (sound : Checker.Sound sub) :
    (coveredInBall sub d most).Shows (IsLower (WorstOddCover d most)) := by
  intro proof _ accepted
  simp only [coveredInBall, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨ball, -, weight, proved, above, rfl⟩ := accepted
  refine isLower_some.2 fun n ⟨sets, poly, few, nonzero, small⟩ => Nat.le_of_not_lt fun lt => ?_
  refine Nat.not_lt.2 few ((Rule.Shows.get sound.lower proved).lt above ⟨sets, poly, nonzero, rfl, ?_⟩)
  intro x hx near
  have := small x hx
  unfold zeros at near; grind

end AnovaVerify.WorstOddCover
