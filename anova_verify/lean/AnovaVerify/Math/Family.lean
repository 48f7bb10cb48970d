import AnovaVerify.Math.Counts
import AnovaVerify.Math.Poly
/-! The members of a family, and the differences between them. -/
namespace AnovaVerify
variable {F : Family} {f g : Poly}

theorem Family.mem_terms {m : Nat} : m ∈ F.terms ↔ F.Allows m := by
  have := ones_le F.d m
  unfold Family.terms Family.Allows
  cases F.monomials <;> cases F.degree <;> simp [mem_light] <;> grind

theorem Family.rising_terms (F : Family) : F.terms.Pairwise (· < ·) := by
  unfold Family.terms; split
  · exact (rising_rising _).filter _
  · exact rising_light ..

theorem Family.length_terms (F : Family) : F.terms.length = F.termCount := by
  cases h : F.monomials <;> simp [Family.termCount, Family.terms, h, length_light]

theorem Family.sublist_terms : f.Sublist F.terms ↔ f.Pairwise (· < ·) ∧ ∀ m ∈ f, F.Allows m :=
  ⟨fun h => ⟨F.rising_terms.sublist h, fun _ hm => mem_terms.1 (h.subset hm)⟩,
   fun h => sublist_of_rising h.1 F.rising_terms fun m hm => mem_terms.2 (h.2 m hm)⟩

theorem Family.member_iff : F.Member f ↔ f.Sublist F.terms ∧ f.length ≤ F.most := by
  rw [Family.Member, ← and_assoc, ← sublist_terms]
  refine and_congr_right fun sub => ?_
  have := F.length_terms ▸ sub.length_le
  cases h : F.sparsity <;> simp [Family.most, h] <;> omega

theorem Family.difference_iff :
    F.Difference f ↔ f.Sublist F.terms ∧ f ≠ [] ∧ f.length ≤ 2 * F.most := by
  rw [Family.Difference, ← and_assoc, ← sublist_terms]
  refine and_congr_right fun sub => and_congr_right fun _ => ?_
  have := F.length_terms ▸ sub.length_le
  unfold Family.mostApart; omega

theorem Family.mem_members : f ∈ F.members ↔ F.Member f := by
  rw [Family.members, mem_choices, member_iff]

theorem Family.nodup_members (F : Family) : F.members.Nodup :=
  nodup_choices (nodup_of_rising F.rising_terms) _

theorem Family.length_members (F : Family) : F.members.length = F.memberCount := by
  rw [Family.members, length_choices, length_terms, Family.memberCount]

theorem Family.member_nil (F : Family) : F.Member [] := by simp [Family.Member]

theorem Family.Member.isPoly (h : F.Member f) : IsPoly F.d f := ⟨h.1, fun m hm => (h.2.1 m hm).1⟩

theorem Family.Member.length_le (h : F.Member f) : f.length ≤ F.most := (Family.member_iff.1 h).2

theorem Family.Difference.isPoly (h : F.Difference f) : IsPoly F.d f :=
  ⟨h.1, fun m hm => (h.2.1 m hm).1⟩

theorem Family.difference_add (hf : F.Member f) (hg : F.Member g) (ne : f ≠ g) :
    F.Difference (add f g) := by
  refine difference_iff.2 ⟨sublist_terms.2 ⟨rising_add hf.1 hg.1, ?_⟩, mt eq_of_add_eq_nil ne, ?_⟩
  · exact fun m hm => (mem_of_mem_add hm).elim (hf.2.1 m) (hg.2.1 m)
  · have := length_add_le f g; have := hf.length_le; have := hg.length_le; omega

/-- A difference is cut into two members. -/
theorem Family.Difference.split (h : F.Difference f) :
    ∃ a b, F.Member a ∧ F.Member b ∧ a ≠ b ∧ f = a ++ b := by
  obtain ⟨sub, nonzero, short⟩ := Family.difference_iff.1 h
  have whole := List.take_append_drop F.most f
  refine ⟨f.take F.most, f.drop F.most,
    Family.member_iff.2 ⟨(List.take_sublist ..).trans sub, List.length_take_le ..⟩,
    Family.member_iff.2 ⟨(List.drop_sublist ..).trans sub, by simp; omega⟩, fun eq => ?_, whole.symm⟩
  have nodup := nodup_of_rising h.1
  rw [← whole, eq] at nodup nonzero
  obtain ⟨m, hm⟩ := List.exists_mem_of_ne_nil _ nonzero
  have hm : m ∈ f.drop F.most := by simpa using hm
  exact (List.nodup_append.1 nodup).2.2 m hm m hm rfl

/-- Queries identify a family exactly when each difference is 1 on more than `2 * errors` of them. -/
theorem identifies_iff {points : List Nat} {errors : Nat} :
    Identifies F points errors ↔ ∀ f, F.Difference f → 2 * errors < points.countP (value f) := by
  constructor
  · intro h f hf
    obtain ⟨a, b, ha, hb, ne, rfl⟩ := hf.split
    rw [funext (value_append a b)]; exact h a b ha hb ne
  · intro h f g hf hg ne
    have := h _ (Family.difference_add hf hg ne)
    rwa [funext (value_add f g)] at this

/-- If there are `2 ^ d` allowed monomials, none is missing. -/
theorem Family.allows_of_full (full : F.termCount = 2 ^ F.d) {m : Nat} (hm : m < 2 ^ F.d) :
    F.Allows m := by
  have sub : F.terms.Sublist (List.range (2 ^ F.d)) :=
    sublist_of_rising F.rising_terms List.pairwise_lt_range fun m hm =>
      List.mem_range.2 (mem_terms.1 hm).1
  rw [← mem_terms, sub.eq_of_length (by simp [F.length_terms, full])]
  exact List.mem_range.2 hm

theorem Family.member_of_full (full : F.termCount = 2 ^ F.d) (hf : IsPoly F.d f)
    (short : f.length ≤ F.most) : F.Member f :=
  member_iff.2 ⟨sublist_terms.2 ⟨hf.1, fun m hm => allows_of_full full (hf.2 m hm)⟩, short⟩

end AnovaVerify
