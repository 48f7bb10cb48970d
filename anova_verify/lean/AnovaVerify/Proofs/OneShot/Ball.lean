import AnovaVerify.Math.Plans
import AnovaVerify.Rules.OneShot.Ball
namespace AnovaVerify.OneShot

theorem ball_sound : (ball F allowed errors).Shows (IsUpper (OneShot F allowed errors)) := by
  intro proof _ accepted
  simp only [ball, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨⟨rfl, rfl⟩, rfl⟩ := accepted
  exact ⟨_, Nat.le_refl _, oneShot_ball F⟩

end AnovaVerify.OneShot
