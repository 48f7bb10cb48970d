import AnovaVerify.Math.ReedMuller
/-! Each function is one polynomial: the sum of the indicators of its ones. -/
namespace AnovaVerify
variable {d : Nat} {f g : Poly}

theorem eq_of_values (hf : IsPoly d f) (hg : IsPoly d g) (same : ∀ x < 2 ^ d, value f x = value g x) :
    f = g :=
  Classical.byContradiction fun ne =>
    have ⟨x, lt, differ⟩ := exists_parting_point hf hg ne
    differ (same x lt)

theorem exists_sum_of_indicators {points : List Nat} (nodup : points.Nodup) (small : ∀ p ∈ points, p < 2 ^ d) :
    ∃ f, IsPoly d f ∧ ∀ x < 2 ^ d, value f x = decide (x ∈ points) ∧ (x ∈ f ↔ value points x) := by
  induction nodup with
  | nil => exact ⟨[], isPoly_nil d, by simp⟩
  | @cons p points fresh _ ih =>
    obtain ⟨lt, small⟩ := List.forall_mem_cons.1 small
    obtain ⟨f, poly, right⟩ := ih small
    refine ⟨_, (isPoly_indicator lt).add poly, fun x hx => ?_⟩
    rw [value_add, value_indicator lt hx, mem_add (isPoly_indicator lt).1 poly.1, mem_indicator lt,
      value_cons, (right x hx).1, (right x hx).2]
    grind

theorem exists_expansion (d : Nat) (function : Nat → Bool) : ∃ f, IsPoly d f ∧ ∀ x < 2 ^ d,
    value f x = function x ∧ (x ∈ f ↔ value ((List.range (2 ^ d)).filter function) x) := by
  obtain ⟨f, poly, right⟩ := exists_sum_of_indicators (d := d)
    (points := (List.range (2 ^ d)).filter function) (List.nodup_range.filter _) (by grind)
  exact ⟨f, poly, fun x lt => ⟨by simp [(right x lt).1, lt], (right x lt).2⟩⟩

end AnovaVerify
