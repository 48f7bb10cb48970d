import AnovaVerify.Math.MustAsk
import AnovaVerify.Rules.Adaptive.MustAskBall
namespace AnovaVerify.Adaptive

theorem mustAskBall_sound : (mustAskBall F).Shows (IsLower (Adaptive F allowed)) := by
  intro proof _ accepted n h
  simp only [mustAskBall, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨full, rfl⟩ := accepted
  have := h.ball_le full; have := h.ball_two_le full
  exact ⟨_, rfl, by grind⟩

end AnovaVerify.Adaptive
