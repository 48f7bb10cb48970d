import AnovaVerify.Proofs.Hitting.Cases
/-! A list of queries as a plan, for anything that has to tell pairs apart. -/
namespace AnovaVerify.Hitting
open List

/-- A plan of at most `n` queries that meets each of the `Support`s. -/
def Meets (width copies demand n : Nat) (Support : (Nat → Bool) → Prop) (x : Nat → Nat) : Prop :=
  total width x ≤ n ∧ (∀ q < width, x q ≤ copies) ∧
    ∀ differs, Support differs → demand ≤ total width fun q => if differs q then x q else 0

theorem total_count {asked : List Nat} (inside : ∀ q ∈ asked, q < width) (p : Nat → Bool) :
    total width (fun q => if p q then asked.count q else 0) = asked.countP p := by
  induction asked with
  | nil => simpa using @total_mul width 0 id
  | cons j asked ih =>
    obtain ⟨first, others⟩ := forall_mem_cons.1 inside
    rw [total_congr (g := fun q => (if p q then asked.count q else 0) + if j = q then (p j).toNat
      else 0)
      (by grind), total_add, total_single, ih others]
    grind

theorem min_total : min k (total n f) ≤ total n fun q => min k (f q) := by
  induction n with
  | zero => exact Nat.min_le_right ..
  | succ n ih => simp only [total_succ]; omega

theorem meets_of_list {asked : List Nat} (inside : ∀ q ∈ asked, q < width)
    (few : demand ≤ copies ∨ 0 < copies ∧ asked.Nodup)
    (parts : ∀ differs, Support differs → demand ≤ asked.countP differs) :
    Meets width copies demand asked.length Support fun q => min demand (asked.count q) := by
  refine ⟨?_, fun q _ => ?_, fun differs support => ?_⟩
  · rw [← countP_true, ← total_count inside]; exact total_le (by grind)
  · rcases few with h | h
    · simp only; omega
    · have := nodup_iff_count.1 h.2 q; simp only; omega
  · have := parts differs support
    rw [← total_count inside] at this
    exact Nat.le_trans (Nat.le_min.2 ⟨Nat.le_refl _, this⟩)
      (Nat.le_trans min_total (total_le (by grind)))

theorem admits_of_meets {P : Problem} (some : Meets P.width P.copies P.demand n Support x)
    (rows : ∀ row ∈ P.rows, ∃ differs, Support differs ∧ row = (range P.width).filter differs) :
    P.Admits (Meets P.width P.copies P.demand n Support) n := by
  refine ⟨⟨x, some⟩, fun _ h => h.1, fun _ h => h.2.1, by grind, fun y h row member => ?_⟩
  obtain ⟨differs, support, rfl⟩ := rows row member
  refine Nat.le_trans (h.2.2 differs support) (Nat.le_of_eq ?_)
  unfold total
  induction range P.width <;> grind

/-- A permutation keeps the plans if it maps each support over another. -/
theorem keeps_meets {symmetries : List (Array Nat)}
    (h : ∀ s ∈ symmetries, (range width).map (s[·]!) ~ range width ∧ ∀ differs, Support differs →
      ∃ image, Support image ∧ ∀ q < width, image s[q]! → differs q) :
    Keeps width (Meets width copies demand n Support) symmetries := by
  intro s hs
  obtain ⟨perm, maps⟩ := h s hs
  have inside q (hq : q < width) : s[q]! < width :=
    mem_range.1 (perm.subset (mem_map.2 ⟨q, mem_range.2 hq, rfl⟩))
  refine ⟨inside, fun x plan => ⟨Nat.le_trans (Nat.le_of_eq (total_permuted perm)) plan.1,
    fun q hq => plan.2.1 _ (inside q hq), fun differs support => ?_⟩⟩
  obtain ⟨image, support, over⟩ := maps differs support
  refine Nat.le_trans (plan.2.2 image support) ?_
  rw [← total_permuted perm]
  exact total_le fun q hq => by have := over q hq; grind

end AnovaVerify.Hitting
