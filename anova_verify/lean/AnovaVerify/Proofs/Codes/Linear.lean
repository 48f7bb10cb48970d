import AnovaVerify.Proofs.Codes.Sums
/-! Elimination, and counting ones by machine words. -/
namespace AnovaVerify.Codes
open List

theorem linear_reduce : Linear (reduce · basis) := by
  intro a b
  induction basis with
  | nil => rfl
  | cons entry basis ih =>
    simp only [reduce, ih, Nat.testBit_xor]
    cases (reduce a basis).testBit entry.1 <;> cases (reduce b basis).testBit entry.1 <;>
      simp [Nat.xor_assoc, Nat.xor_comm entry.2]

theorem inSpan_cons : InSpan (r :: rows) x ↔ InSpan rows x ∨ InSpan rows (r ^^^ x) := by
  constructor
  · rintro ⟨chosen, sub, rfl⟩
    cases sub with
    | cons _ sub => exact .inl ⟨_, sub, rfl⟩
    | cons_cons _ sub => exact .inr ⟨_, sub, by simp⟩
  · rintro (⟨chosen, sub, h⟩ | ⟨chosen, sub, h⟩)
    · exact ⟨_, sub.cons _, h⟩
    · exact ⟨_, sub.cons_cons r, by simp [h]⟩

theorem inSpan_zero : InSpan rows 0 := ⟨[], by simp, rfl⟩

theorem inSpan_mem (h : r ∈ rows) : InSpan rows r := ⟨[r], by simpa, by simp⟩

theorem inSpan_xor (ha : InSpan rows a) (hb : InSpan rows b) : InSpan rows (a ^^^ b) := by
  induction rows generalizing a b with
  | nil => simp_all [InSpan]
  | cons r rows ih =>
    rw [inSpan_cons] at *
    rcases ha with ha | ha <;> rcases hb with hb | hb <;> have := ih ha hb
    · exact .inl this
    · exact .inr (by rwa [xor_left_comm])
    · exact .inr (by rwa [← Nat.xor_assoc])
    · exact .inl (by simpa [Nat.xor_assoc, xor_left_comm a] using this)

theorem inSpan_reduce (h : ∀ entry ∈ basis, InSpan rows entry.2) :
    InSpan rows (x ^^^ reduce x basis) := by
  induction basis with
  | nil => simpa [reduce] using inSpan_zero
  | cons entry basis ih =>
    rw [forall_mem_cons] at h
    simp only [reduce]; split
    · exact Nat.xor_assoc .. ▸ inSpan_xor (ih h.2) h.1
    · exact ih h.2

theorem inSpan_echelon : ∀ entry ∈ echelon low rows, InSpan rows entry.2 := by
  refine foldlRecOn (motive := fun basis : Basis => ∀ entry ∈ basis, InSpan rows entry.2) _ _
    (by simp) fun basis h row member => ?_
  simp only; split
  · exact h
  · exact forall_mem_cons.2
      ⟨by simpa using inSpan_xor (inSpan_mem member) (inSpan_reduce h (x := row)), h⟩

theorem reduce_eq_zero (h : ∀ row ∈ rows, reduce row (echelon 0 rows) = 0) :
    reduce x (echelon 0 rows) = 0 ↔ InSpan rows x := by
  refine ⟨fun zero => by simpa [zero] using inSpan_reduce (x := x) (@inSpan_echelon 0 rows), ?_⟩
  rintro ⟨chosen, sub, rfl⟩
  have : chosen.foldr (· ^^^ ·) 0 = sum (fun r => r) chosen := by
    clear sub; induction chosen <;> simp [*]
  rw [this, ← linear_reduce.sum, sum_zero fun r hr => h r (sub.subset hr)]

theorem sum_shift_xor (ha : sum a s = 0) : sum (fun j => a j <<< k ^^^ b j) s = sum b s := by
  rw [sum_xor, linear_shift.sum, ha]; simp

theorem sum_clear (h : Below n s) (ha : sum a s = 0) :
    sum ((clear n a b order)[·]!) s = sum b s := by
  rw [clear, sum_tabulate h, sum_xor, linear_reduce.sum, linear_shift.sum, ha]
  simp [linear_reduce.zero]

theorem sum_same (equal : same n a b) (h : Below n s) : sum a s = sum b s :=
  sum_congr fun j
    hj => by simp only [same, all_eq_true, mem_range] at equal; simpa using equal j (h j hj)

theorem determines_sound (found : determines n a b) (h : Below n s) (ha : sum a s = 0) :
    sum b s = 0 := by
  rcases (Bool.or_eq_true ..).mp found with equal | cleared
  · rw [← sum_same equal h, ha]
  · rw [← sum_clear h ha, sum_same cleared h, sum_zero fun _ _ => rfl]

theorem ones_add : ones (k + n) x = ones k x + ones n (x >>> k) := by
  simp [ones, range_add, Function.comp_def]; congr; funext; simp

theorem ones_mod (h : k ≤ n) : ones k (x % 2 ^ n) = ones k x :=
  countP_congr fun i hi => by have := mem_range.1 hi; simp; omega

theorem ones_le_size : ones n x ≤ n := Nat.le_trans countP_le_length (by simp)

theorem popcount_eq : (popcount onesTable x).toNat = ones 64 x.toNat := by
  have entry (y : UInt64) : (onesTable.get! y.toUInt16.toNat).toNat = ones 16 y.toNat := by
    have small := @ones_le_size 16 y.toNat
    have lookup (i) (h : i < 65536) : onesTable.get! i = (ones 16 i).toUInt8 := by
      unfold onesTable ByteArray.get!
      simp only
      rw [getElem!_pos _ _ (by rwa [Array.size_ofFn]), Array.getElem_ofFn]
    rw [lookup _ y.toUInt16.toNat_lt, UInt64.toNat_toUInt16, ones_mod (Nat.le_refl _)]
    simp; omega
  have split : ones 64 x.toNat = ones 16 x.toNat + ones 16 (x.toNat >>> 16) +
      ones 16 (x.toNat >>> 32) + ones 16 (x.toNat >>> 48) := by
    rw [← ones_add, ← ones_add, ← ones_add]
  have := @ones_le_size 64 x.toNat
  simp only [popcount, UInt8.toNat_add, entry]
  simp; omega

theorem popcount_low : (popcount onesTable (Nat.toUInt64 x)).toNat = ones 64 x := by
  rw [popcount_eq, ← @ones_mod 64 64 x (Nat.le_refl _)]; rfl

theorem weight_eq : weight n x = ones n x := by
  fun_induction weight n x with
  | case1 n x h =>
    obtain ⟨k, hk⟩ := Nat.exists_eq_add_of_lt h
    rw [popcount_low, hk, Nat.add_assoc, ones_add, ones_mod (Nat.le_refl _)]
    simp [Nat.shiftRight_eq_div_pow]
  | case2 n x h ih => rw [popcount_low, ih, ← ones_add]; congr; omega

end AnovaVerify.Codes
