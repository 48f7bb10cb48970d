import AnovaVerify.Math.ReedMuller
import AnovaVerify.Rules.BallWeight.NoLighter
namespace AnovaVerify.BallWeight

theorem noLighter_sound (sound : Checker.Sound sub) :
    (noLighter sub d ball).Shows (IsLower (BallWeight d ball)) := by
  intro proof _ accepted n h
  simp only [noLighter, bind_ok, limit_ok, pure_ok, exists_unit] at accepted
  obtain ⟨bound, -, -, none, rfl⟩ := accepted
  have fits := h.le_two_pow
  obtain ⟨f, poly, nonzero, rfl, vanishes⟩ := h
  have := List.length_pos_iff.2 nonzero
  have heavy : bound ≤ f.length := Nat.le_of_not_lt fun light =>
    Rule.Shows.get sound.proved none ⟨f, poly, by
      simp [Constraints.Meets, Within]; exact ⟨by omega, vanishes⟩⟩
  exact ⟨bound, if_pos (by omega), heavy⟩

end AnovaVerify.BallWeight
