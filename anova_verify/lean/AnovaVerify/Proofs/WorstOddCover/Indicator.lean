import AnovaVerify.Math.ReedMuller
import AnovaVerify.Rules.WorstOddCover.Indicator
namespace AnovaVerify.WorstOddCover

theorem byIndicator_sound : (byIndicator d most).Shows (IsUpper (WorstOddCover d most)) := by
  intro proof _ accepted
  simp only [byIndicator, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨z, -, fits, short, rfl⟩ := accepted
  exact ⟨_, Nat.le_refl _, worstOddCover_indicator short fits⟩

end AnovaVerify.WorstOddCover
