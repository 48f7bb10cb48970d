import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.OneShot.RareTerm
namespace AnovaVerify.OneShot

theorem rareTerm_sound : (rareTerm F errors).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof _ accepted n ⟨points, nodup, usable, _, identifies⟩
  obtain ⟨terms, -, accepted⟩ := bind_ok.1 accepted
  split at accepted <;> simp at accepted
  rename_i term
  obtain ⟨member, rare, -⟩ := accepted
  have often := identifies [term] [] member F.member_nil (by simp)
  -- The points where the monomial is 1 are the terms of its point's indicator.
  have few := countP_le_of_subset (p := fun x => value [term] x != value [] x) (q := fun _ => true)
    (b := indicator F.d term) nodup fun x hx one =>
      ⟨(mem_indicator (member.isPoly.2 term (by simp))).2
        ⟨(usable x hx).1, by simpa [value_cons] using one⟩, rfl⟩
  rw [List.countP_true, length_indicator] at few
  omega

theorem rareTerm_adaptive : (rareTerm F 0).Shows (IsLower (Adaptive F allowed)) := by
  intro proof _ accepted
  obtain ⟨terms, -, accepted⟩ := bind_ok.1 accepted
  split at accepted <;> simp at accepted

end AnovaVerify.OneShot
