import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Formula.Order
/-! Facts about counting that several encodings use. -/
namespace AnovaVerify.Formula

@[simp] theorem mem_standard : m ∈ standardOrder d items ↔ m ∈ items :=
  (standardOrder_perm d items).mem_iff

@[simp] theorem countP_standard : (standardOrder d items).countP p = items.countP p :=
  (standardOrder_perm d items).countP_eq p

@[simp] theorem mem_variablesOf : i ∈ variablesOf d m ↔ i < d ∧ m.testBit i := by
  simp [variablesOf]

theorem eq_of_bits (hx : x < 2 ^ d) (hy : y < 2 ^ d) (h : ∀ i < d, x.testBit i = y.testBit i) :
    x = y :=
  Nat.eq_of_testBit_eq fun i => (Nat.lt_or_ge i d).elim (h i) fun past => by
    rw [testBit_of_lt hx past, testBit_of_lt hy past]

theorem odd_xor (p q : α → Bool) (items : List α) :
    (items.countP (fun x => p x ^^ q x) % 2 == 1) =
      ((items.countP p % 2 == 1) ^^ (items.countP q % 2 == 1)) := by
  induction items with
  | nil => rfl
  | cons x rest ih => simp only [List.countP_cons]; grind

/-- A sublist can be counted through the list that holds it. -/
theorem countP_mem {f all : List Nat} (part : f.Nodup) (whole : all.Nodup) (inside : f ⊆ all)
    (p : Nat → Bool) : all.countP (fun m => p m && m ∈ f) = f.countP p := by
  rw [← List.countP_filter]
  exact ((List.perm_ext_iff_of_nodup (whole.filter _) part).2 (by grind)).countP_eq p

theorem length_eq_countP_mem {f all : List Nat} (part : f.Nodup) (whole : all.Nodup)
    (inside : f ⊆ all) : all.countP (· ∈ f) = f.length := by
  simpa using countP_mem part whole inside fun _ => true

theorem covers_eq_all (hm : m < 2 ^ d) : covers x m = (variablesOf d m).all x.testBit := by
  have small : ∀ i, m.testBit i → i < d := fun i h =>
    Nat.not_le.1 fun past => by simp [testBit_of_lt hm past] at h
  rw [Bool.eq_iff_iff]
  simp only [covers_iff, List.all_eq_true, mem_variablesOf]
  exact ⟨fun h i hi => h i hi.2, fun h i hi => h i ⟨small i hi, hi⟩⟩

end AnovaVerify.Formula
