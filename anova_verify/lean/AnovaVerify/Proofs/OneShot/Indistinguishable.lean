import AnovaVerify.Math.Learns
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.OneShot.Indistinguishable
namespace AnovaVerify.OneShot

theorem indistinguishable_sound (sound : Checker.Sound sub) :
    (indistinguishable sub F allowed errors).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof _ accepted n ⟨points, nodup, usable, _, identifies⟩
  simp only [indistinguishable, bind_ok, exists_unit] at accepted
  obtain ⟨all, listed, refuted, -⟩ := accepted
  refine (Rule.Shows.get sound.refuted refuted fun f g hf hg ne => ?_).elim
  exact Nat.lt_of_lt_of_le (identifies f g hf hg ne) <| countP_le_of_subset nodup fun x hx differ =>
    ⟨((usablePoints_ok listed).2 x).2 (usable x hx), differ⟩

theorem indistinguishable_adaptive (sound : Checker.Sound sub) :
    (indistinguishable sub F allowed 0).Shows (IsLower (Adaptive F allowed)) := by
  intro proof _ accepted n h
  simp only [indistinguishable, bind_ok, exists_unit] at accepted
  obtain ⟨all, listed, refuted, -⟩ := accepted
  refine (Rule.Shows.get sound.refuted refuted fun f g hf hg ne => ?_).elim
  refine Nat.pos_of_ne_zero fun never => ne ((adaptive_iff.1 h).parts hf hg fun x hx => ?_)
  simpa using List.countP_eq_zero.1 never x (((usablePoints_ok listed).2 x).2 hx)

end AnovaVerify.OneShot
