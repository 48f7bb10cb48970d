import AnovaVerify.Math.Bits
import AnovaVerify.Math.Lists
/-! Subspaces as lists of vectors, and the linear equations that halve them. -/
namespace AnovaVerify.NoCode
variable {W : List Nat} {test : Nat → Bool}

theorem xor_zero_iff {a b : Nat} : a ^^^ b = 0 ↔ a = b :=
  ⟨fun h => by rw [← xor_xor_cancel a b, h, Nat.zero_xor], fun h => by simp [h]⟩

theorem xor_cancel (a b : Nat) : a ^^^ (a ^^^ b) = b := by simp [← Nat.xor_assoc]

structure Subspace (W : List Nat) : Prop where
  nodup : W.Nodup
  zero : 0 ∈ W
  closed : ∀ x ∈ W, ∀ y ∈ W, x ^^^ y ∈ W

theorem subspace_range (m : Nat) : Subspace (List.range (2 ^ m)) :=
  ⟨List.nodup_range, by simp [Nat.two_pow_pos], by simpa using fun _ hx _ => Nat.xor_lt_two_pow hx⟩

/-- A linear equation. -/
def Additive (test : Nat → Bool) : Prop := ∀ a b, test (a ^^^ b) = (test a ^^ test b)

theorem Additive.zero (h : Additive test) : test 0 = false := by simpa using h 0 0

theorem additive_bit (i : Nat) : Additive (·.testBit i) := fun _ _ => Nat.testBit_xor ..

/-- Whether `x` has an odd number of ones at these places. -/
def oddAt (places : List Nat) (x : Nat) : Bool := places.countP x.testBit % 2 == 1

theorem oddAt_cons (q : Nat) (places : List Nat) (x : Nat) :
    oddAt (q :: places) x = (x.testBit q ^^ oddAt places x) := by
  cases h : x.testBit q <;> simp [oddAt, h]
  rcases Nat.mod_two_eq_zero_or_one (places.countP x.testBit) with e | e <;> simp [Nat.add_mod, e]

theorem additive_oddAt (places : List Nat) : Additive (oddAt places) := fun a b => by
  induction places with
  | nil => rfl
  | cons q places ih => simp only [oddAt_cons, ih, Nat.testBit_xor]; grind

/-- The places of the ones of `u`, and those of its zeros. -/
def onesOf (n u : Nat) : List Nat := (List.range n).filter u.testBit
def zerosOf (n u : Nat) : List Nat := (List.range n).filter (!u.testBit ·)

theorem length_onesOf (n u : Nat) : (onesOf n u).length = ones n u := List.countP_eq_length_filter.symm

theorem ones_split (n u x : Nat) :
    ones n x = (onesOf n u).countP x.testBit + (zerosOf n u).countP x.testBit :=
  List.countP_eq_countP_filter_add ..

theorem length_zerosOf (n u : Nat) : (zerosOf n u).length + ones n u = n := by
  have := (List.filter_append_perm u.testBit (List.range n)).length_eq
  rw [← length_onesOf]; simp only [List.length_append, List.length_range] at this
  unfold zerosOf onesOf; omega

theorem dot_eq_oddAt (n x u : Nat) : dot n x u = oddAt (onesOf n u) x := by
  simp only [dot, oddAt, onesOf, ones, List.countP_filter, funext (Nat.testBit_and x u)]

theorem additive_dot (n u : Nat) : Additive (dot n · u) := by
  simpa only [dot_eq_oddAt] using additive_oddAt _

theorem ones_pos {n x : Nat} (small : x < 2 ^ n) (nonzero : x ≠ 0) : 0 < ones n x :=
  List.countP_pos_iff.2 ⟨x.log2, List.mem_range.2 ((Nat.log2_lt nonzero).2 small), Nat.testBit_log2 nonzero⟩

theorem ones_nil (n : Nat) : ones n 0 = 0 := by simp [ones]

theorem nodup_shift (nodup : W.Nodup) (c : Nat) : (W.map (c ^^^ ·)).Nodup :=
  nodup_map nodup fun a _ b _ eq => by rw [← xor_cancel c a, eq, xor_cancel]

theorem Subspace.shift (h : Subspace W) {c : Nat} (hc : c ∈ W) : (W.map (c ^^^ ·)).Perm W :=
  (List.perm_ext_iff_of_nodup (nodup_shift h.nodup c) h.nodup).2 fun x => by
    rw [List.mem_map]
    exact ⟨fun ⟨y, hy, eq⟩ => eq ▸ h.closed c hc y hy, fun hx => ⟨_, h.closed c hc x hx, xor_cancel c x⟩⟩

theorem Subspace.kernel (h : Subspace W) (additive : Additive test) : Subspace (W.filter (!test ·)) :=
  ⟨h.nodup.filter _, by simp [h.zero, additive.zero], by simp +contextual [h.closed, additive _ _]⟩

/-- An equation that some vector fails is met by exactly half. -/
theorem Subspace.halves (h : Subspace W) (additive : Additive test) {c : Nat} (hc : c ∈ W) (fails : test c) :
    2 * (W.filter (!test ·)).length = W.length := by
  have same := (h.shift hc).countP_eq test
  have total := (List.filter_append_perm test W).length_eq
  simp only [List.countP_map, Function.comp_def, additive _ _, fails, Bool.true_xor] at same
  simp only [List.length_append, ← List.countP_eq_length_filter] at total ⊢
  omega

/-- Each equation costs at most one dimension. -/
theorem Subspace.solutions (h : Subspace W) (test : Nat → Nat → Bool) (additive : ∀ p, Additive (test p))
    (places : List Nat) {k : Nat} (large : 2 ^ (k + places.length) ≤ W.length) :
    ∃ V, Subspace V ∧ 2 ^ k ≤ V.length ∧ ∀ x ∈ V, x ∈ W ∧ ∀ p ∈ places, test p x = false := by
  induction places generalizing W with
  | nil => exact ⟨W, h, large, by simp⟩
  | cons p places ih =>
    rw [List.length_cons, ← Nat.add_assoc] at large
    obtain ⟨V, subspace, large, all⟩ := ih (h.kernel (additive p)) <| by
      by_cases some : ∃ c ∈ W, test p c
      · obtain ⟨c, hc, fails⟩ := some
        have := h.halves (additive p) hc fails; omega
      · rw [List.filter_eq_self.2 (by simpa using some)]; omega
    exact ⟨V, subspace, large, by grind⟩

/-- A subspace has a power of two of vectors, and parts of each smaller dimension. -/
theorem Subspace.dimension (h : Subspace W) :
    ∃ k, W.length = 2 ^ k ∧ ∀ j ≤ k, ∃ V, Subspace V ∧ V.length = 2 ^ j ∧ V ⊆ W := by
  induction size : W.length using Nat.strongRecOn generalizing W with | _ m ih =>
  have := List.length_pos_of_mem h.zero
  by_cases some : ∃ c ∈ W, c ≠ 0
  · obtain ⟨c, hc, nonzero⟩ := some
    have half := h.halves (additive_bit c.log2) hc (Nat.testBit_log2 nonzero)
    obtain ⟨k, power, parts⟩ := ih _ (by omega) (h.kernel (additive_bit c.log2)) rfl
    refine ⟨k + 1, by omega, fun j le => ?_⟩
    by_cases whole : j = k + 1
    · exact ⟨W, h, by subst whole; omega, List.Subset.refl W⟩
    · obtain ⟨V, subspace, size, sub⟩ := parts j (by omega)
      exact ⟨V, subspace, size, sub.trans List.filter_sublist.subset⟩
  · have : W.length ≤ 1 := h.nodup.length_le_of_subset (l₂ := [0]) fun x hx => by grind
    exact ⟨0, by omega, fun j le => ⟨W, h, by rw [Nat.le_zero.1 le]; omega, List.Subset.refl W⟩⟩

end AnovaVerify.NoCode
