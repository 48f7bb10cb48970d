import AnovaVerify.Math.Flats
import AnovaVerify.Rules.Adaptive.Flats
namespace AnovaVerify.Adaptive

theorem flats_sound : (flats F allowed).Shows (IsUpper (Adaptive F allowed)) := by
  intro proof _ accepted
  simp only [flats, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨rfl, rfl⟩ := accepted
  exact ⟨_, Nat.le_refl _, adaptive_flats (ceilLog_le.1 (Nat.le_refl _)) fun x lt => ⟨lt, by simp⟩⟩

end AnovaVerify.Adaptive
