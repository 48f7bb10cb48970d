import AnovaVerify.Math.ReedMuller
import AnovaVerify.Rules.BallWeight.Indicator
namespace AnovaVerify.BallWeight

theorem byIndicator_sound : (byIndicator d ball).Shows (IsUpper (BallWeight d ball)) := by
  intro proof bound accepted
  simp only [byIndicator, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨z, -, ⟨outside, fits⟩, rfl⟩ := accepted
  exact ⟨_, Nat.le_refl _, ballWeight_indicator outside fits⟩

end AnovaVerify.BallWeight
