import AnovaVerify.Rules.Codes.Subsets
import AnovaVerify.Proofs.Codes.Sums
/-! The enumeration of subsets misses none. -/
namespace AnovaVerify.Codes
open List
variable {quick : UInt8 → UInt64 → Bool} {slow : List Nat → Bool} {value : Nat → Nat}

def Tested (quick : UInt8 → UInt64 → Bool) (slow : List Nat → Bool) (value : Nat → Nat)
    (s : List Nat) : Prop :=
  quick (.ofNat s.length) (.ofNat (sum value s)) ∨ slow s

theorem low_cons :
    UInt64.ofNat (sum value s) ^^^ (value j).toUInt64 = .ofNat (sum value (j :: s)) := by
  simp [UInt64.xor_comm]

theorem addOne_sound {chosen : List Nat}
    (ok : addOne quick slow (.ofNat (chosen.length + 1)) (.ofNat (sum value chosen)) chosen
      (.of value columns)) : ∀ j ∈ columns, Tested quick slow value (j :: chosen) := by
  induction columns with
  | nil => simp
  | cons j columns ih =>
    simp only [Items.of, addOne, low_cons, Bool.and_eq_true, Bool.or_eq_true] at ok
    exact forall_mem_cons.2 ⟨ok.1, ih ok.2⟩

theorem addSome_sound {chosen : List Nat}
    (ok : addSome quick slow more (.ofNat (chosen.length + 1)) (.ofNat (sum value chosen)) chosen
      (.of value columns)) (sub : r <+ columns) (pos : r ≠ []) (short : r.length ≤ more + 1) :
    Tested quick slow value (r.reverse ++ chosen) := by
  induction columns generalizing more chosen r with
  | nil => simp_all
  | cons j columns ih =>
    unfold addSome at ok
    split at ok
    · obtain ⟨k, rfl⟩ := length_eq_one_iff.1 (show r.length = 1 by grind [length_pos_iff])
      exact addOne_sound ok k (by simpa using sub)
    simp only [Items.of, low_cons, Bool.and_eq_true, Bool.or_eq_true] at ok
    cases sub with
    | cons _ sub => exact ih ok.2 sub pos short
    | @cons_cons r _ _ sub =>
      by_cases last : r = []
      · exact last ▸ ok.1.1
      · simpa using ih (more := more - 1) (chosen := j :: chosen) (by simpa using ok.1.2) sub last
          (by grind)

theorem withLater_sublist (sub : j :: r <+ columns) :
    ∃ later, (j, later) ∈ withLater columns ∧ r <+ later := by
  induction columns with
  | nil => simp at sub
  | cons k columns ih => cases sub <;> grind [withLater]

theorem allSubsets_sound {s columns : List Nat} (ok : allSubsets quick slow columns value depth)
    (distinct : columns.Nodup) (nodup : s.Nodup) (sub : s ⊆ columns) (pos : s ≠ [])
    (short : s.length ≤ depth) : ∃ r, r ~ s ∧ Tested quick slow value r := by
  have perm := filter_perm nodup distinct sub
  have sub : columns.filter (· ∈ s) <+ columns := filter_sublist
  generalize columns.filter (· ∈ s) = ordered at perm sub
  obtain _ | ⟨j, r⟩ := ordered
  · exact absurd perm.symm.eq_nil pos
  have size := perm.length_eq
  obtain ⟨later, member, sub⟩ := withLater_sublist sub
  simp only [allSubsets, allAtOnce_eq, Bool.or_eq_true, all_eq_true, beq_iff_eq,
    Bool.and_eq_true] at ok
  obtain ⟨single, several⟩ := ok.resolve_left (by grind) _ member
  refine ⟨(j :: r).reverse, (reverse_perm _).trans perm, ?_⟩
  by_cases last : r = []
  · simpa [last, Tested] using single
  · have := length_pos_iff.2 last
    simpa using addSome_sound (chosen := [j]) (more := depth - 2)
      (by simpa using several.resolve_left (by grind)) sub last (by grind)

end AnovaVerify.Codes
