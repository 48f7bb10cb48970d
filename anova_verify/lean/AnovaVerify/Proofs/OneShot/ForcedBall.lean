import AnovaVerify.Math.Plans
import AnovaVerify.Rules.OneShot.ForcedBall
namespace AnovaVerify.OneShot

theorem forcedBall_sound : (forcedBall F).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof _ accepted n h
  simp only [forcedBall, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  exact ⟨_, accepted.2.symm, h.ball_le accepted.1⟩

end AnovaVerify.OneShot
