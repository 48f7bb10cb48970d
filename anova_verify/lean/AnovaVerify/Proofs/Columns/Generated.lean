import AnovaVerify.Proofs.Columns.Rows
import AnovaVerify.Proofs.Columns.Symmetric
import AnovaVerify.Rules.Columns.Generated
namespace AnovaVerify.Columns

theorem generatedImpossible_ok (h : generatedImpossible F n generators higher) : ¬ Separates F n row := by
  intro separates
  simp only [generatedImpossible, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨⟨⟨some, terms⟩, once⟩, members⟩, searched⟩ := h
  rw [← List.length_map (vector n row)] at searched
  refine Symmetric.impossible_ok (S := ⟨n, F.most, higher⟩) some searched ⟨List.forall_mem_map.2 fun _ _ => values_lt,
    separates.nodup_vectors (nodup_of_distinct once) members, ?_⟩
  have apart := separates.nodup (nodup_of_distinct terms.1) terms.2
  cases higher
  · exact apart
  · rwa [generated, map_combinations (op' := (· &&& ·)) _ vector_or, vector_zero] at apart

theorem tooMany_ok (h : tooMany F n terms) (valid : DistinctTerms F terms) : ¬ Separates F n row :=
  fun separates => Nat.not_le.2 (of_decide_eq_true h)
    (ceilLog_le.2 (separates.volume_le (nodup_of_distinct valid.1) valid.2))

end AnovaVerify.Columns
