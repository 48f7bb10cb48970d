import AnovaVerify.Math.ReedMuller
import AnovaVerify.Rules.BallWeight.ReedMuller
namespace AnovaVerify.BallWeight

theorem reedMuller_sound : (reedMuller d ball).Shows (IsLower (BallWeight d ball)) := by
  intro proof bound accepted n h
  have inside : ball < d :=
    (Nat.pow_le_pow_iff_right (by decide : 1 < 2)).1 (Nat.le_trans h.two_pow_le h.le_two_pow)
  exact ⟨_, by rw [← pure_ok.1 accepted, if_pos inside], h.two_pow_le⟩

end AnovaVerify.BallWeight
