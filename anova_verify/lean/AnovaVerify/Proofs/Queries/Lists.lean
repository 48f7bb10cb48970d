import AnovaVerify.Math.Family
import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify

theorem nodup_of_distinct {l : List Nat} (h : distinct l) : l.Nodup := by
  refine (List.mergeSort_perm l (· ≤ ·)).nodup (nodup_of_rising ?_)
  unfold distinct at h
  generalize l.mergeSort = sorted at h
  induction sorted with
  | nil => simp
  | cons a rest ih =>
    obtain _ | ⟨b, rest⟩ := rest; simp
    simp only [List.tail_cons, List.zip_cons_cons, List.all_cons, Bool.and_eq_true] at h
    have := ih h.2
    grind [List.pairwise_cons]

theorem IsLower.lt {P : Nat → Prop} (h : IsLower P bound) (above : Bound.Above bound t) (hn : P n) :
    t < n := by
  obtain ⟨b, eq, le⟩ := h n hn
  exact Nat.lt_of_lt_of_le (above b eq) le

theorem standardOrder_perm (d : Nat) (sets : List Nat) : (standardOrder d sets).Perm sets := by
  simpa [standardOrder, Function.comp_def] using
    (List.mergeSort_perm (sets.map fun m => (ones d m, m)) _).map (·.2)

theorem Family.standardTerms_ok {F : Family} {terms : List Nat} (h : F.standardTerms = .ok terms) :
    terms.Nodup ∧ ∀ m, m ∈ terms ↔ F.Allows m := by
  obtain ⟨-, rfl⟩ := by simpa [Family.standardTerms] using h
  have perm := standardOrder_perm F.d F.terms
  exact ⟨perm.symm.nodup (nodup_of_rising F.rising_terms), fun m => perm.mem_iff.trans F.mem_terms⟩

theorem usablePoints_ok (h : usablePoints d allowed = .ok points) :
    points.Nodup ∧ ∀ x, x ∈ points ↔ Usable d allowed x := by
  cases allowed <;> simp only [usablePoints, bind_ok, pure_ok] at h
  · obtain ⟨_, -, rfl⟩ := h
    simp [Usable, List.nodup_range]
  · subst h
    exact ⟨(List.mergeSort_perm ..).symm.nodup (nodup_of_rising ((rising_rising _).filter _)),
      by simp [Usable, and_comm]⟩

theorem allAmong_ok (h : allAmong wanted listed) (hx : x ∈ wanted) : x ∈ listed :=
  (List.isSublist_iff_sublist.1 h).subset (mem_rising.2 hx)

theorem allUsable_ok (h : allUsable d allowed points) : ∀ x ∈ points, Usable d allowed x := by
  simp only [allUsable, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  refine fun x hx => ⟨h.1 x hx, ?_⟩
  rintro listed rfl
  exact mem_rising.1 (allAmong_ok h.2 hx)

theorem Reader.member_shows (F : Family) : Rule.Shows (Reader.member F) F.Member := by
  intro json f accepted
  simp only [Reader.member, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨_, -, member, rfl⟩ := accepted
  exact member

theorem readDifferences_ok (h : readDifferences F proof = .ok differences) :
    ∀ f ∈ differences, F.Difference f := by
  simp only [readDifferences, bind_ok, require_ok, pure_ok, exists_unit] at h
  obtain ⟨_, -, valid, rfl⟩ := h
  exact valid

/-- Distinct monomials, filtered by whether they are terms of `f`, are `f` in some order. -/
theorem filter_terms_perm {terms f : List Nat} (nodup : terms.Nodup) (rises : f.Pairwise (· < ·))
    (sub : ∀ m ∈ f, m ∈ terms) : (terms.filter (· ∈ f)).Perm f :=
  (List.perm_ext_iff_of_nodup (nodup.filter _) (nodup_of_rising rises)).2 (by simpa using sub)

end AnovaVerify
