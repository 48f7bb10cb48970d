import AnovaVerify.Rules.Codes.Linear
/-! Sums of columns, and the vectors and matrices that they stand for. -/
namespace AnovaVerify.Codes
open List

@[simp] theorem xor_eq_zero {a b : Nat} : a ^^^ b = 0 ↔ a = b :=
  ⟨fun h => by simpa [Nat.xor_assoc] using congrArg (· ^^^ b) h, fun h => by simp [h]⟩

theorem xor_left_comm (a b c : Nat) : a ^^^ (b ^^^ c) = b ^^^ (a ^^^ c) := by ac_rfl

@[simp] theorem xor_cancel_left (a b : Nat) : a ^^^ (a ^^^ b) = b := by simp [← Nat.xor_assoc]

@[simp] theorem testBit_unit : (unit j).testBit i = decide (j = i) := by
  simp [unit, Nat.one_shiftLeft, Nat.testBit_two_pow]

theorem tabulate_get (h : j < n) : (tabulate n f)[j]! = f j := by simp [tabulate, h]

theorem distinct_nodup {s : List Nat} (h : distinct s) : s.Nodup := by
  have rising : ∀ l : List Nat, (l.zip l.tail).all (fun (a, b) => a < b) → l.Pairwise (· < ·) := by
    intro l
    induction l with
    | nil => simp
    | cons a l ih =>
      cases l with
      | nil => simp
      | cons b l =>
        simp only [tail_cons, zip_cons_cons, all_cons, Bool.and_eq_true, decide_eq_true_eq] at ih ⊢
        intro ⟨lt, rest⟩
        have := pairwise_cons.1 (ih rest)
        exact pairwise_cons.2 ⟨by grind, ih rest⟩
  exact (mergeSort_perm s _).nodup_iff.1 ((rising _ h).imp Nat.ne_of_lt)

@[simp] theorem allAtOnce_eq : allAtOnce jobs test = jobs.all test := by
  simp [allAtOnce, Function.comp_def, Task.spawn]

/-- Each listed column is one of the first `n`. -/
abbrev Below (n : Nat) (s : List Nat) : Prop := ∀ j ∈ s, j < n

@[simp] theorem sum_nil : sum f [] = 0 := rfl

@[simp] theorem sum_cons : sum f (j :: s) = f j ^^^ sum f s := rfl

@[simp] theorem sum_append : sum f (s ++ r) = sum f s ^^^ sum f r := by
  induction s <;> simp [*, Nat.xor_assoc]

theorem sum_map : sum f (s.map p) = sum (fun j => f (p j)) s := by induction s <;> simp [*]

theorem sum_perm (h : s ~ r) : sum f s = sum f r := by
  induction h <;> simp [*, xor_left_comm]

theorem sum_congr (h : ∀ j ∈ s, f j = g j) : sum f s = sum g s := by induction s <;> simp_all

theorem sum_zero (h : ∀ j ∈ s, f j = 0) : sum f s = 0 := by induction s <;> simp_all

theorem sum_xor : sum (fun j => f j ^^^ g j) s = sum f s ^^^ sum g s := by
  induction s <;> simp [*, Nat.xor_assoc, xor_left_comm]

theorem sum_filter (h : ∀ j ∈ s, p j = false → f j = 0) : sum f (s.filter p) = sum f s := by
  induction s with
  | nil => rfl
  | cons j s ih => cases hp : p j <;> simp_all

theorem sum_tabulate (h : Below n s) : sum ((tabulate n f)[·]!) s = sum f s :=
  sum_congr fun j hj => tabulate_get (h j hj)

theorem testBit_sum : (sum f s).testBit i = (s.countP (fun j => (f j).testBit i) % 2 == 1) := by
  induction s with
  | nil => simp
  | cons j s ih => simp only [sum_cons, Nat.testBit_xor, ih, countP_cons]; grind

def Linear (f : Nat → Nat) : Prop := ∀ a b, f (a ^^^ b) = f a ^^^ f b

theorem Linear.zero (h : Linear f) : f 0 = 0 := by simpa using h 0 0

theorem Linear.sum (h : Linear f) : sum (fun j => f (g j)) s = f (sum g s) := by
  induction s <;> simp [*, h.zero, h _ _]

theorem linear_shift : Linear (· <<< k) := fun _ _ => Nat.shiftLeft_xor_distrib

/-! ## The vector of a list of columns -/

theorem testBit_units (h : s.Nodup) : (sum unit s).testBit i = decide (i ∈ s) := by
  induction s with
  | nil => simp
  | cons j s ih => simp only [sum_cons, Nat.testBit_xor, testBit_unit]; grind

theorem units_lt (h : Below n s) : sum unit s < 2 ^ n := by
  induction s with
  | nil => exact Nat.two_pow_pos n
  | cons j s ih =>
    simp only [Below, forall_mem_cons] at h
    exact Nat.xor_lt_two_pow
      (by simpa [unit, Nat.one_shiftLeft] using Nat.pow_lt_pow_right (by decide) h.1) (ih h.2)

theorem mem_support : j ∈ support x ↔ x.testBit j := by
  fun_induction support x with
  | case1 => simp
  | case2 x h ih =>
    have top := Nat.testBit_log2 h
    have bound : x.testBit j → j ≤ x.log2 :=
      fun hj => (Nat.le_log2 h).2 (Nat.ge_two_pow_of_testBit hj)
    simp only [mem_cons, ih, Nat.testBit_mod_two_pow]
    grind

theorem support_descending : (support x).Pairwise (· > ·) := by
  fun_induction support x <;> simp_all [mem_support]

theorem support_nodup : (support x).Nodup := support_descending.imp Nat.ne_of_gt

@[simp] theorem units_support : sum unit (support x) = x :=
  Nat.eq_of_testBit_eq fun _ => by simp [testBit_units support_nodup, mem_support]

theorem support_below (h : x < 2 ^ n) : Below n (support x) := fun _ hj =>
  (Nat.pow_lt_pow_iff_right (by decide)).1
    (Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit (mem_support.1 hj)) h)

theorem filter_perm {s all : List Nat} (hs : s.Nodup) (ha : all.Nodup) (h : s ⊆ all) :
    all.filter (· ∈ s) ~ s :=
  (perm_ext_iff_of_nodup (ha.filter _) hs).2 fun _ => by simpa using fun hj => h hj

theorem ones_units (hs : s.Nodup) (h : Below n s) : ones n (sum unit s) = s.length := by
  rw [← (filter_perm hs nodup_range fun j hj => mem_range.2 (h j hj)).length_eq, ones,
    countP_eq_length_filter, filter_congr fun _ _ => testBit_units hs]

theorem ones_xor : ones n (a ^^^ b) + 2 * ones n (a &&& b) = ones n a + ones n b := by
  unfold ones
  induction range n with
  | nil => rfl
  | cons i l ih => simp only [countP_cons, Nat.testBit_xor, Nat.testBit_and]; grind

@[simp] theorem ones_of_zero : ones n 0 = 0 := by simp [ones]

theorem ones_unit : ones n (unit j) = if j < n then 1 else 0 := by
  rw [ones, ← count_range (a := j), count]
  exact countP_congr (by simp; omega)

theorem ones_sum_le : ones n (sum f s) ≤ (s.map fun j => ones n (f j)).sum := by
  induction s with
  | nil => simp
  | cons j s ih => have := @ones_xor n (f j) (sum f s); simp; omega

theorem ones_units_le : ones n (sum unit s) ≤ s.length := by
  induction s with
  | nil => simp
  | cons j s ih =>
    have := @ones_xor n (unit j) (sum unit s); have := @ones_unit n j; grind [sum_cons]

theorem dot_xor : dot n r (a ^^^ b) = (dot n r a ^^ dot n r b) := by
  have := @ones_xor n (r &&& a) (r &&& b)
  simp only [dot, Nat.and_xor_distrib_left]; grind

theorem dot_unit (h : j < n) : dot n r (unit j) = r.testBit j := by
  have : r &&& unit j = if r.testBit j then unit j else 0 :=
    Nat.eq_of_testBit_eq fun i => by split <;> simp <;> grind
  rw [dot, this]; split <;> simp [*, ones_unit]

theorem dot_units (h : Below n s) : dot n r (sum unit s) = (s.countP r.testBit % 2 == 1) := by
  induction s with
  | nil => simp [dot]
  | cons j s ih =>
    simp only [Below, forall_mem_cons] at h
    rw [sum_cons, dot_xor, dot_unit h.1, ih h.2, countP_cons]; grind

theorem image_eq (h : x < 2 ^ n) :
    image f x = sum (fun j => if x.testBit j then f j else 0) (range n) := by
  rw [image, ← sum_perm (filter_perm support_nodup nodup_range fun j hj =>
    mem_range.2 (support_below h j hj))]
  induction range n with
  | nil => rfl
  | cons j l ih => cases hx : x.testBit j <;> simp_all [mem_support]

theorem linear_image : Linear (image f) := by
  intro a b
  have big {x} (h : x ≤ a + b) : x < 2 ^ (a + b) := Nat.lt_of_le_of_lt h Nat.lt_two_pow_self
  have ha := big (x := a) (by omega)
  have hb := big (x := b) (by omega)
  rw [image_eq ha, image_eq hb, image_eq (Nat.xor_lt_two_pow ha hb), ← sum_xor]
  exact sum_congr
    fun j _ => by rw [Nat.testBit_xor]; cases a.testBit j <;> cases b.testBit j <;> simp

/-! ## The columns of a list of rows -/

theorem testBit_transpose (h : j < n) :
    (transpose n rows)[j]!.testBit i = (rows[i]?.getD 0).testBit j := by
  have row (s : List Nat) (k : Nat) (a : Array Nat) (ha : j < a.size) :
      let b := s.foldl (fun a j => a.modify j (· ||| unit k)) a
      j < b.size ∧ (b[j]!.testBit i ↔ a[j]!.testBit i ∨ (k = i ∧ j ∈ s)) := by
    induction s generalizing a with
    | nil => simp [ha]
    | cons l s ih =>
      have := ih (a.modify l (· ||| unit k)) (by simpa)
      refine ⟨this.1, this.2.trans ?_⟩
      by_cases hl : l = j <;> simp [ha, Array.getElem_modify, hl] <;> grind
  have all (l : List (Nat × Nat)) (a : Array Nat) (ha : j < a.size) :
      (l.foldl (fun a (row, k) => (support row).foldl (fun a j => a.modify j (· ||| unit k)) a)
        a)[j]!.testBit i ↔ a[j]!.testBit i ∨ ∃ r, (r, i) ∈ l ∧ r.testBit j := by
    induction l generalizing a with
    | nil => simp
    | cons p l ih =>
      have := row (support p.1) p.2 a ha
      rw [foldl_cons, ih _ this.1, this.2, mem_support]
      grind
  rw [Bool.eq_iff_iff, transpose, all _ _ (by simpa)]
  cases hr : rows[i]? <;> simp [h, mem_zipIdx_iff_getElem?, hr]

theorem testBit_sum_transpose (h : Below n s) :
    (sum ((transpose n rows)[·]!) s).testBit i = dot n (rows[i]?.getD 0) (sum unit s) := by
  rw [testBit_sum, dot_units h, countP_congr fun j hj => by rw [testBit_transpose (h j hj)]]

theorem sum_transpose (h : Below n s) :
    sum ((transpose n rows)[·]!) s = 0 ↔ ∀ row ∈ rows, dot n row (sum unit s) = false := by
  simp only [Nat.eq_iff_testBit_eq, testBit_sum_transpose h, Nat.zero_testBit, mem_iff_getElem?]
  refine ⟨fun all row ⟨i, hi⟩ => by simpa [hi] using all i, fun all i => ?_⟩
  cases hi : rows[i]? with
  | none => simp [dot]
  | some row => exact all row ⟨i, hi⟩

end AnovaVerify.Codes
