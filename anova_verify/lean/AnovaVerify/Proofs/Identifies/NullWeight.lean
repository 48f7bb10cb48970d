import AnovaVerify.Proofs.Identifies.Reliable
import AnovaVerify.Proofs.Queries.Answers
import AnovaVerify.Rules.Identifies.NullWeight
namespace AnovaVerify.Identifies

theorem noneVanishes_sound (sound : Checker.Sound sub) :
    (noneVanishes sub F chosen).Shows fun _ => ∀ f, F.Difference f → ∃ x ∈ chosen, value f x := by
  intro proof _ accepted f hf
  simp only [noneVanishes, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨terms, listed, -, -, weight, proved, above⟩ := accepted
  obtain ⟨nodup, mem⟩ := Family.standardTerms_ok listed
  have perm := filter_terms_perm nodup hf.1 fun m hm => (mem m).2 (hf.2.1 m hm)
  have size : ones terms.toArray.size (maskOf (· ∈ f) terms.toArray) = f.length := by
    rw [ones_maskOf, List.countP_eq_length_filter, perm.length_eq]
  refine Classical.byContradiction fun never => Nat.not_lt.2 hf.2.2.2 <|
    (Rule.Shows.get sound.lower proved).lt above ⟨_, maskOf_lt .., ⟨?_, fun zero => ?_⟩, size⟩
  · refine List.forall_mem_map.2 fun x hx => ?_
    rw [dot, maskOf_and, ones_maskOf, ← List.countP_filter, perm.countP_eq]
    exact Bool.eq_false_iff.2 fun one => never ⟨x, hx, one⟩
  · rw [zero, ones, List.countP_eq_zero.2 (by simp)] at size
    exact hf.2.2.1 (List.length_eq_zero_iff.1 size.symm)

theorem nullWeight_sound (sound : Checker.Sound sub) :
    (nullWeight sub F points errors).Shows fun _ => Identifies F points errors := by
  intro proof _ accepted
  simp only [nullWeight, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨chosen, -, all, proved⟩ := accepted
  refine identifies_of_reliable fun f hf => ?_
  obtain ⟨x, hx, one⟩ := noneVanishes_sound sound proved f hf
  exact ⟨x, reliable_ok all hx, one⟩

end AnovaVerify.Identifies
