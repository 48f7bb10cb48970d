import AnovaVerify.Proofs.Identifies.NullWeight
import AnovaVerify.Rules.Identifies.AnswerDistance
namespace AnovaVerify.Identifies

theorem sum_answers (points : Array Nat) (f : Poly) :
    (f.map (answers points [·])).foldr (· ^^^ ·) 0 = answers points f := by
  induction f with
  | nil => simp
  | cons m f ih => rw [answers_cons, ← ih]; rfl

theorem answerDistance_sound (sound : Checker.Sound sub) :
    (answerDistance sub F points errors).Shows fun _ => Identifies F points errors := by
  intro proof _ accepted
  simp only [answerDistance, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨chosen, -, all, none, terms, listed, -, -, distance, proved, above⟩ := accepted
  refine identifies_iff.2 fun f hf => ?_
  obtain ⟨nodup, mem⟩ := Family.standardTerms_ok listed
  have perm := filter_terms_perm nodup hf.1 fun m hm => (mem m).2 (hf.2.1 m hm)
  have size := ones_maskOf (value f) points.toArray
  refine (Rule.Shows.get sound.lower proved).lt above ⟨_, maskOf_lt .., ⟨?_, fun zero => ?_⟩, size⟩
  · refine ⟨_, (List.filter_sublist (p := (· ∈ f))).map _, ?_⟩
    rw [sum_answers, answers, funext (value_perm perm)]
  · obtain ⟨x, hx, one⟩ := noneVanishes_sound sound none f hf
    rw [zero, ones, List.countP_eq_zero.2 (by simp)] at size
    exact List.countP_eq_zero.1 size.symm x (mem_rising.1 (allAmong_ok all hx)) one

end AnovaVerify.Identifies
